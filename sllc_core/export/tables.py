"""A run's results, and predictions, as tables."""

import numpy as np
import pandas as pd
from scipy import sparse

from sllc_core.arrays import Indices
from sllc_core.estimators.one_against_rest import class_scores
from sllc_core.figures.stage.subset import subset_of
from sllc_core.figures.stage.view import View
from sllc_core.model.model import Model
from sllc_core.model.prediction import Predictions, predict_test_rows
from sllc_core.model.reasons.contributions import Contributions
from sllc_core.reading.read import Table
from sllc_core.run.fit import Run
from sllc_core.run.landmarks import describe_landmarks
from sllc_core.run.similarity_map import corner_places, map_view
from sllc_core.similarity import FactoredMatrix

_MOST_MATRIX_CELLS = 1_100_000


def point_table(run: Run) -> pd.DataFrame:
    """The rows of a plane as they now are, with their classes."""
    dataset = run.dataset
    cells = dataset.features.toarray() if sparse.issparse(dataset.features) else dataset.features
    points = pd.DataFrame(cells, columns=list(dataset.feature_names))
    return _beside(points, pd.DataFrame({dataset.label_name: np.take(dataset.classes, dataset.labels)}))


def matrix_is_factored(run: Run) -> bool:
    """Whether A has too many entries to write out."""
    return sum(each.matrix_.size**2 for each in run.similarities) > _MOST_MATRIX_CELLS


def matrix_table(run: Run) -> pd.DataFrame:
    """A, or its factors. With more than two classes, their matrices follow each other."""
    names, blocks = run.data.coordinate_names, []
    factored = matrix_is_factored(run)
    for name, learner in zip(run.dataset.classes, run.similarities, strict=False):
        own = pd.DataFrame(({"class": name} if len(run.similarities) > 1 else {}) | {"coordinate": names})
        values = _factors(learner.matrix_) if factored else pd.DataFrame(learner.A_, columns=list(names))
        blocks.append(_beside(own, values))
    return pd.concat(blocks, ignore_index=True).fillna(0.0)


def _factors(matrix: FactoredMatrix) -> pd.DataFrame:
    """A[i, j] = Σₖ left_k[i] · right_k[j], plus `identity` where i = j."""
    columns = {
        f"{side}_{number}": column
        for side, factor in (("left", matrix.left), ("right", matrix.right))
        for number, column in enumerate(factor.T, 1)
    }
    return pd.DataFrame(columns | {"identity": int(matrix.identity)})


def map_table(run: Run, problem: int = 0, anchors: tuple[int, int] | None = None) -> pd.DataFrame:
    """Every row's place in both maps, as on the stage. A map that is a line has one principal component."""
    data = run.data
    rows = np.concatenate([data.split.train, data.split.test])
    table = pd.DataFrame(
        {
            "row": run.dataset.source_rows[rows],
            "split": np.repeat(["train", "test"], [len(data.split.train), len(data.split.test)]),
            "class": _named(run.dataset.labels[rows], run.dataset.classes),
        }
    )
    for outcome in run.outcomes:
        if len(outcome.classifiers) > 1 and not anchors:
            scores = np.vstack([class_scores(outcome.classifiers, part) for part in (data.train, data.test)])
            drawn = np.flatnonzero(np.isin(data.split.train, subset_of(run, View()).sample))
            places, axes = corner_places(scores, drawn), ["x", "y"]
        else:
            view = map_view(run, outcome, problem, anchors)
            places = np.vstack([view(data.train), view(data.test)])
            components = ["pc1"] if view.is_line else ["pc1", "pc2"]
            axes = [f"similarity_to_row_{row}" for row in anchors] if anchors else components
        for axis, values in zip(axes, places.T, strict=False):
            table[f"{outcome.name.lower()}_{axis}"] = values
    return table.iloc[np.argsort(rows)].reset_index(drop=True)


def landmark_table(run: Run) -> pd.DataFrame:
    """Both methods' landmarks, with their original values. Sparse rows list theirs in one column."""
    found = [(outcome.name, each) for outcome in run.outcomes for each in describe_landmarks(run, outcome)]
    own = pd.DataFrame(
        [(method, each.source_row, each.label, each.speaks_for, each.alpha) for method, each in found],
        columns=["method", "row", "class", "scores_for", "alpha"],
    )
    values = [each.values for _, each in found]
    if sparse.issparse(run.dataset.features):
        return own.assign(values=[", ".join(f"{name}: {x!r}" for name, x in row.items()) for row in values])
    return _beside(own, pd.DataFrame(values, columns=list(run.dataset.feature_names)))


def prediction_table(predictions: Predictions) -> pd.DataFrame:
    """List the predictions, with the rows' own labels and identifiers where they have any."""
    model = predictions.model
    table = pd.DataFrame(
        {"row": predictions.source_rows, "prediction": _named(predictions.predicted, model.class_names)}
    )
    if predictions.labels is not None:
        table["label"] = predictions.labels
    names = ["score"] if model.n_scores == 1 else [f"score_{name}" for name in model.class_names]
    table[names] = predictions.scores
    if predictions.probabilities is not None:
        table[[name.replace("score", "probability", 1) for name in names]] = predictions.probabilities[
            :, -len(names) :
        ]
    return table if predictions.identifiers is None else _beside(table, predictions.identifiers)


def term_table(predictions: Predictions, position: int) -> pd.DataFrame:
    """One row's explanation. For each class, the terms sum to its score."""
    return pd.DataFrame(
        [
            (each.speaks_for, each.source_row, each.label, each.similarity, each.alpha, each.value)
            for each in predictions.explain(position)
        ],
        columns=["scores_for", "landmark_row", "landmark_class", "similarity", "alpha", "term"],
    )


def contribution_table(model: Model, found: Contributions) -> pd.DataFrame:
    """List the contributions, by score and then by size. `error` is half a 95% interval."""
    names, cells, classes = found.names(model), [*found.cells, None], model.scored_classes
    # A column that changes nothing gets 0, not rounding noise.
    values, errors = (np.where(np.abs(each) < 1e-13, 0, each) for each in (found.values, found.errors))
    return pd.DataFrame(
        [
            (names[at], cells[at], classes[scorer], values[at, scorer], errors[at, scorer])
            for scorer in np.argsort(-found.scores, kind="stable")
            for at in np.argsort(-np.abs(found.values[:, scorer]), kind="stable")
        ],
        columns=["column", "value", "scores_for", "contribution", "error"],
    )


def run_prediction_table(
    run: Run, table: Table | None = None, test_table: Table | None = None
) -> pd.DataFrame:
    """The test rows, with cosine's answer beside SLLC's."""
    cosine = _named(run.cosine.predictions, run.dataset.classes)
    return prediction_table(predict_test_rows(run, table, test_table)).assign(cosine_prediction=cosine)


def _named(positions: Indices, classes: tuple[str, ...]) -> pd.Categorical:
    return pd.Categorical.from_codes(positions, pd.Index(classes))


def _beside(own: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Join two tables, and rename any column of the user's that has the name of one of ours."""
    clashing = {name: f"{name} (data)" for name in own.columns}
    return pd.concat([own, theirs.rename(columns=clashing)], axis=1)
