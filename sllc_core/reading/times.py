"""Dates and durations, as text and as the numbers that programs store them as."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from sllc_core.arrays import Vector

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|gmt)?(?:[+-]\d\d:?(?:\d\d)?)?"
_DATE = re.compile(
    rf"(?:[a-z]{{3,9}},? )?(?:\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){{1,2}}"
    r"|(?:19|20)\d\d-[01]\d"
    rf"|\d\d?(?:st|nd|rd|th)?[-. ]+{_MONTH}[-, ]+\d{{2,4}}|{_MONTH} (?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}})"
    rf"(?:(?:t|,? ){_TIME})?|{_TIME}",
    re.IGNORECASE,
)

_AMOUNT = r"\d{1,9}(?:[.,]\d{1,9})?"
_SECONDS = {"days": 86_400, "hours": 3_600, "minutes": 60, "seconds": 1}
_DURATIONS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        # As Python, pandas and a stopwatch write them. Of two parts, the first is minutes.
        r"(?:(?P<days>-?\d{1,9}) days?,? \+?|(?P<minus>-))?(?:(?P<hours>\d{1,9}):(?=\d\d:))?"
        r"(?P<minutes>\d{1,9}):(?P<seconds>[0-5]\d(?:[.,]\d{1,9})?)",
        rf"(?P<minus>-)?(?=.*\d)(?:(?P<days>{_AMOUNT}) ?d(?:ays?)?,? ?)?"
        rf"(?:(?P<hours>{_AMOUNT}) ?h(?:ours?|rs?)?,? ?)?(?:(?P<minutes>{_AMOUNT}) ?m(?:in(?:ute)?s?)?,? ?)?"
        rf"(?:(?P<seconds>{_AMOUNT}) ?s(?:ec(?:ond)?s?)?)?",
        rf"(?P<minus>-)?P(?=.*\d)(?:(?P<days>{_AMOUNT})D)?T(?:(?P<hours>{_AMOUNT})H)?"
        rf"(?:(?P<minutes>{_AMOUNT})M)?(?:(?P<seconds>{_AMOUNT})S)?",
    )
]
_TIME_OR_QUANTITY = re.compile(r"(?:[01]?\d|2[0-4]):[\d:.,]+|-?[\d.,]+ ?[a-z]+", re.IGNORECASE)
"""“9:30” may be a time of day, and “45 m” a length."""

_SERIALS = ((29_221, 51_136), (9.4e8, 2.2e9), (9.4e11, 2.2e12))
"""A spreadsheet's days from 1980, and Unix seconds and milliseconds from 2000, all to about 2040."""


def is_date(text: str) -> bool:
    return _DATE.fullmatch(text.strip()) is not None


def seconds_in(text: str) -> float | None:
    """The length of a duration such as “26:30:00”, “1 day, 2:30:00”, “1h 30m” or “PT90M”, if it is one."""
    for form in _DURATIONS:
        if found := form.fullmatch(text.strip()):
            parts = (float((found[part] or "0").replace(",", ".")) * size for part, size in _SECONDS.items())
            return -sum(parts) if found["minus"] else sum(parts)
    return None


def are_durations(sample: Sequence[str]) -> bool:
    """Whether most of the cells may be durations, and one can be nothing else."""
    possible = Counter({text: n for text, n in Counter(sample).items() if seconds_in(text) is not None})
    is_sure = (not _TIME_OR_QUANTITY.fullmatch(text) for text in possible)
    return possible.total() > 0.6 * len(sample) and any(is_sure)


def are_clock_times(sample: Sequence[str]) -> bool:
    """Whether most of the cells are like “1:30:00”, which only the user can tell from a time of day."""
    return sum(":" in text and seconds_in(text) is not None for text in sample) > 0.6 * len(sample)


def may_be_serial_dates(values: Vector) -> bool:
    """Whether the numbers all lie where recent dates do, as serial numbers or as in 20240131."""
    if not np.fmin.reduce(values[:50], initial=np.inf) >= _SERIALS[0][0]:  # the usual case, and the quick way
        return False
    low, high = np.nanmin(values), np.nanmax(values)
    if low >= 19_000_101 and high <= 20_991_231:
        written = [f"{value:.10g}" for value in values[~np.isnan(values)][:200]]
        return bool(pd.to_datetime(written, format="%Y%m%d", errors="coerce").notna().all())
    return any(first <= low < high <= last for first, last in _SERIALS)
