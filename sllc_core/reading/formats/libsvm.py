"""LIBSVM's format: a label, then index:value pairs.

Parsed with Arrow, because scikit-learn's loader respells labels, needs sorted indices and names no bad line.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from sllc_core.datasets import limits
from sllc_core.errors import DataError
from sllc_core.messages import quoted
from sllc_core.reading.cells import Grid, RawColumn
from sllc_core.reading.options import ReadOptions
from sllc_core.reading.text import Text

LABEL = "label"
_PAIR = r"[0-9]{1,18}:[+-]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?|nan|NaN)"
_START = re.compile(rf"(?:(?:[^\s:,;|]+|[\d,]+)\s+)?(?:qid:\d+\s+)?{_PAIR}(?:\s+\d+:\S*|\s+\d+$)*")


def looks_like_libsvm(lines: Sequence[str]) -> bool:
    """Whether most lines that hold more than a label are a label and pairs."""
    rows = [line.partition("#")[0].strip() for line in lines]
    rows = [row[:200] for row in rows if re.search(r"[\s:,;|]", row)]
    return sum(bool(_START.fullmatch(row.rstrip())) for row in rows) > len(rows) / 2


def read_libsvm(text: Text, options: ReadOptions) -> Grid:
    """Read the labels as they are written, and each value into the column of its index."""
    lines_before = options.skip_rows or 0
    start, labels, blocks = text.offset(lines_before), [], list[sparse.csr_array]()
    limits.check_rows(text.count_filled_lines(start))
    while start < len(text.content) or not blocks:
        stop = text.content.find(b"\n", start + 2**22) + 1 or len(text.content)
        block = text.content[start:stop]
        block_labels, rows = _read_block(block, lines_before)
        labels.append(block_labels)
        blocks.append(rows)
        start, lines_before = stop, lines_before + block.count(b"\n")
    width = max(rows.shape[1] for rows in blocks)
    for rows in blocks:
        rows.resize(rows.shape[0], width)
    if _is_kernel(indexed := sparse.vstack(blocks, format="csr")):
        raise DataError(
            "The file is a precomputed kernel: each line has its own number at index 0, then its similarity "
            "to each row. SLLC learns a similarity from features, so give the file that has those."
        )
    label = RawColumn(LABEL, 1, pa.concat_arrays(labels))
    guesses = replace(options, label=options.label or LABEL, decimal=".")
    return Grid((label,), guesses, indexed=indexed)


def _is_kernel(rows: sparse.csr_array) -> bool:
    """Whether the first rows have different indices at index 0, and a symmetric matrix at those indices."""
    first = rows[:50]
    numbers = first[:, [0]].toarray().ravel()
    are_indices = (numbers >= 1) & (numbers < rows.shape[1]) & (numbers == np.round(numbers))
    if not are_indices.all() or not 3 <= len(numbers) == len(set(numbers)):
        return False
    block = first[:, numbers.astype(int)].toarray()
    return bool(np.triu(block, 1).any()) and np.allclose(block, block.T, rtol=1e-3)


def _read_block(block: bytes, lines_before: int) -> tuple[pa.Array, sparse.csr_array]:
    if b"#" in block or b"qid:" in block:
        block = re.sub(rb"#[^\n]*|qid:\d+", b"", block)
    lines = pc.ascii_trim_whitespace(pc.split_pattern(pa.array([block], pa.string()), "\n").flatten())
    is_row = pc.not_equal(lines, "")
    line_numbers = np.flatnonzero(is_row.to_numpy(zero_copy_only=False)) + lines_before + 1
    split = pc.ascii_split_whitespace(lines.filter(is_row))
    tokens, starts = split.flatten(), split.offsets.to_numpy()
    firsts = tokens.take(starts[:-1])
    unlabelled = pc.match_substring(firsts, ":").to_numpy(zero_copy_only=False)
    if (several := pc.index(pc.match_substring(firsts, ","), True).as_py()) >= 0:
        raise _bad_line(
            line_numbers[several], f"starts with {quoted(firsts[several])}, which is not one label"
        )
    is_pair = np.ones(len(tokens), dtype=bool)
    is_pair[starts[:-1]] = unlabelled
    pairs = tokens.filter(is_pair)
    ends = np.cumsum(np.diff(starts) - 1 + unlabelled)

    def line_of(pair: int) -> int:
        return int(line_numbers[np.searchsorted(ends, pair, side="right")])

    if (bad := pc.index(pc.match_substring_regex(pairs, f"^{_PAIR}$"), False).as_py()) >= 0:
        raise _bad_line(line_of(bad), f"has {quoted(pairs[bad])} where LIBSVM format needs index:value")
    halves = pc.split_pattern(pairs, ":")
    indices = pc.list_element(halves, 0).cast(pa.int64()).to_numpy()
    values = pc.list_element(halves, 1).cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
    if (highest := int(indices.max(initial=0))) > limits.MAX_SPARSE_FEATURES:
        problem = f"has the index {highest:,}, over the limit of {limits.MAX_SPARSE_FEATURES:,} features"
        raise _bad_line(line_of(int(indices.argmax())), problem)
    if len(huge := np.flatnonzero(np.abs(values) > limits.LARGEST_VALUE)):
        raise _bad_line(
            line_of(int(huge[0])), f"has {quoted(pairs[int(huge[0])])}, too large to compute with"
        )
    layout = (values, indices.astype(np.int32), np.r_[0, ends].astype(np.int32))
    rows = sparse.csr_array(layout, shape=(len(ends), highest + 1))
    counts = np.diff(rows.indptr)
    rows.sum_duplicates()
    if len(repeated := np.flatnonzero(np.diff(rows.indptr) != counts)):
        raise _bad_line(line_numbers[repeated[0]], "gives one index twice")
    return pc.if_else(unlabelled, "", firsts), rows


def _bad_line(number: int, problem: str) -> DataError:
    return DataError(
        f"Line {number:,} {problem}. Correct that line, and check that the file is not truncated."
    )
