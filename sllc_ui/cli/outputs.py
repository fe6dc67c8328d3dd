"""The files that `sllc fit` writes on request."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from sllc_core.errors import SLLCError
from sllc_core.messages import quoted
from sllc_core.model.atomic_write import check_destination, write_atomically
from sllc_core.reading.options import ReadOptions
from sllc_ui.cli.flags import option

if TYPE_CHECKING:
    from sllc_core.run.fit import Run
    from sllc_ui.cli.inputs import Loaded

_TABLES = ("A.csv", "map.csv", "landmarks.csv", "predictions.csv")


@dataclass(frozen=True)
class Outputs:
    """A group of flags."""

    save: Annotated[Path | None, option("Save the model, for sllc predict.", metavar="MODEL")] = None
    report: Annotated[Path | None, option("Write an HTML report.", metavar="FILE")] = None
    with_rows: Annotated[
        bool, option("Let a report of your own file hold its cell values.", "--with-rows")
    ] = False
    script: Annotated[
        Path | None, option("Write a Python script that reproduces the run.", metavar="FILE")
    ] = None
    csv: Annotated[Path | None, option(f"Write {', '.join(_TABLES)} there.", metavar="FOLDER")] = None

    def check(self, inputs: Iterable[Path | None]) -> None:
        """Refuse before the fit, which may be long."""
        if self.csv:
            _make_folder(self.csv)
        check_outputs([self.save, self.report, self.script, *self._table_paths()], inputs)

    def save_model(self, run: "Run") -> None:
        if self.save:
            from sllc_core.model.file import rows_warning, save_model

            save_model(run, self.save)
            if warning := rows_warning(run.fitted):
                print(f"Warning: {warning}", file=sys.stderr)

    def write_the_rest(
        self, run: "Run", data: str, reading: ReadOptions, test: Path | None, loaded: "Loaded"
    ) -> None:
        if self.report:
            from sllc_core.export.report import report_html

            write_atomically(self.report, report_html(run, with_rows=self.with_rows).encode(errors="replace"))
        if self.script:
            from sllc_core.export.script import Origin, script_text

            origin = Origin(data, reading, str(test) if test else None)
            write_atomically(self.script, script_text(run, origin).encode())
        if self.csv:
            from sllc_core.export import tables
            from sllc_core.export.spreadsheet import csv_file

            makers = (
                tables.matrix_table,
                tables.map_table,
                tables.landmark_table,
                lambda run: tables.run_prediction_table(run, loaded.table, loaded.test_table),
            )
            for path, make in zip(self._table_paths(), makers, strict=True):
                write_atomically(path, csv_file(make(run)))

    def _table_paths(self) -> list[Path]:
        return [self.csv / name for name in _TABLES] if self.csv else []


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse an output that has no folder to go in, or that would replace an input or another output."""
    taken = {_identity(path) for path in inputs if path and os.path.isfile(_identity(path))}  # noqa: PTH113
    for path in filter(None, outputs):
        if (identity := _identity(check_destination(path))) in taken:
            raise SLLCError(
                f"Cannot write {quoted(path, longest=200)}: this command already uses that file. "
                "Choose another path."
            )
        taken.add(identity)


def _identity(path: Path) -> str:
    """Resolve a path with `os.path`, since `Path` raises on a name that is too long."""
    return os.path.normcase(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111


def _make_folder(folder: Path) -> None:
    try:
        folder.expanduser().mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        raise SLLCError(
            f"Cannot make the folder {quoted(folder, longest=200)}. Choose another path."
        ) from None
