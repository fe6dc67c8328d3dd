"""Groups of flags that several commands share. Typer has no such groups, so `with_flags` adds them."""

import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sllc_core.errors import SettingsError

if TYPE_CHECKING:
    from sllc_core.reading.options import ReadOptions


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


def _flag(help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


def reading_flags(
    label: Annotated[
        str | None, _flag("The label column, by name or by number from 1.", metavar="COLUMN")
    ] = None,
    drop: Annotated[list[str] | None, _flag("Leave out a column. Repeatable.", metavar="COLUMN")] = None,
    types: Annotated[
        list[str] | None,
        _flag("Read a column as number or category. Repeatable.", "--type", metavar="COLUMN=TYPE"),
    ] = None,
    file_format: Annotated[
        str | None, _flag("text, spreadsheet, parquet, arff or libsvm.", "--format")
    ] = None,
    encoding: Annotated[str | None, _flag("Such as utf-8, utf-16 or cp1252.")] = None,
    separator: Annotated[
        str | None, _flag("One character, or tab, comma, semicolon, pipe or whitespace.")
    ] = None,
    decimal: Annotated[str | None, _flag("The decimal mark: point or comma.")] = None,
    header: Annotated[
        bool | None, _flag("Whether the first row names the columns.", "--header/--no-header")
    ] = None,
    skip_rows: Annotated[int | None, _flag("Lines to skip above the table.")] = None,
    sheet: Annotated[str | None, _flag("The sheet, by name or by number from 1.")] = None,
) -> "ReadOptions":
    """Overrides of the reader's guesses."""
    from sllc_core.reading.options import ReadOptions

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
        drop=tuple(drop or ()),
        types=tuple((column, kind) for column, _, kind in (text.rpartition("=") for text in types or ())),
    )


def data_flags(
    seed: Annotated[int | None, _flag("Seeds generated data, the split and every sample. [0]")] = None,
    test_share: Annotated[float | None, _flag("The share of rows held out. [0.3]")] = None,
    classes: Annotated[list[str] | None, _flag("Keep only this class. Repeatable.", "--class")] = None,
    n_samples: Annotated[int | None, _flag("The rows of a generated set.")] = None,
    noise: Annotated[float | None, _flag("The noise of a generated set, from 0 to 1.")] = None,
) -> dict[str, Any]:
    """The fields of `Settings` that decide the data and its split."""
    return _given(locals() | {"classes": tuple(classes or ())})


def model_flags(
    beta: Annotated[float | None, _flag("β, the weight of the penalty on A.")] = None,
    gamma: Annotated[float | None, _flag("γ, the margin.")] = None,
    reasonable_fraction: Annotated[
        float | None, _flag("The share of rows that are reasonable points.")
    ] = None,
    regularizer: Annotated[str | None, _flag("frobenius, l21, symmetric or identity.")] = None,
    l1_penalty: Annotated[float | None, _flag("λ, the sparsity of the classifier.")] = None,
    balanced: Annotated[
        bool | None, _flag("Weight the hinge losses so that classes count alike.", "--balanced")
    ] = None,
    scaling: Annotated[str | None, _flag("standard, range or none.")] = None,
    kernel: Annotated[str | None, _flag("auto, gaussian, polynomial or none.")] = None,
    sigma: Annotated[float | None, _flag("The kernel's width. [the mean distance]")] = None,
    degree: Annotated[int | None, _flag("The polynomial kernel's degree.")] = None,
    n_components: Annotated[int | None, _flag("Kernel PCA components. [3 or 4 a feature]")] = None,
    normalization: Annotated[str | None, _flag("unit, box or global.")] = None,
    intercept: Annotated[
        bool | None, _flag("Append a constant coordinate.", "--intercept/--no-intercept")
    ] = None,
    max_basis: Annotated[int | None, _flag("The most rows in kernel PCA's basis.")] = None,
) -> dict[str, Any]:
    """The fields of `Settings` that decide the model."""
    return _given(locals())


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
