"""Typed columns to features and a label: which column is the label, and whether it can be one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sllc_core.datasets import limits
from sllc_core.datasets.dataset import DURATION
from sllc_core.datasets.names import LABEL_WORDS, name_key, words
from sllc_core.errors import DataError
from sllc_core.messages import named, quoted
from sllc_core.reading.cells import Cells, as_text
from sllc_core.reading.options import ReadOptions
from sllc_core.reading.table import Column, Table, typed_column
from sllc_core.reading.values import DecimalMark, read_categories

_LIKELY_WORDS = ("outcome", "species", "diagnosis", "survived", "churn", "variety", "cultivar")
_POSSIBLE_WORDS = ("y", "result", "response", "category", "group", "type", "status")
FEW_CLASSES = 10
_MOST_EXAMINED = 500


@dataclass(frozen=True, eq=False)
class LabelChoice:
    label: Column
    others: list[Column]
    """Those that are not dropped, and so may be features."""
    notices: list[str]
    """Says so if the label is a doubtful guess."""


def choose_columns(table: Table, options: ReadOptions) -> LabelChoice:
    """Apply the types, drops and label of `options`, and guess the label if nothing names it."""
    if table.sparse_features is not None and (options.drop or options.types):
        raise DataError("The columns of sparse data cannot be dropped or given a type. Remove those options.")
    columns = {column.name: column for column in table.columns}
    for wanted, kind in options.types:
        raw = table.column(wanted).raw
        columns[raw.name] = typed_column(raw, kind, table.decimal)
    dropped = {table.column(wanted).name for wanted in options.drop}
    kept = [column for name, column in columns.items() if name not in dropped]
    if len(columns) == 1 and table.sparse_features is None:
        raise DataError(
            f"{quoted(table.name)} has only one column, and a label and at least one feature are needed. "
            "Check that it is a table, and set its separator."
        )
    if not kept:
        raise DataError("Every column is dropped. Keep the label and at least one feature.")
    stated = options.label if options.label is not None else table.guesses.label
    label, notices = _guess_label(kept) if stated is None else (columns[table.column(stated).name], [])
    if label.name in dropped:
        raise DataError(
            f"Column {quoted(label.name)} is the label, so it cannot be dropped. Choose another label."
        )
    return LabelChoice(label, [column for column in kept if column is not label], notices)


def _guess_label(columns: Sequence[Column]) -> tuple[Column, list[str]]:
    """Guess the label by name, then by place; else take the last column, whose refusal names the cause."""
    usable = [column for column in columns if column.values is not None and column.unit != DURATION]
    usable = usable or list(columns)
    keys = {column: name_key(column.name) for column in columns}
    by_name, any_by_name = ({keys[column]: column for column in among} for among in (usable, columns))
    surely = [found[word] for found in (by_name, any_by_name) for word in LABEL_WORDS if word in found]
    likely = (by_name[word] for word in _LIKELY_WORDS if word in by_name)
    first = usable[0]
    last = next((column for column in reversed(usable) if not _holds_remarks(column)), usable[-1])
    last_would_do = last.kind == "category" or (_n_values(last) <= FEW_CLASSES and not _is_continuous(last))
    if by_word := [*surely, *filter(_may_be_label, likely)]:
        return by_word[0], _rival_notices(
            by_word[0], [*by_word, last] if last_would_do and not surely else by_word
        )
    others = [by_name[word] for word in _POSSIBLE_WORDS if word in by_name]
    is_named = last in others
    if first.kind == "category" or not first.raw.named or _n_values(first) == 2:
        others.append(first)
    if len(categorical := [column for column in usable if column.kind == "category"]) == 1:
        others += categorical
    if last_would_do and is_named:
        return last, []
    if not last_would_do and (other := next(filter(_may_be_label, others), None)):
        why = f", because the last column, {quoted(last.name)}, has {_n_values(last):,} different numbers"
        return other, _rival_notices(other, [*others, *_like_labels(usable, other), last], why)
    return last, _rival_notices(last, [*others, *_like_labels(usable, last)])


def _like_labels(columns: Sequence[Column], guess: Column) -> list[Column]:
    """The columns that look as much like a label as one that was guessed by its place, the likeliest first.

    Without names, the place is all that anyone has to go by.
    """
    if not guess.raw.named or _has_label_word(guess):
        return []
    columns = columns[:_MOST_EXAMINED]
    alike = list(filter(_has_label_word, columns))
    pairs = [column for column in columns if _n_values(column, 50) <= 2 and _n_values(column) == 2]
    alike += filter(_is_yes_or_no, pairs) if guess.kind == "category" and _n_values(guess) > 2 else pairs
    if guess.kind != "category":
        alike += [c for c in columns if c.kind == "category" and _n_values(c) <= FEW_CLASSES]
    return alike


def _is_yes_or_no(column: Column) -> bool:
    return len(read_categories(column.raw.cells.unique(), ("0", "1")).values.categories) == 2


def _has_label_word(column: Column) -> bool:
    return not {*LABEL_WORDS, *_LIKELY_WORDS}.isdisjoint(words(column.name))


def _holds_remarks(column: Column) -> bool:
    """Whether the column is nearly empty or one repeated remark, and so is not the label."""
    is_named = name_key(column.name).removesuffix("s") in ("remark", "comment", "note")
    return column.n_missing > 0.75 * len(column.raw.cells) or (is_named and _n_values(column) == 1)


def _rival_notices(label: Column, candidates: Sequence[Column], why: str = "") -> list[str]:
    """A notice, if another column has a claim to be the label, or the guess needs a reason."""
    rivals = dict.fromkeys(other.name for other in candidates if other is not label and _may_be_label(other))
    notice = f"The label is taken to be {quoted(label.name)}{why}. Choose another if that is wrong"
    return [f"{notice} (possible: {named(list(rivals))})."] if rivals else [f"{notice}."] * bool(why)


def _may_be_label(column: Column) -> bool:
    return 2 <= _n_values(column) <= limits.MAX_CLASSES and not _is_continuous(column)


def read_label(column: Column, others: Sequence[Column]) -> tuple[pd.Categorical, tuple[str, ...]]:
    """The labels, and notices about their spelling. A refusal suggests `others` that would do."""

    def refusal(problem: str, remedy: str = "Choose another label column") -> DataError:
        ranked = dict.fromkeys([*_like_labels(others, column), *others[:_MOST_EXAMINED]])
        fitting = [other.name for other in ranked if other is not column and _may_be_label(other)]
        hint = f" (possible: {named(fitting)})" if fitting else ""
        return DataError(f"The label column {quoted(column.name)} {problem}. {remedy}{hint}.")

    if _is_continuous(column):
        raise refusal(
            f"is continuous, with {_n_values(column):,} different numbers, and SLLC predicts classes",
            "Group its values into classes, or choose another label column",
        )
    typed = column if column.kind == "category" else typed_column(column.raw, "category", DecimalMark())
    labels = pd.Categorical(typed.values)
    classes = labels.categories
    if len(classes) == 0:
        raise refusal("is empty")
    if len(classes) == 1:
        problem = (
            f"has only one class, {quoted(classes[0])}{marks_remark(column.raw.cells, labels.codes < 0)}"
        )
        raise refusal(problem, "Add rows of a second class, or choose another label column")
    if len(classes) > limits.MAX_CLASSES:
        problem = f"has {len(classes):,} classes, over the limit of {limits.MAX_CLASSES}"
        raise refusal(problem, "Merge some, or choose another label column")
    return labels, typed.notices


def marks_remark(cells: Cells, is_missing: NDArray[np.bool_]) -> str:
    """A remark in brackets on the marks that made labels missing, in case one was meant as a class."""
    marks = sorted({text.strip() for text in as_text(cells.filter(is_missing)).unique().to_pylist()} - {""})
    return f" ({named(marks)} {'counts' if len(marks) == 1 else 'count'} as missing)" if marks else ""


def _n_values(column: Column, n_rows: int | None = None) -> int:
    return 0 if column.values is None else pd.Series(column.values[:n_rows]).nunique()


def _is_continuous(column: Column) -> bool:
    if not isinstance(column.values, np.ndarray):
        return False
    present = column.values[~np.isnan(column.values)]
    distinct = pd.unique(present)
    rarely_repeated = len(distinct) > len(present) / 2
    if (distinct != np.round(distinct)).any():
        return len(distinct) > FEW_CLASSES or (rarely_repeated and len(distinct) > 2)
    return len(distinct) > 4 * limits.MAX_CLASSES or (rarely_repeated and len(distinct) > FEW_CLASSES)
