"""What text stands for: a missing cell, a date, a number as people write it, or a category.

Arrow converts plain numbers; only the cells that it cannot read go through Python.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sllc_core.arrays import Indices, Vector
from sllc_core.datasets.dataset import DURATION, FRACTION
from sllc_core.datasets.limits import LARGEST_VALUE
from sllc_core.datasets.names import by_value_key, sort_naturally, tidy, value_key
from sllc_core.messages import counted, listed, quoted
from sllc_core.reading.cells import Cells, RawColumn, as_text
from sllc_core.reading.times import are_durations, seconds_in

MISSING = frozenset(
    {"", "?", ".", "-", "--", "–", "—", "na", "n/a", "n.a.", "nan", "nat", "<na>", "null", "\\n", "missing"}
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
MISSING_NUMBER = MISSING | {"none", "nil", "unknown", "nd", "n.d.", "??", "---", "..", "...", "*", "(blank)"}
"""Among numbers these mean a missing cell too. Among words they may be a category."""

PERCENT = "%"
_SIGN = r"\s*(?:(?:US|[RACS])?\$|[€£¥₹₩₽₺₪¢%‰]|USD|EUR|GBP|CHF|JPY|CAD|AUD|kr\.?|zł|Kč)\s*"
_SIGNS = re.compile(rf"^([-+(]?){_SIGN}|{_SIGN}([-)]?)$")
_ANY_SIGN = re.compile(_SIGN)
_SAME_UNITS = {"us$": "$", "usd": "$", "eur": "€", "gbp": "£", "jpy": "¥", "kr.": "kr"}
_SAME_UNITS |= {"cad": "c$", "aud": "a$", "percent": PERCENT, "pct": PERCENT}
_GROUPED = {".": r"(?:[, ']\d{3})+|(?:,\d\d)+,\d{3}", ",": r"(?:[. ']\d{3})+"}
_FORMS = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:{groups}))(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?", re.ASCII
    )
    for mark, groups in _GROUPED.items()
}
_PLAIN = re.compile(r"-?[0-9]{1,20}(?:[.,][0-9]{1,20})?")
"""The commonest kind of number, recognised without the work of `parse_number`."""
_UNIT = re.compile(r"(.*\d)[ \xa0\u202f]*((?:[^\W\d_]|°)(?:[^\W\d_]|[°/²³]){0,9}(?:(?<=m)[23])?)")
_BOUND = re.compile(r"^\s*(?:[<>]=?|[≤≥])\s*(?=\S)|(?<=\d)\+\s*$")
"""The mark of a value beyond what was measured or asked, as in “<0.6” and “65+”."""

_VALUE_MARKS = MISSING - {"", "?"}
"""Marks for a missing cell that may also be a category."""
ABSENT = "(absent)"
"""The category of the gaps in a column that holds one mark or nothing."""
_FALSE = ("0", "false", "no", ABSENT, "falsch", "faux", "falso", "onwaar")
_TRUE = ("1", "true", "yes", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar")
"""A spreadsheet writes its booleans to CSV in its own language."""
_TRUTHS = {value_key(word): word in _TRUE for word in (*_FALSE, *_TRUE)}


def in_usual_cases(marks: frozenset[str]) -> frozenset[str]:
    """The usual ways of capitalising the marks."""
    return frozenset({"NaN", *(form for mark in marks for form in (mark, mark.upper(), mark.title()))})


_MARKS = pa.array(sorted(in_usual_cases(MISSING_NUMBER)))


def is_missing(text: str) -> bool:
    return text.strip().lower() in MISSING_NUMBER


def is_bound(text: str) -> bool:
    return (bare := _BOUND.sub("", text)) != text and is_quantity(bare)


def parse_number(text: str) -> dict[str, float]:
    """The value under each decimal mark that makes sense of the text: none for a word, two for “1,234”."""
    bare = _strip_signs(text)
    return {
        mark: float(re.sub(rf"[^\deE+\-{mark}]", "", bare).replace(",", "."))
        for mark, form in _FORMS.items()
        if form.fullmatch(bare)
    }


def unit_of(text: str) -> str | None:
    """A number's unit in letters, such as the “kg” of “12 kg”."""
    match = _UNIT.fullmatch(text.strip())
    return match[2] if match and parse_number(match[1]) and not parse_number(text) else None


def _split_unit(text: str) -> tuple[str, str]:
    """The text without a unit in letters, and that unit, or else any currency or percent sign in it."""
    if unit := unit_of(text):
        return text.strip().removesuffix(unit), unit
    sign = _ANY_SIGN.search(unicodedata.normalize("NFKC", text))
    return text, sign[0].strip() if sign else ""


@lru_cache(maxsize=256)
def _unit_key(unit: str) -> str:
    """A key that is one for spellings of a unit, such as “kg” and “KG”, or “€” and “EUR”."""
    key = unicodedata.normalize("NFKC", unit).casefold()
    return _SAME_UNITS.get(key, key)


def _is_same_unit(first: str, second: str) -> bool:
    """Whether they are spellings of one unit, or its plural: “lbs” is “lb”, but “ms” is not “m”."""
    short, long = sorted((_unit_key(first), _unit_key(second)), key=len)
    return short == long or (len(short) > 1 and long == f"{short}s")


def units_in(sample: Sequence[str]) -> Counter[str]:
    """How many numbers carry each unit, currency or percent sign, under its first spelling."""
    units = [unit for number, unit in map(_split_unit, sample) if unit and parse_number(number)]
    first = {_unit_key(unit): unit for unit in reversed(units)} | {PERCENT: PERCENT}
    return Counter(first[_unit_key(unit)] for unit in units)


def parse_in_unit(text: str, unit: str) -> dict[str, float]:
    """The `parse_number` of a cell in a column of that unit: none if it has another."""
    if not unit:
        return parse_number(text)
    if unit == DURATION:
        return parse_number(text) if (seconds := seconds_in(text)) is None else {".": seconds, ",": seconds}
    number = text.strip().removeprefix(unit).removesuffix(unit).strip()
    if number.lstrip("-")[:1].isdigit() and number[-1].isdigit():  # the usual case, and the quick way
        return parse_number(number)
    number, own = _split_unit(text)
    return parse_number(number) if own in ("", unit) or _is_same_unit(own, unit) else {}


def is_quantity(text: str) -> bool:
    return bool(_PLAIN.fullmatch(text) or parse_number(text) or unit_of(text))


def _strip_signs(text: str) -> str:
    """Strip currency and percent signs, and write any kind of negative with a leading minus."""
    if not text.isascii():
        if re.search("[²³¹⁰-⁹]", text):
            return ""
        text = unicodedata.normalize("NFKC", text).translate(str.maketrans("−–’", "--'", "\u200b\ufeff"))
    text, n_signs = _SIGNS.subn(r"\1\2", written := text.strip()[:400].removeprefix("'"))
    if n_signs and text == "-" and PERCENT not in written:  # “$ -” is how the accounting format shows 0
        return "0"
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1].strip()
    elif text.endswith("-"):
        text = "-" + text[:-1].strip()
    return "-" + text[1:].lstrip() if text.startswith("-") else text


@dataclass(frozen=True)
class DecimalMark:
    mark: str = "."
    given: bool = False
    """Set by the user. A guessed mark gives way to a column's own evidence."""


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Vector
    """NaN for missing and stray cells."""
    strays: Indices
    """The positions of cells that hold something other than a usable number."""
    unit: str = ""
    """The unit or sign that many of the cells carry, or `FRACTION` or `DURATION`."""
    bounds: Indices = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    """The positions of cells such as “<0.6”, whose value is their bound."""

    def notices(self, name: str, raw: RawColumn) -> list[str]:
        def example(at: int) -> str:
            return f"{quoted(raw.cells[at].as_py())} is {self.values[at]:,.10g}"

        notices = []
        if len(self.bounds):
            notices.append(
                f"Column {quoted(name)} gives only a bound in {counted(len(self.bounds), 'cell')}, "
                f"which is read as the value: {example(self.bounds[0])}."
            )
        if self.unit == DURATION:
            first = example(int(np.argmax(np.abs(self.values) > 0)))
            notices.append(f"Column {quoted(name)} holds durations, which are read as seconds: {first}.")
        elif self.unit not in ("", FRACTION) and not _ANY_SIGN.fullmatch(self.unit):
            notices.append(f"Column {quoted(name)} is read as numbers, without the unit {quoted(self.unit)}.")
        if len(self.strays):
            shown = [
                f"row {raw.source_rows[at]} ({quoted(raw.cells[at].as_py())})"
                for at in self.strays[:6].tolist()
            ]
            notices.append(
                f"Column {quoted(name)} holds numbers, so {counted(len(self.strays), 'other cell')} "
                f"will count as missing: {listed(shown, total=len(self.strays))}."
            )
        return notices


def sample_of(cells: Cells, size: int) -> list[str]:
    """Cells that are not missing, from all over a column of text."""
    rows = np.random.default_rng(0).choice(len(cells), min(size, len(cells)), replace=False)
    present = without_gaps(cells.take(rows))
    if len(present) < size / 2 < len(cells) / 2:
        present = without_gaps(cells)
        present = present[:: 1 + len(present) // size]
    return [text.strip() for text in present.to_pylist() if not is_missing(text)]


def plain_numbers(cells: Cells, decimal: str) -> Numbers | None:
    """The column's numbers if it holds nothing else but marks for missing cells. This is the quick way."""
    if not pa.types.is_string(cells.type):
        return _checked(cells.to_numpy(zero_copy_only=False))
    if decimal == ".":
        with suppress(pa.ArrowInvalid):
            # Arrow is slow to fail on a long column of words, so the first cells go ahead.
            cells[:200].cast(pa.float64())
            return _checked(_floats(cells))
    with suppress(pa.ArrowInvalid):
        _floats(_unmarked(cells[:200], decimal))
        return _checked(_floats(_unmarked(cells, decimal)))
    return None


def read_numbers(
    cells: Cells, decimal: DecimalMark, expected: str = "", *, fractions: bool = False
) -> Numbers:
    """Any column as numbers. A cell in another unit than the `expected` one, or the common one, is a stray.

    Among a workbook's `fractions`, the text “35%” is 0.35 too.
    """
    mark = decimal.mark
    if (numbers := plain_numbers(cells, mark)) is not None:
        return replace(numbers, unit=FRACTION) if fractions else numbers
    sample = [_BOUND.sub("", text) for text in sample_of(cells, 500)]
    unit = FRACTION if fractions else common_unit(sample)
    if expected and DURATION in (expected, unit):
        unit = expected
    allowed = PERCENT if fractions else expected or unit
    if not decimal.given:
        mark = evident_decimal([_split_unit(text)[0] for text in sample]) or mark
    plain = pc.match_substring_regex(cells, rf"^-?[0-9]+([{mark}][0-9]+)?$")
    values = np.empty(len(cells))
    is_plain = plain.to_numpy(zero_copy_only=False)
    values[is_plain] = _floats(pc.replace_substring(cells.filter(plain), ",", "."))
    others = cells.filter(pc.invert(plain)).dictionary_encode()
    written = others.dictionary.to_pylist()
    bare = [_BOUND.sub("", text) for text in written]
    meanings = np.array([_value(text, mark, allowed) for text in bare])
    has_bound = np.isfinite(meanings) & np.array([a != b for a, b in zip(bare, written, strict=True)], bool)
    if fractions:
        meanings[pc.match_substring(others.dictionary, PERCENT).to_numpy(zero_copy_only=False)] /= 100
    values[~is_plain] = meanings[others.indices.to_numpy()]
    bounds = np.flatnonzero(~is_plain)[has_bound[others.indices.to_numpy()]]
    return replace(_checked(values, unit), bounds=bounds)


def common_unit(sample: Sequence[str]) -> str:
    """The one unit or sign that the cells carry, if many do."""
    if are_durations(sample):
        return DURATION
    units = units_in(sample)
    for unit, count in units.most_common(1):
        if count >= 0.3 * len(sample) and count >= 0.9 * units.total():
            return unit
    return ""


def evident_decimal(sample: Sequence[str]) -> str | None:
    """The mark favoured by the cells that can be read in only one way."""
    votes = Counter(next(iter(found)) for found in map(parse_number, sample) if len(found) == 1)
    return None if votes["."] == votes[","] else votes.most_common(1)[0][0]


def guess_decimal(
    columns: Sequence[Cells], separator: str | None, usual: str | None
) -> tuple[str, list[str]]:
    """A file's decimal mark, with a notice if nothing settles it. `usual` is the training file's."""
    texts = [cells for cells in columns[:200] if pa.types.is_string(cells.type)]
    sample = [text for cells in texts for text in cells[:200].to_pylist() if "," in text or "." in text]
    if separator != ";" and usual != "," and not any("," in text for text in sample):
        return ".", []
    sample = [_BOUND.sub("", text) for text in sample[:: 1 + len(sample) // 2000]]
    if mark := evident_decimal(sample):
        return mark, []
    doubtful = [text for text in sample if len(set(parse_number(text).values())) == 2]
    has_commas = any("," in text for text in doubtful)
    own = "," if separator == ";" and has_commas else "."
    # The file's separator is evidence too, and so comes before the training file's habit.
    is_hinted = bool(doubtful) and len(columns) > 1 and separator == (";" if has_commas else ",")
    mark = own if is_hinted else usual or own
    if mark == usual and all(mark in text for text in doubtful):
        return mark, []
    return mark, [
        f"Numbers such as {quoted(text)} are ambiguous: the mark may be decimal or separate thousands. "
        f"This one is read as {parse_number(text)[mark]:g}. Set the decimal mark if that is wrong."
        for text in doubtful[:1]
    ]


def without_gaps(cells: Cells) -> Cells:
    return cells.filter(pc.invert(pc.is_in(cells, _MARKS)))


def _unmarked(cells: Cells, decimal: str) -> Cells:
    cells = pc.ascii_trim_whitespace(cells)
    cells = pc.if_else(pc.is_in(cells, _MARKS), None, cells)
    if decimal == ".":
        return cells
    if pc.any(pc.match_substring(cells, ".")).as_py():
        raise pa.ArrowInvalid("A point may separate thousands.")
    return pc.replace_substring(cells, ",", ".")


def _floats(cells: Cells) -> Vector:
    return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)


def _value(text: str, decimal: str, unit: str) -> float:
    """The cell's number: NaN for a missing cell, and infinity for a stray one."""
    if is_missing(text):
        return np.nan
    found = parse_in_unit(text, unit)
    return found.get(decimal, next(iter(found.values()), np.inf))


def _checked(values: Vector, unit: str = "") -> Numbers:
    if max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0)) <= LARGEST_VALUE:
        return Numbers(values, np.empty(0, dtype=np.intp), unit)
    unusable = np.abs(values) > LARGEST_VALUE
    return Numbers(np.where(unusable, np.nan, values), np.flatnonzero(unusable), unit)


@dataclass(frozen=True, eq=False)
class Categories:
    values: pd.Categorical
    merged: tuple[tuple[str, str], ...]
    """Each spelling that gave way, with the commoner one that it became."""

    def notices(self, name: str) -> list[str]:
        notices = [
            f"In column {quoted(name)}, {quoted(value)} is a value. Empty its cells if they are missing."
            for value in self.values.categories
            if value.lower() in _VALUE_MARKS and value.strip("-")
        ]
        if pairs := [f"{quoted(rare)} as {quoted(common)}" for rare, common in self.merged]:
            notices.append(
                f"Column {quoted(name)} spells some values in several ways. Read {listed(pairs)}. "
                "If they differ, ask for exact values (exact_values, or --exact-values)."
            )
        return notices


def read_categories(
    cells: Cells, known: Sequence[str] = (), *, declared: bool = False, exact: bool = False
) -> Categories:
    """Read a column as categories.

    The `known` ones come first and keep their spelling; the others follow in sorted order.
    A format that has `declared` the column categorical has its own mark for a missing cell, so “NA” is not.
    Spellings are merged, unless they are declared, `exact`, or would leave the column a single value.
    Where the known categories are false and true, so are 0 and 1, and no and yes.
    """
    encoded = as_text(cells).dictionary_encode()
    codes = encoded.indices.to_numpy()
    spellings = [tidy(text) for text in encoded.dictionary.to_pylist()]
    counts = Counter[str]()
    for spelling, count in zip(spellings, np.bincount(codes).tolist(), strict=True):
        counts[spelling] += count
    meant = (
        {name.lower() for name in known}
        if known
        else _VALUE_MARKS
        if declared
        else _marks_that_are_values(counts)
    )
    missing = MISSING - meant
    if "+" in (*spellings, *known) or "-" in known:
        missing -= {"-", "--"}
    present = {spelling: count for spelling, count in counts.items() if spelling.lower() not in missing}
    groups: dict[Decimal | str, Counter[str]] = defaultdict(Counter)
    for spelling, count in present.items():
        groups[value_key(spelling)][spelling] += count
    known_by_key = by_value_key(known)
    if known_by_key.keys() | groups.keys() <= _TRUTHS.keys():
        by_truth = {_TRUTHS[key]: name for key, name in known_by_key.items()}
        if len(by_truth) == len(known_by_key):
            known_by_key = {key: by_truth[truth] for key, truth in _TRUTHS.items() if truth in by_truth}
    if exact or declared or (not known_by_key if known else len(groups) == 1):
        chosen = {spelling: spelling for spelling in present}
    else:
        chosen = {
            spelling: known_by_key.get(key) or group.most_common(1)[0][0]
            for key, group in groups.items()
            for spelling in group
        }
    chosen |= {name: name for name in known if name in chosen}
    names = [*known, *sort_naturally(set(chosen.values()) - set(known))]
    position = {name: at for at, name in enumerate(names)}
    gap = position.get(ABSENT, -1)
    recoded = np.array(
        [position[chosen[text]] if text in chosen else gap for text in spellings], dtype=np.int32
    )
    return Categories(
        pd.Categorical.from_codes(recoded[codes], pd.Index(names, dtype="str")),
        tuple((spelling, name) for spelling, name in chosen.items() if spelling != name),
    )


def _marks_that_are_values(counts: Counter[str]) -> set[str]:
    """Find the missing marks that are values here, unless they are rare.

    These are “NA” among codes such as “EU”, and “null” or “missing” as one of two values.
    """
    values = {text: count for text, count in counts.items() if text.lower() not in MISSING}
    if not values:
        return set()
    words = ["NA"] if all(re.fullmatch("[A-Z]{2}", text) for text in values) else []
    if len(set(map(value_key, values))) == 1:
        words += ["null", "Null", "missing", "Missing"]
    return {word.lower() for word in words if counts[word] >= max(2, min(values.values()) / 2)}
