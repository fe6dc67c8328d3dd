"""What the hand has changed on the stage, as settings and view options."""

from collections.abc import Mapping
from typing import Any

from sllc_core.figures.stage.view import OPTIONS
from sllc_core.run.settings import LIVE_SLIDERS, SETTINGS, span_of


def split_changes(changes: Mapping[str, Any], dataset: str) -> tuple[dict[str, Any], dict[str, str]]:
    """Split a `Changes` of `types.d.ts`. An empty option is one that is removed.

    Changes made on the last dataset's picture count only as far as they would have outlasted it.
    """
    settings = {
        name: _number(name, changes[name]) for name in (*LIVE_SLIDERS, "threshold") if name in changes
    }
    settings |= {"edits": changes["edits"]} if "edits" in changes else {}
    if changes.get("dataset", dataset) != dataset:
        return {name: value for name, value in settings.items() if not SETTINGS[name].per_dataset}, {}
    return settings, {name: str(changes[name] or "") for name in OPTIONS if name in changes}


def _number(name: str, value: Any) -> Any:
    """JSON writes 1.0 as 1, and a link tells them apart."""
    return value if value is None or span_of(name).whole else float(value)
