"""Version 1 of the model file, as docs/models.md describes it.

Every key and array is named here, so that no change to a class can change the format. Files of this version
must load for ever: a change that an old reader would misread needs a new version beside this one.
"""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from sllc_core.arrays import Rows
from sllc_core.datasets import limits
from sllc_core.datasets.dataset import Layout, Measure
from sllc_core.datasets.preparation import CategoryInput, NumberInput, Preparation
from sllc_core.estimators.embedding import Ball, EmbeddingSteps, Scaling
from sllc_core.estimators.kernel_map import Kernel, KernelMap
from sllc_core.model.archive import Archive, Flaw
from sllc_core.model.model import Model, Scorer
from sllc_core.similarity import FactoredMatrix

_BAD_COLUMNS = "its description of the columns is not valid"
_LATER: dict[str, object] = {"measures": [], "classes": [], "text_labels": False}
"""The layout's optional keys, and what their absence means."""


def describe(model: Model) -> dict[str, Any]:
    kernel_map, ball = model.steps.kernel_map, model.steps.ball
    return {
        "classes": list(model.classes),
        "preparation": describe_preparation(model.preparation),
        "fills_missing": model.fills_missing,
        "kernel": kernel_map
        and {
            "name": kernel_map.kernel.name,
            "sigma": float(kernel_map.kernel.sigma),
            "degree": int(kernel_map.kernel.degree),
            **({"prototypes": True} if kernel_map.learned else {}),
        },
        "ball": {"constant": ball.constant, "radius": float(ball.radius)},
        "scorers": [{"identity": bool(each.matrix.identity), "scale": each.scale} for each in model.scorers],
        "settings": dict(model.settings),
        "data_name": model.data_name,
        "test_accuracy": model.test_accuracy,
    }


def describe_preparation(preparation: Preparation) -> dict[str, Any]:
    return {
        "inputs": [asdict(column) for column in preparation.inputs],
        "sparse_width": preparation.sparse_width,
        "layout": {
            key: each for key, each in asdict(preparation.layout).items() if each or key not in _LATER
        },
    }


def arrays(model: Model) -> dict[str, Rows]:
    steps = model.steps
    named: dict[str, Rows] = {
        "scaling/offset": steps.scaling.offset,
        "scaling/factor": steps.scaling.factor,
        "ball/factor": steps.ball.factor,
    }
    if steps.kernel_map:
        named["kernel/basis"] = steps.kernel_map.basis
        named["kernel/projection"] = steps.kernel_map.projection
        named["kernel/shift"] = steps.kernel_map.shift
    for number, scorer in enumerate(model.scorers):
        named |= {
            f"scorers/{number}/left": scorer.matrix.left,
            f"scorers/{number}/right": scorer.matrix.right,
            f"scorers/{number}/landmarks": scorer.landmarks,
            f"scorers/{number}/source_rows": scorer.source_rows,
            f"scorers/{number}/classes": scorer.landmark_classes,
            f"scorers/{number}/alpha": scorer.alpha,
            f"scorers/{number}/weights": scorer.weights,
        }
    return named


def read(saved: dict[str, Any], archive: Archive) -> Model:
    """Keys and members that are not named here are passed over."""
    classes, described = _classes(saved), _field(saved, "scorers", list)
    if len(described) != (1 if len(classes) == 2 else len(classes)):
        raise Flaw("the number of scorers does not fit the classes")
    preparation = read_preparation(saved.get("preparation"))
    steps = _steps(saved, archive, preparation)
    size = len(steps.ball.factor) + (steps.ball.constant is not None)
    is_sparse = preparation.sparse_width is not None and steps.kernel_map is None
    scorers = tuple(
        _scorer(each, archive, f"scorers/{number}", size, is_sparse=is_sparse)
        for number, each in enumerate(described)
    )
    if any(
        ((each.landmark_classes < -1) | (each.landmark_classes >= len(classes))).any() for each in scorers
    ):
        raise Flaw("a landmark has a class that the model lacks")
    return Model(
        preparation,
        steps,
        scorers,
        classes,
        _field(saved, "fills_missing", bool),
        _field(saved, "settings", dict),
        _field(saved, "data_name", str | None),
        _optional_number(saved, "test_accuracy", 0, 1),
    )


def _classes(saved: dict[str, Any]) -> tuple[Any, ...]:
    classes = _field(saved, "classes", list)
    if not all(isinstance(each, str | int | float) for each in classes) or not (
        2 <= len(set(map(str, classes))) == len(classes)
    ):
        raise Flaw("“classes” is not a list of two or more different labels")
    return tuple(classes)


def read_preparation(saved: object) -> Preparation:
    match saved:
        case {"inputs": [_, *_] as inputs, "sparse_width": None, "layout": layout}:
            preparation = Preparation(tuple(map(_input, inputs)), None, _layout(layout))
            if len(set(preparation.input_names)) < len(inputs):
                raise Flaw("two columns have the same name")
            return preparation
        case {"inputs": [], "sparse_width": int(width), "layout": layout}:
            if 0 < width <= limits.MAX_SPARSE_FEATURES:
                return Preparation((), width, _layout(layout))
    raise Flaw(_BAD_COLUMNS)


def _input(saved: object) -> NumberInput | CategoryInput:
    match saved:
        case {"name": str(name), "categories": list(categories), "fill": int(position)}:
            if all(isinstance(category, str) for category in categories) and 0 <= position < len(categories):
                return CategoryInput(name, tuple(categories), position)
        case {"name": str(name), "fill": float(median), **rest} if math.isfinite(median) and not rest:
            return NumberInput(name, median)
    raise Flaw(_BAD_COLUMNS)


def _layout(saved: object) -> Layout:
    match saved:
        case {
            "columns": list(columns),
            "label": str() | None as label,
            "index_base": 0 | 1 as base,
            "decimal": "." | "," as decimal,
            **rest,
        } if all(isinstance(column, str) for column in columns):
            match _LATER | rest:
                case {"measures": list(measures), "classes": list(classes), "text_labels": bool(as_text)}:
                    written = tuple(map(_measure, measures)), tuple(map(str, classes)), as_text
                    return Layout(tuple(columns), label, int(base), decimal, *written)
    raise Flaw(_BAD_COLUMNS)


def _measure(saved: object) -> Measure:
    match saved:
        case [str(name), str(unit), float(size)]:
            return Measure(name, unit, size)
    raise Flaw(_BAD_COLUMNS)


def _steps(saved: dict[str, Any], archive: Archive, preparation: Preparation) -> EmbeddingSteps:
    width = preparation.sparse_width or len(preparation.output_names)
    scaling = Scaling(archive.reals("scaling/offset", width), archive.reals("scaling/factor", width))
    is_sparse = preparation.sparse_width is not None
    if is_sparse and scaling.offset.any():
        raise Flaw("sparse data has an offset")
    kernel, ball = _field(saved, "kernel", dict | None), _field(saved, "ball", dict)
    if kernel is None and "kernel/projection.npy" in archive.names:
        raise Flaw("it has a kernel's arrays, but no kernel")
    kernel_map = None if kernel is None else _kernel_map(kernel, archive, width, is_sparse=is_sparse)
    factor = archive.reals("ball/factor", len(kernel_map.shift) if kernel_map else width)
    return EmbeddingSteps(
        scaling, kernel_map, Ball(factor, _optional_number(ball, "constant"), _number(ball, "radius"))
    )


def _kernel_map(saved: dict[str, Any], archive: Archive, width: int, *, is_sparse: bool) -> KernelMap:
    name, degree = _field(saved, "name", str), _field(saved, "degree", int)
    if name not in ("gaussian", "polynomial") or not 0 < degree < 2**31:
        raise Flaw("its kernel is not known")
    projection = archive.reals("kernel/projection", None, None)
    if not projection.size:
        raise Flaw("kernel/projection is empty")
    return KernelMap(
        Kernel(name, _number(saved, "sigma", 1e-160, 1e154), degree),
        archive.rows("kernel/basis", len(projection), width, is_sparse=is_sparse),
        projection,
        archive.reals("kernel/shift", projection.shape[1]),
        learned=saved.get("prototypes") is True,
    )


def _scorer(saved: Any, archive: Archive, folder: str, size: int, *, is_sparse: bool) -> Scorer:
    left, alpha = archive.reals(f"{folder}/left", size, None), archive.reals(f"{folder}/alpha", None)
    scorer = Scorer(
        FactoredMatrix(left, archive.reals(f"{folder}/right", *left.shape), _field(saved, "identity", bool)),
        archive.rows(f"{folder}/landmarks", len(alpha), size, is_sparse=is_sparse),
        archive.whole_numbers(f"{folder}/source_rows", len(alpha)),
        archive.whole_numbers(f"{folder}/classes", len(alpha)),
        alpha,
        _number(saved, "scale", math.ulp(0)),
        archive.reals(f"{folder}/weights", None),
    )
    if not _weights_agree(scorer):
        raise Flaw(f"{folder}/weights does not follow from the landmarks")
    return scorer


def _weights_agree(scorer: Scorer) -> bool:
    """Otherwise an explanation's terms would not sum to the score. Landmarks lie in the unit ball."""
    with np.errstate(all="ignore"):
        expected = scorer.alpha @ scorer.landmark_factor() / scorer.scale
        slack = 1e-9 * np.abs(scorer.alpha).sum() / scorer.scale
        return expected.shape == scorer.weights.shape and bool(
            (abs(expected - scorer.weights) <= slack).all()
        )


def _field(saved: Any, key: str, kind: Any) -> Any:
    if not isinstance(saved, dict) or key not in saved or not isinstance(saved[key], kind):
        raise Flaw(f"“{key}” is missing or of the wrong type")
    return saved[key]


def _number(saved: Any, key: str, low: float = 0, high: float = 1e308) -> float:
    value = _field(saved, key, int | float)
    if not low <= value <= high:
        raise Flaw(f"“{key}” is out of range")
    return float(value)


def _optional_number(saved: Any, key: str, low: float = 0, high: float = 1e308) -> float | None:
    return None if _field(saved, key, object) is None else _number(saved, key, low, high)
