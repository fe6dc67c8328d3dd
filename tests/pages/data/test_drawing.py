import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sllc_core.datasets.sketch import Point, Sketch
from sllc_core.export.spreadsheet import csv_file
from sllc_core.export.tables import point_table
from sllc_core.reading.read import Source, read_dataset
from sllc_core.run.fit import fit_run
from sllc_core.run.settings import Settings
from tests.visiting import accuracy, choose, fit, link, opened

HELD_OUT = [22, 25, 33, 3, 8, 17, 38, 2, 15, 12, 5, 24]
"""The test rows that released links to `scattered(40)` have."""
DRAWN = {"dataset": "drawn"}
points = st.builds(Point.at, st.floats(-1, 11), st.floats(-1, 11), st.integers(0, 1))


def scattered(count):
    places = np.random.default_rng(0).uniform(0, 10, (count, 2)).tolist()
    return Sketch(tuple(Point.at(x, y, at % 2) for at, (x, y) in enumerate(places)))


@given(st.lists(points))
def test_a_code_gives_back_its_points(drawn):
    assert Sketch.from_code(Sketch(tuple(drawn)).code) == Sketch(tuple(drawn))


def test_a_damaged_code_gives_nothing():
    assert [Sketch.from_code(code) for code in ("", "b1-", "b1-2x", "b9999-1", "g1-1")] == [None] * 5


def test_each_point_keeps_its_place_and_class_in_the_dataset_and_the_download():
    sketch = scattered(31)
    run = fit_run(sketch.dataset(0.3, seed=4), Settings())
    downloaded = read_dataset(Source("drawing.csv", csv_file(point_table(run))))
    for dataset in (run.dataset, downloaded):
        rows = zip(run.dataset.source_rows, dataset.features.to_numpy(), dataset.labels, strict=True)
        assert {row: Point(*place, label) for row, place, label in rows} == dict(enumerate(sketch.points, 1))


def test_a_stored_link_to_drawn_points_opens_with_its_points_and_its_split():
    sketch = scattered(40)
    app = opened("Data", **DRAWN, points=sketch.code)
    assert "40 rows" in app.success[0].value
    run = fit_run(sketch.dataset(0.3, seed=0), Settings())
    assert run.dataset.source_rows[run.data.split.test].tolist() == HELD_OUT
    assert accuracy(fit(opened(**link(app)))) == run.sllc.accuracy


@pytest.mark.parametrize(("points", "cause"), [("too-many", "not in this link"), ("b1-1", "too few points")])
def test_a_link_without_enough_points_says_so_and_offers_a_new_drawing(points, cause):
    app = opened(**DRAWN, points=points)
    assert cause in app.info[0].value
    app.button(key="new_drawing").click().run()
    assert not app.info
    assert "points" not in link(app)


def test_a_drawing_is_kept_while_another_dataset_is_in_use():
    app = opened(**DRAWN, edits="25_9_9_0")
    assert "edits" not in link(choose(app, "dataset", "rings"))
    assert link(choose(app, "dataset", "drawn"))["edits"] == "25_9_9_0"
