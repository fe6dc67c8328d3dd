import io
import json
import os
import pickle
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sllc_core import ReadOptions, SLLCError, load_model, save_model
from sllc_core.errors import ModelFileError
from sllc_core.model.file import model_bytes, read_model
from sllc_core.model.prediction import predict_rows, read_rows
from sllc_core.reading.read import Source

FIXTURES = Path(__file__).parent / "fixtures"
NAMES = ("table", "sparse", "sparse-kernel", "estimator", "prototypes", "table-2", "sparse-2")
EXPECTED = json.loads((FIXTURES / "expected.json").read_text())


def fixture(name="table"):
    return (FIXTURES / f"{name}.sllc").read_bytes()


def opened(content, **options):
    return read_model(io.BytesIO(content), "m.sllc", **options)


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            if content is not None:
                archive.writestr(name, content)
    return buffer.getvalue()


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def with_manifest(model="table", **changes):
    parts = members(fixture(model))
    return zipped(parts | {"model.json": json.dumps(json.loads(parts["model.json"]) | changes)})


def with_array(name, change, model="table"):
    parts = members(fixture(model))
    return zipped(parts | {f"{name}.npy": npy(change(np.load(io.BytesIO(parts[f"{name}.npy"]))))})


@pytest.mark.filterwarnings("ignore::sllc_core.SLLCWarning")
@pytest.mark.parametrize("name", NAMES)
def test_stored_files_predict_as_when_they_were_saved(name):
    model, expected = load_model(FIXTURES / f"{name}.sllc"), EXPECTED[name]
    assert model.predict(FIXTURES / expected["rows"]).tolist() == expected["predictions"]
    scores = model.decision_function(FIXTURES / expected["rows"])
    assert scores == pytest.approx(np.array(expected["scores"]), abs=1e-9)
    if "probabilities" in expected:
        assert model.predict_proba(FIXTURES / expected["rows"]) == pytest.approx(
            np.array(expected["probabilities"])
        )


@pytest.mark.filterwarnings("ignore::sllc_core.SLLCWarning")
@pytest.mark.parametrize("name", NAMES)
def test_a_stored_model_can_be_saved_again(name):
    first, rows = opened(fixture(name)), FIXTURES / EXPECTED[name]["rows"]
    again = opened(model_bytes(first))
    assert np.array_equal(again.decision_function(rows), first.decision_function(rows))
    assert again.fitted.rows_held == first.fitted.rows_held


def test_version_1_keeps_its_landmarks_and_has_no_probabilities():
    model = opened(fixture())
    found = predict_rows(model, read_rows(model, Source.from_path(FIXTURES / "table.csv"), ReadOptions()))
    assert all(term.source_row for term in found.explain(0))
    assert found.probabilities is None
    with pytest.raises(SLLCError, match="saved without probabilities"):
        model.predict_proba([[10, 0, "clay"]])


def test_settings_and_keys_that_come_or_go_do_not_matter():
    model = opened(with_manifest(settings={"unheard_of": 1}, note="added later"))
    assert model.settings == {"unheard_of": 1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b"a,b\n1,2\n", "not an SLLC model file"),
        (pickle.dumps({"a": 1}), "not an SLLC model file"),
        (zipped({"xl/workbook.xml": "<x/>"}), "not an SLLC model file"),
        (zipped({"model.json": '{"layers": []}'}), "not an SLLC model file"),
        (zipped({"model.json": "[" * 100_000}), "not valid JSON"),
        (fixture()[:-30], "truncated"),
        (with_manifest(version=3, classes=None), "newer SLLC Explorer"),
        (with_manifest(version="1"), "no format version"),
        (with_manifest(classes=["a", "b"]), "number of scorers"),
        (with_manifest(classes=["a", "a", "b"]), "different labels"),
        (with_manifest(preparation={}), "description of the columns"),
        (with_manifest(kernel=None), "but no kernel"),
        (with_manifest(kernel={"name": "gaussian", "sigma": 0, "degree": 3}), "“sigma” is out of range"),
        (with_manifest(ball={"constant": float("nan"), "radius": 0}), "“constant” is out of range"),
        (zipped(members(fixture()) | {"kernel/shift.npy": None}), "kernel/shift.npy is missing"),
        (zipped(members(fixture()) | {"kernel/shift.npy": b"text"}), "not an array"),
        (with_array("kernel/shift", lambda old: old.astype(object)), "wrong type"),
        (with_array("kernel/shift", lambda old: old * np.nan), "not finite"),
        (with_array("kernel/basis", lambda old: old[1:]), "shape of kernel/basis"),
        (with_manifest("table-2", threshold=1), "more than two classes"),
        (with_manifest("table-2", probabilities={"below": 1, "above": -1}), "“above” is out of range"),
        (with_array("sums", lambda old: old[:, 1:], "table-2"), "shape of sums"),
        (with_array("scaling/limits", lambda old: old[0], "table-2"), "shape of scaling/limits"),
        (with_array("scorers/0/classes", lambda old: old + 7), "class that the model lacks"),
        (with_array("scorers/0/landmarks.indices", lambda old: old + 999, "sparse"), "indices of"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_cause(content, cause):
    with pytest.raises(ModelFileError, match=cause) as refusal:
        opened(content)
    assert "\n" not in str(refusal.value)


def test_size_is_checked_before_unpacking():
    content = zipped(members(fixture()) | {"kernel/basis.npy": bytes(3 * 2**20)})
    with pytest.raises(ModelFileError, match="over the limit of 2 MB once unpacked"):
        opened(content, most_bytes=2 * 2**20)


@pytest.mark.parametrize(
    ("model", "names"),
    [
        ("table-2", ["scaling/offset"]),
        ("table-2", ["kernel/projection"]),
        ("table-2", ["kernel/projection", "kernel/shift", "ball/factor"]),
        ("table", ["scorers/0/left"]),
        ("table", ["scorers/2/alpha"]),
        ("sparse", ["scorers/0/landmarks.data"]),
        ("sparse", ["scorers/0/landmarks.data", "scorers/0/landmarks.indices"]),
    ],
)
def test_arrays_that_do_not_fit_are_refused_before_they_are_unpacked(model, names):
    parts = members(fixture(model))
    old = {name: np.load(io.BytesIO(parts[f"{name}.npy"])) for name in names}
    length = 2**21 // len(np.atleast_2d(old[names[0]]))
    grown = {f"{name}.npy": npy(np.zeros((*a.shape[:-1], length), a.dtype)) for name, a in old.items()}
    content = zipped(parts | grown)
    tracemalloc.start()
    try:
        with pytest.raises(ModelFileError, match=r"does not fit the rest|indices of"):
            opened(content)
        assert tracemalloc.get_traced_memory()[1] < 2**21  # an eighth of the first array
    finally:
        tracemalloc.stop()


@settings(max_examples=300)
@given(st.integers(0, len(fixture()) - 1), st.integers(1, 255))
def test_a_changed_byte_is_refused_or_changes_nothing(position, flip):
    content = bytearray(fixture())
    content[position] ^= flip
    try:
        model = opened(bytes(content))
    except ModelFileError:
        return
    assert model_bytes(model) == model_bytes(opened(fixture()))


@given(st.integers(0, len(fixture()) - 1))
def test_every_truncation_is_refused(length):
    with pytest.raises(ModelFileError, match="damaged"):
        opened(fixture()[:length])


def test_a_failed_save_leaves_the_old_file_and_nothing_else(trees, tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "m.sllc").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(SLLCError, match="no space left"):
        save_model(trees, tmp_path / "m.sllc")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"m.sllc": b"old"}


def test_unusable_paths_are_refused(trees, tmp_path):
    for path, cause in ((tmp_path, "it is a folder"), (tmp_path / "no" / "m", "folder does not exist")):
        with pytest.raises(SLLCError, match=cause):
            save_model(trees, path)
    for path, cause in ((tmp_path, "cannot be opened"), (tmp_path / "m", "There is no model file")):
        with pytest.raises(ModelFileError, match=cause):
            load_model(path)


def test_the_documented_steps_give_the_scores_and_probabilities():
    stored, expected = np.load(FIXTURES / "table-2.sllc"), EXPECTED["table-2"]
    saved = json.loads(members(fixture("table-2"))["model.json"])
    height, girth, soil, _ = (FIXTURES / "table.csv").read_text().splitlines()[1].split(",")
    categories = saved["preparation"]["inputs"][2]["categories"]
    assert saved["preparation"]["gappy"] == ["girth"]
    x = np.array([float(height), float(girth), *(soil == each for each in categories), 0])
    x = (x.clip(*stored["scaling/limits"]) - stored["scaling/offset"]) * stored["scaling/factor"]
    x = x / np.sqrt(1 + (x / 3) ** 2) * stored["scaling/weights"]
    kernel = np.exp(-((x - stored["kernel/basis"]) ** 2).sum(axis=1) / (2 * saved["kernel"]["sigma"] ** 2))
    x = (kernel @ stored["kernel/projection"] - stored["kernel/shift"]) * stored["ball/factor"]
    x = np.append(x, saved["ball"]["constant"])
    scores = x / max(np.linalg.norm(x), saved["ball"]["radius"]) @ stored["sums"]
    odds = np.exp(scores * np.where(scores < 0, *saved["probabilities"].values()))
    assert scores == pytest.approx(expected["scores"][0])
    assert odds / odds.sum() == pytest.approx(expected["probabilities"][0])
