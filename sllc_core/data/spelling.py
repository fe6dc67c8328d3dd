"""When two spellings mean the same class, category or column."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

_NUMBER = re.compile(r"[+-]?([0-9]{1,40}[.,]?[0-9]{0,40}|\.[0-9]{1,40})(e[+-]?[0-9]{1,3})?")


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def value_key(text: str) -> Decimal | str:
    """Equal for values that differ only in case or spacing, and for “1”, “+1” and “1.0”."""
    folded = tidy(text).casefold().replace(" ", "").replace("−", "-")
    return Decimal(folded.replace(",", ".")) if _NUMBER.fullmatch(folded) else folded


def name_key(name: str) -> str:
    """Equal for column names that differ only in case, spacing or the mark between words."""
    return re.sub(r"[\s_.-]+", "", tidy(name).casefold()) or name


def in_order(values: Iterable[str]) -> list[str]:
    """Numbers by value, then words by the alphabet."""

    def position(value: str) -> tuple[bool, Decimal | str, str]:
        key = value_key(value)
        return isinstance(key, str), key, value

    return sorted(values, key=position)
