"""Writing a file so that it is either whole or untouched."""

import os
import shutil
from os import PathLike
from pathlib import Path

from sllc_core.drafts import draft_in
from sllc_core.errors import SLLCError
from sllc_core.messages import quoted


def check_destination(path: str | PathLike[str]) -> Path:
    """Refuse a path where no file could go, and return it with `~` expanded."""
    try:
        file = Path(path).expanduser()
        is_folder, has_folder = file.is_dir(), file.parent.is_dir()
    except (OSError, ValueError, RuntimeError):
        raise _refusal(path, "that is not a usable name") from None
    if is_folder or not has_folder:
        raise _refusal(path, "it is a folder" if is_folder else "its folder does not exist")
    try:
        if file.is_file() or not file.exists():  # a pipe or a device needs no draft beside it
            with draft_in(file.resolve().parent):
                pass
    except OSError as error:
        raise _refusal(path, f"its folder cannot be written ({_cause(error)})") from None
    return file


def write_atomically(path: str | PathLike[str], content: bytes) -> None:
    file = check_destination(path)
    try:
        if file.exists() and not file.is_file():  # a pipe or a device, which must not be replaced
            file.write_bytes(content)
        else:
            _replace(file.resolve(), content)
    except OSError as error:
        raise _refusal(path, _cause(error)) from None


def _replace(file: Path, content: bytes) -> None:
    with draft_in(file.parent) as draft:
        with draft.open("wb") as stream:
            if file.exists():
                shutil.copymode(file, draft)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)


def _cause(error: OSError) -> str:
    return (error.strerror or "the system refused").lower()


def _refusal(path: str | PathLike[str], cause: str) -> SLLCError:
    return SLLCError(f"Cannot write {quoted(path, longest=200)}: {cause}. Choose another path.")
