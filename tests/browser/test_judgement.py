import subprocess
import sys

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from sklearn.datasets import load_breast_cancer

from sllc_core import Settings, fit_run, load_builtin
from sllc_core.evaluation.thresholds import for_costs, for_recall
from sllc_core.export.report import report_html
from sllc_core.model.file import model_bytes
from sllc_core.model.model import as_model
from sllc_core.run.baselines import fit_baselines
from sllc_core.run.verdict import verdict
from tests.browser.driving import download, drag_slider, go_to, linked, settle, type_value
from tests.model.samples import as_source, run_on

THRESHOLD = "Value of the threshold"


def enter(page, label, text):
    page.get_by_label(label).fill(text)
    page.keyboard.press("Enter")


def expect_in_force(page, **settings):
    """The stage and the link are those of Python's run, which is returned."""
    run = fit_run(load_builtin("pima"), Settings(**settings))
    expect(page.locator(".in-force")).to_contain_text(
        f"Threshold {run.settings.threshold}:".replace("-", "−")
    )
    expect(page.locator(".accuracy").first).to_have_text(f"{run.sllc.accuracy:.1%}")
    settle(page)
    assert float(linked(page)["threshold"]) == run.settings.threshold
    return run


def expect_score(page, run, row):
    score = as_model(run).scores(row)[0, 0]
    expect(page.locator('.why[data-current="true"]')).to_contain_text(f"Score {score:+.2f}".replace("-", "−"))


def test_a_rows_reasons_follow_an_edit_and_a_new_fit(visit):
    page = visit("/?dataset=pima")
    run = fit_run(load_builtin("pima"), Settings())
    fit_baselines(run)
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

    page.locator(".door").scroll_into_view_if_needed()
    drag_slider(page, "β", 0.9)
    for part in (".verdict", ".why", ".importance"):
        expect(page.locator(part).first).to_have_css("opacity", "0")
    page.mouse.up()
    settle(page)
    page.locator(".why").scroll_into_view_if_needed()
    refitted = fit_run(run.dataset, Settings(beta=float(linked(page)["beta"])))
    expect_score(page, refitted, row.assign(glucose=199.0))
    fit_baselines(refitted)
    expect(page.locator(".verdict")).to_have_text(verdict(refitted))


def test_a_dragged_threshold_reaches_predict_and_its_download(visit, tmp_path):
    page = visit("/?dataset=pima")
    page.get_by_text("Misses against false alarms").click()
    expect(page.locator(".lane")).to_have_count(2)
    page.locator(".lanes").hover()
    page.mouse.down()
    box = page.locator(".lanes").bounding_box()
    page.mouse.move(box["x"] + 0.3 * box["width"], box["y"], steps=3)
    counts = page.locator(".judged b").all_inner_texts()
    threshold = float(page.get_by_label(THRESHOLD).input_value())
    page.mouse.up()
    expect(page.locator(".in-force")).to_be_visible()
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
    page.locator(".threshold").get_by_role("button", name="Back to 0").click()
    expect(page.get_by_test_id("stMetricValue").nth(1)).to_have_text(f"{run.sllc.accuracy:.1%}")


def test_a_threshold_survives_a_reload_a_refit_a_link_and_a_download(visit, tmp_path):
    page = visit("/?dataset=pima")
    page.get_by_text("Misses against false alarms").click()
    enter(page, THRESHOLD, "0.4321")
    expect_in_force(page, threshold=0.4321)
    page.reload()
    expect_in_force(page, threshold=0.4321)
    type_value(page, "Regularisation β", "0.01")
    held = expect_in_force(page, threshold=0.4321, beta=0.01).held_out

    page.get_by_text("Misses against false alarms").click()
    enter(page, "Cost of a miss", "5")
    expect_in_force(page, threshold=for_costs(held, 1, 5), beta=0.01)
    enter(page, "Wanted recall", "80")
    threshold = for_recall(held, 1, 0.8)
    (_, alarms), (missed, _) = expect_in_force(page, threshold=threshold, beta=0.01).sllc.confusion
    expect(page.locator(".judged b")).to_have_text([f"{alarms} false alarms", f"{missed} missed"])
    expect(page.get_by_label(THRESHOLD)).to_have_value(str(threshold))
    expect(page.locator(".reliability i").first).to_be_visible()
    page.reload()
    type_value(page, "Regularisation β", "0.002")
    run = expect_in_force(page, threshold=threshold, beta=0.002)

    other = visit(page.url)
    expect_in_force(other, threshold=threshold, beta=0.002)
    go_to(other, "Predict", ".why")
    shown = pd.read_csv(download(other, "Download predictions", tmp_path))
    model, rows, answers = download(other, "Model", tmp_path), tmp_path / "rows.csv", tmp_path / "answers.csv"
    run.dataset.take(run.data.split.test).to_csv(rows, index=False)
    subprocess.run(
        [sys.executable, "-m", "sllc_ui.cli", "predict", model, rows, "--output", answers], check=True
    )
    columns = ["prediction", "score", "probability"]
    pd.testing.assert_frame_equal(pd.read_csv(answers)[columns], shown[columns])
    assert np.array_equal(shown["prediction"] == "pos", shown["score"] > threshold)
    assert not np.array_equal(shown["prediction"] == "pos", shown["score"] > 0)

    page.locator(".in-force").get_by_role("button", name="Back to 0").click()
    expect(page.locator(".in-force")).to_be_hidden()
    settle(page)
    assert float(linked(page)["threshold"]) == 0


def test_a_saved_model_takes_another_threshold_and_goes_back_to_its_own(visit, tmp_path):
    run = fit_run(load_builtin("pima"), Settings(threshold=0.5))
    (tmp_path / "m.sllc").write_bytes(model_bytes(run))
    run.dataset.take(run.data.split.test).to_csv(tmp_path / "rows.csv", index=False)
    page = visit("/Predict")
    for at, name in enumerate(["m.sllc", "rows.csv"]):
        settle(page)
        page.get_by_test_id("stMain").locator("input[type=file]").nth(at).set_input_files(tmp_path / name)
        expect(page.get_by_text(f"“{name}”").first).to_be_visible()
    expect(page.get_by_label(THRESHOLD)).to_have_value("0.5")
    expect(page.get_by_label("Wanted recall")).to_have_count(0)
    enter(page, THRESHOLD, "-1.25")
    expect(page.get_by_test_id("stMetricValue").last).to_have_text("-1.25")
    expect(page.get_by_text(f"{run.sllc.accuracy:.1%} at its own threshold")).to_be_visible()
    table = pd.read_csv(download(page, "Download predictions", tmp_path))
    assert np.array_equal(table["prediction"] == "pos", table["score"] > -1.25)
    assert float(linked(page)["threshold"]) == 0
    page.get_by_label("Threshold", exact=True).scroll_into_view_if_needed()
    drag_slider(page, "Threshold", 0.9)
    page.mouse.up()
    dragged = float(page.get_by_label(THRESHOLD).input_value())
    assert dragged > 1
    expect(page.get_by_test_id("stMetricValue").last).to_have_text(f"{dragged:g}")
    page.get_by_role("button", name="Back to 0.5").click()
    expect(page.get_by_test_id("stMetricValue").last).to_have_text("0.5")


def test_one_false_alarm_is_in_the_singular(browser):
    with browser.new_page() as page:
        page.set_content(report_html(fit_run(load_builtin("pima"), Settings())))
        page.get_by_label("Threshold", exact=True).press("End")
        alarms, seen = page.locator(".counts b").first, []
        while len(set(seen)) < 3 and len(seen) < 200:
            seen.append(alarms.inner_text())
            page.keyboard.press("ArrowLeft")
        assert set(seen) == {"0 false alarms", "1 false alarm", "2 false alarms"}


def test_a_report_without_rows_shows_every_column_and_speaks_of_no_stage(browser):
    run = run_on(as_source(load_breast_cancer(as_frame=True).frame))
    with browser.new_page() as page:
        page.set_content(report_html(run))
        for name in ("importance", "weights"):
            expect(page.locator(f"#{name} .column")).to_have_count(30)
            lines = page.locator(f"#{name} .lines")
            assert lines.evaluate("(list) => list.offsetHeight / list.scrollHeight") > 0.98
        assert "exact fit" not in page.locator("body").inner_text()
