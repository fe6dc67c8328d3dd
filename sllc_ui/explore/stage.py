"""The live stage as a Streamlit component: it sends what the browser lacks, and takes its requests."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import streamlit as st
import streamlit.components.v2
from streamlit.runtime import Runtime

from sllc_core.errors import SLLCError
from sllc_core.experiments.run import Run
from sllc_core.experiments.slider_path import has_path
from sllc_core.figures.stage import SCRIPTS
from sllc_core.figures.stage.cast import cast_of
from sllc_core.figures.stage.fits import fit_json, path_json
from sllc_core.figures.stage.scene import scene_json
from sllc_core.figures.stage.view import OPTIONS, View
from sllc_core.figures.stage.words import SLIDERS
from sllc_core.progress import Cancelled
from sllc_ui import state
from sllc_ui.served import served


@dataclass
class _Browser:
    """What the visitor's browser holds, and last asked for. If it lacks something after all, it says so."""

    scene: str | None = None
    path: str | None = None
    serial: str = ""
    is_moving: bool = False
    model: str = ""


def _browser() -> _Browser:
    return st.session_state.setdefault("stage_browser", _Browser())


def is_moving() -> bool:
    """Whether this run answers a step of a gesture that has not ended."""
    browser = _browser()
    moving, browser.is_moving = browser.is_moving, False
    return moving


def show(run: Run) -> View:
    browser, view = _browser(), View.from_options(run, {name: state.view(name) for name in OPTIONS})
    cast = cast_of(run, view)
    message = {
        "sceneId": cast.key,
        "scene": None if browser.scene == cast.key else scene_json(cast),
        "fit": fit_json(cast),
        "options": view.options(run),
        "answered": browser.serial,
    }
    _deliver("stage", message, on_request_change=_take_request)
    browser.scene, browser.model = cast.key, cast.model_key
    return view


def send_path(run: Run, view: View) -> None:
    """Call last: the path can take seconds, and the page is complete without it."""
    browser = _browser()
    if not has_path(run) or browser.path == browser.scene:
        return
    cast = cast_of(run, view)

    def stop_if_unwanted(share: float, message: str) -> None:
        if browser.model != cast.model_key:
            raise Cancelled

    with suppress(Cancelled):
        _deliver("stage-path", {"path": path_json(cast, stop_if_unwanted)})
        browser.path = cast.key


def _take_request() -> None:
    if not (request := st.session_state["stage"].get("request")):
        return
    browser, changes = _browser(), request["changes"]
    browser.scene, browser.path = request["scene"], request["path"]
    browser.serial, browser.is_moving = request["serial"], not request["final"]
    with suppress(SLLCError):  # the stage refuses a bad value itself, and shows what the answer holds
        state.update(**{name: float(changes[name]) for name in SLIDERS if name in changes})
    for name in OPTIONS:
        if name in changes:
            state.set_view(name, changes[name])


def _deliver(key: str, message: dict[str, Any], **callbacks: Callable[[], None]) -> None:
    component, folder = _registered(Runtime.instance())
    # As bytes, or Streamlit would search every value for a data frame.
    component(key=key, data=json.dumps(message | {"folder": folder}).encode(), **callbacks)


@lru_cache(maxsize=1)
def _registered(runtime: Runtime) -> tuple[Callable[..., Any], dict[str, Any]]:
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    folder = {"url": served(SCRIPTS), "modules": [path.name for path in SCRIPTS.glob("*.js")]}
    return st.components.v2.component("sllc_stage", js=script, isolate_styles=False), folder
