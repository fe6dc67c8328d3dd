"""`sllc reproduce`: the slides' tables, beside the published ones."""

import json
from functools import partial
from typing import Annotated

import typer

from sllc_core.errors import DataError
from sllc_core.evaluation.methods import METHODS
from sllc_core.studies.comparison.published import PAPER_SETS, PUBLISHED_RUNS
from sllc_core.studies.comparison.workers import Workers
from sllc_ui.cli.experiments import MethodsFlag, follow, items, print_tables, worker_flags
from sllc_ui.cli.flags import JsonFlag, with_flags


@with_flags(workers=worker_flags)
def reproduce(
    workers: Workers,
    datasets: Annotated[
        list[str] | None, typer.Option(metavar="NAME...", help=f"Any of {', '.join(PAPER_SETS)}. [all]")
    ] = None,
    methods: MethodsFlag = None,
    runs: Annotated[
        int, typer.Option(metavar="N", help="Random splits of each set that has none of its own.")
    ] = PUBLISHED_RUNS,
    seed: Annotated[int, typer.Option(metavar="N", help="Seeds the splits and every sample.")] = 0,
    details: Annotated[
        bool, typer.Option("--details", help="Also print each set's intervals and paired tests.")
    ] = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Ignore the results that earlier runs saved.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Run the paper's experiments. An interrupted run resumes."""
    from sllc_core.export.comparison import reproduction_record
    from sllc_core.studies.comparison import reproduction, tables
    from sllc_core.studies.comparison.protocol import Protocol
    from sllc_core.studies.comparison.store import Store

    store = Store(fresh=fresh)
    start = partial(
        reproduction.reproduce,
        items(datasets or PAPER_SETS),
        Protocol(seed=seed),
        methods=items(methods or METHODS),
        runs=runs,
        workers=workers,
        store=store,
    )
    with follow(start) as result:
        if not result.comparisons:
            raise DataError(next(iter(result.unavailable.values())))
        if as_json:
            print(json.dumps(reproduction_record(result) | {"notices": sorted(store.notices)}, indent=2))
        else:
            each_set = [
                tables.comparison_table(each, name) for name, each in result.comparisons.items() if details
            ]
            print_tables(
                each_set + tables.slide_tables(result), [*tables.reproduction_notes(result), *store.notices]
            )
