"""`sllc site`: the playground and the course as plain files."""

import os
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from sllc_core.datasets.entries import CATALOGUE
from sllc_core.errors import DataError, SettingsError
from sllc_core.messages import quoted
from sllc_core.reading.options import ReadOptions
from sllc_core.run.settings import Settings
from sllc_core.studies.workers import Workers
from sllc_ui.cli.flags import TestFlag, option, reading_flags, with_flags

_BUNDLED = [name for name, entry in CATALOGUE.items() if not entry.downloaded]


@with_flags(reading=reading_flags)
def site(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="New, empty, or an earlier site.")],
    reading: ReadOptions,
    address: Annotated[
        str, option("Where the site will be published, for the handout's links.", metavar="URL")
    ] = "",
    datasets: Annotated[
        list[str] | None,
        option("The playground's built-in sets. [all that need no download]", metavar="NAME..."),
    ] = None,
    with_answers: Annotated[bool, option("Publish the course's answer sheet too.", "--with-answers")] = False,
    no_course: Annotated[bool, option("Write only the playground.", "--no-course")] = False,
    jobs: Annotated[int, typer.Option(metavar="N", help="Worker processes; -1 for one a core.")] = -1,
    table: Annotated[
        Path | None, option("Add your own table. Its rows will be in the site.", metavar="FILE")
    ] = None,
    test: TestFlag = None,
) -> None:
    """Write the playground and the course as files that need no server."""
    from sllc_core.datasets.catalogue import load_builtin
    from sllc_core.site.build import PLAYGROUND, Contents, build_site
    from sllc_core.site.folder import check_folder, write_site
    from sllc_core.site.playground import Playground
    from sllc_ui.cli.inputs import load, progress_bar

    if not table and (test or reading != ReadOptions()):
        raise SettingsError(
            "--test and the flags for reading a file apply to your own table. Add --table FILE."
        )
    if no_course and (with_answers or address):
        raise SettingsError(
            "--with-answers and --address are for the course. Leave them out, or --no-course."
        )
    if address and not re.fullmatch(r"https?://[^\s/?#][^\s?#]*", address):
        raise SettingsError(
            f"--address takes a folder's URL, such as https://…/sllc/, not {quoted(address)}."
        )
    contents, workers, names = Contents(not no_course, with_answers, address), Workers(jobs), _named(datasets)
    folder = Path(os.path.expanduser(folder))  # noqa: PTH111  (Path raises on an unknown user)
    check_folder(folder, contents.pages)  # before the fits, which are long

    loaded = [load(str(_file(table)), test, reading, {})] if table else []
    for each in loaded:
        rows = f"the rows of {quoted(each.dataset.name)}, with their values"
        print(f"Warning: The site will hold {rows}. Share it as you would the data.", file=sys.stderr)
    with progress_bar() as progress:
        chosen = [(each.dataset, each.settings) for each in loaded]
        chosen += [(load_builtin(name, progress=progress), Settings(name)) for name in names]
        progress(0, "Choosing the steps")
        built = build_site([Playground.plan(*each) for each in chosen], contents, workers, progress)
    write_site(folder, built.files)
    for name, reason in built.left_out.items():
        print(f"Note: The course's “{name}” is left out. {reason}", file=sys.stderr)
    megabytes = sum(map(len, built.files.values())) / 1e6
    print(f"Wrote {len(built.files):,} files, {megabytes:.1f} MB. Open {folder / PLAYGROUND}")


def _named(datasets: list[str] | None) -> list[str]:
    names = " ".join(datasets or _BUNDLED).replace(",", " ").lower().split()
    for name in names or [""]:
        if name not in CATALOGUE:
            raise DataError(f"There is no built-in set {quoted(name)}. Choose from {', '.join(CATALOGUE)}.")
    return list(dict.fromkeys(names))


def _file(table: Path) -> Path:
    if not os.path.exists(table):  # noqa: PTH110  (Path.exists raises on a name that is too long)
        raise DataError(f"There is no file {quoted(table, 200)}. A built-in set goes in --datasets.")
    return table
