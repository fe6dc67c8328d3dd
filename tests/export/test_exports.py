import csv
import io
import runpy
import sys
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

from sllc_core import (
    ReadOptions,
    Settings,
    dataset_from_points,
    fit_run,
    load_builtin,
    read_dataset,
    select_classes,
)
from sllc_core.export import tables
from sllc_core.export.report import report_html
from sllc_core.export.script import Origin, script_text
from sllc_core.export.spreadsheet import csv_file, csv_text, inert
from sllc_core.figures.scores import score_chart
from sllc_core.figures.stage.view import View
from sllc_core.model.prediction import predict_test_rows
from sllc_core.reading.read import read_table
from tests.model.samples import (
    HOSTILE_CLASSES,
    HOSTILE_COLUMNS,
    as_source,
    mixed_frame,
    run_on,
    sparse_source,
)

MAKERS = (tables.matrix_table, tables.map_table, tables.landmark_table, tables.run_prediction_table)


@pytest.fixture(scope="module")
def moons():
    settings = Settings(n_samples=80, noise=0.2, seed=3, beta=0.02, reasonable_fraction=0.5)
    return fit_run(load_builtin("moons", n_samples=80, noise=0.2, seed=3), settings)


def read_back(table):
    return pd.read_csv(io.BytesIO(csv_file(table)), engine="pyarrow")


@pytest.mark.parametrize("text", ["-1", "+1", "-0.5", "-1,5", "-1e-3", "+", "-", "<=50K", "a=b", "a; b", ""])
def test_numbers_and_plain_text_are_left_alone(text):
    assert inert(text) == text


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1+1", "-inf", "@SUM(A1)", " =1", "＝1"])
def test_a_formula_becomes_text(text):
    assert inert(text) == f"'{text}"
    assert inert(f"a;{text}") == f"a;'{text}"


@pytest.mark.parametrize("make", MAKERS)
def test_no_table_holds_a_formula(hostile, make):
    cells = {cell for row in csv.reader(io.StringIO(csv_text(make(hostile)))) for cell in row}
    assert "'=1+1" in cells
    assert HOSTILE_CLASSES[1] in cells
    assert all(np.isfinite(float(cell)) for cell in cells if cell.startswith(tuple("=+-@")))


def test_a_byte_order_mark_comes_only_with_text_beyond_ascii():
    assert csv_file(pd.DataFrame({"a": [-1.5, np.nan], "b": ["x", None]})) == b"a,b\n-1.5,x\n,\n"
    assert csv_file(pd.DataFrame({"é": [1]})) == "é\n1\n".encode("utf-8-sig")


def test_each_classs_matrix_keeps_every_digit(trees):
    table = read_back(tables.matrix_table(trees))
    for name, learner in zip(trees.dataset.classes, trees.similarities, strict=True):
        assert np.array_equal(table[table["class"] == name].iloc[:, 2:], learner.A_)


@pytest.mark.parametrize("regularizer", ["frobenius", "symmetric", "identity"])
def test_a_huge_matrix_comes_as_factors(regularizer):
    run = run_on(sparse_source(width=1200), regularizer=regularizer)
    table = read_back(tables.matrix_table(run))
    product = table.filter(like="left").to_numpy() @ table.filter(like="right").to_numpy().T
    assert np.allclose(product + np.diag(table["identity"]), run.similarities[0].A_)
    assert tables.landmark_table(run)["values"].str.startswith("feature ").all()


def test_the_map_has_every_row_and_a_line_has_one_coordinate(moons, trees):
    table = tables.map_table(moons)
    assert list(table.columns) == ["row", "split", "class", "sllc_pc1", "cosine_pc1", "cosine_pc2"]
    assert table["row"].tolist() == list(range(1, 81))
    scores = moons.sllc.classifiers[0].decision_function(moons.data.test)
    assert abs(np.corrcoef(table.loc[table["split"] == "test", "sllc_pc1"], scores)[0, 1]) == pytest.approx(1)
    assert list(tables.map_table(trees).columns[3:]) == ["sllc_x", "sllc_y", "cosine_x", "cosine_y"]
    assert tables.map_table(moons, anchors=(4, 9))["cosine_similarity_to_row_9"][8] == pytest.approx(1)


def test_landmarks_have_their_original_values_even_under_a_name_of_ours():
    frame = mixed_frame(columns=("alpha", "girth", "soil"))
    table = read_back(tables.landmark_table(run_on(as_source(frame))))
    assert set(table["method"]) == {"SLLC", "Cosine"}
    assert table["alpha (data)"].tolist() == frame["alpha"][table["row"] - 1].tolist()
    assert table["class"].tolist() == frame["label"][table["row"] - 1].tolist()


def test_the_predictions_give_the_headline(trees):
    table = read_back(tables.run_prediction_table(trees))
    assert (table["prediction"] == table["label"]).mean() == trees.sllc.accuracy
    assert (table["cosine_prediction"] == table["label"]).mean() == trees.cosine.accuracy


def test_the_score_chart_is_valid(hostile):
    figure = score_chart(predict_test_rows(hostile).scores[0], 1, hostile.dataset.classes)
    assert figure.to_plotly().data
    assert "<img" not in figure.json


def test_test_rows_carry_the_columns_that_say_whose_they_are():
    frame = mixed_frame().assign(id=[f"T{at}" for at in range(90)])
    frame.loc[3, "label"] = None
    source = as_source(frame)
    table = tables.run_prediction_table(run_on(source, ReadOptions(label="label")), read_table(source))
    assert table["id"].tolist() == frame["id"][table["row"] - 1].tolist()


def assert_script_reproduces(run, origin, folder, monkeypatch, capsys, arguments=()):
    (folder / "again.py").write_text(script_text(run, origin), encoding="utf-8")
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "argv", ["again.py", *arguments])
    again, printed = runpy.run_path("again.py")["run"], capsys.readouterr().out
    for ours, theirs in zip(run.outcomes, again.outcomes, strict=True):
        assert f"{ours.name}: test accuracy {ours.accuracy:.1%}" in printed
        assert np.array_equal(ours.predictions, theirs.predictions)
        assert np.array_equal(ours.landmarks, theirs.landmarks)
    assert np.array_equal(again.similarities[0].A_, run.similarities[0].A_)


def test_the_script_reproduces_built_in_data(moons, tmp_path, monkeypatch, capsys):
    assert_script_reproduces(moons, None, tmp_path, monkeypatch, capsys)
    settings = Settings("iris", classes=("versicolor", "virginica"), beta=np.float64(0.01), kernel="none")
    iris = fit_run(select_classes(load_builtin("iris"), settings.classes), settings)
    assert_script_reproduces(iris, None, tmp_path, monkeypatch, capsys)


def test_the_script_reproduces_a_drawing(tmp_path, monkeypatch, capsys):
    points = np.random.default_rng(0).normal(size=(30, 2))
    drawing = dataset_from_points(points, points[:, 0] > 0, ("orange", "blue"))
    assert_script_reproduces(fit_run(drawing, Settings("drawn")), None, tmp_path, monkeypatch, capsys)


def test_the_script_reproduces_files_with_overrides_and_any_names(tmp_path, monkeypatch, capsys):
    names = ("it's {a}.csv", "tést.csv")
    for seed, name in enumerate(names):
        frame = mixed_frame(seed=seed, classes=HOSTILE_CLASSES, columns=HOSTILE_COLUMNS)
        frame.to_csv(tmp_path / name, index=False, sep="|")
    options = ReadOptions(separator="pipe", header=True, skip_rows=0, label=4, drop=(HOSTILE_COLUMNS[2],))
    whole = read_dataset(tmp_path / names[0], options, tmp_path / names[1])
    settings = Settings("upload", classes=HOSTILE_CLASSES[1:])
    run = fit_run(select_classes(whole, settings.classes), settings)
    assert_script_reproduces(run, Origin(names[0], options, names[1]), tmp_path, monkeypatch, capsys)
    moved = Origin("gone.csv", options, "gone too.csv")
    assert_script_reproduces(run, moved, tmp_path, monkeypatch, capsys, names)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        if self.tags and self.tags[-1][0] not in ("script", "style"):
            self.text.append(text)


def test_the_report_is_whole_and_names_stay_text(hostile):
    page = Page(report_html(hostile, View(1, (1, 2)), with_rows=True))
    text, tags = "".join(page.text), [tag for tag, _ in page.tags]
    for expected in (*HOSTILE_CLASSES, hostile.dataset.name, *hostile.dataset.notices):
        assert expected in text
    assert f"{hostile.sllc.accuracy:.1%}" in text
    assert "reasonable_fraction" in text
    assert tags.count("script") == 4
    assert "img" not in tags
    links = [value for _, each in page.tags for key, value in each.items() if key in ("src", "href")]
    assert links == ["data:,"]
    assert f"contains {len(hostile.dataset)} of the {len(hostile.dataset)} data rows" in text


@pytest.mark.filterwarnings("ignore::sllc_core.SLLCWarning")
@pytest.mark.parametrize("source", [as_source(mixed_frame()), sparse_source()], ids=["table", "sparse"])
def test_a_run_with_no_landmark_exports(source):
    run = run_on(source, l1_penalty=1e9, kernel="none")
    assert [len(read_back(make(run))) > 0 for make in MAKERS] == [True, True, False, True]
    assert "SLLC has no landmark left" in report_html(run)
