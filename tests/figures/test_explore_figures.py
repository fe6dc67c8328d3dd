import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA

from sllc_core.datasets.catalogue import CATALOGUE, load_builtin
from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import SLLCError
from sllc_core.export.display_figures import FIGURES
from sllc_core.figures.stage.fits import fit_json
from sllc_core.figures.stage.pictures import map_picture
from sllc_core.figures.stage.scene import scene_json
from sllc_core.figures.stage.subset import subset_of
from sllc_core.figures.stage.view import View
from sllc_core.run.data import builtin_dataset
from sllc_core.run.explanation import regime_sentence, run_notices
from sllc_core.run.fit import fit_run
from sllc_core.run.landmarks import describe_landmarks
from sllc_core.run.settings import Settings, span_of
from sllc_core.run.similarity_map import map_view
from sllc_core.run.stage_cache import StageCache

pytestmark = pytest.mark.filterwarnings("ignore::sllc_core.SLLCWarning")

ENDS = {
    "beta": span_of("beta").stops,
    "gamma": span_of("gamma").stops,
    "reasonable_fraction": span_of("reasonable_fraction").stops,
    "l1_penalty": span_of("l1_penalty").stops,
    "sigma": span_of("sigma").stops,
    "n_components": span_of("n_components").stops,
    "test_share": span_of("test_share").stops,
    "kernel": ("none", "polynomial"),
    "scaling": ("none", "range"),
    "normalization": ("box", "global"),
    "regularizer": ("l21", "identity"),
    "intercept": (False,),
    "balanced": (True,),
    "seed": (2**32 - 1,),
}
GENERATED_ENDS = {"n_samples": span_of("n_samples").stops, "noise": (0.0, 1.0)}


def run_on(name, cache=None, **changes):
    settings = Settings(dataset=name, **changes)
    return fit_run(builtin_dataset(settings), settings, cache)


def every_figure(run):
    return [draw(run, 0) for draw in FIGURES.values()]


def refuse_constants(name):
    raise AssertionError(f"{name} is not JSON")


def check_every_end(name):
    cache = StageCache()
    for field, stops in (ENDS | (GENERATED_ENDS if CATALOGUE[name].generated else {})).items():
        for value in {stops[0], stops[-1]}:
            try:
                run = run_on(name, cache, **{field: value})
            except SLLCError as refusal:
                assert "split" in str(refusal) or "test share" in str(refusal), (field, value)
                continue
            assert all(
                json.loads(each.json, parse_constant=refuse_constants)["data"] for each in every_figure(run)
            )
            subset = subset_of(run, View())
            assert all(
                json.loads(part(subset), parse_constant=refuse_constants) for part in (scene_json, fit_json)
            )
            assert "nan" not in regime_sentence(run)
            for outcome in run.outcomes:
                assert describe_landmarks(run, outcome) or "no landmark" in " ".join(run_notices(run))


@pytest.mark.parametrize(
    "name", [name for name, entry in CATALOGUE.items() if not entry.downloaded and name != "digits"]
)
def test_every_end_of_every_control_gives_a_result_or_an_explanation(name):
    check_every_end(name)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["digits", "splice", "svmguide1", "cod-rna"])
def test_every_end_of_every_control_on_the_large_sets(name, downloaded_sets):
    check_every_end(name)


@pytest.mark.parametrize("name", ["moons", "wine"])
def test_the_figures_are_valid_plotly(name):
    for figure in every_figure(run_on(name)):
        assert len(figure.to_plotly().data) == len(figure.data)


def wide_dataset(rows=120, width=3000):
    labels = np.arange(rows) % 2
    signal = sparse.csr_array((np.ones(rows), (np.arange(rows), 7 + labels)), shape=(rows, width))
    features = sparse.csr_array(sparse.random_array((rows, width), density=0.004, rng=0) + signal)
    names = tuple(f"feature {index + 1}" for index in range(width))
    return Dataset("wide", features, names, "y", ("a", "b"), labels, np.arange(1, rows + 1))


@pytest.mark.parametrize("wide", [False, True])
def test_the_map_is_the_pca_of_the_similarities_to_the_reasonable_points(wide):
    run = fit_run(wide_dataset() if wide else load_builtin("pima"), Settings(reasonable_fraction=0.4))
    train, reasonable = run.data.train, run.similarities[0].reasonable_indices_
    whole = run.cosine.classifiers[0].similarity_.similarity(train, train[reasonable]) / np.sqrt(
        len(reasonable)
    )
    pca, view = PCA(2, svd_solver="full").fit(whole), map_view(run, run.cosine)
    assert np.abs(view(train)) == pytest.approx(np.abs(pca.transform(whole)), abs=1e-7)
    assert view.explained == pytest.approx(pca.explained_variance_ratio_)


def test_the_map_of_many_rows_is_close_to_the_pca_of_all():
    run = run_on("moons", n_samples=20_000, kernel="none")
    train, matrix = run.data.train, run.similarities[0].A_ / run.sllc.classifiers[0].scale_
    whole = train @ matrix @ np.linalg.cholesky(train.T @ train / len(train))  # the same distances
    ours, exact = map_view(run, run.sllc)(train)[:, 0], PCA(1).fit_transform(whole)[:, 0]
    assert np.abs(ours) == pytest.approx(np.abs(exact), abs=0.05 * exact.std())


def test_the_map_is_a_line_for_two_classes_and_not_for_three():
    two, three = run_on("moons"), run_on("iris")
    assert not map_view(two, two.sllc)(two.data.train)[:, 1].any()
    maps = [map_picture("", two.data, each, np.arange(10)).spec["map"] for each in two.outcomes]
    assert [(each["isLine"], each["isRankOne"]) for each in maps] == [(True, True), (False, False)]
    assert map_view(three, three.sllc).explained[1] > 0.05


@pytest.mark.parametrize("threshold", [0.0, 0.5])
def test_the_separator_on_the_line_splits_the_predictions(threshold):
    run = run_on("moons", threshold=threshold)
    region = FIGURES["map"](run, 0).data[1]
    leads = np.interp(map_view(run, run.sllc)(run.data.test)[:, 0], region["x"], region["z"][0])
    assert np.array_equal(leads > 0, run.sllc.predictions)


@pytest.mark.parametrize("regularizer", ["frobenius", "identity"])
def test_wide_data_shows_the_heaviest_part_of_the_matrix(regularizer):
    run = fit_run(wide_dataset(), Settings(regularizer=regularizer))
    figure = every_figure(run)[0]
    assert figure.data[0]["z"].shape == (30, 30)
    assert {"feature 8", "feature 9"} <= set(figure.data[0]["x"])
    assert "3,001" in figure.caption


def test_large_data_is_drawn_as_a_sample_and_says_so():
    run = run_on("blobs", n_samples=10_000)
    figure = FIGURES["decision"](run, 0)
    assert sum(len(trace["x"]) for trace in figure.data if trace.get("name") in run.dataset.classes) < 2000
    assert "2,200 of 10,000 rows are drawn" in figure.caption


def test_names_stay_text():
    iris = load_builtin("iris")
    names = ("<b>a</b>", "<a href='x'>b</a>", "%{x}", "$d$")
    dataset = replace(
        iris, features=iris.features.set_axis(names, axis=1), feature_names=names, classes=names[:3]
    )
    for figure in every_figure(fit_run(dataset, Settings(kernel="none"))):
        assert "<b>" not in figure.json
        assert "<a " not in figure.json


def test_the_landmark_table_holds_the_original_values():
    run = run_on("pima")
    (landmark,) = describe_landmarks(run, run.sllc)
    assert landmark.values == run.dataset.features.iloc[landmark.source_row - 1].to_dict()
    assert landmark.alpha == run.sllc.classifiers[0].alpha_.sum()
