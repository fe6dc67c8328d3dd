"""What the text of one cell means: a number as people write it, a date, or nothing."""

import re
import unicodedata
from functools import cache

MISSING = frozenset(
    {"", "?", ".", "-", "--", "–", "—", "na", "n/a", "n.a.", "nan", "nat", "<na>", "null", "\\n", "missing"}
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
MISSING_NUMBER = MISSING | {"none", "nil", "unknown", "nd", "n.d.", "??", "---", "..", "...", "*", "(blank)"}
"""Among numbers these mean a missing cell too. Among words they may be a category."""

_SIGN = r"\s*(?:(?:US|[RACS])?\$|[€£¥₹₩₽₺₪¢%‰]|USD|EUR|GBP|CHF|JPY|CAD|AUD|kr\.?|zł|Kč)\s*"
_SIGNS = re.compile(rf"^([-+(]?){_SIGN}|{_SIGN}([-)]?)$")
_GROUPED = {".": r"(?:[, ']\d{3})+|(?:,\d\d)+,\d{3}", ",": r"(?:[. ']\d{3})+"}
_FORMS = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:{groups}))(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?", re.ASCII
    )
    for mark, groups in _GROUPED.items()
}
_PLAIN = re.compile(r"-?[0-9]{1,20}(?:[.,][0-9]{1,20})?")
"""The commonest kind of number, recognised without the work of `readings`."""
_UNIT = re.compile(r"(.*\d) ?((?:[^\W\d_]|°)(?:[^\W\d_]|[°/²³]){0,9}(?:(?<=m)[23])?)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|gmt)?(?:[+-]\d\d:?(?:\d\d)?)?"
_DATE = re.compile(
    rf"(?:[a-z]{{3,9}},? )?(?:\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){{1,2}}"
    r"|(?:19|20)\d\d-[01]\d"
    rf"|\d\d?(?:st|nd|rd|th)?[-. ]+{_MONTH}[-, ]+\d{{2,4}}|{_MONTH} (?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}})"
    rf"(?:(?:t|,? ){_TIME})?|{_TIME}",
    re.IGNORECASE,
)


@cache
def spellings(marks: frozenset[str]) -> frozenset[str]:
    """The usual ways of capitalising the marks."""
    return frozenset({"NaN", *(form for mark in marks for form in (mark, mark.upper(), mark.title()))})


def is_missing(text: str) -> bool:
    return text.strip().lower() in MISSING_NUMBER


def is_date(text: str) -> bool:
    return _DATE.fullmatch(text.strip()) is not None


def readings(text: str) -> dict[str, float]:
    """The value under each decimal mark that makes sense of the text: none for a word, two for “1,234”."""
    bare = _bare(text)
    return {
        mark: float(re.sub(rf"[^\deE+\-{mark}]", "", bare).replace(",", "."))
        for mark, form in _FORMS.items()
        if form.fullmatch(bare)
    }


def unit_of(text: str) -> str | None:
    """The “kg” of “12 kg”."""
    match = _UNIT.fullmatch(text.strip())
    return match[2] if match and readings(match[1]) and not readings(text) else None


def is_quantity(text: str) -> bool:
    return bool(_PLAIN.fullmatch(text) or readings(text) or unit_of(text))


def _bare(text: str) -> str:
    """Without currency and percent signs, and with any way of writing a negative as a leading minus."""
    if not text.isascii():
        if re.search("[²³¹⁰-⁹]", text):
            return ""
        text = unicodedata.normalize("NFKC", text).translate(str.maketrans("−–’", "--'", "\u200b\ufeff"))
    text = _SIGNS.sub(r"\1\2", text.strip()[:400].removeprefix("'"))
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1].strip()
    elif text.endswith("-"):
        text = "-" + text[:-1].strip()
    return "-" + text[1:].lstrip() if text.startswith("-") else text
