"""The browser's interpolation and dot products, held to Python's exact fits."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from sllc_core import Settings, fit_run, load_builtin, read_dataset
from sllc_core.export.tables import map_table
from sllc_core.figures.stage.fits import fit_json, path_json
from sllc_core.figures.stage.scene import scene_json
from sllc_core.figures.stage.standalone import stage_html
from sllc_core.figures.stage.subset import subset_of
from sllc_core.figures.stage.view import View
from sllc_core.run.explanation import regime_sentence
from sllc_core.run.similarity_map import map_view
from sllc_core.run.slider_path import slider_path
from tests.figures.test_explore_figures import wide_dataset

DRAWN_NUMBERS = """async ([texts, values, method]) => {
  const [{ unpack }, { frameAt }, { answers, similarities }, { entries }, { mapOf, cornerMap }] =
    await Promise.all(["unpack", "path", "arithmetic", "matrix", "map"]
      .map((name) => import(`stage/${name}.js`)));
  const [scene, fit, path] = texts.map(unpack);
  const frame = values ? frameAt(scene, path, fit, values) : fit;
  const model = method === "cosine" ? scene.cosine : frame.sllc;
  const look = { scene, frame, fit, problem: 0, showAll: true };
  const { embedded } = scene.rows;
  return {
    scores: answers(model, scene).scores.slice(-model.problems.length).map((each) => [...each]),
    similarities: [...similarities(model, model.problems[0], embedded, embedded[3])],
    matrix: [...entries(look, model)],
    map: mapOf(look, model)?.places.map((each) => [...each]),
    corners: model.problems.length > 1 && [...embedded.keys()].map(cornerMap(scene, model).place),
    landmarks: model.problems[0].landmarks,
    alphas: [...model.problems[0].alphas],
    confusion: model.confusion,
    interval: [...model.interval],
    reasonable: frame.reasonable,
    sentence: frame.sentences[0],
  };
}"""
CASES = {
    "moons": lambda: (load_builtin("moons"), Settings()),
    "ionosphere": lambda: (load_builtin("ionosphere"), Settings(balanced=True, normalization="global")),
    "threshold": lambda: (load_builtin("pima"), Settings(threshold=-0.6)),
    "wine": lambda: (load_builtin("wine"), Settings(recipe="paper")),
    "sampled": lambda: (load_builtin("moons", n_samples=6000, noise=0.5), Settings()),
    "wide": lambda: (wide_dataset(), Settings()),
}


@pytest.fixture(scope="module")
def drawn(browser):
    with browser.new_page() as page:
        page.set_content(stage_html(subset_of(fit_run(load_builtin("iris"), Settings()), View()), View()))

        def numbers(run, values=None, method="sllc"):
            subset = subset_of(run, View())
            texts = [scene_json(subset), fit_json(subset), path_json(subset) if values else "null"]
            return subset, page.evaluate(DRAWN_NUMBERS, [texts, values, method])

        yield numbers


def assert_close(shown, expected, tolerance):
    assert (
        np.abs(np.reshape(shown, np.shape(expected)) - expected).max() <= tolerance * np.abs(expected).max()
    )


def assert_same_pictures(shown, subset, run, outcome, tolerance):
    rows, first = subset.embedded, outcome.classifiers[0]
    for scores, classifier in zip(shown["scores"], outcome.classifiers, strict=True):
        # The landmark's α jumps about between knots. It sets the scores' size, but not their pattern.
        expected = classifier.decision_function(rows)
        assert_close(scores / np.linalg.norm(scores), expected / np.linalg.norm(expected), tolerance)
        assert_close(scores, expected, 5 * tolerance)
    assert_close(
        shown["similarities"], first.similarity_.similarity(rows, rows[[3]]) / first.scale_, tolerance
    )
    if outcome is run.sllc:
        assert_close(
            shown["matrix"],
            run.similarities[0].matrix_.block(subset.coordinates, subset.coordinates),
            tolerance,
        )
    if len(outcome.classifiers) == 1:
        assert_close(shown["map"], map_view(run, outcome)(rows).T, tolerance)
    assert shown["landmarks"] == subset.places(first.landmark_indices_).tolist()
    assert_close(shown["alphas"], first.alpha_[first.landmark_indices_], 5 * tolerance)


@pytest.mark.parametrize("regularizer", ["frobenius", "l21", "symmetric", "identity"])
@pytest.mark.parametrize("case", ["ionosphere", "wine", "wide"])
def test_an_exact_fit_is_drawn_as_python_computes_it(drawn, case, regularizer):
    dataset, settings = CASES[case]()
    run = fit_run(dataset, replace(settings, regularizer=regularizer, reasonable_fraction=0.5))
    for method, outcome in zip(("sllc", "cosine"), run.outcomes, strict=True):
        subset, shown = drawn(run, method=method)
        assert_same_pictures(shown, subset, run, outcome, 1e-4)


@pytest.mark.parametrize("copies", [1, 20], ids=["whole", "sampled"])
def test_the_csv_of_a_map_with_corners_is_the_map_on_screen(drawn, copies):
    wine = load_builtin("wine")
    rows = np.tile(wine.features, (copies, 1)) * np.random.default_rng(0).normal(1, 0.1, (178 * copies, 13))
    table = pd.DataFrame(rows, columns=wine.feature_names).assign(kind=np.tile(wine.labels, copies))
    run = fit_run(read_dataset(table), Settings(kernel="none"))
    for method in ("sllc", "cosine"):
        subset, shown = drawn(run, method=method)
        places = map_table(run)[[f"{method}_x", f"{method}_y"]].to_numpy()
        assert_close(shown["corners"], places[subset.rows], 1e-3)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(
    ("knot", "fraction", "tolerance"),
    [(-9, 1.0, 1e-3), (22, 1.0, 2e-3), (34, 1.0, 2e-3), (22.5, 0.3, 0.06), (33.5, 0.05, 0.06)],
    ids=["below the path", "at a knot", "at a later knot", "between knots", "between later knots"],
)
def test_the_interpolated_fit_is_the_exact_one(drawn, case, knot, fraction, tolerance):
    dataset, settings = CASES[case]()
    start = fit_run(dataset, settings)
    moved = fit_run(dataset, replace(settings, gamma=0.3, reasonable_fraction=fraction), start.stages.cache)
    cost = slider_path(start).classes[0].costs[0] * 10 ** (knot / 6)
    beta = moved.resolved.beta * moved.similarities[0].cost_ / cost
    exact = fit_run(dataset, replace(moved.settings, beta=beta), start.stages.cache)
    subset, shown = drawn(start, {"beta": beta, "gamma": 0.3, "reasonable_fraction": fraction})
    assert_same_pictures(shown, subset, exact, exact.sllc, tolerance)
    assert shown["reasonable"] == len(exact.similarities[0].reasonable_indices_)
    if knot % 1:
        assert np.trace(shown["confusion"]) / len(exact.data.test_labels) == pytest.approx(
            exact.sllc.accuracy, abs=0.02
        )
    else:
        assert shown["confusion"] == exact.sllc.confusion.tolist()
        assert shown["interval"] == pytest.approx(exact.sllc.interval, abs=2e-4)
        assert shown["sentence"][:25] == regime_sentence(exact)[:25]


def test_percentages_round_as_in_python(browser):
    shares = [right / count for count in (16, 80, 400, 2000) for right in range(count + 1)]
    with browser.new_page() as page:
        page.set_content(stage_html(subset_of(fit_run(load_builtin("iris"), Settings()), View()), View()))
        written = page.evaluate(
            "async (shares) => shares.map((await import('stage/elements.js')).percent)", shares
        )
    assert written == [f"{share:.1%}" for share in shares]
