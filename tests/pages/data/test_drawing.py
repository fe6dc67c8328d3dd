from itertools import compress

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sllc_core.datasets.sketch import Point, Sketch, first_sketch
from sllc_core.datasets.split import split_rows
from sllc_core.figures.stage.pictures import bare_canvas, fitted_canvas
from sllc_core.reading.read import Source, read_dataset
from sllc_core.run.fit import fit_run
from sllc_core.run.settings import Settings
from sllc_ui.session.own_data.drawing import MOST_LINKED
from tests.visiting import accuracy, fit, link, opened

DRAWN = {"dataset": "drawn"}
points = st.builds(Point.at, st.floats(-1, 11), st.floats(-1, 11), st.integers(0, 1))


def scattered(count):
    places = np.random.default_rng(0).uniform(0, 10, (count, 2)).tolist()
    return Sketch(tuple(Point.at(x, y, at % 2) for at, (x, y) in enumerate(places)))


def held_out(sketch):
    dataset = sketch.dataset(0.3, seed=0)
    return {sketch.points[row - 1] for row in dataset.source_rows[split_rows(dataset, 0.3, seed=0).test]}


def drawn_points(spec):
    return [
        Point.at(*each) for each in zip(*spec["plane"]["places"], spec["scene"]["rows"]["label"], strict=True)
    ]


def add(app, colour, x, y):
    app.number_input(key="typed_x1").set_value(x)
    app.number_input(key="typed_x2").set_value(y)
    assert not app.button(key=f"add_{colour}").click().run().exception


@given(st.lists(points))
def test_a_code_gives_back_its_points(drawn):
    assert Sketch.from_code(Sketch(tuple(drawn)).code) == Sketch(tuple(drawn))


def test_a_damaged_code_gives_nothing():
    assert [Sketch.from_code(code) for code in ("", "b1-", "b1-2x", "b9999-1", "g1-1")] == [None] * 5


def test_each_point_keeps_its_place_and_class_in_the_dataset_and_the_download():
    sketch = scattered(31)
    downloaded = read_dataset(Source("drawing.csv", sketch.as_csv().encode()))
    for dataset in (sketch.dataset(0.3, seed=4), downloaded):
        rows = zip(dataset.source_rows, dataset.features.to_numpy(), dataset.labels, strict=True)
        assert {row: Point(*place, label) for row, place, label in rows} == dict(enumerate(sketch.points, 1))


def test_a_new_point_moves_at_most_one_other_between_training_and_testing():
    drawn = scattered(60).points
    for count in range(4, len(drawn)):
        changed = held_out(Sketch(drawn[:count])) ^ held_out(Sketch(drawn[: count + 1]))
        assert len(changed - {drawn[count]}) <= 1


def test_only_a_point_within_reach_is_removed():
    sketch = Sketch((Point(1, 1, 0), Point(1.3, 1, 1)))
    assert sketch.without_nearest(1.2, 1, reach=0.4) == Sketch((Point(1, 1, 0),))
    assert sketch.without_nearest(2, 1, reach=0.4) == sketch


def test_the_canvas_shows_every_point_and_marks_those_held_out():
    sketch = first_sketch()
    run = fit_run(sketch.dataset(0.3, seed=0), Settings(dataset="drawn", reasonable_fraction=0.5))
    spec = fitted_canvas(run).spec
    shown, is_test = drawn_points(spec), spec["scene"]["rows"]["isTest"] == 1
    assert sorted(shown, key=repr) == sorted(sketch.points, key=repr)
    assert set(compress(shown, is_test & spec["hollow"])) == held_out(sketch)
    assert drawn_points(bare_canvas(Sketch(sketch.points[:1])).spec) == [sketch.points[0]]


def test_drawing_by_keyboard_from_an_empty_canvas():
    app = opened("Data", **DRAWN)
    assert app.metric
    app.button(key="clear").click().run()
    assert "2 more blue points and 2 more orange points" in app.info[0].value
    for point in [("blue", 1.0, 1.0), ("blue", 2.0, 1.0), ("orange", 8.0, 8.0)]:
        add(app, *point)
    assert "Add 1 more orange point " in app.info[0].value
    add(app, "orange", 9.0, 8.5)
    assert app.metric[0].value == "2 of 2"
    assert app.query_params["points"] == "b100-100b200-100o800-800o900-850"
    app.button(key="remove_nearest").click().run()
    assert app.query_params["points"] == "b100-100b200-100o800-800"
    for _ in range(6):
        app.button(key="undo").click().run()
    assert app.query_params["points"] == first_sketch().code
    assert app.button(key="undo").disabled


def test_a_link_carries_a_small_drawing_and_owns_up_to_a_large_one():
    app = opened("Data", **DRAWN, points=scattered(MOST_LINKED).code)
    explored = opened(**link(app))
    right, _, tested = app.metric[0].value.split()
    assert accuracy(fit(explored)) == int(right) / int(tested)
    add(app, "blue", 5.0, 5.0)
    assert app.metric
    assert any("not in the link" in caption.value for caption in app.caption)
    other = opened(**link(app))
    assert "not in this link" in other.info[0].value
    assert not other.metric
