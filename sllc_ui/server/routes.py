"""The routes under `api/`, which answer whatever moves with the hand, polls, uploads or downloads."""

import asyncio
import json
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from urllib.parse import urlencode

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from sllc_core.datasets import limits
from sllc_core.datasets.catalogue import CATALOGUE
from sllc_core.figures.stage.answers import ANSWERS, answer
from sllc_core.figures.stage.changes import split_changes
from sllc_core.figures.stage.view import View
from sllc_core.progress import Progress
from sllc_core.run.fit import Run
from sllc_core.run.link import MOVED_PAGES, from_query
from sllc_ui.components.downloads import RUN_FILES
from sllc_ui.components.scripts import FOLDERS
from sllc_ui.session import actions, data_source, jobs, state, visitors
from sllc_ui.session.jobs import Job, Priority
from sllc_ui.session.visitors import Visitor

_PATIENCE_SECONDS = 0.5
"""A slower answer is a 202 with its progress, and the browser asks again."""
_LINGER_SECONDS = 2
"""How long its job then waits to be asked for."""
_PRIORITIES = {"cosine": Priority.STAGE, "path": Priority.STAGE, "baselines": Priority.BASELINES}
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_GONE = "The server no longer holds this page's data. Load the page again."


def routes() -> list[BaseRoute]:
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    api = [
        Route("/answer/{name}", _answer),
        Route("/answer/course/{name}", _course),
        Route("/file/{name}", _file),
        Route("/action/{name}", _action, methods=["POST"]),
        Route("/release", _release, methods=["POST"]),
        *(Mount(f"/{address}", StaticFiles(directory=folder)) for address, folder in FOLDERS.items()),
    ]
    return [Mount(f"{base}/api", routes=api), *(Route(f"{base}/{page}", _moved) for page in MOVED_PAGES)]


async def _answer(request: Request) -> Response:
    name, query = _name(request, ANSWERS), request.query_params
    return await _from_run(request, lambda run, view, progress: answer(name, run, view, query, progress))


async def _course(request: Request) -> Response:
    from sllc_core.course import answers  # slow to import
    from sllc_core.course.contents import SLIDES
    from sllc_ui.session.course import whole_link

    part, query = _name(request, answers.ANSWERS), whole_link(request.query_params)
    if not (slide := SLIDES.get(query.get("lesson", ""))):
        raise HTTPException(404)

    def make(run: Run, view: View, progress: Progress) -> str:
        run.fit_cosine(progress)
        progress(0.7, "Running the experiment")
        return answers.answer(part, slide, run, query)

    return await _from_run(request, make, query)


async def _file(request: Request) -> Response:
    make = RUN_FILES[_name(request, RUN_FILES)].make
    return await _from_run(request, lambda run, view, progress: make(run, view))


async def _from_run(
    request: Request, make: Callable[[Run, View, Progress], bytes | str], query: dict[str, str] | None = None
) -> Response:
    """Answer for the run that the address gives: a link, `changes` to it, and for own data whose it is.

    While the hand moves it also gives the changes that are `held`, and the values that are `shown`.
    """
    query = query or dict(request.query_params)
    link = from_query(query)
    if link.notices:
        raise HTTPException(422, link.notices[0])
    is_built_in = link.settings.dataset in CATALOGUE
    visitor = Visitor() if is_built_in else _visitor(request)
    with visitors.serving(visitor):
        source = data_source.BUILT_IN if is_built_in else data_source.OWN.get()
    if not source or (source.own is not None and source.own.fingerprint != query.get("data")):
        if request.scope["endpoint"] is not _file:  # the data has been replaced, and its page is on the way
            return _response(None)
        raise HTTPException(410, _GONE)

    def work(progress: Progress) -> tuple[bytes | str, dict[str, str]]:
        (released, options), (held, held_options), (shown, _) = (
            split_changes(json.loads(query.get(part, "{}")), link.settings.dataset)
            for part in ("changes", "held", "shown")
        )
        started, settings = time.thread_time(), link.settings.changed(**released)
        run = source.held_run(settings, held, shown, progress) if held else source.run(settings, progress)
        if "cosine" in query.get("with", ""):
            run.fit_cosine(progress)
        headers = {"Server-Timing": f"fit;dur={1000 * (time.thread_time() - started):.1f}"}
        if held:  # Streamlit's gzip would take as long as the fit, and packed numbers hardly shrink
            headers["Content-Encoding"] = "identity"
        with visitors.serving(visitor):
            return make(run, View.from_options(run, query | options | held_options), progress), headers

    priority = _PRIORITIES.get(request.path_params["name"], Priority.FIT)
    job = jobs.submit(str(request.url), work, Job[tuple[bytes | str, dict[str, str]]](priority))
    with job.awaited(_LINGER_SECONDS):
        await asyncio.wait([asyncio.wrap_future(job.ended)], timeout=_PATIENCE_SECONDS)
    if job.status == "failed":
        raise HTTPException(422, job.error)
    return _response(*job.result) if job.result else JSONResponse(job.progress, 202, _HEADERS)


async def _action(request: Request) -> Response:
    with _serving(request):
        action = actions.OFFERED.get().get(request.path_params["name"])
        if not action and "optional" in request.query_params:  # a poll can cross the run that ends it
            return _response(None)
        if not action:
            raise HTTPException(410, _GONE)
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            limits.check_bytes(len(body))
        return _response(await run_in_threadpool(action, request.query_params, bytes(body)))


async def _release(request: Request) -> Response:
    """Take what the hand has let go of into the visitor's settings, and give their new link."""
    query = request.query_params
    with _serving(request):
        serial, changes = int(query["serial"]), json.loads(query["changes"])
        if "place" in changes:
            from sllc_ui.session import course  # slow to import

            course.go(serial, changes["place"])
        state.take_release(serial, changes)
        must_rerun = state.SHOWS_RELEASES.get() or "edits" in changes  # the page's buttons hold the rows
        return JSONResponse({"link": urlencode(state.link()), "rerun": must_rerun})


async def _moved(request: Request) -> Response:
    page, query = MOVED_PAGES[request.url.path.rpartition("/")[2]](dict(request.query_params))
    return RedirectResponse(f"{page}?{urlencode(query)}")


def _name(request: Request, known: Mapping[str, object]) -> str:
    if (name := request.path_params["name"]) not in known:
        raise HTTPException(404)
    return name


def _visitor(request: Request) -> Visitor:
    if not (visitor := visitors.VISITORS.get(request.query_params.get("visitor", ""))):
        raise HTTPException(410, _GONE)
    return visitor


@contextmanager
def _serving(request: Request) -> Iterator[None]:
    """Serve the request's visitor. A failure is refused in the words that a job's would have."""
    try:
        with visitors.serving(_visitor(request)):
            yield
    except HTTPException:
        raise
    except Exception as error:
        raise HTTPException(422, jobs.refusal(error)) from None


def _response(body: bytes | str | None, headers: dict[str, str] | None = None) -> Response:
    """Send it as plain bytes, so that no browser ever shows a visitor's text as a page of ours."""
    return Response(
        body or b"null", headers=_HEADERS | (headers or {}), media_type="application/octet-stream"
    )
