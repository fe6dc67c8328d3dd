"""The part of the stage that no slider changes: the rows, the plane, the baseline and the words."""

import re

import numpy as np
from scipy import sparse

from sllc_core.arrays import Indices, dense
from sllc_core.evaluation.methods import IN_EVERY_RUN
from sllc_core.figures import style
from sllc_core.figures.figure import Spec, packed_json
from sllc_core.figures.points import drawn_rows
from sllc_core.figures.stage.cast import Cast, digest, is_plane, model_key
from sllc_core.figures.stage.columns import axis_labels, image_layout, source_columns
from sllc_core.figures.stage.fits import model_of
from sllc_core.figures.stage.prototypes import prototypes_of
from sllc_core.figures.stage.view import first_anchors
from sllc_core.figures.stage.words import sliders, words
from sllc_core.run.plane import fit_plane
from sllc_core.run.setting import Stage
from sllc_core.run.slider_path import reasonable_ranks

_PAIRED_ROWS = 100


def scene_json(cast: Cast) -> str:
    return cast.run.stages.get(("stage scene", cast.key), lambda: packed_json(_scene(cast)))


def _scene(cast: Cast) -> Spec:
    run, dataset = cast.run, cast.run.dataset
    columns = source_columns(cast)
    pixels = image_layout(dataset, columns)
    ranks = np.full((len(run.similarities), len(cast.rows)), -1)
    for problem, row in enumerate(ranks):
        row[~cast.is_test] = reasonable_ranks(run, problem)[cast.train_positions]
    shared = _shared_words(dataset.classes)
    drawn = np.isin(cast.rows, cast.sample)
    return {
        "id": cast.key,
        "dataId": digest((dataset.fingerprint, *run.settings.key(Stage.SPLIT))),
        "modelId": model_key(run),
        "classes": [
            {
                "name": name,
                "brief": name[shared:],
                "colour": style.class_colour(position),
                "symbol": style.class_symbol(position),
            }
            for position, name in enumerate(dataset.classes)
        ],
        "palette": style.CLASS_COLOURS,
        "trainCount": len(run.data.split.train),
        "testCount": len(run.data.split.test),
        "rows": {
            "number": dataset.source_rows[cast.rows],
            "label": dataset.labels[cast.rows],
            "isTest": cast.is_test.astype(int),
            "isDrawn": drawn.astype(int),
            "ranks": ranks,
            "embedded": cast(cast.embedded),
        },
        "paired": _paired(dataset.labels[cast.rows], np.flatnonzero(drawn & ~cast.is_test)),
        "firstAnchors": np.searchsorted(cast.rows, first_anchors(run)),
        "columns": columns,
        "isSparse": sparse.issparse(dataset.features),
        "hasTestFile": dataset.n_train is not None,
        "pixels": pixels,
        "axes": axis_labels(cast, columns, images=pixels is not None),
        "plane": _plane(cast) if is_plane(run) else None,
        "prototypes": prototypes_of(run.data, columns, is_plane=is_plane(run)),
        "methods": [{"name": name, "colour": style.METHOD_COLOURS[name]} for name in IN_EVERY_RUN],
        "cosine": model_of(cast, run.cosine) if run.has_cosine else None,
        "sliders": sliders(),
        "words": words(cast, len(columns)),
    }


def _shared_words(names: tuple[str, ...]) -> int:
    """The length of the words that all the names begin with, short of any whole name."""
    starts = [names[0][: gap.end()] for gap in re.finditer(r"[\s_]+", names[0])]
    shared = [start for start in starts if all(name[:-1].startswith(start) for name in names)]
    return max(map(len, shared), default=0)


def _paired(labels: Indices, candidates: Indices) -> Indices:
    """Evenly spaced rows, sorted by class, for the picture of row against row."""
    by_class = candidates[np.argsort(labels[candidates], kind="stable")]
    return by_class[np.linspace(0, len(by_class) - 1, min(len(by_class), _PAIRED_ROWS)).astype(np.intp)]


def _plane(cast: Cast) -> Spec:
    data = cast.run.data
    plane = fit_plane(data, drawn_rows(data))
    return {
        "names": plane.axis_names,
        "size": len(plane.x),
        "range": [plane.x[[0, -1]], plane.y[[0, -1]]],
        "probes": dense(plane.probes),
        "places": [*plane.place(data, cast.rows).T],
    }
