"""Which columns matter: the test accuracy that is lost when one source column is shuffled.

scikit-learn's `permutation_importance` takes no sparse rows, and gives no interval over the rows.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from sllc_core.arrays import Indices, Rows, stack_rows
from sllc_core.evaluation.intervals import Estimate, within_classes
from sllc_core.evaluation.scores import measure_name
from sllc_core.messages import counted
from sllc_core.model.model import Model, as_model
from sllc_core.model.reasons import probing
from sllc_core.model.reasons.contributions import Background
from sllc_core.run.fit import Run

_WORK_MULTIPLE = 8
"""As a multiple of the work for one row's contributions."""
_FEWEST_ROWS = 200
_MOST_SHUFFLES = 50


@dataclass(frozen=True)
class Importance:
    losses: dict[str, Estimate]
    """By column, largest first. The intervals are over the test rows, so they cover the shuffles too."""
    sentence: str


def importance(run: Run) -> Importance:
    model, test, background = (
        as_model(run, probabilities=False),
        run.data.split.test,
        Background.of_run(run).rows,
    )
    names, sources = model.feature_names, model.preparation.sources
    budget = _WORK_MULTIPLE * probing.affordable_rows(model, background)
    columns = _likeliest(model, background, min(probing.MOST_COLUMNS, budget // _FEWEST_ROWS))
    chosen = test[probing.sample(len(test), budget // len(columns))]
    rows, labels = run.data.prepared(chosen), run.dataset.labels[chosen]
    shuffles = min(budget // (len(columns) * len(chosen)), _MOST_SHUFFLES)
    rng = np.random.default_rng(0)
    donors = rows[np.concatenate([rng.permutation(len(chosen)) for _ in range(shuffles)])]
    repeated = stack_rows([rows] * shuffles)
    right = model.fitted.answers(model.fitted.scores(rows)) == labels
    groups = labels if run.settings.balanced else np.zeros_like(labels)

    def loss(column: int) -> Estimate:
        answers = model.fitted.answers(model.fitted.scores(_swapped(repeated, donors, sources == column)))
        return within_classes(right - np.mean(answers.reshape(shuffles, -1) == labels, axis=0), groups)

    losses = sorted(((names[column], loss(column)) for column in columns), key=lambda pair: -pair[1].value)
    among = f"{len(chosen):,} of " * (len(chosen) < len(test)) + f"the {counted(len(test), 'test row')}"
    sentence = (
        f"Points of {measure_name(run.settings.balanced)} that SLLC loses when a column is shuffled among "
        f"{among}, with 95% intervals. Columns that say the same thing can hide each other."
    )
    if len(columns) < len(names):
        sentence += (
            f" Only the {len(columns)} that follow the training scores most closely were tried, and "
            f"{len(names) - len(columns):,} were left out."
        )
    return Importance(dict(losses), sentence)


def _swapped(rows: Rows, donors: Rows, features: np.ndarray) -> Rows:
    if not sparse.issparse(rows):
        return np.where(features, donors, rows)
    return rows.multiply(~features).tocsr() + donors.multiply(features).tocsr()


def _likeliest(model: Model, rows: Rows, most: int) -> Indices:
    """The columns that are most correlated with any of the scores."""
    if len(model.feature_names) <= most:
        return np.arange(len(model.feature_names))
    scores, scaled = model.fitted.scores(rows), model.steps.scaling(rows)
    covariances = np.abs(scaled.T @ (scores - scores.mean(axis=0))).max(axis=1)
    variances = (scaled * scaled).mean(axis=0) - scaled.mean(axis=0) ** 2
    return probing.largest_columns(model, covariances / np.sqrt(np.maximum(variances, 1e-12)), most)
