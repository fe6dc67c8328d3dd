"""Groups of flags that several commands share. Typer has no such groups, so `with_flags` adds them."""

import functools
import inspect
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any

import typer

from sllc_core.errors import SettingsError
from sllc_core.reading.options import ReadOptions
from sllc_core.run.setting import Names, Panel, Span, Switch, spelt
from sllc_core.run.settings import SETTINGS, Settings, flag_of

DataArgument = Annotated[str, typer.Argument(metavar="DATA", help="A file, or the name of a built-in set.")]
TestFlag = Annotated[Path | None, typer.Option(metavar="FILE", help="A separate file of test rows.")]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def with_flags(**groups: Callable[..., Any]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Replace each named parameter of a command by its group's flags, and pass it what the group returns."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        members = {name: inspect.signature(group).parameters for name, group in groups.items()}

        @functools.wraps(command)
        def expanded(**values: Any) -> None:
            for name, group in groups.items():
                values[name] = group(**{flag: values.pop(flag) for flag in members[name]})
            command(**values)

        own = [each for name, each in inspect.signature(command).parameters.items() if name not in groups]
        flags = [*own, *(flag for parameters in members.values() for flag in parameters.values())]
        expanded.__annotations__ = {flag.name: flag.annotation for flag in flags}
        signature = inspect.Signature([flag.replace(kind=flag.KEYWORD_ONLY) for flag in flags])
        vars(expanded)["__signature__"] = signature
        return expanded

    return decorate


def option(help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


def reading_flags(
    label: Annotated[
        str | None, option("The label column, by name or by number from 1.", metavar="COLUMN")
    ] = None,
    drop: Annotated[list[str] | None, option("Leave out a column. Repeatable.", metavar="COLUMN")] = None,
    types: Annotated[
        list[str] | None,
        option("Read a column as number or category. Repeatable.", "--type", metavar="COLUMN=TYPE"),
    ] = None,
    file_format: Annotated[
        str | None, option("text, spreadsheet, parquet, arff or libsvm.", "--format")
    ] = None,
    encoding: Annotated[str | None, option("Such as utf-8, utf-16 or cp1252.")] = None,
    separator: Annotated[
        str | None, option("One character, or tab, comma, semicolon, pipe or whitespace.")
    ] = None,
    decimal: Annotated[str | None, option("The decimal mark: point or comma.")] = None,
    header: Annotated[
        bool | None, option("Whether the first row names the columns.", "--header/--no-header")
    ] = None,
    skip_rows: Annotated[int | None, option("Lines to skip above the table.")] = None,
    sheet: Annotated[str | None, option("The sheet, by name or by number from 1.")] = None,
    exact_values: Annotated[
        bool, option("Keep apart values that differ only in spelling.", "--exact-values")
    ] = False,
) -> ReadOptions:
    """Overrides of the reader's guesses."""
    if bad := [text for text in types or () if "=" not in text]:
        raise SettingsError(f"--type takes COLUMN=number or COLUMN=category, not {bad[0]!r}.")
    return ReadOptions(
        format=file_format,
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        header=header,
        skip_rows=skip_rows,
        sheet=sheet,
        label=label,
        exact_values=exact_values,
        drop=tuple(drop or ()),
        types=tuple((column, kind) for column, _, kind in (text.rpartition("=") for text in types or ())),
    )


def setting_flags(*, without: Collection[Panel | str] = (), **notes: str) -> Callable[..., dict[str, Any]]:
    """A group with a flag for each setting but the dataset. It returns those that were given.

    `notes` add what this command alone does with a setting to its help.
    """

    def given(**values: Any) -> dict[str, Any]:
        return {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in values.items()
            if value is not None
        }

    flagged = (name for name, each in SETTINGS.items() if name != "dataset" and each.flag is not None)
    names = [name for name in flagged if not {name, SETTINGS[name].panel} & set(without)]
    vars(given)["__signature__"] = inspect.Signature([_setting_flag(name, notes.get(name)) for name in names])
    return given


def _setting_flag(name: str, note: str | None) -> inspect.Parameter:
    """Declare a setting's flag. Its default is None, so that the table alone has the defaults and checks."""
    kind, default, flag = SETTINGS[name].kind, getattr(Settings, name), flag_of(name)
    takes: Any = str
    reading: dict[str, Any] = {}
    values = f"{kind.describe().capitalize()}."
    match kind:
        case Span(automatic=True):
            reading = {"parser": kind.parse, "metavar": f"N|{kind.unset}"}
        case Span():
            takes = int if kind.whole else float
        case Names():
            takes, values = list[str], "Repeat it for each."
        case Switch():
            takes, values = bool, ""
            flag += f"/--no-{flag[2:]}" if default else ""
    help = " ".join(filter(None, [SETTINGS[name].help, values, note, f"[{spelt(default, kind)}]"]))
    declared = typer.Option(flag, help=help, show_default=False, **reading)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[takes | None, declared]
    )
