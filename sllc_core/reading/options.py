"""What a user can say about a file, in place of the reader's guesses."""

from collections.abc import Collection
from dataclasses import dataclass

from sllc_core.errors import SettingsError
from sllc_core.messages import quoted

FORMATS = ("text", "spreadsheet", "parquet", "arff", "libsvm")
ENCODINGS = ("utf-8", "utf-16", "cp1252", "latin-1", "cp1250", "cp1251", "mac-roman", "shift-jis", "gb18030")
"""Common choices. Any of Python's text encodings may be given."""
WHITESPACE = " "
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "whitespace": WHITESPACE}
DECIMALS = {"point": ".", "comma": ","}
COLUMN_TYPES = ("number", "category")
"""The types that a column can be given. A guess may also be identifier, date, text or empty."""

_ALIASES = {
    "format": dict.fromkeys(["csv", "tsv", "txt"], "text")
    | dict.fromkeys(["xlsx", "xls", "ods", "excel"], "spreadsheet")
    | {"svmlight": "libsvm"}
    | {name: name for name in FORMATS},
    "separator": SEPARATORS | {"space": WHITESPACE, "\\t": "\t"},
    "decimal": DECIMALS | {"dot": "."},
}


@dataclass(frozen=True)
class ReadOptions:
    """Overrides. What is None or empty is guessed. A column is given by its name, or its number from 1.

    >>> from sllc_core import ReadOptions, read_dataset
    >>> len(read_dataset("data.csv", ReadOptions(label="species", drop=(1, 2))).feature_names)
    2
    """

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    """One character, or a name in `SEPARATORS`. A space stands for any run of spaces and tabs."""
    decimal: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    """The lines above the header, or above the data if there is no header."""
    sheet: str | int | None = None
    label: str | int | None = None
    drop: tuple[str | int, ...] = ()
    types: tuple[tuple[str | int, str], ...] = ()
    """Pairs of a column and one of `COLUMN_TYPES`."""
    exact_values: bool = False
    """Keeps apart the classes and categories that differ only in spelling, such as “Aa” and “aa”."""

    def __post_init__(self) -> None:
        for name in ("format", "encoding", "separator", "decimal", "sheet", "label"):
            value = getattr(self, name)
            if isinstance(value, str):
                object.__setattr__(self, name, _ALIASES.get(name, {}).get(value.lower(), value) or None)
        object.__setattr__(
            self, "drop", (self.drop,) if isinstance(self.drop, str | int) else tuple(self.drop)
        )
        object.__setattr__(self, "types", tuple(dict(self.types).items()))
        object.__setattr__(self, "exact_values", bool(self.exact_values))
        _check_choice("format", self.format, FORMATS)
        _check_choice("decimal mark", self.decimal, DECIMALS.values())
        for _, kind in self.types:
            _check_choice("column type", kind, COLUMN_TYPES)
        if self.separator is not None and (len(self.separator.encode()) != 1 or self.separator in '"\r\n\0'):
            raise SettingsError(
                f"The separator must be one ASCII character or one of {', '.join(SEPARATORS)}, "
                f"not {quoted(self.separator)}."
            )
        if self.skip_rows is not None and self.skip_rows < 0:
            raise SettingsError(f"The number of rows to skip must be 0 or more, not {self.skip_rows}.")

    def overrides(self, name: str) -> bool:
        """Whether a field is set, and not left to the reader."""
        return bool(getattr(self, name) != getattr(NO_OPTIONS, name))


def _check_choice(what: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        raise SettingsError(f"The {what} must be {' or '.join(map(quoted, choices))}, not {quoted(value)}.")


NO_OPTIONS = ReadOptions()
