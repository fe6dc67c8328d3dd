"""The part of the stage that no slider changes: the rows, the plane, the baseline and the words."""

import re

import numpy as np
from scipy import sparse

from sllc_core.arrays import Indices, dense
from sllc_core.datasets.editing import is_editable
from sllc_core.datasets.edits import MOST_EDITS
from sllc_core.datasets.entries import DRAWN
from sllc_core.evaluation.methods import IN_EVERY_RUN
from sllc_core.figures.figure import Spec, packed_json
from sllc_core.figures.stage.columns import axis_labels, image_layout, source_columns
from sllc_core.figures.stage.fits import model_of
from sllc_core.figures.stage.prototypes import prototypes_of
from sllc_core.figures.stage.subset import Subset, digest, drawn_rows, is_plane, model_key
from sllc_core.figures.stage.view import first_anchors
from sllc_core.figures.stage.words import sliders, words
from sllc_core.figures.style import CLASS_COLOURS, METHOD_COLOURS, class_colour, class_symbol
from sllc_core.messages import Advice, shortened
from sllc_core.run.embedded import Embedded
from sllc_core.run.fit import Run
from sllc_core.run.plane import Plane, fit_plane, place
from sllc_core.run.setting import Stage
from sllc_core.run.slider_path import reasonable_ranks

_PAIRED_ROWS = 100
_LONGEST_NAME = 40


def scene_json(subset: Subset) -> str:
    return subset.run.stages.get(("stage scene", subset.key), lambda: packed_json(_scene(subset)))


def _scene(subset: Subset) -> Spec:
    run, dataset = subset.run, subset.run.dataset
    columns, pixels = run.stages.cache.get(
        ("stage columns", dataset.fingerprint, subset.rows.tobytes()),
        lambda: (found := source_columns(subset), image_layout(dataset, found)),
    )
    plane = fit_plane(run.data, drawn_rows(run.data), is_coarse=subset.is_coarse) if is_plane(run) else None
    ranks = np.full((len(run.similarities), len(subset.rows)), -1)
    for problem, row in enumerate(ranks):
        row[~subset.is_test] = reasonable_ranks(run, problem)[subset.train_positions]
    drawn = np.isin(subset.rows, subset.sample)
    labels = dataset.labels[subset.rows]
    rows = row_set(dataset.classes, dataset.source_rows[subset.rows], labels, subset.is_test, drawn)
    return rows | {
        "id": subset.key,
        "dataset": run.settings.dataset,
        "dataId": _data_id(run),
        "isCoarse": subset.is_coarse,
        "editing": {"firstAdded": dataset.first_added, "most": MOST_EDITS} if is_editable(dataset) else None,
        "showsTests": run.settings.dataset == DRAWN,
        "advice": [each for each in (*dataset.notices, *run.data.notices) if isinstance(each, Advice)],
        "modelId": model_key(run),
        "trainCount": len(run.data.split.train),
        "testCount": len(run.data.split.test),
        "rows": rows["rows"] | {"ranks": ranks, "embedded": subset.project(subset.embedded)},
        "paired": paired_rows(labels, np.flatnonzero(drawn & ~subset.is_test)),
        "firstAnchors": np.searchsorted(subset.rows, first_anchors(run)),
        "columns": columns,
        "isSparse": sparse.issparse(dataset.features),
        "hasTestFile": dataset.has_test_file,
        "pixels": pixels,
        "axes": axis_labels(subset, columns, images=pixels is not None),
        "plane": plane and plane_spec(run.data, plane, subset.rows) | {"probes": dense(plane.probes)},
        "prototypes": prototypes_of(run.data, columns, is_plane=is_plane(run)),
        "methods": [{"name": name, "colour": METHOD_COLOURS[name]} for name in IN_EVERY_RUN],
        "cosine": model_of(subset, run.cosine) if run.has_cosine else None,
        "sliders": sliders(),
        "words": words(subset, len(columns)),
    }


def _data_id(run: Run) -> str:
    """Identify the rows and their split, as they were before any edit or sample."""
    dataset = run.dataset
    return digest((dataset.provenance.whole or dataset.fingerprint, *run.settings.key(Stage.SPLIT)))


def row_set(
    classes: tuple[str, ...], numbers: Indices, labels: Indices, is_test: np.ndarray, is_drawn: np.ndarray
) -> Spec:
    """Describe rows that can be drawn, as a `RowSet` that has none of their cells."""
    shared = _shared_words(classes)
    briefs = [name[shared:] for name in classes]
    cuts = [shortened(briefs, room) for room in range(min(max(map(len, briefs)), _LONGEST_NAME) + 1)]
    looks = [
        {"name": name, "brief": briefs[at], "cuts": [each[at] for each in cuts]}
        | {"colour": class_colour(at), "symbol": class_symbol(at)}
        for at, name in enumerate(classes)
    ]
    rows = {"number": numbers, "label": labels, "isTest": 1 * is_test, "isDrawn": 1 * is_drawn}
    return {"classes": looks, "palette": CLASS_COLOURS, "rows": rows, "columns": [], "pixels": None}


def _shared_words(names: tuple[str, ...]) -> int:
    """The length of the words that all the names begin with, short of any whole name."""
    starts = [names[0][: gap.end()] for gap in re.finditer(r"[\s_]+", names[0])]
    shared = [start for start in starts if all(name[:-1].startswith(start) for name in names)]
    return max(map(len, shared), default=0)


def paired_rows(labels: Indices, candidates: Indices) -> Indices:
    """Evenly spaced rows, sorted by class, for the picture of row against row."""
    by_class = candidates[np.argsort(labels[candidates], kind="stable")]
    return by_class[np.linspace(0, len(by_class) - 1, min(len(by_class), _PAIRED_ROWS)).astype(np.intp)]


def plane_of(run: Run) -> Plane:
    """The run's plane, from its cache."""
    return run.stages.get("plane", lambda: fit_plane(run.data, drawn_rows(run.data)))


def plane_spec(data: Embedded, plane: Plane, rows: Indices) -> Spec:
    """Describe a plane's axes, and the places of some of the dataset's rows."""
    ranges, places = [plane.x[[0, -1]], plane.y[[0, -1]]], place(data, rows)
    return {"names": plane.axis_names, "size": len(plane.x), "range": ranges, "places": [*places.T]}
