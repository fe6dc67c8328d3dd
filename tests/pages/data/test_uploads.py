import io
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest

from sllc_core.reading import read as reading
from sllc_core.reading.read import Source, read_dataset
from sllc_ui.components.files import GUESS
from sllc_ui.session.own_data import training_file
from tests import visiting
from tests.visiting import choose, click, fit, go_to, opened, settings, text, widget, widgets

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


def open_page(query, page="Data"):
    return opened(page, **query)


def upload(app, content, name="fruit.csv", key="data_upload"):
    return visiting.upload(app, key, content, name)


def held(app):
    return visiting.held(app, training_file.reading)


def overridden(app):
    choose(app, "data_label", "side")
    widget(app, "read_drop").select("weight").run()
    widget(app, "read_category").select("shelf").run()
    return choose(app, "read_separator", "Comma")


def test_every_guess_is_shown():
    content = "Harvest\n\n" + table().to_csv(index=False, sep=";", decimal=",").replace("side", "côté")
    app = upload(open_page(UPLOAD), content.encode("cp1252"))
    fields = ("format", "encoding", "separator", "decimal", "header")
    assert [widget(app, f"read_{field}").value for field in fields] == [
        "Delimited text", "cp1252", "Semicolon", "Comma, as in 1,5", "First row has the names",
    ]  # fmt: skip
    assert widget(app, "read_skip_rows").value == 2
    assert widget(app, "data_label").value == "fruit"
    assert "60 rows, 4 features and 3 classes" in text(app.success)
    assert "read as cp1252" in text(app.warning)


def test_exact_values_has_a_control_and_goes_in_the_link():
    content = csv(table()).replace(b"plum", b"Fig")
    app = upload(open_page(UPLOAD), content)
    assert len(held(app).dataset.classes) == 2
    assert "read_exact_values" not in app.query_params
    choose(app, "read_exact_values", "Exact values")
    assert len(held(app).dataset.classes) == 3
    assert len(held(upload(open_page(dict(app.query_params)), content)).dataset.classes) == 3
    choose(app, "read_exact_values", GUESS)
    assert len(held(app).dataset.classes) == 2


def test_the_overrides_give_the_library_the_same_dataset_and_can_be_undone():
    app = overridden(upload(open_page(UPLOAD), csv(table())))
    shown = held(app)
    assert shown.dataset.feature_names == ("height", "shelf", "fruit")
    assert shown.dataset.features["shelf"].dtype == "category"
    again = read_dataset(Source("fruit.csv", csv(table())), shown.upload.options)
    assert again.fingerprint == shown.dataset.fingerprint
    choose(app, "data_label", GUESS)
    assert held(app).dataset.feature_names == ("height", "shelf", "side")
    click(app, "guess_everything")
    assert len(held(app).dataset.feature_names) == 4
    assert "read_" not in urlencode(app.query_params)


def test_a_file_is_parsed_once_whatever_is_done_with_its_columns(monkeypatch):
    calls, parse = [], reading.read_table
    monkeypatch.setattr(reading, "read_table", lambda *given: calls.append(1) or parse(*given))
    overridden(upload(open_page(UPLOAD), csv(table()))).run()
    assert len(calls) == 1


def test_the_same_file_from_the_link_gives_the_same_numbers():
    first = overridden(upload(open_page(UPLOAD | {"sigma": "2", "beta": "0.01"}), csv(table())))
    link = dict(go_to(first, "Explore").query_params)
    assert not any(word in urlencode(link) for word in ("fruit", "side", "weight", "shelf"))
    second = open_page(link, "Explore")
    assert "the file is needed" in text(second.info)
    assert not second.error and not second.metric
    upload(second, csv(table()), "renamed.csv", key="upload")
    assert settings(second).sigma == 2
    assert fit(second)["sllc"] == fit(first)["sllc"]


def test_another_file_than_the_links_is_read_afresh_and_said_to_be_another():
    link = dict(overridden(upload(open_page(UPLOAD), csv(table()))).query_params)
    app = upload(open_page(link), csv(table(seed=1)))
    assert held(app).dataset.label_name == "fruit"
    assert "not the file that the link was made from" in text(app.warning)


@pytest.mark.parametrize("wrong", [b"", csv(table(seed=1))], ids=["refused", "another"])
def test_a_link_waits_for_its_file_while_others_are_tried(wrong):
    first = overridden(upload(open_page(UPLOAD | {"sigma": "2", "balanced": "true"}), csv(table())))
    second = upload(open_page(dict(first.query_params)), wrong)
    assert settings(second).sigma is None
    upload(second, csv(table()))
    assert dict(second.query_params) == dict(first.query_params)
    assert text(second.success) == text(first.success)
    assert not second.warning


def test_a_refused_test_file_leaves_the_one_in_use():
    app = upload(open_page(UPLOAD | {"sigma": "2"}), csv(table()))
    upload(app, csv(table(seed=1, sizes=(3, 3, 3))), "test.csv", key="test_upload")
    assert "“empty.csv” was not taken" in text(upload(app, b"", "empty.csv", key="test_upload").warning)
    assert "9 for testing" in text(app.success)
    upload(app, csv(table(seed=2, sizes=(4, 4, 4))), "more.csv", key="test_upload")
    assert "12 for testing" in text(app.success)
    assert (settings(app).sigma, text(app.warning)) == (2, "")


def test_picked_classes_are_respelt_even_by_way_of_a_refused_encoding():
    content = csv(table()).decode().replace("fig", "инжир").replace("plum", "слива").encode("cp1251")
    app = upload(open_page(UPLOAD), content)
    choose(app, "data_classes", held(app).dataset.classes[1:])
    assert choose(app, "read_encoding", "utf-8").error
    choose(app, "read_encoding", "cp1251")
    assert set(settings(app).classes) == {"инжир", "слива"}


def test_a_link_asks_for_its_test_file():
    tests = csv(table(seed=1, sizes=(3, 3, 3)))
    first = upload(upload(open_page(UPLOAD), csv(table())), tests, "test.csv", key="test_upload")
    assert "60 rows for training and 9 for testing" in text(first.success)
    second = upload(open_page(dict(first.query_params)), csv(table()))
    assert "made with a separate test file" in text(second.warning)
    upload(second, tests, "test.csv", key="test_upload")
    assert "made with a separate test file" not in text(second.warning)
    assert held(second).dataset.fingerprint == held(first).dataset.fingerprint
    assert held(click(second, "remove_test")).dataset.n_train is None
    assert "training file again" in text(upload(second, csv(table()), key="test_upload").warning)


def test_a_new_file_resets_what_suited_the_old_one():
    app = upload(open_page(UPLOAD | {"sigma": "2", "beta": "0.01", "balanced": "true"}), csv(table()))
    widget(app, "read_drop").select("weight").run()
    choose(app, "data_classes", ["fig", "plum"])
    assert "40 rows, 3 features and 2 classes" in text(app.success)
    upload(app, csv(table(seed=1)))
    assert "60 rows, 4 features and 3 classes" in text(app.success)
    assert (settings(app).sigma, settings(app).balanced, settings(app).beta) == (None, False, None)


def test_picked_classes_last_as_long_as_the_reading_has_them():
    app = upload(open_page(UPLOAD), csv(table()))
    choose(app, "data_classes", ["fig", "plum"])
    assert choose(app, "read_format", "Parquet").error
    assert "40 rows" in text(click(app, "guess_everything").success)
    assert "60 rows" in text(choose(app, "data_label", "side").success)
    assert settings(app).classes == ()


def test_another_reading_drops_the_edited_points():
    content = csv(table()[["height", "shelf", "fruit"]])
    app = upload(
        open_page(visiting.link(upload(open_page(UPLOAD), content)) | {"edits": "61_0_0_0"}), content
    )
    assert "61 rows" in app.success[0].value
    assert settings(choose(app, "data_label", "shelf")).edits == ""


def test_picked_classes_come_back_with_their_reading():
    app = upload(open_page(UPLOAD), csv(table()))
    choose(app, "data_classes", ["fig", "plum"])
    choose(app, "data_label", "shelf")
    choose(app, "data_classes", ["1", "3"])
    assert settings(choose(app, "data_label", GUESS)).classes == ("fig", "plum")
    assert settings(choose(app, "data_label", "shelf")).classes == ("1", "3")
    choose(app, "data_classes", [])
    choose(app, "data_label", GUESS)
    assert settings(choose(app, "data_label", "shelf")).classes == ()


@pytest.mark.parametrize(("page", "picker"), [("Data", "data_classes"), ("Explore", "classes")])
def test_picked_classes_come_back_after_another_dataset(page, picker):
    app = go_to(upload(open_page(UPLOAD), csv(table())), page)
    choose(app, picker, ["fig", "plum"])
    assert settings(choose(app, "dataset", "iris")).classes == ()
    choose(app, picker, ["setosa", "virginica"])
    assert widget(choose(app, "dataset", "upload"), picker).value == ["fig", "plum"]
    choose(app, picker, [])
    choose(app, "dataset", "iris")
    assert settings(choose(app, "dataset", "upload")).classes == ()


def test_a_link_without_classes_picks_none_after_back():
    app = upload(open_page(UPLOAD), csv(table()))
    first = dict(app.query_params)
    choose(app, "data_classes", ["fig", "plum"])
    choose(app, "data_label", "side")
    app.query_params.clear()
    assert "60 rows" in text(visiting.go_back(app, **first).success)


def test_an_upload_outlasts_a_built_in_set_and_presenter_mode_until_it_is_removed():
    app = overridden(upload(open_page(UPLOAD), csv(table())))
    before = text(app.success)
    choose(app, "dataset", "iris")
    assert "150 rows" in text(app.success)
    assert "Fisher" in text(app.caption)
    assert not {"file", "read_label"} & set(app.query_params)
    choose(app, "dataset", "upload")
    choose(app, "presenter", True)
    assert text(app.success) == before
    click(app, "remove_file")
    assert "A file is needed" in text(app.info)
    assert held(app) is None
    assert "file" not in app.query_params


def test_removing_an_upload_stops_the_studies_of_it_and_no_other(started):
    started.are_held = True
    app = upload(open_page(UPLOAD), csv(table()))
    go_to(app, "Tune")
    go_to(app, "Compare")
    click(choose(app, "compare", "paper"), "run:paper")
    assert [bool(job.owners) for job in started] == [True, True, True]
    click(go_to(app, "Data"), "remove_file")
    assert [bool(job.owners) for job in started] == [False, False, True]
    go_to(upload(app, csv(table())), "Tune")
    assert [bool(job.owners) for job in started] == [False, False, True, True]


def test_the_sidebars_label_picker_works_when_the_guess_is_refused():
    frame = table()[["height", "side", "fruit", "weight"]].rename(columns={"weight": "target"})
    app = upload(open_page(UPLOAD, "Explore"), csv(frame), key="upload")
    assert "continuous" in text(app.error)
    choose(app, "label_column", "fruit")
    assert not app.error and fit(app)


def test_another_sheet_can_be_picked_after_one_is_refused():
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for name, frame in {"all": table(), "blank": pd.DataFrame(), "1": table(sizes=(9, 9))}.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    app = upload(open_page(UPLOAD), book.getvalue(), "fruit.xlsx")
    assert "is empty" in text(choose(app, "read_sheet", "blank").error)
    assert "18 rows" in text(choose(app, "read_sheet", "1").success)


def test_a_wrong_override_is_refused_and_can_be_taken_back():
    app = upload(open_page(UPLOAD), csv(table()))
    assert choose(app, "read_format", "Parquet").error
    assert choose(app, "read_format", GUESS).success
    assert choose(app, "read_skip_rows", 500).error
    assert choose(app, "read_skip_rows", None).success


def test_class_weights_are_offered_on_strong_imbalance_only():
    app = upload(open_page(UPLOAD), csv(table()))
    assert not widgets(app, "data_balanced")
    upload(app, csv(table(sizes=(50, 6))))
    assert "strongly imbalanced" in text(app.warning)
    assert settings(choose(app, "data_balanced", True)).balanced


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (bytes(range(256)) * 4, "binary"), (csv(table(sizes=(9, 1))), "too small to split")],
    ids=["empty", "binary", "lone row"],
)
def test_a_refusal_names_its_cause(content, cause):
    assert cause in text(upload(open_page(UPLOAD), content).error)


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
def test_a_mistyped_link_can_be_put_right(query):
    app = upload(open_page(UPLOAD | query), csv(table()))
    if not app.success:
        click(app, "guess_everything")
    assert "60 rows, 4 features" in text(app.success)


@pytest.mark.parametrize("page", ["Data", "Explore"])
def test_each_unusable_override_in_a_link_gets_a_notice(page):
    query = {"read_label": "x", "read_format": "doc", "read_number": "1,,", "read_header": "true"}
    notices = open_page(UPLOAD | query, page).warning
    assert len(notices) == 3
    assert "read_label cannot be “x”" in text(notices)
    assert "read_header" not in text(notices)


def test_wide_files_are_shown_in_part():
    rows = "".join(f"{row % 2} {row + 1}:1 100000:{row}\n" for row in range(20))
    app = upload(open_page(UPLOAD), rows.encode(), "sparse")
    assert "100,000 features" in text(app.success)
    wide = (
        pd.DataFrame(np.random.default_rng(0).normal(size=(12, 120)))
        .add_prefix("gene")
        .assign(kind=["a", "b"] * 6)
    )
    upload(app, csv(wide))
    assert widget(app, "column_page_121").options[-1] == "101 to 121 of 121"
    assert widget(choose(app, "column_page_121", 100), "column_page_121").value == 100
