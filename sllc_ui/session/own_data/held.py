"""The upload that a visitor's session holds, and every way to change it.

The link carries the overrides and a checksum of each file, but never a file's name or content.
"""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from sllc_core.reading.read import ReadOptions, Source
from sllc_core.reading.table import NO_OPTIONS
from sllc_core.run.settings import UPLOAD, Settings
from sllc_ui.session import state
from sllc_ui.session.own_data import overrides
from sllc_ui.session.own_data.reading import File, Reading, Upload, read

_ANOTHER_FILE = (
    "This is not the file that the link was made from, so it is read afresh and the numbers differ."
)
_ANOTHER_TEST_FILE = "This is not the test file that the link was made from, so the numbers differ."
_TEST_FILE_NEEDED = (
    "The link was made with a separate test file. Add it on the Data page for the same numbers."
)
_RESHAPING = {"format", "separator", "sheet"}
"""After a change of these, the columns are others."""
_SAME_CLASSES = {"drop", "types"}


@dataclass
class _Held:
    upload: Upload | None = None
    reading: Reading | None = None
    link_notice: str = ""
    link_settings: Settings | None = None
    """Once the visitor leaves these, the link's numbers no longer matter."""
    awaited_test: str = ""
    """The checksum of the link's test file, until a test file is uploaded."""


def _held() -> _Held:
    return st.session_state.setdefault("held_upload", _Held())


def current() -> Upload | None:
    """The visitor's files and overrides. The browser's Back button undoes an override."""
    held = _held()
    if held.upload and state.view("file") == held.upload.file.checksum:
        held.upload = replace(held.upload, options=overrides.from_views())
    elif held.upload:
        _hold(held.upload)
        state.write_url()
    return held.upload


def reading() -> Reading | None:
    held, upload = _held(), current()
    if upload and (held.reading is None or held.reading.upload != upload):
        with st.spinner("Reading the file", show_time=True):
            held.reading = read(upload, held.reading)
    return held.reading


def link_notice() -> str:
    """Why the numbers are not those of the link that the visitor came by, if they are not."""
    held = _held()
    return held.link_notice if state.settings() == held.link_settings else ""


def accept(source: Source) -> None:
    """The first file keeps the link's settings; a different one after it starts afresh."""
    held, file = _held(), File(source)
    linked, held.reading = state.view("file"), None
    if held.upload and held.upload.file.checksum == file.checksum:
        _hold(replace(held.upload, file=file))
    elif held.upload:
        remove()
        _hold(Upload(file))
    elif linked in ("", file.checksum):
        held.awaited_test = state.view("test_file")
        held.link_notice = _TEST_FILE_NEEDED if held.awaited_test else ""
        _hold(Upload(file, None, overrides.from_views()))
    else:
        held.link_notice = _ANOTHER_FILE
        _forget_classes()
        _hold(Upload(file))
    held.link_settings = state.settings()


def accept_test(source: Source | None) -> None:
    """None removes the test file."""
    held, file = _held(), File(source) if source else None
    if held.upload:
        is_another = file and held.awaited_test not in ("", file.checksum)
        held.link_notice, held.awaited_test = _ANOTHER_TEST_FILE if is_another else "", ""
        _hold(replace(held.upload, test_file=file))


def remove() -> None:
    """Forget the files, what was computed from them, and the settings that only suited them."""
    for name in ("held_upload", "private_cache", "private_cache_owner"):
        st.session_state.pop(name, None)
    state.set_settings(replace(state.settings().with_dataset(UPLOAD), balanced=False))
    _forget_classes()
    _hold(None)


def override(**changes: Any) -> None:
    """Change some fields of the `ReadOptions`. None goes back to the guess."""
    if upload := _held().upload:
        options = upload.parsing if _RESHAPING & changes.keys() else upload.options
        if changes.keys() - _SAME_CLASSES:
            _forget_classes()
        _set_options(upload, replace(options, **changes))


def guess_everything() -> None:
    if upload := _held().upload:
        _forget_classes()
        _set_options(upload, NO_OPTIONS)


def _set_options(upload: Upload, options: ReadOptions) -> None:
    """A column that becomes the label is no longer dropped."""
    kept = tuple(column for column in options.drop if column != options.label)
    _hold(replace(upload, options=replace(options, drop=kept)))


def _forget_classes() -> None:
    state.update(classes=())
    state.reset_views()


def _hold(upload: Upload | None) -> None:
    held = _held()
    held.upload = upload
    checksums = {
        "file": upload.file.checksum if upload else "",
        "test_file": upload.test_file.checksum if upload and upload.test_file else held.awaited_test,
    }
    for name, value in (checksums | overrides.to_views(upload.options if upload else NO_OPTIONS)).items():
        state.set_view(name, value or None, dataset=UPLOAD)
