"""Every fit that β, γ and R can reach under the Frobenius penalty, as one path a class.

There A = γ v μᵀ / ‖μ‖², and β, γ and R reach v only through C = ‖μ‖² / (2Nβγ²). So v at some knots of C, and
μ at each size of R, give every A. The classifier is then gain · xᵀv, where the gain too depends on C alone.
"""

from dataclasses import dataclass

import numpy as np

from sllc_core.arrays import Indices, Matrix, Vector, scale_rows
from sllc_core.estimators.checks import hinge_weights
from sllc_core.estimators.sllc import reasonable_count, reasonable_order
from sllc_core.evaluation.scores import confusion
from sllc_core.goodness import hinge_goodness, margin_goodness
from sllc_core.run.explanation import FitRegime
from sllc_core.run.fit import Run
from sllc_core.run.setting import Stage
from sllc_core.run.settings import LIVE_FRACTIONS, PATH_SLIDERS
from sllc_core.solvers.l1.solve import solve_l1_program
from sllc_core.solvers.svm.solve import solve_hinge_path

_KNOTS_A_DECADE = 6
_HIGHEST_POWER = 7
"""The path ends at C = 10⁷, beyond which the classifier hardly changes."""
_MOST = (500_000, 150_000, 30_000_000)
"""Training rows, coordinates and cells, each counted once a class. More takes minutes or gigabytes."""


@dataclass(frozen=True, eq=False)
class ReasonableSets:
    """One two-class problem's R, at each of `LIVE_FRACTIONS`."""

    ranks: Indices
    """Each training row's rank. It is in every R of more rows than that."""
    means: Matrix
    landmarks: Indices
    """The training row with the largest |μᵀx|, which is the one landmark."""
    alignments: Vector
    """That row's μᵀx."""
    spreads: Vector
    """The root mean square of μᵀx over R."""


@dataclass(frozen=True, eq=False)
class ClassPath:
    """One two-class problem's fits, a knot a row."""

    costs: Vector
    weights: Matrix
    gains: Vector
    peaks: Vector
    """The largest |xᵀv| on the training rows."""
    regimes: list[FitRegime]


@dataclass(frozen=True, eq=False)
class SliderPath:
    """Every class's path, and the scores at each knot, which is one β when all rows are reasonable."""

    classes: list[ClassPath]
    confusions: Indices
    train_accuracies: Vector


def has_path(run: Run) -> bool:
    train, count = run.data.train, len(run.similarities)
    affordable = all(
        size * count <= most for size, most in zip((*train.shape, train.size), _MOST, strict=True)
    )
    return run.settings.regularizer == "frobenius" and affordable and not run.data.is_draft


def reasonable_counts(run: Run) -> list[int]:
    return [reasonable_count(fraction, len(run.data.train_labels)) for fraction in LIVE_FRACTIONS]


def reasonable_ranks(run: Run, problem: int) -> Indices:
    """Rank the rows by when they join R. The fit's own R comes first, whatever seed drew it."""
    order = reasonable_order(run.signs(problem), run.settings.seed)
    is_outside = ~np.isin(order, run.similarities[problem].reasonable_indices_)
    return np.argsort(order[np.argsort(is_outside, kind="stable")])


def reasonable_sets(run: Run) -> list[ReasonableSets]:
    problems = range(len(run.similarities))
    return run.stages.get("reasonable sets", lambda: [_reasonable_sets(run, each) for each in problems])


def held_fixed(run: Run) -> tuple[object, ...]:
    """The settings, after the embedding's, that decide a path's fits. Only one regulariser has a path."""
    return run.settings.key(Stage.LEARNER | Stage.LANDMARKS, without=(*PATH_SLIDERS, "regularizer"))


def path_key(run: Run) -> tuple[object, ...]:
    """The path's place in the cache. A new threshold counts the answers again, but refits nothing."""
    return "path", run.fitted.threshold, *held_fixed(run)


def slider_path(run: Run) -> SliderPath:
    return run.stages.get(path_key(run), lambda: _slider_path(run))


def _reasonable_sets(run: Run, problem: int) -> ReasonableSets:
    train, ranks, counts = run.data.train, reasonable_ranks(run, problem), np.array(reasonable_counts(run))
    members = ranks < counts[:, None]
    means = (members * run.signs(problem)) @ train / counts[:, None]
    along = means @ train.T
    landmarks = np.abs(along).argmax(axis=1)
    spreads = np.sqrt((along**2 * members).sum(axis=1) / counts)
    return ReasonableSets(ranks, means, landmarks, along[np.arange(len(counts)), landmarks], spreads)


def _slider_path(run: Run) -> SliderPath:
    data, answers = run.data, run.fitted.answers
    paths = run.stages.get(("class paths", *held_fixed(run)), lambda: _class_paths(run))
    scorers = np.stack([path.weights * path.gains[:, None] for path in paths], axis=2)
    return SliderPath(
        paths,
        np.array(
            [
                confusion(answers(data.test @ each), data.test_labels, len(data.dataset.classes))
                for each in scorers
            ]
        ),
        np.array([np.mean(answers(data.train @ each) == data.train_labels) for each in scorers]),
    )


def _class_paths(run: Run) -> list[ClassPath]:
    # Below C = 1/N every row is inside the margin, so v is proportional to C.
    lowest = -int(np.log10(len(run.data.train_labels))) - 2
    costs = np.logspace(lowest, _HIGHEST_POWER, (_HIGHEST_POWER - lowest) * _KNOTS_A_DECADE + 1)
    squared = np.array([np.sum(each.means[-1] ** 2) for each in reasonable_sets(run)]).clip(1e-30)
    return [_class_path(run, problem, costs * share) for problem, share in enumerate(squared / squared.max())]


def _class_path(run: Run, problem: int, costs: Vector) -> ClassPath:
    settings, signs = run.settings, run.signs(problem)
    rows, row_weights = scale_rows(run.data.train, signs), hinge_weights(settings.class_weight, signs)
    fits = run.stages.get(
        ("SVM path", problem, settings.balanced),
        lambda: solve_hinge_path(rows, costs, row_weights=row_weights, tol=1e-7),
    )
    gains, peaks, regimes = [], [], []
    for cost, fit in zip(costs, fits, strict=True):
        margins = rows @ fit.weights
        peaks.append(np.abs(margins).max() or 1.0)
        queries = margins[:, None] / peaks[-1]
        alpha = solve_l1_program(queries, None, settings.l1_penalty, row_weights=row_weights).alpha
        gains.append(alpha[0] / peaks[-1])
        inside, loss = margin_goodness(margins, 1.0), hinge_goodness(margins, 1.0)
        regimes.append(FitRegime.of(inside, loss, fit.objective / (cost * len(signs)), settings))
    return ClassPath(
        costs, np.array([fit.weights for fit in fits]), np.array(gains), np.array(peaks), regimes
    )
