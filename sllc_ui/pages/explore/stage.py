"""The live stage as a Streamlit component: it sends what the browser lacks, and takes its requests."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import streamlit as st
import streamlit.components.v2

from sllc_core.figures.stage import SCRIPTS
from sllc_core.figures.stage.cast import Cast, cast_of
from sllc_core.figures.stage.fits import fit_json, path_json
from sllc_core.figures.stage.scene import scene_json
from sllc_core.figures.stage.view import OPTIONS, View
from sllc_core.run.fit import Run
from sllc_core.run.setting import Stage
from sllc_core.run.settings import LIVE_SLIDERS, SETTINGS
from sllc_core.run.slider_path import has_path, path_key
from sllc_ui.session import state, tuning
from sllc_ui.session.background import Task, pending
from sllc_ui.session.slots import Slot, component_value
from sllc_ui.session.waiting_line import waiting_for
from sllc_ui.streamlit_private import once_per_runtime, served

COSINE_PATIENCE: float | None = 0.5
"""Seconds for which SLLC's first picture waits for cosine's."""


@dataclass
class _Browser:
    """What the visitor's browser holds, and last asked for. If it lacks something after all, it says so."""

    scene: str | None = None
    path: str | None = None
    serial: str = ""
    is_moving: bool = False


_BROWSER = Slot("stage_browser", _Browser)


def show(run: Run, layout: dict[str, Any] | None = None) -> View:
    """With a `layout`, which `scripts/excerpt.js` describes, only some panels and sliders."""
    browser, view = _BROWSER.get(), View.from_options(run, {name: state.view(name) for name in OPTIONS})
    awaited = _take_cosine(run)
    cast = cast_of(run, view)
    lacks_path = run.has_cosine and has_path(run) and browser.path != cast.key
    # It would slow the first picture, so the browser asks for it afterwards.
    following = _follow_path(cast) if lacks_path and browser.scene == cast.key else None
    path = path_json(cast) if lacks_path and path_key(run) in run.stages else None
    component, folder = _registered()
    message = {
        "folder": folder,
        "layout": layout,
        "sceneId": cast.key,
        "scene": None if browser.scene == cast.key else scene_json(cast),
        "fit": fit_json(cast),
        "path": path,
        "pathIsComing": lacks_path and not path and not (following and following.error),
        "cosine": awaited and _progress(awaited),
        "options": view.options(run),
        "answered": browser.serial,
        "tunings": tuning.APPLIED.get(),
    }
    # As bytes, or Streamlit would search every value for a data frame.
    component(key="stage", data=json.dumps(message).encode(), on_request_change=_take_request)
    browser.scene, browser.path = cast.key, cast.key if path else browser.path
    if not browser.is_moving:  # each new link is an entry in the browser's history
        state.write_url()
    return view


def _take_cosine(run: Run) -> Task | None:
    """The run takes its baseline if that is quick. Otherwise SLLC is shown first."""
    if run.has_cosine:
        return None
    learner = [name for name, each in SETTINGS.items() if each.stage == Stage.LEARNER]
    # On a copy, so that this run stays as it is while the page is drawn.
    task = pending(run, run.cosine_key, replace(run).fit_cosine, learner, COSINE_PATIENCE)
    if task is None:
        run.fit_cosine()
    return task


def _progress(task: Task) -> dict[str, Any]:
    if task.error:
        return {"share": None, "text": f"Cosine could not be fitted. {task.error}"}
    return {
        "share": task.share,
        "text": waiting_for(task.ahead) if task.ahead else "Choosing cosine's landmarks",
    }


def _follow_path(cast: Cast) -> Task | None:
    return pending(cast.run, path_key(cast.run), lambda: path_json(cast), LIVE_SLIDERS)


def _take_request() -> None:
    if not (request := component_value("stage", "request")):
        return
    browser, changes = _BROWSER.get(), request["changes"]
    browser.scene, browser.path = request["scene"], request["path"]
    browser.serial, browser.is_moving = request["serial"], not request["final"]
    if request["tunings"] < tuning.APPLIED.get():  # sent by Play, say, before it heard of the result
        changes = {name: value for name, value in changes.items() if name not in ("beta", "automatic")}
    numbers = changes.keys() & {*LIVE_SLIDERS, "threshold"}
    values: dict[str, float | None] = {name: float(changes[name]) for name in numbers}
    if values := values | ({"beta": None} if changes.get("automatic") else {}):
        state.update(**values)
    for name in OPTIONS:
        if name in changes:
            state.set_view(name, changes[name])


@once_per_runtime
def _registered() -> tuple[Callable[..., Any], dict[str, Any]]:
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    folder = {"url": served(SCRIPTS), "modules": [path.name for path in SCRIPTS.glob("*.js")]}
    return st.components.v2.component("sllc_stage", js=script, isolate_styles=False), folder
