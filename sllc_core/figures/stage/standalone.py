"""The stage with no server: its scripts, style and data as one piece of HTML."""

import base64
import json
from collections.abc import Callable

from sllc_core.figures.figure import packed_json
from sllc_core.figures.stage import SCRIPTS
from sllc_core.figures.stage.cast import Cast
from sllc_core.figures.stage.fits import fit_json, path_json
from sllc_core.figures.stage.scene import scene_json
from sllc_core.figures.stage.view import View
from sllc_core.run.slider_path import has_path


def stage_html(cast: Cast, view: View, *, live: bool = True, reword: Callable[[str], str] = str) -> str:
    """For a page that sets the variables named in `stage.css`, and has no other stage or import map.

    The sliders move if `live`, and there is a path. `reword` is applied to the words and the warnings.
    """
    path = path_json(cast) if live and has_path(cast.run) else "null"
    scene, fit = json.loads(scene_json(cast)), json.loads(fit_json(cast))
    scene["words"] = {name: _reworded(text, reword) for name, text in scene["words"].items()}
    fit["warnings"] = _reworded(fit["warnings"], reword)
    parts = f"[{packed_json(scene)},{packed_json(fit)},{json.dumps(view.options(cast.run))},{path}]"
    inert = parts.replace("<", r"\u003c")  # so that users' text cannot end the element
    return (
        f"<style>{(SCRIPTS / 'stage.css').read_text(encoding='utf-8')}</style>"
        f"{import_map()}"
        f'<script type="application/json" id="sllc-stage-parts">{inert}</script>'
        '<script type="module">import "sllc/standalone.js";</script>'
    )


def _reworded(value: object, reword: Callable[[str], str]) -> object:
    if isinstance(value, list):
        return [_reworded(each, reword) for each in value]
    return reword(value) if isinstance(value, str) else value


def import_map() -> str:
    """The element that holds the stage's modules. One at a data: address can import another only by name."""
    sources = {
        f"sllc/{path.name}": path.read_bytes().replace(b'from "./', b'from "sllc/')
        for path in SCRIPTS.glob("*.js")
    }
    modules = {
        name: f"data:text/javascript;base64,{base64.b64encode(sources[name]).decode()}"
        for name in sorted(sources)
    }
    return f'<script type="importmap">{json.dumps({"imports": modules})}</script>'
