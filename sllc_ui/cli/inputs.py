"""From a command's DATA argument to a dataset and its settings, and progress on the terminal."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich import progress as bars
from rich.console import Console

from sllc_core.datasets.catalogue import CATALOGUE
from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import DataError, SettingsError
from sllc_core.progress import Progress
from sllc_core.reading.read import (
    ReadOptions,
    Source,
    make_dataset,
    read_table,
    read_test_table,
)
from sllc_core.reading.table import Table
from sllc_core.run.data import builtin_dataset, chosen_rows
from sllc_core.run.fit import set_up_front_end
from sllc_core.run.settings import UPLOAD, Settings


@dataclass(frozen=True)
class Loaded:
    dataset: Dataset
    settings: Settings
    table: Table | None
    """How the file was read; None for a built-in set."""
    test_table: Table | None


def load(data: str, test: Path | None, reading: ReadOptions, fields: dict[str, Any]) -> Loaded:
    """Load a file, or else the built-in set of that name. `fields` are those of `Settings`."""
    set_up_front_end()
    table = test_table = None
    if data.lower() in CATALOGUE and not Path(data).is_file():
        if test or reading != ReadOptions():
            raise SettingsError(
                f"{data} is a built-in set, so --test and the flags for reading a file do not apply."
            )
        settings = Settings(dataset=data.lower(), **fields)
        with progress_bar() as progress:
            dataset = builtin_dataset(settings, progress=progress)
    else:
        if not os.path.exists(data):  # noqa: PTH110  (Path.exists raises on a name that is too long)
            raise DataError(
                f"There is no file or built-in set {data!r}. The built-in sets are {', '.join(CATALOGUE)}."
            )
        settings = Settings(dataset=UPLOAD, **fields)
        table = read_table(Source.from_path(data), reading)
        test_table = read_test_table(Source.from_path(test), table, reading) if test else None
        dataset = make_dataset(table, reading, test_table)
    return Loaded(chosen_rows(dataset, settings), settings, table, test_table)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show a bar on standard error, if that is a terminal."""
    console = Console(stderr=True)
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TimeElapsedColumn(),
    )
    with bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as display:
        task = display.add_task("", total=1.0)
        yield lambda share, message: display.update(task, completed=share, description=message)
