"""`sllc compare`: every method on one dataset."""

import inspect
import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sllc_core.errors import DataError, SettingsError
from sllc_core.studies.comparison.workers import Workers
from sllc_ui.cli.experiments import JsonFlag, MethodsFlag, follow, items, print_tables, worker_flags
from sllc_ui.cli.flags import data_flags, model_flags, reading_flags, with_flags

if TYPE_CHECKING:
    from sllc_core.reading.options import ReadOptions
    from sllc_ui.cli.inputs import Loaded

_TUNED_OR_FIXED = ("beta", "gamma", "reasonable_fraction", "regularizer", "l1_penalty", "normalization")


def embedding_flags(**values: Any) -> dict[str, Any]:
    """The model's flags, less those that a comparison sets by itself."""
    return model_flags(**values)


vars(embedding_flags)["__signature__"] = inspect.Signature(
    [flag for flag in inspect.signature(model_flags).parameters.values() if flag.name not in _TUNED_OR_FIXED]
)


@with_flags(workers=worker_flags, reading=reading_flags, data_fields=data_flags, model_fields=embedding_flags)
def compare(
    data: Annotated[str, typer.Argument(metavar="DATA", help="A file, or the name of a built-in set.")],
    workers: Workers,
    reading: "ReadOptions",
    data_fields: dict[str, Any],
    model_fields: dict[str, Any],
    test: Annotated[Path | None, typer.Option(metavar="FILE", help="A separate file of test rows.")] = None,
    methods: MethodsFlag = None,
    runs: Annotated[
        int | None, typer.Option(metavar="N", help="Random splits. [10; 3 with --overfitting]")
    ] = None,
    overfitting: Annotated[
        bool, typer.Option("--overfitting", help="Show accuracy against the number of kernel PCA components.")
    ] = False,
    components: Annotated[
        list[str] | None, typer.Option(metavar="N...", help="The numbers of components for --overfitting.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Tune and test SLLC and its rivals on the same splits."""
    from sllc_core.studies.comparison.protocol import Protocol
    from sllc_ui.cli.inputs import load

    if components and not overfitting:
        raise SettingsError("--components goes with --overfitting. To fix their number, use --n-components.")
    loaded = load(data, test, reading, data_fields | model_fields)
    options: dict[str, Any] = {"protocol": Protocol.from_settings(loaded.settings), "workers": workers}
    if methods:
        options["methods"] = items(methods)
    if runs is not None:
        options["runs"] = runs
    if components:
        options["components"] = [int(word) if word.isdecimal() else word for word in items(components)]
    (_overfitting if overfitting else _comparison)(loaded, options, as_json)


def _comparison(loaded: "Loaded", options: dict[str, Any], as_json: bool) -> None:
    from sllc_core.studies.comparison import records, results, tables
    from sllc_core.studies.comparison.published import paper_set
    from sllc_ui.cli.inputs import progress_bar

    with progress_bar() as progress:
        reached = follow(results.compare(loaded.dataset, progress=progress, **options))
    comparison, name, notices = reached.result, paper_set(loaded.settings), loaded.dataset.notices
    if comparison.complete and not comparison.summaries:
        raise DataError(comparison.problems[0])
    if as_json:
        record = records.comparison_record(comparison, name)
        print(json.dumps(record | {"notices": [*record["notices"], *notices]}, indent=2))
    else:
        print_tables([tables.comparison_table(comparison, name)], notices)
    if reached.interrupted:
        raise typer.Abort


def _overfitting(loaded: "Loaded", options: dict[str, Any], as_json: bool) -> None:
    from sllc_core.studies.comparison import overfitting, records, tables
    from sllc_ui.cli.inputs import progress_bar

    with progress_bar() as progress:
        reached = follow(overfitting.overfitting(loaded.dataset, progress=progress, **options))
    if as_json:
        print(json.dumps(records.overfitting_record(reached.result), indent=2))
    else:
        print_tables(tables.overfitting_tables(reached.result), loaded.dataset.notices)
    if reached.interrupted:
        raise typer.Abort
