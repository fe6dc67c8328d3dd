import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from sllc_core import SLLCClassifier, SLLCClassifierCV, SLLCError, SLLCWarning, load_model, save_model
from sllc_core.errors import DataError
from sllc_core.estimators.one_against_rest import class_scores
from sllc_core.model import model as model_module
from sllc_core.model.file import model_bytes, read_model
from sllc_core.model.model import Cost, as_model, model_cost
from sllc_core.model.prediction import predict_rows, predict_test_rows, read_rows
from sllc_core.reading.read import ReadOptions
from sllc_core.solvers.learn_matrix import REGULARIZERS
from tests.model.samples import as_source, mixed_frame, run_on, sparse_source

SOURCES = {
    "two classes": as_source(mixed_frame(classes=("no", "yes"))),
    "three classes": as_source(mixed_frame()),
    "sparse": sparse_source(),
    "sparse, three classes": sparse_source(n_classes=3),
}


def reloaded(fitted):
    return read_model(io.BytesIO(model_bytes(fitted)), "model.sllc")


def predicted(run, frame, **options):
    model = as_model(run)
    return predict_rows(model, read_rows(model, as_source(frame), ReadOptions(**options)))


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("kernel", ["gaussian", "polynomial", "none"])
@pytest.mark.parametrize("regularizer", REGULARIZERS)
def test_a_loaded_model_scores_bit_for_bit_and_its_terms_sum_to_the_score(source, kernel, regularizer):
    run = run_on(SOURCES[source], kernel=kernel, regularizer=regularizer, n_components=10)
    assert sparse.issparse(run.dataset.features) == ("sparse" in source)
    model, features = reloaded(run), run.dataset.take(run.data.split.test)
    expected = run.data.test @ run.fitted.sums
    assert expected == pytest.approx(class_scores(run.sllc.classifiers, run.data.test), abs=1e-7)
    assert np.array_equal(model.decision_function(features).reshape(expected.shape), expected)
    assert model.predict(features).tolist() == [run.dataset.class_values[at] for at in run.sllc.predictions]
    terms = predict_test_rows(run).explain(3)
    sums = [sum(term.value for term in terms if term.speaks_for == name) for name in model.scored_classes]
    assert sums == pytest.approx(expected[3], abs=1e-9)


@pytest.mark.filterwarnings("ignore::sllc_core.SLLCWarning")
@pytest.mark.parametrize("source", ["two classes", "sparse"])
@pytest.mark.parametrize(
    "settings",
    [
        {"l1_penalty": 1e9, "kernel": "none"},
        {"regularizer": "l21", "beta": 1e9},
        {"intercept": False, "normalization": "box", "scaling": "range", "max_basis": 20},
        {"normalization": "global", "scaling": "none", "balanced": True, "reasonable_fraction": 0.2},
    ],
)
def test_unusual_models_survive_saving(source, settings):
    run = run_on(SOURCES[source], **settings)
    scores = reloaded(run).decision_function(run.dataset.take(run.data.split.test))
    assert np.array_equal(scores, (run.data.test @ run.fitted.sums)[:, 0])


@pytest.mark.parametrize("labels", [[-1, 1], ["a", "b", "c"], [False, True], [1.0, 2.0]])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_an_estimator_is_saved_with_its_own_labels(labels, form, tmp_path):
    rng = np.random.default_rng(0)
    y = np.resize(labels, 60)
    X = form(rng.normal(size=(60, 3)) + np.resize(range(len(labels)), 60)[:, None])
    fitted = SLLCClassifier(random_state=np.random.RandomState(0), class_weight={y[0]: 2}).fit(X, y)
    save_model(fitted, tmp_path / "model.sllc")
    model = load_model(tmp_path / "model.sllc")
    assert np.array_equal(model.decision_function(X), fitted.decision_function(X))
    assert np.array_equal(model.predict(X), fitted.predict(X))
    assert np.array_equal(model.predict_proba(X), fitted.predict_proba(X))
    assert model.predict(X).dtype == y.dtype


def test_a_tuned_estimator_keeps_its_column_names_and_refuses_gaps(tmp_path):
    frame = mixed_frame().dropna()
    X = frame[["height", "girth"]]
    search = SLLCClassifierCV(0, cv=2, scalings=["standard"], sigma_factors=[1], components=[4])
    model = reloaded(search.fit(X, frame["label"]))
    frame.iloc[:, ::-1].to_csv(tmp_path / "new.csv", index=False)
    assert model.predict(tmp_path / "new.csv").tolist() == search.predict(X).tolist()
    with pytest.raises(DataError, match="missing in “girth”"):
        model.predict(mixed_frame())


def test_the_reference_solvers_full_matrix_is_saved():
    X = np.random.default_rng(0).normal(size=(20, 2))
    fitted = SLLCClassifier(solver="cvxpy", kernel=None).fit(X, X[:, 0] > 0)
    assert np.array_equal(reloaded(fitted).decision_function(X), fitted.decision_function(X))


@pytest.mark.parametrize("thing", [SLLCClassifier(), SLLCClassifierCV(), "model.sllc"])
def test_only_something_fitted_can_be_saved(thing, tmp_path):
    with pytest.raises(SLLCError, match="cannot be saved"):
        save_model(thing, tmp_path / "model.sllc")


def test_frames_files_and_arrays_give_the_same_scores(trees, tmp_path):
    model, frame = as_model(trees), mixed_frame(seed=1)
    expected = model.decision_function(frame)
    shuffled = frame[["soil", "label", "girth", "height"]].rename(columns={"height": " Height"})
    as_typed = frame.assign(girth=frame["girth"].astype("str").fillna("?"), soil=frame["soil"].str.upper())
    plain = frame.iloc[:, :3].to_numpy()
    for form in (shuffled.set_index(frame.index[::-1]), as_typed, plain, plain.tolist(), pd.DataFrame(plain)):
        assert np.array_equal(model.decision_function(form), expected)
    shuffled.to_csv(tmp_path / "new.csv", index=False, sep=";", decimal=",")
    with pytest.warns(SLLCWarning, match="Filled"):
        assert np.array_equal(model.decision_function(tmp_path / "new.csv"), expected)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda frame: frame.drop(columns="girth"), "missing 1 column used in training: “girth”"),
        (lambda frame: frame[["height", "girth", "girth", "soil"]], "more than one column for “girth”"),
        (lambda frame: frame.assign(height="tall"), "“height” must hold numbers"),
        (lambda frame: frame.assign(height=np.inf), "“height” holds a value that is infinite"),
        (lambda frame: frame.iloc[:0], "no rows"),
        (lambda frame: frame.to_numpy(), "rows of 3 values"),
        (lambda frame: [1.0, 2.0, "clay"], "rows of 3 values"),
    ],
)
def test_rows_that_do_not_fit_are_refused_by_cause(trees, change, cause):
    with pytest.raises(DataError, match=cause):
        as_model(trees).predict(change(mixed_frame()))


@pytest.mark.parametrize("soil", ["str", "category"])
@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table, pa.record_batch])
def test_polars_and_arrow_tables_are_matched_by_name(trees, convert, soil):
    model, frame = as_model(trees), mixed_frame(seed=1).astype({"soil": soil})
    for columns in (["girth", "height", "soil"], ["label", "soil", "girth", "height"]):
        scores = model.decision_function(convert(frame[columns]))
        assert np.array_equal(scores, model.decision_function(frame))
    with pytest.raises(DataError, match="missing 1 column used in training: “girth”"):
        model.predict(convert(frame[["height", "label", "soil"]]))


@pytest.mark.parametrize("count", [1, 30])
def test_predictions_keep_every_column_that_the_model_does_not_use(trees, count):
    whose = {"id": [f"{at:03}" for at in range(30)], "name": [f"Old Tom {at % 4}" for at in range(30)]}
    frame = mixed_frame(30).assign(**whose).rename(columns={"height": "HEIGHT"})[:count]
    kept = {name: cells[:count] for name, cells in whose.items()}
    assert predicted(trees, frame).identifiers.to_dict("list") == kept
    renamed = frame.rename(columns={"label": "truth"})
    assert predicted(trees, renamed, label="truth").identifiers.to_dict("list") == kept


def test_an_unseen_category_is_named(trees):
    with pytest.warns(SLLCWarning, match="“soil” has categories not seen in training, in 90 rows: “peat”"):
        as_model(trees).predict(mixed_frame().assign(soil="peat"))


@pytest.mark.parametrize("recipe", ["auto", "paper"])
@pytest.mark.parametrize(("factor", "count"), [([1] * 89 + [5], "1 row"), (0.01, "90 rows")])
def test_values_far_from_the_training_range_are_named(recipe, factor, count):
    run, frame = run_on(SOURCES["three classes"], recipe=recipe), mixed_frame(seed=1)
    assert as_model(run).far_values(frame) == []
    frame["height"] *= factor
    with pytest.warns(SLLCWarning, match=f"“height” lies far from its training range, .* in {count}"):
        reloaded(run).predict(frame)
    assert "“height” lies far" in " ".join(predicted(run, frame).notices)


def test_many_rows_are_scored_in_parts(trees, monkeypatch):
    model, frame = as_model(trees), mixed_frame()
    whole = model.decision_function(frame)
    monkeypatch.setattr(model_module, "_CHUNK_CELLS", 300)
    assert model.decision_function(frame) == pytest.approx(whole, abs=1e-9)


def test_accuracy_counts_labelled_rows_however_they_are_spelt(trees):
    frame = mixed_frame(10)
    answers = as_model(trees).predict(frame).tolist()
    frame["label"] = [name.upper() for name in answers[:7]] + [
        "",
        "pine",
        "ash" if answers[9] != "ash" else "elm",
    ]
    found = predicted(trees, frame)
    assert (found.accuracy, found.wrong.tolist()) == (7 / 9, [8, 9])
    assert "“pine”" in found.notices[-1]
    renamed = frame.rename(columns={"label": "truth"})
    assert predicted(trees, renamed).accuracy is None
    assert predicted(trees, renamed, label="truth").accuracy == 7 / 9
    assert predicted(trees, frame.assign(label="pine")).accuracy is None


def test_a_row_with_no_values_is_named(trees):
    frame = mixed_frame(10)
    frame.loc[2, ["height", "girth", "soil"]] = np.nan
    assert "is missing in row 3, so the prediction there means nothing" in predicted(trees, frame).notices[-1]


def test_a_terms_similarity_is_the_bilinear_form():
    run = run_on(SOURCES["two classes"], regularizer="symmetric")
    classifier, term = run.sllc.classifiers[0], predict_test_rows(run).explain(0)[0]
    position = run.dataset.source_rows[run.data.split.train].tolist().index(term.source_row)
    form = run.data.test[0] @ run.similarities[0].A_ @ run.data.train[position]
    assert term.similarity == pytest.approx(form / classifier.scale_)
    assert term.alpha == classifier.alpha_[position]
    assert term.label == run.dataset.classes[run.data.train_labels[position]]


def test_the_cost_includes_the_basis():
    # 5 encoded features and a mark of gaps, a basis of 20 means, 6 components and a constant.
    with_kernel = run_on(SOURCES["two classes"], max_basis=20, n_components=6)
    small = model_cost(as_model(run_on(SOURCES["two classes"], n_prototypes=2)))
    assert f"{2 * 6 + 2 * 2} to compare the row with 2 prototypes" in small.sentence()
    assert model_cost(as_model(with_kernel)) == Cost(1, 20, 20 * 6 + 20 * 6, 7 + 1, "group mean")
    assert model_cost(as_model(run_on(SOURCES["two classes"], kernel="none"))) == Cost(1, 0, 0, 7 + 1)


def test_a_models_repr_is_one_short_line_however_many_classes():
    labels = np.array([f"{number} {'long ' * 40}" for number in range(12)]).repeat(3)
    model = as_model(SLLCClassifier().fit(np.random.default_rng(0).normal(size=(36, 2)), labels))
    assert repr(model).startswith("Model(classes=('0 long")
    assert len(repr(model)) < 260
