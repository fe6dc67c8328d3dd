from playwright.sync_api import expect

from tests.browser.driving import drag_slider, linked, settle, slider, type_value
from tests.run.rare_class import RARE_CSV


def test_the_baselines_arrive_by_themselves_and_outlast_a_slider(visit):
    page = visit("/?seed=21")
    expect(page.locator(".verdict")).to_contain_text("gradient boosting")
    type_value(page, "Regularisation β", "100")
    expect(page.locator(".sentence")).to_contain_text("two class means")
    settle(page)
    expect(page.locator(".verdict")).to_contain_text("gradient boosting")


def test_a_held_slider_stays_in_the_hand_until_they_have_come(visit):
    page = visit("/?seed=22")
    drag_slider(page, "β", 0.8)
    held = slider(page, "β").input_value()
    page.wait_for_timeout(1500)  # a few ticks
    assert slider(page, "β").input_value() == held
    page.mouse.up()
    expect(page.locator(".verdict")).to_contain_text("gradient boosting")
    settle(page)
    assert float(linked(page)["beta"]) > 0.1


def test_one_answer_is_said_in_plain_sight_and_its_button_helps(visit):
    page = visit("/?dataset=upload")
    file = {"name": "rare.csv", "mimeType": "text/csv", "buffer": RARE_CSV.encode()}
    page.locator(".st-key-upload input[type=file]").set_input_files(file)
    fault = page.locator(".st-key-fault")
    expect(fault).to_contain_text("SLLC answers “stays” for every test row.")
    expect(fault).to_be_in_viewport(ratio=1)
    fault.get_by_role("button", name="Balance the classes").click()
    expect(page.locator(".verdict")).to_contain_text("clearly beats always answering “stays”")
    expect(page.locator(".verdict")).to_contain_text("% balanced)")
    expect(fault).to_be_hidden()
    assert linked(page)["balanced"] == "true"


def test_a_fault_waits_for_the_sliders_release_and_beta_goes_back_to_automatic(visit):
    page = visit("/?regularizer=l21")
    settle(page)
    place = slider(page, "β").bounding_box()
    drag_slider(page, "β", 0.99)
    expect(page.locator(".warnings")).to_contain_text("A is 0")
    assert slider(page, "β").bounding_box() == place
    page.mouse.up()
    page.get_by_role("button", name="β back to automatic").click()
    expect(page.locator(".verdict")).to_contain_text("clearly beats")
    settle(page)
    assert linked(page)["beta"] == "auto"
