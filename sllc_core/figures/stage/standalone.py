"""The stage with no server: its scripts, style and data as one piece of HTML."""

import base64
import json
import os
import re
from pathlib import Path

from sllc_core.figures.stage import SCRIPTS
from sllc_core.figures.stage.fits import fit_json, path_json
from sllc_core.figures.stage.scene import scene_json
from sllc_core.figures.stage.subset import Subset
from sllc_core.figures.stage.view import View
from sllc_core.run.slider_path import has_path

_RELATIVE_IMPORT = re.compile(r'(?<=from ")\.[^"]+')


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
        '<script type="module">import "stage/standalone.js";</script>'
    )


def import_map(*folders: Path) -> str:
    """Give the element that holds the modules of the stage, and of more `scripts` folders.

    One at a data: address can import another only by name, which is PACKAGE/FILE, such as stage/bars.js.
    """
    paths = sorted(path for folder in (SCRIPTS, *folders) for path in folder.glob("*.js"))
    modules = {_module_name(path): _module_address(path) for path in paths}
    return f'<script type="importmap">{json.dumps({"imports": modules})}</script>'


def _module_name(path: Path) -> str:
    return f"{path.parents[1].name}/{path.name}"


def _module_address(path: Path) -> str:
    source = _RELATIVE_IMPORT.sub(
        lambda found: _module_name(Path(os.path.normpath(path.parent / found[0]))),
        path.read_text(encoding="utf-8"),
    )
    return f"data:text/javascript;base64,{base64.b64encode(source.encode()).decode()}"
