"""A visitor without a browser: pages under AppTest, and the routes that their scripts would ask."""

import json
import pickle
import re
import secrets
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from urllib.parse import parse_qsl

import numpy as np
import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient
from streamlit.testing.v1 import AppTest

from sllc_ui.components.shell import PAGES
from sllc_ui.server import routes
from sllc_ui.session import jobs, state, studies, visitors

SCRIPT = "from sllc_ui.pages import frame; frame.show()"


@pytest.fixture(autouse=True)
def empty_server(monkeypatch):
    """No job or visitor outlives its test, and an answer is awaited however slow the machine."""
    monkeypatch.setattr(routes, "_PATIENCE_SECONDS", None)
    # Each new AppTest would search every installed package for components, which takes longer than ten runs.
    monkeypatch.setattr("importlib.metadata.distributions", list)
    with ThreadPoolExecutor(32) as pool:
        monkeypatch.setattr(jobs, "_POOL", pool)
        yield
        jobs.cancel_all()
    studies._SHARED.clear()
    while visitors.VISITORS:
        visitors.VISITORS.popitem()[1].slots.clear()


class Studies(list):
    """The jobs of the studies that were started. Each runs in this process, but through a pickle."""

    are_held = False
    """Whether they stay under way, for the test to end."""
    work = None
    """That of the last."""


@pytest.fixture
def started(monkeypatch):
    started, submit = Studies(), jobs.submit

    def start(key, work, job):
        if job.priority is not jobs.Priority.STUDY:
            return submit(key, work, job)
        started.append(job)
        started.work = pickle.loads(pickle.dumps(*work.args))
        if not started.are_held:
            job._run(lambda progress: started.work(progress=progress))
        return job

    monkeypatch.setattr(jobs, "submit", start)
    return started


def opened(page="Explore", /, *, folds=(), **query):
    """Follow a link as a new visitor, with the expanders of these keys open."""
    app = AppTest.from_string(SCRIPT, default_timeout=120).switch_page(str(PAGES[page]))
    app.query_params.update(query)
    for key in folds:
        app.session_state[key] = True
    return rerun(app)


def rerun(element):
    app = element.run()
    assert not app.exception
    if arrival := mounted(app).get("link", {}).get("arrival"):  # `page.js` writes the address
        app.query_params = dict(parse_qsl(arrival[1], keep_blank_values=True))
    return app


def go_to(app, page):
    """Use the menu, whose links have no query."""
    app.query_params.clear()
    return rerun(app.switch_page(str(PAGES[page])))


def go_back(app, **query):
    """Come to the link with these values, as by the browser's Back button."""
    app.query_params.update(query, navigated=secrets.token_hex())
    return rerun(app)


def widgets(app, name):
    """Those of this key, whatever number `widgets.bound` has given it."""
    return [each for each in app if re.sub(r"--\d+$", "", getattr(each, "key", None) or "") == name]


def widget(app, name):
    (found,) = widgets(app, name)
    return found


def choose(app, name, value):
    return rerun(widget(app, name).set_value(value))


def click(app, name):
    return rerun(app.button(key=name).click())


def text(elements):
    """What they say, without the marks that keep it from being read as Markdown."""
    return " ".join(each.value for each in elements).replace("\\", "").replace("\u2060", "")


def link(app):
    return {name: value if isinstance(value, str) else value[-1] for name, value in app.query_params.items()}


def visitor(app):
    return app.session_state["visitor"]


def held(app, get):
    """Call a function of the session for this page's visitor."""
    with visitors.serving(visitor(app)):
        return get()


def settings(app):
    return held(app, state.settings)


def mounted(app):
    """What each of the page's scripts was given, by its key."""
    elements = (each.proto for each in app.get("bidi_component"))
    return {each.id.split("-", 2)[2]: json.loads(each.bytes)["data"] for each in elements}


@cache
def client():
    return TestClient(Starlette(routes=routes.routes()), base_url="http://127.0.0.1/api/")


def ask(address, body=None, /, **query):
    """Ask a route once, as `routes.js` does."""
    method = "GET" if address.startswith(("answer/", "file/")) else "POST"
    url = client().base_url.join(address).copy_merge_params(query)
    return client().request(method, url, content=body)


def upload(app, key, content, name="table.csv"):
    assert ask(mounted(app)[key]["address"], content, name=name).status_code == 200
    return rerun(app)


def answer(app, name="fit", /, **query):
    """Ask as the page's stage would."""
    return ask(f"answer/{name}?{mounted(app)['stage']['address']['query']}", **query)


def fit(app):
    return answer(app).raise_for_status().json()["fit"]


def accuracy(fit):
    confusion = np.array(fit["sllc"]["confusion"])
    return np.trace(confusion) / confusion.sum()
