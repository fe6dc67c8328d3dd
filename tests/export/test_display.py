import html
import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris, make_classification, make_moons
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from sllc_core import (
    SLLC,
    Settings,
    SLLCClassifier,
    SLLCClassifierCV,
    SLLCDisplay,
    SLLCError,
    SparseSimilarityClassifier,
    fit_run,
    load_builtin,
)


def parts(display):
    """The scene, the fit and the path, as the browser gets them."""
    page = html.unescape(re.search(r'srcdoc="([^"]*)"', display._repr_html_())[1])
    scene, fit, _, path = json.loads(re.search(r'id="sllc-stage-parts">(.*?)</script>', page)[1])
    return scene, fit, path


def moons():
    X, y = make_moons(90, noise=0.3, random_state=0)
    return pd.DataFrame(X, columns=["across", "up"]), np.array(["low", "high"])[y]


def iris():
    return load_iris(return_X_y=True, as_frame=True)


def mixed():
    X, y = moons()
    return X.assign(up=X.up.mask(X.index % 9 == 0), side=np.where(X.across > 0.5, "right", "left")), y


def texts():
    random, y = np.random.default_rng(0), np.arange(60) % 2
    words = np.array(["red", "green", "blue", "one", "two", "three"])
    return [" ".join(random.choice(words[2 * label : 4 + 2 * label], 3)) for label in y], y


def shown(model, X, y):
    X, X_test, y, y_test = train_test_split(X, y, random_state=0)
    return SLLCDisplay.from_estimator(model.fit(X, y), X, y, X_test=X_test, y_test=y_test), X_test, y_test


ENCODER = make_column_transformer(
    (SimpleImputer(), ["across", "up"]), (OneHotEncoder(), ["side"]), verbose_feature_names_out=False
)
NAMELESS = make_pipeline(StandardScaler(), FunctionTransformer(np.tanh))
QUICK_SEARCH = {"cv": 2, "components": [4], "sigma_factors": [1], "random_state": 0}


@pytest.mark.parametrize(
    ("model", "data", "columns"),
    [
        (SLLCClassifier(reasonable_fraction=0.2, max_basis=10), moons, ["across", "up"]),
        (SLLCClassifier(regularizer="symmetric", class_weight="balanced"), moons, ["across", "up"]),
        (SLLCClassifier(n_prototypes=4), moons, ["across", "up"]),
        (SLLCClassifierCV(**QUICK_SEARCH), moons, ["across", "up"]),
        (make_pipeline(StandardScaler(), PCA(2), SLLCClassifier()), iris, ["pca0", "pca1"]),
        (make_pipeline(ENCODER, SLLCClassifier()), mixed, ["across", "up", "side_left", "side_right"]),
        (make_pipeline(NAMELESS, SLLCClassifier()), moons, ["column 1", "column 2"]),
        (make_pipeline(CountVectorizer(max_features=2), SLLCClassifier(kernel=None)), texts, ["blue", "one"]),
        (GridSearchCV(make_pipeline(SLLCClassifier()), {}, cv=2), moons, ["across", "up"]),
    ],
)
def test_the_stage_shows_the_users_own_model_and_columns(model, data, columns):
    display, X_test, y_test = shown(model, *data())
    scene, fit, _ = parts(display)
    assert fit["sllc"]["confusion"] == confusion_matrix(y_test, model.predict(X_test)).tolist()
    assert [column["name"] for column in scene["columns"]] == columns
    assert scene["words"]["accuracy"] == "of test rows right"
    assert repr(display).startswith(f"<SLLCDisplay: {model.score(X_test, y_test):.1%} of {len(y_test)} test")


def test_the_matrix_is_the_fitted_one_even_where_a_refit_would_differ():
    model = SLLCClassifier(reasonable_fraction=0.1, max_basis=10, random_state=np.random.RandomState(0))
    display = shown(model, *iris())[0]
    np.testing.assert_allclose(display.figure("matrix", label=2).data[0].z, model.similarities_[2].A_)


def test_the_filled_marks_are_the_reasonable_points_that_the_model_drew():
    X, y = moons()
    model = SLLCClassifier(reasonable_fraction=0.2, random_state=np.random.RandomState(5)).fit(X, y)
    scene, fit, _ = parts(SLLCDisplay.from_estimator(model, X, y))
    filled = np.flatnonzero(np.array(scene["rows"]["ranks"][0][: len(y)]) < fit["reasonable"])
    assert filled.tolist() == model.similarities_[0].reasonable_indices_.tolist()


def test_with_nothing_held_out_the_figures_are_called_training_figures():
    X, y = iris()
    model = SLLCClassifier().fit(X, y)
    display = SLLCDisplay.from_estimator(model, X, y)
    scene, fit, _ = parts(display)
    assert fit["sllc"]["confusion"] == confusion_matrix(y, model.predict(X)).tolist()
    assert scene["words"]["accuracy"] == "of training rows right"
    assert not re.search(r"\btest ", json.dumps(list(scene["words"].values())))
    assert "No rows are held out" in display._repr_html_()
    assert "150 training rows" in repr(display)
    assert display.figure("decision").layout.yaxis.title.text == "training rows"
    assert "training error" in [trace.name for trace in display.figure("map").data]


def test_test_rows_that_were_trained_on_are_pointed_out():
    X, y = moons()
    model = SLLCClassifier().fit(X[:60], y[:60])
    display = SLLCDisplay.from_estimator(model, X[:60], y[:60], X_test=X, y_test=y)
    assert "60 of 90 test rows equal a training row" in display._repr_html_()


def test_a_pipeline_may_vary_a_little_but_not_be_given_other_rows():
    X, y = make_classification(400, 60, random_state=0)
    model = make_pipeline(PCA(8, svd_solver="randomized", random_state=0), SLLCClassifier())
    model.fit(X[:200], y[:200])
    assert f"{model.score(X[:200], y[:200]):.1%}" in repr(SLLCDisplay.from_estimator(model, X[:200], y[:200]))
    with pytest.raises(SLLCError, match="not the rows"):
        SLLCDisplay.from_estimator(model, X[200:], y[200:])


def test_cosine_gets_the_same_class_weights_and_the_sliders_are_fixed():
    model = SLLCClassifier(class_weight={"low": 20})
    X, y = moons()
    display = SLLCDisplay.from_estimator(model.fit(X, y), X, y)
    points = model.embedding_.transform(X.to_numpy())
    cosine = SparseSimilarityClassifier().fit(points, y, hinge_weights=np.where(y == "low", 20.0, 1.0))
    scene, _, path = parts(display)
    assert scene["cosine"]["confusion"] == confusion_matrix(y, cosine.predict(points)).tolist()
    assert path is None
    assert "The sliders are fixed" in display._repr_html_()


def test_only_a_plane_is_given_a_surface():
    model = SLLCClassifier()
    surface = shown(model, *moons())[0].figure("decision").data[1]
    line = pd.DataFrame({"across": surface.x, "up": surface.y[7]})
    np.testing.assert_allclose(surface.z[7], model.decision_function(line), atol=1e-9)

    X, y = iris()
    display, X_test, y_test = shown(model, X[y > 0], y[y > 0])
    bars = display.figure("decision").data
    assert [trace.type for trace in bars] == ["histogram", "histogram"]
    np.testing.assert_allclose(bars[1].x, model.decision_function(X_test[y_test == 2]))


def test_the_similarity_figure_holds_K_A():
    X, y = moons()
    model = SLLCClassifier().fit(X, y)
    heatmap = SLLCDisplay.from_estimator(model, X, y).figure("similarity").data[0]
    points = model.embedding_.transform(X.to_numpy()[[int(name.split()[1]) - 1 for name in heatmap.x]])
    np.testing.assert_allclose(heatmap.z, points @ model.similarities_[0].A_ @ points.T, atol=1e-12)


def test_a_run_is_shown_and_saved(tmp_path):
    run = fit_run(load_builtin("moons", n_samples=60), Settings())
    display = SLLCDisplay.from_run(run)
    _, fit, path = parts(display)
    assert fit["sllc"]["confusion"] == run.sllc.confusion.tolist()
    assert path is not None
    display.save(tmp_path / "stage.html")
    assert (tmp_path / "stage.html").read_text("utf-8") in html.unescape(display._repr_html_())


X, Y = moons()
ONE_WRONG = np.r_[Y[:-1], Y[Y != Y[-1]][:1]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda show, model: show(SLLCClassifier(), X, Y), "not fitted yet"),
        (lambda show, model: show(make_pipeline(StandardScaler(), SLLCClassifierCV()), X, Y), "not fitted"),
        (lambda show, model: show(SLLC().fit(X, Y), X, Y), "This SLLC cannot be shown"),
        (lambda show, model: show(model, X[:30], Y[:30]), "fitted on 90 rows, but X has 30.*X_test"),
        (lambda show, model: show(model, X[::-1], Y[::-1]), "not the rows that the model was fitted on"),
        (lambda show, model: show(model, X, ONE_WRONG), "not the rows that the model was fitted on"),
        (lambda show, model: show(model, X, Y[:5]), "y has 5 labels"),
        (lambda show, model: show(model, X, Y == "low"), "the model's classes are “high” and “low”"),
        (lambda show, model: show(model, X[["up"]], Y), "cannot read X: .*across"),
        (lambda show, model: show(model, X, Y, X_test=X * np.nan, y_test=Y), "cannot read X_test: .*NaN"),
        (lambda show, model: show(model, X, Y, X_test=X), "both X_test and y_test"),
        (lambda show, model: show(model, X, Y).figure("surface"), "one of matrix, similarity, map, decision"),
        (lambda show, model: show(model, X, Y).figure("map", label="mid"), "no class “mid”"),
        (lambda show, model: SLLCDisplay.from_run(model), "is not a run"),
    ],
)
def test_a_refusal_is_one_line(call, message):
    with pytest.raises(SLLCError, match=message) as refusal:
        call(SLLCDisplay.from_estimator, SLLCClassifier().fit(X, Y))
    assert "\n" not in str(refusal.value)


def test_held_out_rows_may_be_dense_where_the_training_rows_were_sparse():
    rows = sparse.csr_array(X.to_numpy())
    model = SLLCClassifier(kernel=None).fit(rows[:60], Y[:60])
    display = SLLCDisplay.from_estimator(model, rows[:60], Y[:60], X_test=X.to_numpy()[60:], y_test=Y[60:])
    assert (
        parts(display)[1]["sllc"]["confusion"] == confusion_matrix(Y[60:], model.predict(rows[60:])).tolist()
    )
