"""`sllc compare` and `sllc reproduce`: every method on one dataset, or on the paper's sets."""

import json
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from typer.core import TyperCommand

from sllc_core.errors import DataError, SettingsError
from sllc_core.evaluation.methods import ALL_METHODS, METHODS, TUNED_METHODS
from sllc_core.reading.options import ReadOptions
from sllc_core.run.setting import Panel
from sllc_core.studies.comparison.published import PAPER_SETS, PUBLISHED_RUNS, paper_set
from sllc_core.studies.workers import Workers
from sllc_ui.cli.flags import DataArgument, JsonFlag, TestFlag, reading_flags, setting_flags, with_flags

if TYPE_CHECKING:
    from sllc_core.studies.comparison.tables import TextTable
    from sllc_ui.cli.inputs import Loaded

Result = TypeVar("Result")

_LIST_FLAGS = ("--datasets", "--methods", "--components")


def _methods_flag(names: Iterable[str]) -> Any:
    return typer.Option(
        metavar="NAME...", help=f"Any of {', '.join(names)}. [the first six]", show_default=False
    )


class ListCommand(TyperCommand):
    """Reads `--methods a b` as `--methods a --methods b`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        takes_data = any(parameter.name == "data" for parameter in self.params)
        spelt_out: list[str] = []
        flag = None
        for word in args:
            if word.startswith("-"):
                flag = word.partition("=")[0]
            elif flag in _LIST_FLAGS and spelt_out[-1] != flag:
                # DATA may follow a list, so there the list ends at the first word that cannot be in it.
                if not takes_data or all(
                    each.lower() in ALL_METHODS or each.isdigit() for each in _words([word])
                ):
                    spelt_out.append(str(flag))
                else:
                    flag = None
            spelt_out.append(word)
        return super().parse_args(ctx, spelt_out)


def _words(values: Iterable[str]) -> list[str]:
    return [item for value in values for item in value.replace(",", " ").split()]


def _worker_flags(
    jobs: Annotated[int, typer.Option(metavar="N", help="Worker processes; -1 for one a core.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
    ] = None,
) -> Workers:
    return Workers(jobs, scheduler=scheduler)


@contextmanager
def _follow(start: Callable[..., Generator[Result, None, None]]) -> Iterator[Result]:
    """Run to the end under a progress bar. After Ctrl-C, give what is finished, and then abort."""
    from sllc_ui.cli.inputs import progress_bar

    interrupted = False
    with progress_bar() as progress, closing(start(progress=progress)) as stages:
        result = next(stages)
        try:
            for stage in stages:
                result = stage
        except KeyboardInterrupt:
            interrupted = True
    yield result
    if interrupted:
        raise typer.Abort


def _print_tables(tables: Iterable["TextTable"], notes: Iterable[str]) -> None:
    """Print tables that are aligned for a terminal, and valid Markdown."""
    blocks = []
    for table in tables:
        widths = [max(2, *map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
        rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
        lines = [
            "| " + " | ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]) + " |"
            for first, *others in (table.header, rule, *table.rows)
        ]
        blocks += [table.title, "\n".join(lines), _bullets(table.notes)]
    print("\n\n".join(filter(None, [*blocks, _bullets(notes)])))


def _bullets(notes: Iterable[str]) -> str:
    return "\n".join(f"- {note}" for note in notes)


@with_flags(
    workers=_worker_flags,
    reading=reading_flags,
    fields=setting_flags(without=(Panel.MAIN, Panel.MODEL, "threshold")),
)
def compare(
    data: DataArgument,
    workers: Workers,
    reading: ReadOptions,
    fields: dict[str, Any],
    test: TestFlag = None,
    methods: Annotated[list[str] | None, _methods_flag(ALL_METHODS)] = None,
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
        options["methods"] = _words(methods)
    elif loaded.settings.n_prototypes and not overfitting:
        options["methods"] = TUNED_METHODS
    if runs is not None:
        options["runs"] = runs
    if components:
        options["components"] = [int(word) if word.isdecimal() else word for word in _words(components)]
    (_overfitting if overfitting else _comparison)(loaded, options, as_json)


def _comparison(loaded: "Loaded", options: dict[str, Any], as_json: bool) -> None:
    from sllc_core.export.comparison import comparison_record
    from sllc_core.studies.comparison import sweep, tables

    with _follow(partial(sweep.compare, loaded.dataset, **options)) as comparison:
        name, notices = paper_set(loaded.settings), loaded.dataset.notices
        if comparison.complete and not comparison.summaries:
            raise DataError(comparison.problems[0])
        if as_json:
            record = comparison_record(comparison, name)
            print(json.dumps(record | {"notices": [*record["notices"], *notices]}, indent=2))
        else:
            _print_tables(
                [tables.comparison_table(comparison, name)],
                [tables.recipe_note(comparison.protocol), *notices],
            )


def _overfitting(loaded: "Loaded", options: dict[str, Any], as_json: bool) -> None:
    from sllc_core.export.comparison import overfitting_record
    from sllc_core.studies.comparison import overfitting, tables

    with _follow(partial(overfitting.overfitting, loaded.dataset, **options)) as curves:
        if as_json:
            print(json.dumps(overfitting_record(curves), indent=2))
        else:
            notes = [tables.recipe_note(options["protocol"]), *loaded.dataset.notices]
            _print_tables(tables.overfitting_tables(curves), notes)


@with_flags(workers=_worker_flags)
def reproduce(
    workers: Workers,
    datasets: Annotated[
        list[str] | None, typer.Option(metavar="NAME...", help=f"Any of {', '.join(PAPER_SETS)}. [all]")
    ] = None,
    methods: Annotated[list[str] | None, _methods_flag(TUNED_METHODS)] = None,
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
        _words(datasets or PAPER_SETS),
        Protocol(seed=seed),
        methods=_words(methods or METHODS),
        runs=runs,
        workers=workers,
        store=store,
    )
    with _follow(start) as result:
        if not result.comparisons:
            raise DataError(next(iter(result.unavailable.values())))
        if as_json:
            print(json.dumps(reproduction_record(result) | {"notices": sorted(store.notices)}, indent=2))
        else:
            each_set = [
                tables.comparison_table(each, name) for name, each in result.comparisons.items() if details
            ]
            _print_tables(
                each_set + tables.slide_tables(result), [*tables.reproduction_notes(result), *store.notices]
            )
