"""Bring a table, and leave with a model."""

import pandas as pd
import psutil
from playwright.sync_api import expect

from sllc_core import load_model
from sllc_core.export.report import report_html
from tests.browser.driving import (
    cell,
    choose,
    download,
    drag_slider,
    figures,
    headline,
    menu,
    picture,
    settle,
    type_value,
)
from tests.model.samples import HOSTILE_COLUMNS, hostile_source, mixed_frame, run_on


def write_messy(path):
    """Semicolons, decimal commas, cp1252, a title, gaps, uneven labels, and a last column that misleads."""
    frame = mixed_frame(120, classes=("frêne", "orme", "chêne")).rename(columns={"label": "arbre"})
    frame.loc[::7, "arbre"] = frame["arbre"].str.upper() + " "
    frame["plot"] = ["north", "south"] * 60
    table = frame.to_csv(index=False, sep=";", decimal=",", na_rep="?", lineterminator="\r\n")
    path.write_bytes(f"Relevé des arbres\r\n\r\n{table}".encode("cp1252"))


def upload(page, key, path):
    page.locator(f".st-key-{key} input[type=file]").set_input_files(path)
    expect(page.get_by_text(f"“{path.name}”").first).to_be_visible()
    settle(page)


def test_upload_correct_fit_download_and_predict_in_a_new_tab(visit, tmp_path):
    write_messy(tmp_path / "arbres.csv")
    page = visit("/?dataset=upload")
    upload(page, "upload", tmp_path / "arbres.csv")
    expect(page.locator(".key").first).to_contain_text("north")
    choose(page, "label_column", "arbre")
    expect(page.locator(".key").first).to_contain_text("chêne")
    drag_slider(page, "β", 0.6)
    page.mouse.up()
    settle(page)
    accuracy = figures(page)[0].split()[0]
    menu(page)
    model_path = download(page, "Model", tmp_path)
    model = load_model(model_path)
    assert model.classes == ("chêne", "frêne", "orme")
    assert f"{model.test_accuracy:.1%}" == accuracy
    assert f"beta={model.settings['beta']}&" in page.url
    assert "ReadOptions(label=4)" in download(page, "Script (Python)", tmp_path).read_text("utf-8")

    new = mixed_frame(30, seed=1, classes=("frêne", "orme", "chêne")).rename(columns={"label": "arbre"})
    new = new.assign(plot="north").iloc[:, ::-1]
    new.to_csv(tmp_path / "new.csv", index=False)
    tab = visit("/Predict")
    upload(tab, "model_upload", model_path)
    upload(tab, "rows_upload", tmp_path / "new.csv")
    expected = model.predict(new)
    assert (expected == new["arbre"]).mean() > 0.7
    assert headline(tab)[:2] == ["30 rows", f"{(expected == new['arbre']).mean():.1%}"]
    expect(cell(tab, "similarity to the landmarks")).to_contain_text("orme")
    assert pd.read_csv(download(tab, "Download predictions", tmp_path))["prediction"].tolist() == list(
        expected
    )


def test_a_download_pressed_during_a_slow_refit_holds_the_new_model(visit, server, tmp_path):
    page = visit("/?regularizer=l21")
    menu(page)
    settle(page)
    process = psutil.Process(server.pid)
    with page.expect_download() as started:
        process.suspend()  # the refit lasts until the button has been pressed
        try:
            type_value(page, "Regularisation β", "0.5")
            page.get_by_role("button", name="Model", exact=True).click()
        finally:
            process.resume()
    started.value.save_as(tmp_path / "model.sllc")
    assert load_model(tmp_path / "model.sllc").settings["beta"] == 0.5


def test_the_report_is_live_from_a_file_and_asks_for_nothing(browser, tmp_path):
    (path := tmp_path / "report.html").write_text(
        report_html(run_on(hostile_source(), kernel="none"), with_rows=True), "utf-8"
    )
    faults = []
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(path.as_uri())
        expect(page.locator(".key")).to_contain_text("<img src=x")
        labels = picture(page, "matrix").locator("svg").first
        before = labels.text_content()
        drag_slider(page, "β", 0.9)
        page.mouse.up()
        expect(labels).not_to_have_text(before)
        assert figures(page)[0].startswith("≈")
        page.locator(".landmarks button").first.click()
        expect(page.locator(".close-up dt")).to_have_text(list(HOSTILE_COLUMNS))
        assert sorted(page.locator("#importance .column").all_inner_texts()) == sorted(HOSTILE_COLUMNS)
        assert page.evaluate("window.hacked") is None
    assert not faults
