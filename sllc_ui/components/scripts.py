"""Our own elements on a Streamlit page: each is a module of `sllc_ui/scripts`, served by a route."""

import importlib.util
import json
import zlib
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import streamlit as st
import streamlit.components.v2

from sllc_core import course
from sllc_core.datasets.catalogue import CATALOGUE
from sllc_core.figures import charts, stage
from sllc_core.figures.stage.view import OPTIONS
from sllc_core.run.link import to_query
from sllc_core.run.settings import Settings
from sllc_ui.session import data_in_use, state, visitors

_OURS = Path(__file__).resolve().parents[1] / "scripts"
_PLOTLY = Path(getattr(importlib.util.find_spec("plotly"), "origin", "")).parent / "package_data"
_PLACES = {
    "sllc_ui/scripts": _OURS,
    "sllc_core/figures/charts/scripts": charts.SCRIPTS,
    "sllc_core/figures/stage/scripts": stage.SCRIPTS,
    "sllc_core/course/scripts": course.SCRIPTS,
    "plotly": _PLOTLY,
}
"""As in the repository, so that the modules' relative imports hold."""
_STAMPS = sorted((str(path), path.stat().st_mtime_ns) for each in _PLACES.values() for path in each.iterdir())
_VERSION = f"{zlib.crc32(repr(_STAMPS).encode()):x}"
"""Browsers cache the files, so their address changes with them."""
FOLDERS = {f"{_VERSION}/{place}": folder for place, folder in _PLACES.items()}
_LOADER = f"""
export default (call) => {{
  const {{ script, data }} = JSON.parse(new TextDecoder().decode(call.data));
  const address = new URL(`api/{_VERSION}/sllc_ui/${{script}}.js`, document.baseURI);
  import(address).then(({{ mount }}) => mount(data, call));
}};
"""


def mount(script: str, key: str, data: dict[str, Any], **options: Any) -> Any:
    """Have the `mount` of a script in `sllc_ui` called with `data`, whenever that changes."""
    component = st.components.v2.component("sllc", js=_LOADER, isolate_styles=False)
    # As bytes, or Streamlit would search every value for a data frame.
    return component(key=key, data=json.dumps({"script": script, "data": data}).encode(), **options)


def run_address(settings: Settings) -> dict[str, Any]:
    """Give what a script needs to ask the routes about the page's run: a `RunAddress` of `types.d.ts`."""
    query = to_query(settings) | {name: state.view(name) for name in OPTIONS} | own_data(settings)
    return {"query": urlencode(query), "heard": state.HEARD_BY_PAGE.get()}


def own_data(settings: Settings) -> dict[str, str]:
    """Give the part of a route's query that says whose data it is, unless that is built in."""
    if settings.dataset in CATALOGUE:
        return {}
    fingerprint = data_in_use.source(settings).whole_dataset(settings).fingerprint
    return {"visitor": visitors.current().key, "data": fingerprint}
