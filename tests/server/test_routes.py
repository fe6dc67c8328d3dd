"""The routes, asked as the page's scripts ask them."""

import gc
import io
import json
import threading
import weakref
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest
import streamlit as st
from starlette.applications import Starlette
from starlette.testclient import TestClient

from sllc_core import Settings, fit_run, load_builtin
from sllc_core.datasets import limits
from sllc_core.errors import OUT_OF_MEMORY
from sllc_core.evaluation.thresholds import for_costs, for_recall
from sllc_core.model.file import model_bytes, read_model
from sllc_core.run.link import from_query, to_query
from sllc_core.run.stage_cache import StageCache
from sllc_ui.components.downloads import RUN_FILES
from sllc_ui.components.scripts import FOLDERS
from sllc_ui.server import routes
from sllc_ui.session import actions, data_source, jobs, visitors
from sllc_ui.session.own_data import training_file
from sllc_ui.session.own_data.prediction_files import ROWS_FILE
from tests.model.samples import as_source, mixed_frame, run_on
from tests.visiting import (
    accuracy,
    answer,
    ask,
    click,
    client,
    empty_server,  # noqa: F401
    fit,
    go_to,
    held,
    link,
    mounted,
    opened,
    rerun,
    settings,
    started,  # noqa: F401
    upload,
    visitor,
)

SMALL = Settings(n_samples=80, beta=0.01, seed=5)
PAGES_WITH_DATA = ["Explore", "Data", "Predict", "Tune", "Compare"]
ALL_PARTS = {"with": "cosine,baselines"}


def about(route, settings=SMALL, **query):
    return ask(route, **to_query(settings) | query)


def library(settings=SMALL):
    return fit_run(load_builtin("moons", n_samples=settings.n_samples, seed=settings.seed), settings)


def table(seed=0):
    return as_source(mixed_frame(60, seed=seed))


def with_table(seed=0, page="Explore"):
    return upload(opened(page, dataset="upload"), "upload", table(seed).content)


def release(app, serial, **changes):
    return ask("release", visitor=visitor(app).key, serial=serial, changes=json.dumps(changes))


def assert_refused(response, status, words):
    assert (response.status_code, response.headers["content-type"]) == (status, "text/plain; charset=utf-8")
    assert words in response.text
    assert "\n" not in response.text


@pytest.fixture(autouse=True)
def no_study_runs(started):  # noqa: F811
    started.are_held = True


@pytest.fixture
def forget_fits(monkeypatch):
    def forget():
        jobs.cancel_all()
        monkeypatch.setattr(data_source, "BUILT_IN", data_source.DataSource(StageCache()))

    return forget


@pytest.fixture
def leave():
    """A visitor leaves, and the time for which their data is kept runs out."""

    def leave(app):
        visitor(app).leave()
        assert not visitors.forget_absent()
        visitor(app).left_at -= st.get_option("server.disconnectedSessionTTL") + 1
        assert visitors.forget_absent()

    return leave


def test_an_answer_has_the_librarys_numbers():
    run, answered = library(), about("answer/fit", **{"with": "cosine"}).json()
    for given, outcome in ((answered["fit"]["sllc"], run.sllc), (answered["scene"]["cosine"], run.cosine)):
        assert given["confusion"] == outcome.confusion.tolist()
        assert given["interval"] == list(outcome.interval)
        assert (given["trainAccuracy"], given["landmarkCount"]) == (
            outcome.train_accuracy,
            len(outcome.landmarks),
        )


@pytest.mark.parametrize(("name", "rule", "wanted"), [("recall", for_recall, 1), ("ratio", for_costs, 20)])
def test_a_threshold_is_the_librarys(name, rule, wanted):
    answered = about("answer/threshold", asked=json.dumps({"sought": 1, name: wanted})).json()
    assert answered == rule(library().held_out, 1, wanted) != 0


def test_the_model_file_is_the_librarys_model():
    saved = read_model(io.BytesIO(about("file/.sllc").content), "moons.sllc", limits.MAX_BYTES)
    assert np.array_equal(saved.fitted.sums, library().fitted.sums)


def test_every_file_of_a_run_is_sent_as_bytes_that_no_browser_shows_or_keeps():
    query = mounted(with_table())["stage"]["address"]["query"]
    for ending in RUN_FILES:
        response = ask(f"file/{ending}?{query}").raise_for_status()
        assert len(response.content) > 100
        headers = [
            response.headers[name] for name in ("content-type", "x-content-type-options", "cache-control")
        ]
        assert headers == ["application/octet-stream", "nosniff", "no-store"]


@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("fit", {}),
        ("fit", ALL_PARTS),
        ("path", {"with": "cosine"}),
        ("folds", {"asked": '{"importance": true, "threshold": true}'}),
    ],
)
def test_an_answer_depends_only_on_its_address(forget_fits, name, query):
    forget_fits()
    first = about(f"answer/{name}", **query).raise_for_status().text
    forget_fits()
    for other in ({}, {"changes": '{"beta": 3, "reasonable_fraction": 0.5}'}, {"anchors": "3,4"}):
        about("answer/fit", **ALL_PARTS, **other).raise_for_status()
    jobs.forget_ended()
    assert about(f"answer/{name}", **query).text == first
    assert not visitors.VISITORS


def test_a_scene_that_the_browser_holds_is_not_sent_again():
    first = about("answer/fit").json()
    again = about("answer/fit", scene=first["fit"]["scene"], changes='{"beta": 3}').json()
    assert first["scene"]
    assert (again["scene"], again["fit"]["scene"]) == (None, first["fit"]["scene"])
    assert about("answer/fit", scene=first["fit"]["scene"], seed="6").json()["scene"]


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ({}, {"beta": 3, "gamma": 0.5}, {"beta": "3", "gamma": "0.5"}),
        ({}, {"reasonable_fraction": 0.5, "threshold": 1}, {"reasonable_fraction": "0.5", "threshold": "1"}),
        ({"beta": "3"}, {"beta": None}, {"beta": "auto"}),
        ({}, {"anchors": "3,4"}, {"anchors": "3,4"}),
        ({"colour_limit": "2"}, {"colour_limit": None}, {}),
    ],
)
def test_changes_give_the_answer_of_the_link_that_has_them(before, changes, after):
    changed = about("answer/fit", **before, changes=json.dumps(changes)).json()
    assert changed == about("answer/fit", **after).json() != about("answer/fit", **before).json()


def test_changes_reach_only_what_the_stage_controls():
    assert about("answer/fit", changes='{"dataset": "iris", "seed": 1}').text == about("answer/fit").text


def test_a_slow_answer_gives_its_progress_and_is_worked_out_once(monkeypatch):
    calls, has_begun, may_end = [], threading.Event(), threading.Event()

    def slow(name, run, view, query, progress):
        calls.append(name)
        progress(0.25, "Halfway to half")
        has_begun.set()
        may_end.wait(120)
        return '"exact"'

    monkeypatch.setattr(routes, "answer", slow)
    monkeypatch.setattr(routes, "_PATIENCE_SECONDS", 0)
    monkeypatch.setattr(routes, "_LINGER_SECONDS", 1000)
    with client():
        assert about("answer/fit").status_code == 202
        assert has_begun.wait(120)
        waiting = about("answer/fit")
        may_end.set()
        monkeypatch.setattr(routes, "_PATIENCE_SECONDS", None)
        assert (waiting.status_code, waiting.json()) == (202, [0.25, "Halfway to half"])
        assert (about("answer/fit").json(), calls) == ("exact", ["fit"])


@pytest.mark.parametrize(
    ("route", "query", "status", "words"),
    [
        ("answer/nonesuch", {}, 404, "Not Found"),
        ("file/nonesuch", {}, 404, "Not Found"),
        ("answer/fit", {"beta": "-3"}, 422, "beta must be"),
        ("answer/fit", {"changes": '{"beta": -3}'}, 422, "beta must be"),
        ("answer/fit", {"changes": '{"gamma": NaN}'}, 422, "gamma must be"),
        ("answer/fit", {"changes": "{"}, 422, "unexpected JSONDecodeError"),
        ("answer/fit", {"classes": '["a","b"]'}, 422, "no class"),
        ("answer/folds", {}, 422, "unexpected KeyError"),
        ("file/.sllc", {"dataset": "upload"}, 410, "Load the page again"),
    ],
)
def test_a_refusal_is_one_plain_line(route, query, status, words):
    assert_refused(about(route, **query), status, words)


@pytest.mark.parametrize(
    ("error", "words"), [(MemoryError(), OUT_OF_MEMORY), (KeyError("a cell"), "unexpected KeyError;")]
)
def test_an_action_that_fails_is_one_plain_line_too(error, words):
    def fail(query, body):
        raise error

    assert_refused(ask(held(opened("Lessons"), lambda: actions.offer("failing", fail))), 422, words)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"serial": "1", "changes": '{"gamma": 0.5, "beta": -3}'}, "beta must be"),
        ({"serial": "1", "changes": '{"beta": "much"}'}, "unexpected ValueError"),
        ({"changes": "{}"}, "unexpected KeyError"),
    ],
)
def test_a_refused_release_changes_nothing(query, words):
    app = opened()
    assert_refused(ask("release", visitor=visitor(app).key, **query), 422, words)
    assert settings(app) == Settings()
    release(app, 1, beta=3)
    assert settings(app).beta == 3


def test_a_release_sets_the_link_and_a_late_or_repeated_one_undoes_nothing():
    app, other = opened(), opened()
    taken = release(app, 2, beta=3, anchors="3,4").json()
    assert release(app, 1, beta=0.5, gamma=1).json() == release(app, 2, beta=7).json() == taken
    assert dict(parse_qsl(taken["link"], keep_blank_values=True)) == link(rerun(app))
    assert (link(app)["beta"], link(app)["gamma"], link(app)["anchors"]) == ("3.0", "0.1", "3,4")
    assert (mounted(app)["link"]["heard"], fit(app)["values"]["beta"]) == (2, 3)
    assert "anchors" not in release(app, 3, anchors=None).json()["link"]
    assert settings(other).beta is None


@pytest.mark.parametrize(
    ("page", "query", "reruns"),
    [("Explore", {}, False), ("Explore", {"regularizer": "l21"}, True), ("Predict", {}, True)],
)
def test_a_release_asks_for_a_rerun_only_if_more_than_the_stage_shows_the_fit(page, query, reruns):
    assert release(opened(page, **to_query(SMALL) | query), 1, beta=0.02).json()["rerun"] is reruns


def test_an_upload_is_answered_with_the_librarys_numbers():
    assert accuracy(fit(with_table())) == run_on(table()).sllc.accuracy


@pytest.mark.parametrize("route", ["answer/fit", "file/-landmarks.csv"])
def test_a_table_is_reached_only_with_its_visitors_key_and_its_fingerprint(leave, route):
    owner, other, empty_handed = with_table(), with_table(seed=1), opened()
    own, others = (dict(parse_qsl(mounted(app)["stage"]["address"]["query"])) for app in (owner, other))
    assert ask(route, **own).raise_for_status().text != ask(route, **others).raise_for_status().text
    for query in (
        {name: text for name, text in own.items() if name != "visitor"},
        own | {"visitor": ""},
        own | {"visitor": own["visitor"][:-1]},
    ):
        assert_refused(ask(route, **query), 410, "no longer holds")
    for query in (
        own | {"visitor": others["visitor"]},
        own | {"visitor": visitor(empty_handed).key},
        own | {"data": others["data"]},
        {name: text for name, text in own.items() if name != "data"},
    ):
        if route == "answer/fit":  # as for a request that crosses a change of the data
            assert ask(route, **query).raise_for_status().json() is None
        else:
            assert_refused(ask(route, **query), 410, "no longer holds")
    leave(owner)
    assert_refused(ask(route, **own), 410, "no longer holds")
    assert ask(route, **others).status_code == 200


def test_a_visitors_key_is_not_in_their_link_or_their_files():
    app = with_table()
    key, query = visitor(app).key, mounted(app)["stage"]["address"]["query"]
    sent = [ask(f"file/{ending}?{query}").raise_for_status().text for ending in RUN_FILES]
    assert key in query
    assert key not in "".join([urlencode(link(app)), release(app, 1, beta=3).text, *sent])


def test_an_action_and_a_release_need_their_visitors_key(leave):
    owner, other = opened("Lessons"), opened("Data")
    route, key = mounted(owner)["download-handout-html"]["files"][0]["address"].split("?visitor=")
    assert "<html" in ask(route, visitor=key).text
    for query in ({}, {"visitor": key[:-1]}, {"visitor": visitor(other).key}):
        assert_refused(ask(route, **query), 410, "no longer holds")
    assert_refused(ask("release", serial=1, changes="{}"), 410, "no longer holds")
    leave(owner)
    assert_refused(ask(route, visitor=key), 410, "no longer holds")
    assert_refused(release(owner, 1, beta=3), 410, "no longer holds")


def test_an_action_ends_with_the_page_that_offered_it():
    app = opened("Lessons")
    address = mounted(app)["download-handout-html"]["files"][0]["address"]
    assert "<html" in ask(address).text
    go_to(app, "Data")
    assert_refused(ask(address), 410, "no longer holds")
    assert ask(f"{address}&optional=1").raise_for_status().json() is None


def test_a_forgotten_visitor_starts_afresh_from_their_link(leave):
    app = upload(opened(dataset="upload", gamma="0.5"), "upload", table().content)
    before, key = fit(app), visitor(app).key
    leave(app)
    assert "the file is needed" in rerun(app).info[0].value
    assert visitor(app).key != key
    assert fit(upload(app, "upload", table().content)) == before


def test_an_upload_over_the_limit_is_refused_and_leaves_the_file_in_use(monkeypatch):
    app, content = with_table(), table(seed=1).content
    before, address = fit(app), mounted(app)["upload"]["address"]
    monkeypatch.setattr(limits, "MAX_BYTES", len(content))
    assert_refused(ask(address, content + b"\n", name="large.csv"), 422, "over the limit")
    assert fit(rerun(app)) == before
    assert fit(upload(app, "upload", content)) != before


def traces(app):
    """Weak references to a visitor's upload, and to what was made of it."""
    reading, source = held(app, training_file.reading), held(app, data_source.OWN.get)
    parts = reading.upload.file.source, reading.table, reading.dataset, reading.dataset.labels, source.cache
    return [weakref.ref(each) for each in parts]


def survivors(references):
    jobs._POOL.shutdown()
    jobs.forget_ended()
    gc.collect()
    return [type(each()).__name__ for each in references if each() is not None]


@pytest.mark.parametrize("page", PAGES_WITH_DATA)
def test_a_removed_upload_is_freed(page):
    app = with_table()
    answer(app, **ALL_PARTS).raise_for_status()
    references = traces(go_to(app, page))
    click(app, "remove_upload")
    assert survivors(references) == []


def test_removed_rows_are_freed_while_a_saved_model_stays(trees):
    app = upload(opened("Predict"), "model_upload", model_bytes(trees), "trees.sllc")
    file = held(upload(app, "rows_upload", table().content), ROWS_FILE.get)
    references = [weakref.ref(file), weakref.ref(file._predictions.scores)]
    del file
    click(app, "remove_rows")
    assert survivors(references) == []


@pytest.mark.parametrize("page", PAGES_WITH_DATA)
def test_a_departed_visitors_data_is_freed_while_streamlit_keeps_their_session(leave, page):
    app = with_table()
    answer(app).raise_for_status()
    references = traces(go_to(app, page))
    leave(app)
    assert survivors(references) == []


def test_the_theory_address_leads_to_its_lesson_with_the_same_settings():
    stored = {"section": "bound", "dataset": "pima", "beta": "0.25", "delta": "0.01"}
    for version, recipe in (({}, "paper"), ({"v": "1"}, "paper"), ({"v": "2"}, "auto")):
        response = client().get("http://127.0.0.1/Theory", params=stored | version, follow_redirects=False)
        moved = response.next_request.url
        assert (moved.path, moved.params["lesson"], moved.params["delta"]) == ("/Lessons", "bound", "0.01")
        assert from_query(moved.params).settings == Settings("pima", beta=0.25, recipe=recipe)


@pytest.mark.parametrize("base", ["team/sllc", "/team/sllc/"])
def test_under_a_base_path_every_route_is_below_it(monkeypatch, base):
    with monkeypatch.context() as patch:
        patch.setattr("streamlit.get_option", {"server.baseUrlPath": base}.get)
        based = TestClient(Starlette(routes=routes.routes()), "http://127.0.0.1", follow_redirects=False)
    scripts = next(address for address in FOLDERS if address.endswith("sllc_ui/scripts"))
    for address in (f"answer/fit?{urlencode(to_query(SMALL))}", f"{scripts}/page.js"):
        assert based.get(f"/team/sllc/api/{address}").text == client().get(address).raise_for_status().text
        assert based.get(f"/api/{address}").status_code == 404
    assert based.get("/team/sllc/Theory").next_request.url.path == "/team/sllc/Lessons"
