"""Comparing and ordering the names of columns, classes and categories."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import TypeAlias

Label: TypeAlias = str | int | float | bool

LABEL_WORDS = ("target", "label", "class", "labels", "classlabel", "classe", "klasse", "clase")
"""Column names that mark the label, the surest first."""
_NUMBER = re.compile(r"[+-]?([0-9]{1,40}[.,]?[0-9]{0,40}|\.[0-9]{1,40})(e[+-]?[0-9]{1,3})?")
_WHOLE = re.compile(r"[+-]?(0|[1-9][0-9]{0,17})(\.0+)?")
_BOOLEANS: dict[Decimal | str, bool] = {"false": False, "true": True}


def tidy(text: str) -> str:
    """The text with single spaces, and without the marks that have no width."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\ufeff", "").replace("\u200b", "").split())


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", tidy(text)).casefold().replace("’", "'")


def value_key(text: str) -> Decimal | str:
    """A key that ignores case, spacing and a final full stop, and is one for “1”, “+1” and “1.0”."""
    folded = _folded(text).replace("−", "-")
    if _NUMBER.fullmatch(folded):
        return Decimal(folded.replace(",", "."))
    return folded.replace(" ", "").removesuffix(".")


def by_value_key(names: Sequence[str]) -> dict[Decimal | str, str]:
    """Index the names by `value_key`. Empty if spelling is all that tells two of them apart."""
    found = {value_key(name): name for name in names}
    return found if len(found) == len(names) else {}


def typed_labels(names: Sequence[str]) -> tuple[Label, ...]:
    """Convert the names to whole numbers or booleans, if all are and no two are equal. “007” stays text."""
    keys = list(by_value_key(names))
    if keys and all(map(_WHOLE.fullmatch, names)):
        return tuple(map(int, keys))
    if keys and all(key in _BOOLEANS for key in keys):
        return tuple(_BOOLEANS[key] for key in keys)
    return tuple(names)


def name_key(name: str) -> str:
    """A key for column names that ignores case, spacing and the mark between words."""
    return re.sub(r"[\s_.-]+", "", _folded(name)) or name


def sort_naturally(values: Iterable[str]) -> list[str]:
    """Sort numbers by value, then words by the alphabet."""

    def position(value: str) -> tuple[bool, Decimal | str, str]:
        key = value_key(value)
        return isinstance(key, str), key, value

    return sorted(values, key=position)


def words(name: str) -> list[str]:
    """The words of a column's name, in lower case: “PassengerId” has two."""
    return re.findall(r"[^\W_]+°?|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def find_name(wanted: str | int, names: Sequence[str], numbers: Sequence[int] | None = None) -> int | None:
    """The position of a name, exact or loosely spelled, or else of a number counted from 1."""
    if isinstance(wanted, str):
        if wanted in names:
            return names.index(wanted)
        if len(alike := [at for at, name in enumerate(names) if name_key(name) == name_key(wanted)]) == 1:
            return alike[0]
    by_number = {str(number): at for at, number in enumerate(numbers or range(1, len(names) + 1))}
    return by_number.get(str(wanted).strip())
