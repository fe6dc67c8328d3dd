"""The live stage as a Streamlit component: it sends what the browser lacks, and takes its requests."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st
import streamlit.components.v2

from sllc_core.figures.stage import SCRIPTS
from sllc_core.figures.stage.cast import Cast, cast_of
from sllc_core.figures.stage.fits import fit_json, path_json
from sllc_core.figures.stage.scene import scene_json
from sllc_core.figures.stage.view import OPTIONS, View
from sllc_core.progress import Cancelled
from sllc_core.run.fit import Run
from sllc_core.run.settings import LIVE_SLIDERS
from sllc_core.run.slider_path import has_path
from sllc_ui.session import state, tuning
from sllc_ui.session.jobs import visitor_presence
from sllc_ui.session.slots import Slot, widget_value
from sllc_ui.streamlit_private import once_per_runtime, served


@dataclass
class _Browser:
    """What the visitor's browser holds, and last asked for. If it lacks something after all, it says so."""

    scene: str | None = None
    path: str | None = None
    serial: str = ""
    is_moving: bool = False
    model: str = ""
    worker: threading.Thread | None = None
    """Follows the path for the scene that it is named after, which can take seconds."""
    ready: tuple[str, str] = ("", "")
    """A scene, and its path."""


_BROWSER = Slot("stage_browser", _Browser)


def show(run: Run, layout: dict[str, Any] | None = None) -> View:
    """With a `layout`, which `scripts/excerpt.js` describes, only some panels and sliders."""
    browser, view = _BROWSER.get(), View.from_options(run, {name: state.view(name) for name in OPTIONS})
    cast = cast_of(run, view)
    lacks_path = has_path(run) and browser.path != cast.key
    is_new = browser.worker is None or browser.worker.name != cast.key
    is_coming = is_new or bool(browser.worker and browser.worker.is_alive())
    path = browser.ready[1] if lacks_path and browser.ready[0] == cast.key else None
    component, folder = _registered()
    message = {
        "folder": folder,
        "layout": layout,
        "sceneId": cast.key,
        "scene": None if browser.scene == cast.key else scene_json(cast),
        "fit": fit_json(cast),
        "path": path,
        "pathIsComing": lacks_path and is_coming and not path,
        "options": view.options(run),
        "answered": browser.serial,
        "tunings": tuning.APPLIED.get(),
    }
    # As bytes, or Streamlit would search every value for a data frame.
    component(key="stage", data=json.dumps(message).encode(), on_request_change=_take_request)
    browser.scene, browser.model = cast.key, cast.model_key
    if path:
        browser.path = cast.key
    elif lacks_path and is_new and not message["scene"]:  # it would slow the first picture
        browser.worker = threading.Thread(
            target=_follow_path, args=(browser, cast, visitor_presence()), name=cast.key, daemon=True
        )
        browser.worker.start()
    if not browser.is_moving:  # each new link is an entry in the browser's history
        state.write_url()
    return view


def _follow_path(browser: _Browser, cast: Cast, is_present: Callable[[], bool]) -> None:
    def stop_if_unwanted(share: float, message: str) -> None:
        if browser.model != cast.model_key or not is_present():
            raise Cancelled

    try:
        browser.ready = cast.key, path_json(cast, stop_if_unwanted)
    except Cancelled:
        if browser.worker is threading.current_thread():
            browser.worker = None


def _take_request() -> None:
    if not (request := widget_value("stage").get("request")):
        return
    browser, changes = _BROWSER.get(), request["changes"]
    browser.scene, browser.path = request["scene"], request["path"]
    browser.serial, browser.is_moving = request["serial"], not request["final"]
    if request["tunings"] < tuning.APPLIED.get():  # sent by Play, say, before it heard of the result
        changes = {name: value for name, value in changes.items() if name != "beta"}
    if values := {name: float(changes[name]) for name in LIVE_SLIDERS if name in changes}:
        state.update(**values)
    for name in OPTIONS:
        if name in changes:
            state.set_view(name, changes[name])


@once_per_runtime
def _registered() -> tuple[Callable[..., Any], dict[str, Any]]:
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    folder = {"url": served(SCRIPTS), "modules": [path.name for path in SCRIPTS.glob("*.js")]}
    return st.components.v2.component("sllc_stage", js=script, isolate_styles=False), folder
