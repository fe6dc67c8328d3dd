import csv
from dataclasses import replace

import pytest

from sllc_core.errors import DownloadError
from sllc_core.evaluation.methods import REFERENCE, SIMILARITIES, Entrant, entrants
from sllc_core.studies.comparison import reproduction, store, sweep
from sllc_core.studies.comparison.published import PAPER_SETS, published
from sllc_core.studies.comparison.reproduction import reproduce
from sllc_core.studies.comparison.store import Store
from sllc_core.studies.comparison.sweep import compare


@pytest.fixture
def computed(monkeypatch):
    """The (method, run) of every point that is really computed."""
    seen, working = [], sweep.score_similarity

    def watched(method, repeat):
        seen.append((method, repeat.run))
        return working(method, repeat)

    monkeypatch.setattr(sweep, "score_similarity", watched)
    return seen


def test_the_published_figures_are_the_slides(shared):
    with (shared / "published-results.csv").open() as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        figures = published(row["dataset"], Entrant(row["method"], row["table"].replace("seconds", "linear")))
        ours = figures.learn_seconds if row["table"] == "seconds" else 100 * figures.accuracy
        assert ours == pytest.approx(float(row["value"]))
        if row["table"] == "linear":
            assert figures.landmarks == float(row["size"])
    known = [published(name, entrant) for name in PAPER_SETS for entrant in entrants(SIMILARITIES)]
    assert sum(map(bool, known)) == sum(row["table"] != "seconds" for row in rows)


def test_sllc_comes_near_its_published_figure_with_one_landmark():
    *_, result = reproduce(["ionosphere"], methods=["sllc"], runs=20)
    summary = result.comparisons["ionosphere"].summaries[REFERENCE]
    assert summary.accuracy.value >= published("ionosphere", REFERENCE).accuracy - 0.01
    assert summary.size == 1


def test_an_interrupted_run_resumes(tmp_path, quick, computed, untimed):
    def start(**more):
        return reproduce(["pima"], quick, methods=["sllc"], runs=3, store=Store(tmp_path, **more))

    next(stage for stage in start() if stage.comparisons["pima"].outcomes)
    *_, resumed = start()
    assert computed == [("sllc", 0), ("sllc", 1), ("sllc", 2)]
    *_, fresh = start(fresh=True)
    assert len(computed) == 6
    assert untimed(resumed.comparisons["pima"]) == untimed(fresh.comparisons["pima"])


def test_a_saved_point_is_used_only_if_nothing_changed(tmp_path, moons, quick, computed, monkeypatch):
    def is_computed(data=moons, protocol=quick):
        computed.clear()
        list(compare(data, protocol, methods=["sllc"], runs=1, store=Store(tmp_path)))
        return bool(computed)

    assert is_computed()
    assert not is_computed()
    next(tmp_path.iterdir()).write_text('{"method": "sl')
    assert is_computed()
    assert is_computed(data=replace(moons, labels=1 - moons.labels))
    assert is_computed(protocol=replace(quick, seed=1))
    monkeypatch.setattr(store, "code_fingerprint", lambda: "edited")
    assert is_computed()


def test_the_fingerprint_follows_code_in_any_folder(tmp_path, monkeypatch):
    source = tmp_path / "new" / "nested" / "solver.py"
    source.parent.mkdir(parents=True)
    monkeypatch.setattr(store, "_PACKAGE", tmp_path)
    source.write_text("STEPS = 1")
    before = store.code_fingerprint.__wrapped__()
    source.write_text("STEPS = 2")
    assert store.code_fingerprint.__wrapped__() != before


def test_a_folder_that_cannot_be_written_does_not_end_the_run(tmp_path, moons, quick):
    (tmp_path / "file").touch()
    blocked = Store(tmp_path / "file" / "results")
    *_, comparison = compare(moons, quick, methods=["sllc"], runs=1, store=blocked)
    assert comparison.summaries
    assert "cannot resume" in blocked.notices.pop()


def test_an_unavailable_set_does_not_end_the_run(quick, monkeypatch):
    working = reproduction.load_builtin

    def offline(name, **options):
        if name == "breast":
            raise DownloadError("No network.")
        return working(name, **options)

    monkeypatch.setattr(reproduction, "load_builtin", offline)
    *_, result = reproduce(["pima", "breast"], quick, methods=["sllc"], runs=1)
    assert (result.unavailable, list(result.comparisons)) == ({"breast": "No network."}, ["pima"])
    assert result.comparisons["pima"].complete
    assert not result.complete
