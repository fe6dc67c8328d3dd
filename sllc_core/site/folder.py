"""Writing a site into its folder, so that an earlier site stays whole and nobody's files are replaced.

A data file is named after its content, so new ones go in beside the old. The pages, which name them, follow.
"""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from sllc_core.errors import SLLCError
from sllc_core.messages import quoted
from sllc_core.model.atomic_write import check_destination, write_atomically

DATA = "data"
LIST = "sllc-site.txt"
"""Names the files that a later build may replace or remove."""
_HEADING = "Written by sllc site, which replaces these files and no others:"
_OUR_NAME = re.compile(rf"\w+\.html|{DATA}/[0-9a-f]+\.js")


def check_folder(folder: Path, names: Collection[str] = ()) -> set[str]:
    """Refuse a folder that cannot take a site with these files. Give the files of the site that it has."""
    if not os.path.lexists(folder):
        check_destination(folder)
        return set()
    try:
        lines = (folder / LIST).read_text("utf-8", "replace").splitlines() if (folder / LIST).exists() else []
        if lines[:1] != [_HEADING] and any(folder.iterdir()):
            raise _refusal(folder, "it holds files, and sllc site did not write it")
    except OSError as error:
        raise _refusal(folder, (error.strerror or "it cannot be read").lower()) from None
    ours = set(filter(_OUR_NAME.fullmatch, lines))
    for name in sorted(set(names) - ours):
        if os.path.lexists(folder / name):
            raise _refusal(folder, f"sllc site did not write the {name} that it holds")
    check_destination(folder / LIST)
    return ours


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace the folder's site by these files. Whatever else it holds stays."""
    earlier = check_folder(folder, files)
    data = [name for name in files if name.startswith(f"{DATA}/")]
    try:
        folder.mkdir(exist_ok=True)
        _write_list(folder, {*earlier, *files})  # first, so that a build that is killed can be repeated
        (folder / DATA).mkdir(exist_ok=True)
        try:
            for name in data:
                write_atomically(folder / name, files[name])
        except BaseException:
            with suppress(OSError, SLLCError):
                _keep_only(folder, earlier, of=data)
            raise
        for name in sorted(files.keys() - data):
            write_atomically(folder / name, files[name])
        _keep_only(folder, files, of=earlier)
    except OSError as error:
        raise _refusal(folder, (error.strerror or "the system refused").lower()) from None


def _keep_only(folder: Path, kept: Collection[str], of: Iterable[str]) -> None:
    for name in of:
        if name not in kept:
            (folder / name).unlink(missing_ok=True)
    _write_list(folder, kept)


def _write_list(folder: Path, names: Iterable[str]) -> None:
    write_atomically(folder / LIST, "\n".join([_HEADING, *sorted(names), ""]).encode())


def _refusal(folder: Path, cause: str) -> SLLCError:
    return SLLCError(
        f"Cannot write the site in {quoted(folder, 200)}: {cause}. Choose a new or empty folder."
    )
