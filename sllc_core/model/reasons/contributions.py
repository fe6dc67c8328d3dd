"""Why this row: Shapley values by source column.

A walk turns a background row into the row, one column at a time in a random order, and credits each column
with the change of score at its step. So every walk's credits sum to the difference of the two scores.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, special

from sllc_core.arrays import Indices, Matrix, Rows, Vector, dense, stack_rows
from sllc_core.evaluation.intervals import TAIL
from sllc_core.messages import counted
from sllc_core.model.model import Model
from sllc_core.model.reasons import probing
from sllc_core.run.fit import Run

_MOST_BACKGROUND = 1000
_MOST_CELLS = 2_000_000
_FEWEST_WALKS = 20


@dataclass(frozen=True, eq=False)
class Background:
    """The prepared rows whose average score a row is compared with."""

    rows: Rows
    name: str
    """With a place for their `count`."""
    is_sample: bool = False

    @classmethod
    def of_run(cls, run: Run) -> Self:
        train, width = run.data.split.train, run.data.prepared(run.data.split.train[:1]).size
        most = int(np.clip(_MOST_CELLS // max(width, 1), 50, _MOST_BACKGROUND))
        rows = run.data.prepared(train[probing.sample(len(train), most)])
        return cls(rows, "the average score of {count} training rows", len(train) > most)

    @classmethod
    def of_model(cls, model: Model) -> Self:
        """The background of a saved model: its kernel's basis, unless that was learned, or else one row."""
        scaling, kernel_map = model.steps.scaling, model.steps.kernel_map
        if kernel_map and not kernel_map.learned:
            kept = "training rows" if kernel_map.of_rows else "group means"
            return cls(
                scaling.undo(kernel_map.basis),
                f"the average score of {{count}} {kept} that the saved model keeps",
            )
        centre, why = scaling.offset[None], "since this saved model keeps no sample of rows"
        if model.preparation.sparse_width:
            return cls(sparse.csr_array(centre.shape), f"the score of an empty row, {why}")
        row = "the row that training centred the columns on" if centre.any() else "a row of zeros"
        return cls(centre, f"the score of {row}, {why}")


@dataclass(frozen=True, eq=False)
class Contributions:
    """Each column's part in one row's scores.

    Matrices have a column for each scorer, and a line for each of `columns`, then one for any others.
    """

    columns: Indices
    """Positions among the model's source columns."""
    cells: list[float | str | None]
    """The row's values there. None is a missing cell."""
    prepared: Rows
    """The whole row, as numbers."""
    n_others: int
    values: Matrix
    errors: Matrix
    """Half the width of each value's 95% interval."""
    scores: Vector
    average: Vector
    baseline: str
    """What `average` is."""

    def names(self, model: Model) -> list[str]:
        every = model.feature_names
        others = [counted(self.n_others, "other column")] * bool(self.n_others)
        return [every[column] for column in self.columns] + others

    def sentence(self) -> str:
        error = self.errors.max()
        precision = f" They are sampled, each to within ±{error:.2g} (95%)." if error > 1e-9 else ""
        told = f"The contributions add up to the row's score less {self.baseline}.{precision}"
        if self.n_others:
            told += (
                f" Only the {len(self.columns)} columns likeliest to matter are told apart: the other "
                f"{self.n_others:,} count as one."
            )
        return told


def contributions(
    model: Model,
    row: pd.DataFrame | Rows,
    background: Background,
    edits: Mapping[int, float | str] | None = None,
) -> Contributions:
    """Estimate each source column's Shapley value for one row.

    `edits` are new values by column position. They change neither the columns shown nor the walks.
    """
    original = model.preparation.transform(row)
    budget = probing.affordable_rows(model, stack_rows([original, background.rows]))
    columns = _influential_columns(model, original, background.rows, budget)
    n_others = len(model.feature_names) - len(columns)
    n_players = len(columns) + bool(n_others)
    n_pairs, n_rows = budget // (2 * n_players), background.rows.shape[0]
    starts = probing.sample(n_rows, n_pairs)
    is_whole = len(starts) == n_rows and not background.is_sample
    repeats = min(n_pairs // n_rows, n_players + 1 if n_rows > 1 else n_pairs) if is_whole else 1

    row = _edited(model, row, edits or {})
    prepared = model.preparation.transform(row)
    scores, start_scores = (model.fitted.scores(rows) for rows in (prepared, background.rows[starts]))
    players = _players(model, columns)
    rng = np.random.default_rng(0)
    ranks = rng.permuted(np.tile(np.arange(n_players), (len(starts) * repeats, 1)), axis=1)
    origins = np.repeat(starts, repeats)
    ends = np.repeat(start_scores, repeats, axis=0), np.repeat(scores, len(ranks), axis=0)
    # Each order is also walked backwards, which cancels the error from any two columns that interact.
    credits = sum(
        _walk(model, prepared, background.rows[origins], players, order, ends) / 2
        for order in (ranks, n_players - 1 - ranks)
    )
    by_start = np.reshape(credits, (len(starts), repeats, n_players, -1))
    return Contributions(
        columns,
        _cells(model, row, columns),
        prepared,
        n_others,
        by_start.mean(axis=(0, 1)),
        _errors(by_start),
        scores[0],
        start_scores.mean(axis=0),
        background.name.format(count=f"{len(starts):,}"),
    )


def _walk(
    model: Model, row: Rows, starts: Rows, players: Indices, ranks: Indices, ends: tuple[Matrix, Matrix]
) -> Matrix:
    """Credits by walk, player and scorer. `ranks` has each player's turn in each walk."""
    turns = np.arange(1, ranks.shape[1])[:, None]
    between = np.empty((len(ranks), len(turns), model.n_scores))
    size = max(1000 // ranks.shape[1], 1)
    for first in range(0, len(ranks) if len(turns) else 0, size):
        walks = range(first, min(first + size, len(ranks)))
        mixed = stack_rows([_mixed(row, starts[at : at + 1], players, ranks[at] < turns) for at in walks])
        between[first : first + size] = model.fitted.scores(mixed).reshape(len(walks), len(turns), -1)
    steps = np.diff(between, axis=1, prepend=ends[0][:, None], append=ends[1][:, None])
    return np.take_along_axis(steps, ranks[:, :, None], axis=1)


def _mixed(row: Rows, other: Rows, players: Indices, taken: NDArray[np.bool_]) -> Rows:
    """Make a row for each line of `taken`: `other`, with those players' features from `row`."""
    if not sparse.issparse(row):
        return np.where(taken[:, players], row, other)
    used = np.union1d(row.indices, other.indices)
    values = np.where(taken[:, players[used]], dense(row)[:, used], dense(other)[:, used])
    narrow = sparse.csr_array(values)
    return sparse.csr_array((narrow.data, used[narrow.indices], narrow.indptr), (len(taken), row.shape[1]))


def _players(model: Model, columns: Indices) -> Indices:
    """Each prepared feature's position among `columns`. All other columns are one last player."""
    places = np.full(len(model.feature_names), len(columns))
    places[columns] = np.arange(len(columns))
    return places[model.preparation.sources]


def _influential_columns(model: Model, row: Rows, background: Rows, budget: int) -> Indices:
    """Choose, of the columns where the row is most unusual, those that alone move its score most."""
    most = min(probing.MOST_COLUMNS, budget // (2 * _FEWEST_WALKS))
    if len(model.feature_names) <= most:
        return np.arange(len(model.feature_names))
    mean = np.asarray(background.mean(axis=0)).ravel()
    unusual = np.abs((dense(row)[0] - mean) * model.steps.scaling.factor)
    tried = probing.largest_columns(model, unusual, budget // 5)
    players = _players(model, tried)
    usual = sparse.csr_array([mean * (players < len(tried))]) if sparse.issparse(row) else mean[None]
    kept = ~np.eye(len(tried) + 1, dtype=bool)
    kept[-1] = True
    scores = model.fitted.scores(_mixed(row, usual, players, kept))
    effects = np.abs(scores[:-1] - scores[-1]).max(axis=1)
    return np.sort(tried[np.argsort(-effects, kind="stable")[:most]])


def _errors(by_start: Matrix) -> Matrix:
    """Half the width of each 95% interval. Where every row starts several walks, only orders vary."""
    n_starts, repeats = by_start.shape[:2]
    if repeats > 1:
        variance, degrees_of_freedom = by_start.var(axis=1, ddof=1).mean(axis=0), n_starts * (repeats - 1)
    else:
        variance, degrees_of_freedom = by_start[:, 0].var(axis=0, ddof=1), n_starts - 1
    return special.stdtrit(degrees_of_freedom, 1 - TAIL) * np.sqrt(variance / (n_starts * repeats))


def _edited(model: Model, row: pd.DataFrame | Rows, edits: Mapping[int, float | str]) -> pd.DataFrame | Rows:
    if isinstance(row, pd.DataFrame):
        new = {model.feature_names[column]: [value] for column, value in edits.items()}
        return row.drop(columns=list(new)).join(pd.DataFrame(new, row.index))
    changed = dense(row)
    changed[0, list(edits)] = list(edits.values())
    return changed


def _cells(model: Model, row: pd.DataFrame | Matrix, columns: Indices) -> list[float | str | None]:
    if not isinstance(row, pd.DataFrame):
        return row[0, columns].tolist()
    names = model.feature_names
    cells = (row[names[column]].iloc[0] for column in columns)
    return [None if pd.isna(cell) else cell if isinstance(cell, str) else float(cell) for cell in cells]
