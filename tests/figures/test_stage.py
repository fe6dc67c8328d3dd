"""What Python hands to the stage. The browser's side is in browser/test_stage_arithmetic.py."""

import base64
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits

from sllc_core import Settings, fit_run, load_builtin, read_dataset
from sllc_core.export.display_figures import FIGURES
from sllc_core.figures.stage.fits import fit_json, path_json
from sllc_core.figures.stage.scene import scene_json
from sllc_core.figures.stage.subset import subset_of
from sllc_core.figures.stage.view import View
from sllc_core.progress import Cancelled, watched
from sllc_core.reading.source import Source
from sllc_core.run.slider_path import has_path, reasonable_sets, slider_path
from tests.figures.test_explore_figures import run_on, wide_dataset
from tests.model.samples import as_source, mixed_frame
from tests.model.samples import run_on as run_on_file

pytestmark = pytest.mark.filterwarnings("ignore::sllc_core.SLLCWarning")


def unpacked(text):
    def array(value):
        if "bdata" not in value:
            return value
        flat = np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"])
        return flat.reshape([int(size) for size in value["shape"].split(",")]) if "shape" in value else flat

    return json.loads(text, object_hook=array)


def parts(run, **view):
    subset = subset_of(run, View(**view))
    return subset, unpacked(scene_json(subset)), unpacked(fit_json(subset))


def scene_of_table(frame):
    dataset = read_dataset(Source("table.csv", frame.to_csv(index=False).encode()))
    return parts(fit_run(dataset, Settings(n_components=8)))[1]


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("name", ["pima", "iris"])
def test_a_knot_is_the_exact_fit_at_its_beta(name, balanced):
    run = run_on(name, balanced=balanced)
    path, first = slider_path(run), run.similarities[0]
    for knot in (0, 25, 38):
        exact = run_on(name, balanced=balanced, beta=first.beta * first.cost_ / path.classes[0].costs[knot])
        assert np.array_equal(path.confusions[knot], exact.sllc.confusion)
        for each, sets, classifier in zip(
            path.classes, reasonable_sets(run), exact.sllc.classifiers, strict=True
        ):
            scores = run.data.test @ each.weights[knot] * each.gains[knot]
            assert scores == pytest.approx(classifier.decision_function(run.data.test), abs=2e-3)
            assert [sets.landmarks[-1]] == classifier.landmark_indices_.tolist()


def test_a_threshold_counts_the_path_again_without_refitting_it_and_leaves_cosine():
    plain = run_on("pima")
    run = run_on("pima", plain.stages.cache, threshold=-0.7)
    before, path, first = slider_path(plain), slider_path(run), run.similarities[0]
    assert path.classes is before.classes
    exact = run_on("pima", threshold=-0.7, beta=first.beta * first.cost_ / path.classes[0].costs[30])
    assert path.confusions[30].tolist() == exact.sllc.confusion.tolist() != before.confusions[30].tolist()
    assert parts(plain)[2]["sllc"]["threshold"] == 0
    _, scene, fit = parts(run)
    assert (fit["sllc"]["threshold"], scene["cosine"]["threshold"]) == (-0.7, 0)
    assert fit["sllc"]["confusion"] == run.sllc.confusion.tolist()


def test_the_plotly_figures_draw_their_boundary_at_the_threshold():
    plain, raised = (run_on("moons", threshold=each) for each in (0.0, 0.5))
    before, after = (FIGURES["decision"](run, 0).data[1]["z"] for run in (plain, raised))
    assert after == pytest.approx(before - 0.5)
    assert FIGURES["decision"](run_on("pima", threshold=0.5), 0).layout["shapes"][0]["x0"] == 0.5


def test_a_path_can_be_stopped_and_is_then_not_kept():
    def stop(share):
        raise Cancelled

    subset = subset_of(run_on("moons"), View())
    with pytest.raises(Cancelled), watched(stop):
        path_json(subset)
    assert unpacked(path_json(subset))["scene"] == subset.key


def test_only_the_frobenius_penalty_has_a_path():
    assert has_path(run_on("moons"))
    assert not has_path(run_on("moons", regularizer="l21"))


@pytest.mark.parametrize("regularizer", ["frobenius", "symmetric", "identity"])
def test_wide_rows_are_sent_short_with_the_same_scores_and_the_true_matrix(regularizer):
    run = fit_run(wide_dataset(), Settings(regularizer=regularizer))
    subset, scene, fit = parts(run)
    rows, (problem,) = scene["rows"]["embedded"], fit["sllc"]["problems"]
    assert rows.shape[1] < 200
    scores = run.sllc.classifiers[0].decision_function(subset.embedded)
    assert rows @ problem["weights"] == pytest.approx(scores, abs=1e-4)
    shown = len(subset.coordinates)
    block = (problem["left"].T @ problem["right"])[:shown, :shown] + problem["identity"] * np.eye(shown)
    assert block == pytest.approx(
        run.similarities[0].matrix_.block(subset.coordinates, subset.coordinates), abs=1e-4
    )
    assert {"feature 8", "feature 9"} <= {scene["axes"][axis]["name"] for axis in fit["heaviest"][0]}


def test_large_data_is_sampled_but_landmarks_anchors_and_rare_errors_are_sent():
    run = run_on("blobs", n_samples=20_000, noise=0.15)
    outside = np.setdiff1d(np.arange(20_000), subset_of(run, View()).rows)[:2]
    subset, scene, fit = parts(run, anchors=tuple(run.dataset.source_rows[outside].tolist()))
    assert scene["words"]["sample"] == "2,200 of 20,000 rows are drawn"
    assert set(outside) <= set(subset.rows)
    (landmark,) = fit["sllc"]["problems"][0]["landmarks"]
    assert subset.rows[landmark] == run.data.split.train[run.sllc.landmarks[0]]
    held = np.isin(run.data.split.test, subset.rows)
    cells = set(zip(run.data.test_labels[held], run.sllc.predictions[held], strict=True))
    assert cells == set(zip(*np.nonzero(run.sllc.confusion), strict=True))


def test_moving_a_slider_leaves_the_scene_as_it_is():
    runs = (
        run_on("blobs", n_samples=5000),
        run_on("blobs", n_samples=5000, beta=0.1, reasonable_fraction=0.3),
    )
    assert len({subset_of(run, View()).key for run in runs}) == 1


def test_an_axis_says_what_it_stands_for():
    assert parts(run_on("iris", kernel="none"))[1]["axes"][2] == {"name": "petal length (cm)"}
    assert parts(run_on("moons"))[1]["axes"][0] == {"name": "PC1", "field": True}
    assert parts(run_on("iris"))[1]["axes"][1] == {"name": "PC2", "follows": "sepal width (cm)"}


def test_pixel_columns_make_an_image_despite_blank_pixels_and_an_identifier():
    digits = load_digits(n_class=3)
    frame = pd.DataFrame(digits.data).add_prefix("p").assign(digit=digits.target)
    frame.insert(0, "id", range(1, len(frame) + 1))
    scene = scene_of_table(frame)
    image = [scene["columns"][column]["cells"][7] if column >= 0 else 0 for column in scene["pixels"]]
    assert image == digits.data[7].tolist()
    assert len(scene["axes"][0]["pattern"]) == len(scene["columns"])


@pytest.mark.parametrize("smooth", [False, True], ids=["table", "spectrum"])
def test_a_square_number_of_other_columns_is_no_image(smooth):
    cells = np.random.default_rng(0).normal(size=(200, 36))
    frame = pd.DataFrame(cells.cumsum(axis=1) if smooth else cells).add_prefix("band ")
    assert scene_of_table(frame.assign(kind=["a", "b"] * 100))["pixels"] is None


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"class": "virginica", "anchors": "3,9999", "colour_limit": "2.5"}, View(2, (3, 150), 2.5)),
        ({"class": "?", "colour_limit": "nan"}, View()),
        ({"anchors": "x"}, View(anchors=(1, 51))),
        ({"anchors": "4,5,6"}, View(anchors=(1, 51))),
    ],
)
def test_a_view_from_a_link(options, expected):
    run = fit_run(load_builtin("iris"), Settings("iris", test_share=0.02))
    assert View.from_options(run, options) == expected


def test_wide_data_draws_training_and_test_rows():
    rows = parts(run_on("pima", n_components=400))[1]["rows"]
    assert np.bincount(rows["isTest"], rows["isDrawn"]).tolist() == [300, 150]


def test_class_names_that_start_alike_differ_in_any_room():
    names = ["other", *(f"Patients treated at the northern regional hospital, ward {ward}" for ward in "AB")]
    cells = np.random.default_rng(0).normal(size=(60, 2))
    scene = scene_of_table(pd.DataFrame(cells, columns=["x", "y"]).assign(kind=names * 20))
    by_room = list(zip(*(each["cuts"] for each in scene["classes"]), strict=True))
    assert {len(set(each)) for each in by_room} == {3}
    assert set(by_room[10]) == {"other", "Patients…A", "Patients…B"}


def test_class_names_lose_the_words_that_they_share():
    cells = np.random.default_rng(0).normal(size=(60, 2))
    for names, brief in ((["species 1", "species 12"], ["1", "12"]), (["versicolor", "virginica"],) * 2):
        scene = scene_of_table(pd.DataFrame(cells, columns=["x", "y"]).assign(kind=names * 30))
        assert [each["brief"] for each in scene["classes"]] == brief


def test_a_fit_carries_its_warnings_and_a_true_sentence():
    assert "Lower λ" in parts(run_on("moons", l1_penalty=1e9))[2]["warnings"][0]
    assert parts(run_on("moons", regularizer="identity", beta=90))[2]["sentences"][0].startswith(
        "The penalty"
    )


def test_prototypes_are_sent_in_the_columns_own_units_and_the_cost_falls():
    whole, run = (run_on_file(as_source(mixed_frame()), n_prototypes=count) for count in (None, 6))
    subset = subset_of(run, View())
    scene = unpacked(scene_json(subset))
    shown = scene["prototypes"]
    assert shown["names"] == ["P1", "P2", "P3", "P4", "P5", "P6"]
    names = run.data.preparation.output_names
    for column in shown["columns"]:
        if "categories" in column:
            weights = run.data.prototypes[
                :, [names.index(f"{column['name']} = {each}") for each in column["categories"]]
            ]
            assert list(column["cells"]) == list(weights.argmax(axis=1))
        else:
            assert column["cells"] == pytest.approx(run.data.prototypes[:, names.index(column["name"])])
    assert scene["cosine"]["cost"] == 6 * len(names) + 6 * 6 + 7 * len(run.similarities)
    assert unpacked(scene_json(subset_of(whole, View())))["cosine"]["cost"] > 10 * scene["cosine"]["cost"]


def test_two_points_whose_rows_are_left_out_do_not_collapse_into_one():
    run = run_on("iris", classes=("versicolor", "virginica"))
    first, second = View.from_options(run, {"anchors": "1,2"}).anchors
    assert first != second
    assert {first, second} <= set(run.dataset.source_rows)


def test_advice_on_a_rare_class_stands_by_the_result_and_a_filled_gap_does_not():
    frame = pd.DataFrame({"x": np.random.default_rng(0).normal(size=100), "kind": ["a"] * 90 + ["b"] * 10})
    frame.loc[0, "x"] = np.nan
    (advice,) = scene_of_table(frame.assign(y=frame.x.shift(1))[["x", "y", "kind"]])["advice"]
    assert "“b” 10" in advice


@pytest.mark.parametrize(
    ("settings", "sigma", "count"),
    [({}, True, True), ({"kernel": "none"}, False, False), ({"n_prototypes": 4}, True, False)],
)
def test_a_slider_has_a_value_only_where_it_has_an_effect(settings, sigma, count):
    run = run_on("moons", **settings)
    fit, steps = parts(run)[2], run.data.steps
    assert fit["values"]["sigma"] == (steps.sigma if sigma else None)
    assert fit["values"]["n_components"] == (steps.n_components if count else None)
    assert set(fit["automatic"]) == {"beta", *["sigma"] * sigma, *["n_components"] * count}
