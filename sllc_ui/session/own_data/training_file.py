"""The file that a visitor has uploaded to learn from, and every way to change it.

The link carries the overrides and a checksum of each file, but never a file's name or content.
"""

from dataclasses import dataclass, replace
from typing import Any

from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import DataError
from sllc_core.reading.options import NO_OPTIONS
from sllc_core.reading.read import Source
from sllc_core.run.settings import UPLOAD, Settings
from sllc_ui.session import state
from sllc_ui.session.own_data import NeedsData, overrides, private_cache
from sllc_ui.session.own_data.upload import File, Reading, Upload, read
from sllc_ui.session.slots import Slot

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
class _Files:
    upload: Upload | None = None
    reading: Reading | None = None
    link_notice: str = ""
    link_settings: Settings | None = None
    """Once the visitor leaves these, the link's numbers no longer matter."""
    awaited_test: str = ""
    """The checksum of the link's test file, until a test file is uploaded."""


_FILES = Slot("training_file", _Files)


def current() -> Upload | None:
    """The visitor's files and overrides. The browser's Back button undoes an override."""
    files = _FILES.get()
    if files.upload and state.view("file") == files.upload.file.checksum:
        files.upload = replace(files.upload, options=overrides.from_views())
    elif files.upload:
        _keep(files.upload)
        state.write_url()
    return files.upload


def is_unread() -> bool:
    """Whether `reading` has work to do."""
    last, upload = _FILES.get().reading, current()
    return upload is not None and (last is None or last.upload != upload)


def reading() -> Reading | None:
    files = _FILES.get()
    if is_unread() and files.upload:
        files.reading = read(files.upload, files.reading)
    return files.reading


def dataset() -> Dataset:
    found = reading()
    if found is None:
        raise NeedsData(invitation())
    if found.dataset is None:
        raise DataError(found.refusal)
    return found.dataset


def invitation() -> str:
    if state.view("file"):
        return (
            "This link was made from an uploaded file, which a link cannot carry, so the file is needed. "
            "Upload the same file to get the same numbers."
        )
    return "A file is needed. Upload a table with a row for each example and a column for its class."


def link_notice() -> str:
    """Why the numbers are not those of the link that the visitor came by, if they are not."""
    files = _FILES.get()
    return files.link_notice if state.settings() == files.link_settings else ""


def accept(source: Source) -> None:
    """The first file keeps the link's settings; a different one after it starts afresh."""
    files, file = _FILES.get(), File(source)
    linked, files.reading = state.view("file"), None
    if files.upload and files.upload.file.checksum == file.checksum:
        _keep(replace(files.upload, file=file))
    elif files.upload:
        remove()
        _keep(Upload(file))
    elif linked in ("", file.checksum):
        files.awaited_test = state.view("test_file")
        files.link_notice = _TEST_FILE_NEEDED if files.awaited_test else ""
        _keep(Upload(file, None, overrides.from_views()))
    else:
        files.link_notice = _ANOTHER_FILE
        _forget_classes()
        _keep(Upload(file))
    files.link_settings = state.settings()


def accept_test(source: Source | None) -> None:
    """None removes the test file."""
    files, file = _FILES.get(), File(source) if source else None
    if files.upload:
        is_another = file and files.awaited_test not in ("", file.checksum)
        files.link_notice, files.awaited_test = _ANOTHER_TEST_FILE if is_another else "", ""
        _keep(replace(files.upload, test_file=file))


def remove() -> None:
    """Forget the files, what was computed from them, and the settings that only suited them."""
    _FILES.pop()
    private_cache.forget()
    state.set_settings(replace(state.settings().with_dataset(UPLOAD), balanced=False))
    _forget_classes()
    _keep(None)


def override(**changes: Any) -> None:
    """Change some fields of the `ReadOptions`. None goes back to the guess."""
    if upload := _FILES.get().upload:
        options = upload.parsing if _RESHAPING & changes.keys() else upload.options
        if changes.keys() - _SAME_CLASSES:
            _forget_classes()
        options = replace(options, **changes)
        # A column that becomes the label is no longer dropped.
        kept = tuple(column for column in options.drop if column != options.label)
        _keep(replace(upload, options=replace(options, drop=kept)))


def guess_everything() -> None:
    if upload := _FILES.get().upload:
        _forget_classes()
        _keep(replace(upload, options=NO_OPTIONS))


def _forget_classes() -> None:
    state.update(classes=())
    state.reset_views()


def _keep(upload: Upload | None) -> None:
    files = _FILES.get()
    files.upload = upload
    checksums = {
        "file": upload.file.checksum if upload else "",
        "test_file": upload.test_file.checksum if upload and upload.test_file else files.awaited_test,
    }
    for name, value in (checksums | overrides.to_views(upload.options if upload else NO_OPTIONS)).items():
        state.set_view(name, value or None, dataset=UPLOAD)
