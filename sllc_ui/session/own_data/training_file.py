"""The file that a visitor has uploaded to learn from, and every way to change it.

The link carries the overrides and a checksum of each file, but never a file's name or content.
"""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import DataError
from sllc_core.reading.options import NO_OPTIONS, ReadOptions
from sllc_core.reading.source import Source
from sllc_core.run.settings import SETTINGS, UPLOAD, Settings
from sllc_ui.session import data_source, state, studies
from sllc_ui.session.own_data import NeedsData, overrides
from sllc_ui.session.own_data.upload import File, Reading, Upload, not_taken, read
from sllc_ui.session.slots import Slot

if TYPE_CHECKING:
    from sllc_core.reading.table import Table

_ANOTHER_FILE = (
    "This is not the file that the link was made from, so it is read afresh and the numbers differ."
)
_ANOTHER_TEST_FILE = "This is not the test file that the link was made from, so the numbers differ."
_TEST_FILE_NEEDED = (
    "The link was made with a separate test file. Add it on the Data page for the same numbers."
)
_RESHAPING = {"format", "separator", "sheet"}
"""After a change of these, the columns are others."""
_PER_FILE = ("balanced", *(name for name, each in SETTINGS.items() if each.per_dataset))
"""The settings that suit one file alone."""


@dataclass
class _Files:
    upload: Upload | None = None
    reading: Reading | None = None
    offered: Upload | None = None
    """With another file or test file, which takes the place of the one in use once it has been read."""
    last_read: Dataset | None = None
    """The last that was not refused, whose classes are the ones picked."""
    picks: dict[tuple[str, ...], tuple[str, ...]] = field(default_factory=dict)
    """The classes last picked from each reading's classes, for a return from another reading or dataset."""
    notice: str = ""
    notice_settings: Settings | None = None
    """Once the visitor leaves these, the notice no longer matters."""
    awaited_test: str = ""
    """The checksum of the link's test file, until a test file is uploaded."""


@dataclass(frozen=True)
class _Link:
    """What a link said of its files, which waits for them even if others come first."""

    checksum: str
    test_checksum: str
    options: ReadOptions
    settings: Settings


_FILES = Slot("training_file", _Files)
_LINK = Slot[_Link | None]("training_link", lambda: None)


def current() -> Upload | None:
    return _FILES.get().upload


def follow_link(before: Settings) -> None:
    """Take the link's overrides after Back. That cannot bring back a file, so nor its settings."""
    files = _FILES.get()
    if files.upload and state.view("file") == files.upload.file.checksum:
        if (options := overrides.from_views()) != files.upload.options:
            files.upload = replace(files.upload, options=options)
            files.picks.clear()  # the link says which are picked
    elif files.upload:
        _suit(before if before.dataset == UPLOAD else Settings())
        _keep(files.upload)


def is_unread() -> bool:
    """Whether `reading` has work to do."""
    files = _FILES.get()
    return bool(files.offered) or files.upload != (files.reading.upload if files.reading else None)


def reading() -> Reading | None:
    _note_classes()
    if offered := _FILES.get().offered:
        _consider(read(offered, _FILES.get().reading))
    files = _FILES.get()
    if is_unread() and files.upload:
        new = read(files.upload, files.reading)
        if files.reading and new.dataset is not None:
            _carry_classes(files.last_read, new.dataset)
            if files.last_read and files.last_read.fingerprint != new.dataset.fingerprint:
                state.update_for(UPLOAD, edits="")  # they were made on other rows or columns
        files.reading = new
    if files.reading and files.reading.dataset is not None:
        files.last_read = files.reading.dataset
    return files.reading


def _note_classes() -> None:
    files, settings = _FILES.get(), state.settings()
    if files.last_read is not None and settings.dataset == UPLOAD:
        files.picks[files.last_read.classes] = settings.classes


def restore_classes() -> None:
    """Pick the file's classes again, on coming back to it from another dataset."""
    files = _FILES.get()
    if files.last_read is not None and state.settings().dataset == UPLOAD:
        state.update(classes=files.picks.get(files.last_read.classes, ()))


def _carry_classes(old: Dataset | None, new: Dataset) -> None:
    """Keep the picked classes for a new reading that still has them, even respelt by another encoding.

    Failing that, pick what was picked when a reading last had these classes.
    """
    picked = state.settings().classes
    if old is not None and old.classes == new.classes:
        return
    if old is not None and len(old) == len(new) and not set(picked) <= set(new.classes):
        pairs = set(zip(old.labels.tolist(), new.labels.tolist(), strict=True))
        if len(pairs) == len(old.classes) == len(new.classes):
            respelt = {old.classes[was]: new.classes[now] for was, now in pairs}
            picked = tuple(respelt.get(name, name) for name in picked)
    if not picked or not set(picked) <= set(new.classes):
        picked = _FILES.get().picks.get(new.classes, ())
    state.update_for(UPLOAD, classes=picked)
    state.reset_views()


def _consider(new: Reading) -> None:
    """Put an offered file in use. A refused one takes the place only of another that is refused."""
    files = _FILES.get()
    is_test = files.upload and files.upload.file is new.upload.file
    if new.refusal and files.reading and not files.reading.refusal:
        files.offered, files.notice_settings = None, state.settings()
        files.notice = not_taken(new.upload.test_name if is_test else new.upload.name, new.refusal)
        return
    if not is_test:
        _start_afresh()
    elif new.dataset is not None:
        _carry_classes(files.last_read, new.dataset)
    _keep(new.upload)
    files = _FILES.get()
    files.offered, files.reading = None, new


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


def notice() -> str:
    """Why a file was not taken, or why the numbers are not those of the link that the visitor came by."""
    files = _FILES.get()
    return files.notice if state.settings() == files.notice_settings else ""


def accept(source: Source) -> None:
    """Take an uploaded file. The link's file keeps the link's settings; any other starts afresh."""
    upload, file = current(), File(source)
    if not upload and (linked := state.view("file")):
        _LINK.set(_Link(linked, state.view("test_file"), overrides.from_views(), state.settings()))
    link = _LINK.get()
    if upload and upload.file.checksum == file.checksum:
        _keep(replace(upload, file=file))
    elif link and link.checksum == file.checksum:
        _restore(link, file)
    elif upload:
        _FILES.get().offered = Upload(file)
    elif state.view("file"):
        _FILES.get().notice = _ANOTHER_FILE
        _suit(Settings())
        _keep(Upload(file))
    else:
        _keep(Upload(file, None, overrides.from_views()))
    _FILES.get().notice_settings = state.settings()


def _restore(link: _Link, file: File) -> None:
    if state.view("file") != link.checksum:
        _start_afresh()
        _suit(link.settings)
    files = _FILES.get()
    files.awaited_test, files.notice = link.test_checksum, _TEST_FILE_NEEDED if link.test_checksum else ""
    _keep(Upload(file, None, link.options))
    _LINK.set(None)


def accept_test(source: Source | None) -> None:
    """Take an uploaded test file. None removes it."""
    files, file = _FILES.get(), File(source) if source else None
    if files.upload:
        is_another = file and files.awaited_test not in ("", file.checksum)
        files.notice, files.awaited_test = _ANOTHER_TEST_FILE if is_another else "", ""
        if file and files.upload.test_file:
            files.offered = replace(files.upload, test_file=file)
        else:
            _keep(replace(files.upload, test_file=file))


def remove() -> None:
    """Forget the files and all that was computed from them."""
    studies.forget(UPLOAD)
    _start_afresh()


def _start_afresh() -> None:
    """Forget the files, their fits, and the settings that only suited them."""
    _FILES.pop()
    data_source.OWN.pop()
    _suit(Settings())
    _keep(None)


def override(**changes: Any) -> None:
    """Change some fields of the `ReadOptions`. None goes back to the guess."""
    if upload := _FILES.get().upload:
        options = upload.parsing if _RESHAPING & changes.keys() else upload.options
        options = replace(options, **changes)
        # A column that becomes the label is no longer dropped.
        kept = tuple(column for column in options.drop if column != options.label)
        _keep(replace(upload, options=replace(options, drop=kept)))


def guess_everything() -> None:
    if upload := _FILES.get().upload:
        _keep(replace(upload, options=NO_OPTIONS))


def _suit(source: Settings) -> None:
    state.update_for(UPLOAD, **{name: getattr(source, name) for name in _PER_FILE})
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


def tables(settings: Settings) -> "tuple[Table | None, Table | None]":
    """Give the cells of the upload and of its test file, if the settings use it."""
    found = _FILES.get().reading if settings.dataset == UPLOAD else None
    return (found.table, found.test_table) if found else (None, None)
