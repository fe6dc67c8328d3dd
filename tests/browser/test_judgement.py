import numpy as np
import pandas as pd
from playwright.sync_api import expect

from sllc_core import Settings, fit_run, load_builtin
from sllc_core.export.report import report_html
from sllc_core.model.model import as_model
from sllc_core.run.verdict import verdict
from tests.browser.driving import download, drag_slider, go_to, linked, settle


def expect_score(page, run, row):
    score = as_model(run).scores(row)[0, 0]
    expect(page.locator('.why[data-current="true"]')).to_contain_text(f"Score {score:+.2f}".replace("-", "−"))


def test_a_rows_reasons_follow_an_edit_and_a_new_fit(visit):
    page = visit("/?dataset=pima")
    run = fit_run(load_builtin("pima"), Settings())
    expect(page.locator(".verdict")).to_have_text(verdict(run))
    (right, alarms), (missed, found) = run.sllc.confusion
    rates = [
        right / (right + alarms),
        found / (missed + found),
        right / (right + missed),
        found / (alarms + found),
    ]
    expect(page.locator(".confusion").first.locator(".rate")).to_have_text([f"{rate:.0%}" for rate in rates])

    page.locator(".landmarks button").first.click()
    row = run.dataset.take(run.data.split.train[run.sllc.landmarks])
    expect_score(page, run, row)
    page.get_by_label("glucose", exact=True).fill("199")
    page.keyboard.press("Enter")
    expect_score(page, run, row.assign(glucose=199.0))
    page.get_by_text("Which columns matter").click()
    expect(page.locator(".importance .column").first).to_have_text("glucose")

    page.get_by_role("button", name="Pin").scroll_into_view_if_needed()
    drag_slider(page, "β", 0.9)
    for part in (".verdict", ".why", ".importance"):
        expect(page.locator(part)).to_have_css("opacity", "0")
    page.mouse.up()
    settle(page)
    page.locator(".why").scroll_into_view_if_needed()
    refitted = fit_run(run.dataset, Settings(beta=float(linked(page)["beta"])))
    expect_score(page, refitted, row.assign(glucose=199.0))
    expect(page.locator(".verdict")).to_have_text(verdict(refitted))


def test_a_dragged_threshold_reaches_predict_and_its_download(visit, tmp_path):
    page = visit("/?dataset=pima")
    page.get_by_text("Misses against false alarms").click()
    expect(page.locator(".lane")).to_have_count(2)
    page.locator(".lanes").hover()
    page.mouse.down()
    box = page.locator(".lanes").bounding_box()
    page.mouse.move(box["x"] + 0.3 * box["width"], box["y"], steps=3)
    counts = page.locator(".counts b").all_inner_texts()
    threshold = float(page.locator(".threshold .head b").inner_text().split()[1].replace("−", "-"))
    page.mouse.up()
    settle(page)

    go_to(page, "Predict", ".why")
    table = pd.read_csv(download(page, "Download predictions", tmp_path))
    assert threshold < -1
    assert np.array_equal(table["prediction"] == "pos", table["score"] > threshold)
    wrong = table["label"][table["label"] != table["prediction"]].value_counts()
    assert counts == [f"{wrong['neg']} false alarms", f"{wrong.get('pos', 0)} missed"]

    page.locator(".sllc-choosable tbody tr").nth(3).click()
    run = fit_run(load_builtin("pima"), Settings())
    row = run.dataset.take([table["row"][3] - 1])
    expect_score(page, run, row)
    page.get_by_label("age", exact=True).fill("70")
    page.keyboard.press("Enter")
    expect_score(page, run, row.assign(age=70.0))
    page.get_by_role("button", name="Back to 0").click()
    expect(page.get_by_test_id("stMetricValue").nth(1)).to_have_text(f"{run.sllc.accuracy:.1%}")


def test_one_false_alarm_is_in_the_singular(browser):
    with browser.new_page() as page:
        page.set_content(report_html(fit_run(load_builtin("pima"), Settings())))
        page.get_by_label("Threshold", exact=True).press("End")
        alarms, seen = page.locator(".counts b").first, []
        while len(set(seen)) < 3 and len(seen) < 200:
            seen.append(alarms.inner_text())
            page.keyboard.press("ArrowLeft")
        assert set(seen) == {"0 false alarms", "1 false alarm", "2 false alarms"}
