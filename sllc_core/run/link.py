"""Settings as the query of a link, and back.

A link spells out every setting, so a later change of defaults cannot change its numbers.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from sllc_core.errors import SettingsError
from sllc_core.run.setting import spelt
from sllc_core.run.settings import SETTINGS, Settings

LINK_VERSION = 2
_MIGRATIONS = {"1": {"recipe": "paper", "threshold": "0", "tuned": ""}}
"""By an older version, the settings that its links lack."""
_THEORY_LESSONS = (
    *("goodness", "landmarks", "bound", "stability", "held-out", "online", "picture", "kernel", "separator"),
    *("rank-one", "one-knob", "reasonable", "svm", "results", "mahalanobis", "overfitting", "prototypes"),
    "sigma",
)


def _theory(query: dict[str, str]) -> tuple[str, dict[str, str]]:
    section = query.pop("section", "")
    lesson = section if section in _THEORY_LESSONS else _THEORY_LESSONS[0]
    return "Lessons", {"v": "1"} | query | {"lesson": lesson, "answer": "1"}


MOVED_PAGES: dict[str, Callable[[dict[str, str]], tuple[str, dict[str, str]]]] = {"Theory": _theory}
"""By an address that stored links have, what gives their page and query today."""


@dataclass(frozen=True)
class OpenedLink:
    settings: Settings
    notices: tuple[str, ...]
    """One for each value that could not be used."""


def to_query(settings: Settings) -> dict[str, str]:
    explicit = settings.explicit()
    values = {name: spelt(getattr(explicit, name), each.kind) for name, each in SETTINGS.items()}
    if not settings.edits:
        del values["edits"]
    return {"v": str(LINK_VERSION)} | values


def from_query(query: Mapping[str, str], base: Settings | None = None) -> OpenedLink:
    """Lay the query's usable values over `base`, or the defaults. Other names are passed over."""
    settings, notices = base or Settings(), []
    version = query.get("v", str(LINK_VERSION))
    unedited = {"edits": ""} if "v" in query else {}
    query = {**unedited, **_MIGRATIONS.get(version, {}), **query}
    if version not in (str(LINK_VERSION), *_MIGRATIONS):
        notices.append(
            "This link comes from another version of SLLC Explorer, so its numbers may differ here."
        )
    for name, setting in SETTINGS.items():
        if name in query:
            try:
                if (value := setting.kind.parse(query[name])) != getattr(settings, name):
                    settings = replace(settings, **{name: value})
            except SettingsError as error:
                kept = spelt(getattr(settings, name), setting.kind)
                notices.append(f"In the link, {error} Using {kept} instead.")
    return OpenedLink(settings, tuple(notices))
