"""LIBSVM's format: a label, then index:value pairs."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sllc_core.datasets import limits
from sllc_core.datasets.libsvm import PAIR, parse_libsvm
from sllc_core.reading.cells import Grid, RawColumn
from sllc_core.reading.options import ReadOptions
from sllc_core.reading.text import Text

LABEL = "label"
_START = re.compile(rf"(?:(?:[^\s:,;|]+|[\d,]+)\s+)?(?:qid:\d+\s+)?{PAIR}(?:\s+\d+:\S*|\s+\d+$)*")


def looks_like_libsvm(lines: Sequence[str]) -> bool:
    """Whether most lines that hold more than a label are a label and pairs."""
    rows = [line.partition("#")[0].strip() for line in lines]
    rows = [row[:200] for row in rows if re.search(r"[\s:,;|]", row)]
    return sum(bool(_START.fullmatch(row.rstrip())) for row in rows) > len(rows) / 2


def read_libsvm(text: Text, options: ReadOptions) -> Grid:
    skipped = options.skip_rows or 0
    start = text.offset(skipped)
    limits.check_rows(text.count_filled_lines(start))
    labels, rows = parse_libsvm(text.content, start, skipped)
    guesses = replace(options, label=options.label or LABEL, decimal=".")
    return Grid((RawColumn(LABEL, 1, labels),), guesses, indexed=rows)
