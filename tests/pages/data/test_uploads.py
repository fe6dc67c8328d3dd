import io
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest

from sllc_core.reading import read as reading
from sllc_core.reading.read import Source, read_dataset
from sllc_ui.components.files import GUESS
from tests.pages import stage

UPLOAD = {"dataset": "upload"}


def table(seed=0, sizes=(20, 20, 20)):
    random = np.random.default_rng(seed)
    kind = np.repeat(range(len(sizes)), sizes)
    columns = {
        "height": random.normal(kind),
        "weight": random.normal(-kind),
        "shelf": random.integers(1, 4, len(kind)),
    }
    return pd.DataFrame(
        columns
        | {
            "side": random.choice(["left", "right"], len(kind)),
            "fruit": [("fig", "kiwi", "plum")[k] for k in kind],
        }
    )


def csv(frame):
    return frame.to_csv(index=False).encode()


def upload(app, content, name="fruit.csv", key="data_upload"):
    (box,) = (box for box in app.file_uploader if box.key.startswith(key))
    assert not box.upload(name, content).run().exception
    return app


def said(elements):
    return " ".join(element.value for element in elements).replace("\\", "").replace("\u2060", "")


def held(app):
    return app.session_state["training_file"].reading


def settings(app):
    return app.session_state["state"].settings


def overridden(app):
    app.selectbox(key="data_label").select("side").run()
    app.multiselect(key="read_drop").select("weight").run()
    app.multiselect(key="read_category").select("shelf").run()
    return app.selectbox(key="read_separator").select("Comma").run()


def test_every_guess_is_shown(open_page):
    content = "Harvest\n\n" + table().to_csv(index=False, sep=";", decimal=",").replace("side", "côté")
    app = upload(open_page(UPLOAD), content.encode("cp1252"))
    fields = ("format", "encoding", "separator", "decimal", "header")
    assert [app.selectbox(key=f"read_{field}").value for field in fields] == [
        "Delimited text", "cp1252", "Semicolon", "Comma, as in 1,5", "First row has the names",
    ]  # fmt: skip
    assert app.number_input(key="read_skip_rows").value == 2
    assert app.selectbox(key="data_label").value == "fruit"
    assert "60 rows, 4 features and 3 classes" in said(app.success)
    assert "read as cp1252" in said(app.warning)


def test_exact_values_has_a_control_and_goes_in_the_link(open_page):
    content = csv(table()).replace(b"plum", b"Fig")
    app = upload(open_page(UPLOAD), content)
    assert len(held(app).dataset.classes) == 2
    assert "read_exact_values" not in app.query_params
    app.selectbox(key="read_exact_values").select("Exact values").run()
    assert len(held(app).dataset.classes) == 3
    assert len(held(upload(open_page(dict(app.query_params)), content)).dataset.classes) == 3
    app.selectbox(key="read_exact_values").select(GUESS).run()
    assert len(held(app).dataset.classes) == 2


def test_the_overrides_give_the_library_the_same_dataset_and_can_be_undone(open_page):
    app = overridden(upload(open_page(UPLOAD), csv(table())))
    shown = held(app)
    assert shown.dataset.feature_names == ("height", "shelf", "fruit")
    assert shown.dataset.features["shelf"].dtype == "category"
    again = read_dataset(Source("fruit.csv", csv(table())), shown.upload.options)
    assert again.fingerprint == shown.dataset.fingerprint
    app.selectbox(key="data_label").select(GUESS).run()
    assert held(app).dataset.feature_names == ("height", "shelf", "side")
    app.button(key="guess_everything").click().run()
    assert len(held(app).dataset.feature_names) == 4
    assert "read_" not in urlencode(app.query_params)


def test_a_file_is_parsed_once_whatever_is_done_with_its_columns(open_page, monkeypatch):
    calls, parse = [], reading.read_table
    monkeypatch.setattr(reading, "read_table", lambda *given: calls.append(1) or parse(*given))
    overridden(upload(open_page(UPLOAD), csv(table()))).run()
    assert len(calls) == 1


def test_the_same_file_from_the_link_gives_the_same_numbers(open_page):
    first = overridden(upload(open_page(UPLOAD | {"sigma": "2", "beta": "0.01"}), csv(table())))
    link = dict(first.switch_page("app.py").run().query_params)
    assert not any(word in urlencode(link) for word in ("fruit", "side", "weight", "shelf"))
    second = open_page(link, page=None)
    assert "the file is needed" in said(second.info)
    assert not second.error and not second.metric
    upload(second, csv(table()), "renamed.csv", key="upload")
    assert settings(second).sigma == 2
    assert stage.fit(second)["sllc"] == stage.fit(first)["sllc"]


def test_another_file_than_the_links_is_read_afresh_and_said_to_be_another(open_page):
    link = dict(overridden(upload(open_page(UPLOAD), csv(table()))).query_params)
    app = upload(open_page(link), csv(table(seed=1)))
    assert held(app).dataset.label_name == "fruit"
    assert "not the file that the link was made from" in said(app.warning)


@pytest.mark.parametrize("wrong", [b"", csv(table(seed=1))], ids=["refused", "another"])
def test_a_link_waits_for_its_file_while_others_are_tried(open_page, wrong):
    first = overridden(upload(open_page(UPLOAD | {"sigma": "2", "balanced": "true"}), csv(table())))
    second = upload(open_page(dict(first.query_params)), wrong)
    assert settings(second).sigma is None
    upload(second, csv(table()))
    assert dict(second.query_params) == dict(first.query_params)
    assert said(second.success) == said(first.success)
    assert not second.warning


def test_a_refused_test_file_leaves_the_one_in_use(open_page):
    app = upload(open_page(UPLOAD | {"sigma": "2"}), csv(table()))
    upload(app, csv(table(seed=1, sizes=(3, 3, 3))), "test.csv", key="test_upload")
    assert "“empty.csv” was not taken" in said(upload(app, b"", "empty.csv", key="test_upload").warning)
    assert "9 for testing" in said(app.success)
    upload(app, csv(table(seed=2, sizes=(4, 4, 4))), "more.csv", key="test_upload")
    assert "12 for testing" in said(app.success)
    assert (settings(app).sigma, said(app.warning)) == (2, "")


def test_picked_classes_are_respelt_even_by_way_of_a_refused_encoding(open_page):
    content = csv(table()).decode().replace("fig", "инжир").replace("plum", "слива").encode("cp1251")
    app = upload(open_page(UPLOAD), content)
    app.multiselect(key="data_classes").set_value(held(app).dataset.classes[1:]).run()
    assert app.selectbox(key="read_encoding").select("utf-8").run().error
    app.selectbox(key="read_encoding").select("cp1251").run()
    assert set(settings(app).classes) == {"инжир", "слива"}


def test_a_link_asks_for_its_test_file(open_page):
    tests = csv(table(seed=1, sizes=(3, 3, 3)))
    first = upload(upload(open_page(UPLOAD), csv(table())), tests, "test.csv", key="test_upload")
    assert "60 rows for training and 9 for testing" in said(first.success)
    second = upload(open_page(dict(first.query_params)), csv(table()))
    assert "made with a separate test file" in said(second.warning)
    upload(second, tests, "test.csv", key="test_upload")
    assert "made with a separate test file" not in said(second.warning)
    assert held(second).dataset.fingerprint == held(first).dataset.fingerprint
    assert held(second.button(key="remove_test").click().run()).dataset.n_train is None
    assert "training file again" in said(upload(second, csv(table()), key="test_upload").warning)


def test_a_new_file_resets_what_suited_the_old_one(open_page):
    app = upload(open_page(UPLOAD | {"sigma": "2", "beta": "0.01", "balanced": "true"}), csv(table()))
    app.multiselect(key="read_drop").select("weight").run()
    app.multiselect(key="data_classes").set_value(["fig", "plum"]).run()
    assert "40 rows, 3 features and 2 classes" in said(app.success)
    upload(app, csv(table(seed=1)))
    assert "60 rows, 4 features and 3 classes" in said(app.success)
    assert (settings(app).sigma, settings(app).balanced, settings(app).beta) == (None, False, None)


def test_picked_classes_last_as_long_as_the_reading_has_them(open_page):
    app = upload(open_page(UPLOAD), csv(table()))
    app.multiselect(key="data_classes").set_value(["fig", "plum"]).run()
    assert app.selectbox(key="read_format").select("Parquet").run().error
    assert "40 rows" in said(app.button(key="guess_everything").click().run().success)
    assert "60 rows" in said(app.selectbox(key="data_label").select("side").run().success)
    assert settings(app).classes == ()


def test_an_upload_outlasts_a_built_in_set_and_presenter_mode_until_it_is_removed(open_page):
    app = overridden(upload(open_page(UPLOAD), csv(table())))
    before = said(app.success)
    app.selectbox(key="dataset").select("iris").run()
    assert "150 rows" in said(app.success)
    assert "Fisher" in said(app.caption)
    assert not {"file", "read_label"} & set(app.query_params)
    app.selectbox(key="dataset").select("upload").run()
    app.toggle(key="presenter").set_value(True).run()
    assert said(app.success) == before
    app.button(key="remove_file").click().run()
    assert "A file is needed" in said(app.info)
    assert held(app) is None
    assert "file" not in app.query_params


def test_the_sidebars_label_picker_works_when_the_guess_is_refused(open_page):
    frame = table()[["height", "side", "fruit", "weight"]].rename(columns={"weight": "target"})
    app = upload(open_page(UPLOAD, page=None), csv(frame), key="upload")
    assert "continuous" in said(app.error)
    app.selectbox(key="label_column").select("fruit").run()
    assert not app.error and stage.fit(app)


def test_another_sheet_can_be_picked_after_one_is_refused(open_page):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for name, frame in {"all": table(), "blank": pd.DataFrame(), "1": table(sizes=(9, 9))}.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    app = upload(open_page(UPLOAD), book.getvalue(), "fruit.xlsx")
    assert "is empty" in said(app.selectbox(key="read_sheet").select("blank").run().error)
    assert "18 rows" in said(app.selectbox(key="read_sheet").select("1").run().success)


def test_a_wrong_override_is_refused_and_can_be_taken_back(open_page):
    app = upload(open_page(UPLOAD), csv(table()))
    assert app.selectbox(key="read_format").select("Parquet").run().error
    assert app.selectbox(key="read_format").select(GUESS).run().success
    assert app.number_input(key="read_skip_rows").set_value(500).run().error
    assert app.number_input(key="read_skip_rows").set_value(None).run().success


def test_class_weights_are_offered_on_strong_imbalance_only(open_page):
    app = upload(open_page(UPLOAD), csv(table()))
    assert "data_balanced" not in [toggle.key for toggle in app.toggle]
    upload(app, csv(table(sizes=(50, 6))))
    assert "strongly imbalanced" in said(app.warning)
    assert settings(app.toggle(key="data_balanced").set_value(True).run()).balanced


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (bytes(range(256)) * 4, "binary"), (csv(table(sizes=(9, 1))), "too small to split")],
    ids=["empty", "binary", "lone row"],
)
def test_a_refusal_names_its_cause(open_page, content, cause):
    assert cause in said(upload(open_page(UPLOAD), content).error)


@pytest.mark.parametrize(
    "query",
    [
        {
            "read_label": "x",
            "read_drop": "1,,",
            "read_skip_rows": "-1",
            "read_header": "?",
            "read_format": "doc",
        },
        {"read_label": "99", "read_number": "98"},
        {"read_encoding": "no such", "read_sheet": "7", "read_separator": "~"},
    ],
)
def test_a_mistyped_link_can_be_put_right(open_page, query):
    app = upload(open_page(UPLOAD | query), csv(table()))
    if not app.success:
        app.button(key="guess_everything").click().run()
    assert "60 rows, 4 features" in said(app.success)


@pytest.mark.parametrize("page", ["pages/Data.py", None])
def test_each_unusable_override_in_a_link_gets_a_notice(open_page, page):
    query = {"read_label": "x", "read_format": "doc", "read_number": "1,,", "read_header": "true"}
    notices = open_page(UPLOAD | query, page).warning
    assert len(notices) == 3
    assert "read_label cannot be “x”" in said(notices)
    assert "read_header" not in said(notices)


def test_wide_files_are_shown_in_part(open_page):
    rows = "".join(f"{row % 2} {row + 1}:1 100000:{row}\n" for row in range(20))
    app = upload(open_page(UPLOAD), rows.encode(), "sparse")
    assert "100,000 features" in said(app.success)
    wide = (
        pd.DataFrame(np.random.default_rng(0).normal(size=(12, 120)))
        .add_prefix("gene")
        .assign(kind=["a", "b"] * 6)
    )
    upload(app, csv(wide))
    assert app.selectbox(key="column_page_121").options[-1] == "101 to 121 of 121"
    assert not app.selectbox(key="column_page_121").set_value(100).run().exception
