"""The stage with no server: its scripts, style and data as one piece of HTML."""

import base64
import json

from sllc_core.figures.stage import SCRIPTS
from sllc_core.figures.stage.fits import fit_json, path_json
from sllc_core.figures.stage.scene import scene_json
from sllc_core.figures.stage.subset import Subset
from sllc_core.figures.stage.view import View
from sllc_core.run.slider_path import has_path


def stage_html(subset: Subset, view: View, *, live: bool = True) -> str:
    """Embed the stage, for a page that sets the variables named in `stage.css` and has no other import map.

    The sliders move if `live`, and there is a path.
    """
    path = path_json(subset) if live and has_path(subset.run) else "null"
    parts = f"[{scene_json(subset)},{fit_json(subset)},{json.dumps(view.options(subset.run))},{path}]"
    inert = parts.replace("<", r"\u003c")  # so that users' text cannot end the element
    return (
        f"<style>{(SCRIPTS / 'stage.css').read_text(encoding='utf-8')}</style>"
        f"{import_map()}"
        f'<script type="application/json" id="sllc-stage-parts">{inert}</script>'
        '<script type="module">import "sllc/standalone.js";</script>'
    )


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
