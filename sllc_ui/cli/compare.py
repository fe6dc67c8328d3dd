"""`sllc compare`: every method on one dataset."""

import json
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sllc_core.errors import DataError, SettingsError
from sllc_core.run.setting import Panel
from sllc_core.studies.comparison.workers import Workers
from sllc_ui.cli.experiments import MethodsFlag, follow, items, print_tables, worker_flags
from sllc_ui.cli.flags import DataArgument, JsonFlag, TestFlag, reading_flags, setting_flags, with_flags

if TYPE_CHECKING:
    from sllc_core.reading.options import ReadOptions
    from sllc_ui.cli.inputs import Loaded


@with_flags(
    workers=worker_flags, reading=reading_flags, fields=setting_flags(without=(Panel.MAIN, Panel.MODEL))
)
def compare(
    data: DataArgument,
    workers: Workers,
    reading: "ReadOptions",
    fields: dict[str, Any],
    test: TestFlag = None,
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
    loaded = load(data, test, reading, fields)
    options: dict[str, Any] = {"protocol": Protocol.from_settings(loaded.settings), "workers": workers}
    if methods:
        options["methods"] = items(methods)
    if runs is not None:
        options["runs"] = runs
    if components:
        options["components"] = [int(word) if word.isdecimal() else word for word in items(components)]
    (_overfitting if overfitting else _comparison)(loaded, options, as_json)


def _comparison(loaded: "Loaded", options: dict[str, Any], as_json: bool) -> None:
    from sllc_core.export.comparison import comparison_record
    from sllc_core.studies.comparison import results, tables
    from sllc_core.studies.comparison.published import paper_set

    with follow(partial(results.compare, loaded.dataset, **options)) as comparison:
        name, notices = paper_set(loaded.settings), loaded.dataset.notices
        if comparison.complete and not comparison.summaries:
            raise DataError(comparison.problems[0])
        if as_json:
            record = comparison_record(comparison, name)
            print(json.dumps(record | {"notices": [*record["notices"], *notices]}, indent=2))
        else:
            print_tables([tables.comparison_table(comparison, name)], notices)


def _overfitting(loaded: "Loaded", options: dict[str, Any], as_json: bool) -> None:
    from sllc_core.export.comparison import overfitting_record
    from sllc_core.studies.comparison import overfitting, tables

    with follow(partial(overfitting.overfitting, loaded.dataset, **options)) as curves:
        if as_json:
            print(json.dumps(overfitting_record(curves), indent=2))
        else:
            print_tables(tables.overfitting_tables(curves), loaded.dataset.notices)
