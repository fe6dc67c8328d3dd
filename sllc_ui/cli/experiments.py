"""What `compare` and `reproduce` share: flags that take lists, the choice of workers, and printed tables."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from typer.core import TyperCommand

from sllc_core.evaluation.methods import METHODS
from sllc_core.studies.comparison.workers import Workers

if TYPE_CHECKING:
    from sllc_core.studies.comparison.tables import TextTable

Result = TypeVar("Result")

LIST_FLAGS = ("--datasets", "--methods", "--components")
MethodsFlag = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME...", help=f"Any of {', '.join(METHODS)}. [all]", show_default=False),
]


class ListCommand(TyperCommand):
    """Reads `--methods a b` as `--methods a --methods b`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        takes_data = any(parameter.name == "data" for parameter in self.params)
        spelt_out: list[str] = []
        flag = None
        for word in args:
            if word.startswith("-"):
                flag = word.partition("=")[0]
            elif flag in LIST_FLAGS and spelt_out[-1] != flag:
                # DATA may follow a list, so there the list ends at the first word that cannot be in it.
                if not takes_data or all(name.lower() in METHODS or name.isdigit() for name in items([word])):
                    spelt_out.append(str(flag))
                else:
                    flag = None
            spelt_out.append(word)
        return super().parse_args(ctx, spelt_out)


def items(values: Iterable[str]) -> list[str]:
    return [item for value in values for item in value.replace(",", " ").split()]


def worker_flags(
    jobs: Annotated[int, typer.Option(metavar="N", help="Worker processes; -1 for one a core.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
    ] = None,
) -> Workers:
    return Workers(jobs, scheduler=scheduler)


@contextmanager
def follow(start: Callable[..., Generator[Result, None, None]]) -> Iterator[Result]:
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


def print_tables(tables: Iterable["TextTable"], notes: Iterable[str] = ()) -> None:
    """Aligned for a terminal, and valid Markdown."""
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
