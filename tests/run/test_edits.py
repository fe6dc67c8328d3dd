import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from sllc_core import Settings, SLLCClassifier, fit_run, load_builtin, load_model, read_dataset, save_model
from sllc_core.datasets.edits import MOST_EDITS
from sllc_core.datasets.sketch import first_sketch
from sllc_core.datasets.split import split_rows
from sllc_core.errors import SettingsError
from sllc_core.export.report import report_html
from sllc_core.export.script import script_text
from sllc_core.run.data import chosen_rows
from sllc_core.run.draft import fit_held
from sllc_core.run.fit import fit_sllc
from sllc_core.run.link import from_query, to_query
from sllc_core.run.stage_cache import StageCache

MOONS = load_builtin("moons", n_samples=100)
SPLIT = split_rows(MOONS, 0.3, 0)
FIRST, SECOND, THIRD = MOONS.source_rows[SPLIT.train[:3]]


def by_number(dataset):
    is_test = np.isin(range(len(dataset)), split_rows(dataset, 0.3, 0).test)
    features = (
        dataset.features.toarray() if sparse.issparse(dataset.features) else dataset.features.to_numpy()
    )
    rows = zip(features.tolist(), dataset.labels, is_test, strict=True)
    return dict(zip(dataset.source_rows.tolist(), rows, strict=True))


@pytest.mark.parametrize("dataset", [MOONS, replace(MOONS, features=sparse.csr_array(MOONS.features))])
def test_edits_change_their_rows_alone_and_no_row_changes_sides(dataset):
    expected = by_number(dataset)
    label = 1 - expected[SECOND][1]
    edits = f"{FIRST}~{SECOND}_{label}~{THIRD}_-3_2.5e-1_0~101_9_9_1~102_8_8_0_t"
    del expected[FIRST]
    expected[SECOND] = (expected[SECOND][0], label, False)
    expected |= {THIRD: ([-3, 0.25], 0, False), 101: ([9, 9], 1, False), 102: ([8, 8], 0, True)}
    edited = chosen_rows(dataset, Settings(edits=edits))
    assert by_number(edited) == expected
    assert chosen_rows(edited, Settings(edits=edits)) is edited


def test_an_edited_point_trains_on_any_split():
    tested = MOONS.source_rows[SPLIT.test[0]]
    for seed in range(5):
        edited = chosen_rows(MOONS, Settings(seed=seed, edits=f"{tested}_0_0_1~101_9_9_1"))
        assert {tested, 101} <= set(edited.source_rows[: edited.n_train])


def test_an_edited_run_equals_the_estimator_on_the_edited_rows():
    run = fit_run(MOONS, Settings(edits=f"{FIRST}_3_3_0"))
    X, y = MOONS.features.to_numpy(copy=True), MOONS.labels.copy()
    X[SPLIT.train[0]], y[SPLIT.train[0]] = (3, 3), 0
    model = SLLCClassifier(random_state=0).fit(X[SPLIT.train], y[SPLIT.train])
    assert model.beta_ == run.resolved.beta
    assert np.array_equal(model.predict(X[SPLIT.test]), run.sllc.predictions)


def test_edits_travel_in_the_link_and_a_link_without_them_has_none():
    settings = Settings(edits="7_0.5_-2_1~8").explicit()
    assert from_query(to_query(settings)).settings == settings
    assert from_query(to_query(Settings()), settings).settings.edits == ""


@pytest.mark.parametrize(
    "text",
    [
        "x",
        "1~",
        "1~1",
        "1_2_3",
        "1_nan_0_0",
        "1_1e999_0_0",
        "1_0_t",
        "~".join(map(str, range(MOST_EDITS + 1))),
    ],
)
def test_a_damaged_link_is_named_and_opens_without_edits(text):
    opened = from_query({"edits": text})
    assert (opened.settings.edits, len(opened.notices)) == ("", 1)
    assert len(opened.notices[0]) < 250


@given(st.text("0123456789_~.-et", max_size=20))
def test_any_text_is_applied_or_refused(text):
    try:
        edited = chosen_rows(MOONS, Settings(edits=text))
    except SettingsError:
        return
    assert np.isfinite(edited.features.to_numpy()).all()


@pytest.mark.parametrize(
    ("dataset", "edits", "cause"),
    [
        (load_builtin("iris"), "1", "one or two columns"),
        (MOONS, "999", "made on other data"),
        (MOONS, f"{FIRST}_2", "made on other data"),
        (MOONS, "~".join(map(str, MOONS.source_rows[MOONS.labels == 0])), "“blue” no training row"),
        (MOONS, "~".join(map(str, MOONS.source_rows[SPLIT.test])), "no test row"),
    ],
)
def test_edits_that_cannot_be_made_are_refused(dataset, edits, cause):
    with pytest.raises(SettingsError, match=cause):
        chosen_rows(dataset, Settings(edits=edits))


@pytest.mark.parametrize(
    ("change", "stay"), [({"noise": 0.1}, False), ({"seed": 1}, False), ({"test_share": 0.5}, True)]
)
def test_edits_go_with_the_rows_that_they_name(change, stay):
    assert bool(Settings(edits="7").changed(**change).edits) == stay


def test_a_model_file_and_a_report_of_own_data_hold_no_edited_point(tmp_path):
    own = read_dataset(MOONS.features.assign(kind=MOONS.labels))
    run = fit_run(own, Settings(edits=f"{FIRST}_0.4321_0.8765_0"))
    assert ("0.4321" in report_html(run), "0.4321" in report_html(run, with_rows=True)) == (False, True)
    save_model(run, tmp_path / "model.sllc")
    assert "4321" not in json.dumps(load_model(tmp_path / "model.sllc").settings)


@pytest.mark.parametrize("dataset", [MOONS, first_sketch().dataset(0.3, 0)])
def test_the_script_repeats_an_edited_run(dataset):
    run = fit_run(dataset, Settings(edits="900_1_1_1~901_1_0_0_t"))
    exec(script_text(run), found := {})
    assert np.allclose(found["run"].similarities[0].A_, run.similarities[0].A_)


def test_a_drawing_can_be_erased_to_one_row_of_each_kind():
    dataset = first_sketch().dataset(0.3, 0)
    split = split_rows(dataset, 0.3, 0)
    kept = [split.test[0], *(split.train[dataset.labels[split.train] == label][0] for label in (0, 1))]
    run = fit_run(dataset, Settings(edits="~".join(map(str, np.delete(dataset.source_rows, kept)))))
    assert (len(run.dataset), run.sllc.train_accuracy) == (3, 1)


def test_a_held_sigma_on_small_data_is_the_exact_fit():
    held = fit_held(MOONS, Settings(), {"sigma": 0.2, "beta": 0.01}, {}, StageCache())
    exact = fit_sllc(MOONS, Settings(sigma=0.2, beta=0.01))
    assert not held.data.is_draft
    assert np.array_equal(held.similarities[0].A_, exact.similarities[0].A_)


@pytest.mark.parametrize("held", [{"sigma": 0.3}, {"l1_penalty": 2.0}, {"edits": "9999_0_0_1"}])
def test_a_draft_of_large_data_has_a_sample_and_comes_near_the_exact_fit(held):
    dataset, cache = load_builtin("moons", n_samples=4000), StageCache()
    start = fit_sllc(dataset, Settings(n_components=16), cache)
    shown = {"beta": start.resolved.beta, "sigma": start.data.steps.sigma}
    draft = fit_held(dataset, start.settings, held, shown, cache)
    exact = fit_sllc(dataset, replace(start.resolved, **held), cache)
    assert (draft.data.is_draft, exact.data.is_draft) == (True, False)
    assert len(draft.data.split.train) < 700
    assert set(draft.dataset.source_rows[draft.data.split.train]) <= set(
        exact.dataset.source_rows[exact.data.split.train]
    )
    assert (9999 in draft.dataset.source_rows) == ("edits" in held)
    assert (
        np.mean(
            draft.fitted.answers(draft.fitted.scores(exact.data.prepared(exact.data.split.test)))
            == exact.sllc.predictions
        )
        > 0.97
    )
