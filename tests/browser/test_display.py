from playwright.sync_api import expect
from sklearn.datasets import make_moons

from sllc_core import SLLCClassifier, SLLCDisplay
from tests.browser.driving import slider

CLASSES = ('"></iframe><script>top.hacked = 1</script>', "&amp; </script>")


def cell(noise):
    X, y = make_moons(60, noise=noise, random_state=0)
    y = [CLASSES[label] for label in y]
    model = SLLCClassifier().fit(X, y)
    return SLLCDisplay.from_estimator(model, X, y)._repr_html_(), f"{model.score(X, y):.1%}"


def test_displays_share_a_page_take_its_colours_and_ask_for_nothing(browser):
    (first_cell, first_score), (second_cell, second_score) = cell(0.1), cell(0.5)
    faults = []
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.on("request", lambda request: faults.append(request.url))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.set_content(first_cell + second_cell)
        first, second = page.main_frame.child_frames
        accuracy = first.locator(".accuracy").first
        expect(accuracy).to_have_text(first_score)
        expect(first.locator(".key")).to_contain_text(CLASSES[1])
        expect(first.locator(".key")).to_contain_text("training error")

        slider(first, "β").press("End")
        expect(accuracy).to_contain_text("≈")
        expect(second.locator(".accuracy").first).to_have_text(second_score)
        first.get_by_role("button", name="Reset").click()
        expect(accuracy).to_have_text(first_score)

        page.evaluate("document.body.style = 'color: rgb(250 250 250); background: rgb(9 9 9); width: 400px'")
        expect(accuracy).to_have_css("color", "rgb(250, 250, 250)")
        expect(first.locator("html")).to_have_css("background-color", "rgb(9, 9, 9)")
        page.wait_for_function("Math.abs(frames[0].innerHeight - frames[0].document.body.offsetHeight) <= 1")
        assert page.evaluate("window.hacked") is None
    assert not faults
