"""What a model file holds, as docs/models.md describes it.

Every key and array is named here, so that no change to a class can change the format. Version 2 is written,
and every version is read for ever.
"""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from sllc_core.arrays import Rows
from sllc_core.datasets import limits
from sllc_core.datasets.dataset import Layout, Measure
from sllc_core.datasets.preparation import CategoryInput, NumberInput, Preparation
from sllc_core.estimators.embedding import Ball, EmbeddingSteps
from sllc_core.estimators.fitted import Fitted, Landmarks, rows_held
from sllc_core.estimators.kernel_map import Kernel, KernelMap
from sllc_core.estimators.scaling import RobustScaling, Scaling
from sllc_core.evaluation.probabilities import Calibration
from sllc_core.model.archive import Archive, Flaw
from sllc_core.model.model import Model
from sllc_core.similarity import FactoredMatrix

_BAD_COLUMNS = "its description of the columns is not valid"
_MIGRATIONS: dict[int, dict[str, Any]] = {
    1: {"robust": False, "threshold": 0.0, "probabilities": None, "rows_held": ""},
}
"""By an older version, the keys that its files lack. Version 1 also holds its landmarks one by one."""
_OPTIONAL: dict[str, object] = {"gappy": [], "measures": [], "classes": [], "text_labels": False}
"""The keys of the preparation and its layout that may be absent, and what that means."""


def describe(model: Model) -> dict[str, Any]:
    fitted, kernel_map, ball = model.fitted, model.steps.kernel_map, model.steps.ball
    return {
        "classes": list(model.classes),
        "preparation": describe_preparation(model.preparation),
        "fills_missing": model.fills_missing,
        "robust": isinstance(model.steps.scaling, RobustScaling),
        "kernel": kernel_map
        and {
            "name": kernel_map.kernel.name,
            "sigma": float(kernel_map.kernel.sigma),
            "degree": int(kernel_map.kernel.degree),
            "prototypes": kernel_map.learned,
            "of_rows": kernel_map.of_rows,
        },
        "ball": {"constant": ball.constant, "radius": float(ball.radius)},
        "landmarks": fitted.n_landmarks,
        "threshold": float(fitted.threshold),
        "probabilities": fitted.calibration and asdict(fitted.calibration),
        "rows_held": fitted.rows_held,
        "settings": dict(model.settings),
        "data_name": model.data_name,
        "test_accuracy": model.test_accuracy,
    }


def describe_preparation(preparation: Preparation) -> dict[str, Any]:
    return {
        "inputs": [asdict(column) for column in preparation.inputs],
        "gappy": list(preparation.gappy),
        "sparse_width": preparation.sparse_width,
        "layout": asdict(preparation.layout),
    }


def arrays(model: Model) -> dict[str, Rows]:
    scaling, kernel_map = model.steps.scaling, model.steps.kernel_map
    named: dict[str, Rows] = {
        "scaling/offset": scaling.offset,
        "scaling/factor": scaling.factor,
        "ball/factor": model.steps.ball.factor,
        "sums": model.fitted.sums,
    }
    if scaling.limits is not None:
        named["scaling/limits"] = scaling.limits
    if isinstance(scaling, RobustScaling):
        named["scaling/weights"] = scaling.weights
    if kernel_map:
        named["kernel/basis"] = kernel_map.basis
        named["kernel/projection"] = kernel_map.projection
        named["kernel/shift"] = kernel_map.shift
    return named


def read(saved: dict[str, Any], archive: Archive) -> Model:
    """Keys and members that are not named here are passed over."""
    saved = saved | _MIGRATIONS.get(saved["version"], {})
    classes, preparation = _classes(saved), read_preparation(saved.get("preparation"))
    steps = _steps(saved, archive, preparation)
    shape = (
        len(steps.ball.factor) + (steps.ball.constant is not None),
        1 if len(classes) == 2 else len(classes),
    )
    is_sparse, threshold = preparation.sparse_width is not None, _number(saved, "threshold", -1e308)
    if threshold and len(classes) > 2:
        raise Flaw("it has a threshold, but more than two classes")
    if saved["version"] == 1:
        fitted = _one_by_one(saved, archive, steps, shape, len(classes), is_sparse=is_sparse)
    else:
        slopes = _field(saved, "probabilities", dict | None)
        fitted = Fitted(
            steps,
            archive.reals("sums", *shape),
            int(_number(saved, "landmarks")),
            is_sparse,
            threshold=threshold,
            calibration=slopes
            and Calibration(*(_number(slopes, side, 1e-9, 1e9) for side in ("below", "above"))),
            rows_held=_field(saved, "rows_held", str),
        )
    return Model(
        preparation,
        fitted,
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
        case {"inputs": [_, *_] as inputs, "sparse_width": None, "layout": layout, **rest}:
            gappy = tuple(map(str, _field(_OPTIONAL | rest, "gappy", list)))
            preparation = Preparation(tuple(map(_input, inputs)), None, _layout(layout), gappy)
            if not set(gappy) <= set(preparation.input_names):
                raise Flaw(_BAD_COLUMNS)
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
            match _OPTIONAL | rest:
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
    is_sparse = preparation.sparse_width is not None
    scaling = _scaling(saved, archive, width, is_sparse=is_sparse)
    kernel, ball = _field(saved, "kernel", dict | None), _field(saved, "ball", dict)
    if kernel is None and "kernel/projection.npy" in archive.names:
        raise Flaw("it has a kernel's arrays, but no kernel")
    kernel_map = None if kernel is None else _kernel_map(kernel, archive, width, is_sparse=is_sparse)
    factor = archive.reals("ball/factor", len(kernel_map.shift) if kernel_map else width)
    return EmbeddingSteps(
        scaling, kernel_map, Ball(factor, _optional_number(ball, "constant"), _number(ball, "radius"))
    )


def _scaling(saved: dict[str, Any], archive: Archive, width: int, *, is_sparse: bool) -> Scaling:
    offset, factor = archive.reals("scaling/offset", width), archive.reals("scaling/factor", width)
    if _field(saved, "robust", bool):
        limits, weights = archive.reals("scaling/limits", 2, width), archive.reals("scaling/weights", width)
        return RobustScaling(offset, factor, limits=limits, weights=weights, keeps_zeros=is_sparse)
    if is_sparse and offset.any():
        raise Flaw("sparse data has an offset")
    has_limits = "scaling/limits.npy" in archive.names
    return Scaling(offset, factor, archive.reals("scaling/limits", 2, width) if has_limits else None)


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
        of_rows=saved.get("of_rows", saved.get("prototypes") is not True) is True,
    )


def _one_by_one(
    saved: dict[str, Any],
    archive: Archive,
    steps: EmbeddingSteps,
    shape: tuple[int, int],
    n_classes: int,
    *,
    is_sparse: bool,
) -> Fitted:
    """Version 1's scorers, which hold A and each landmark."""
    described = _field(saved, "scorers", list)
    if len(described) != shape[1]:
        raise Flaw("the number of scorers does not fit the classes")
    landmarks = tuple(
        _landmarks(each, archive, f"scorers/{number}", shape[0], is_sparse=is_sparse and not steps.kernel_map)
        for number, each in enumerate(described)
    )
    if any(((each.classes < -1) | (each.classes >= n_classes)).any() for each in landmarks):
        raise Flaw("a landmark has a class that the model lacks")
    with np.errstate(all="ignore"):
        sums = np.column_stack([each.summed() for each in landmarks])
    if not np.isfinite(sums).all():
        raise Flaw("its landmarks overflow")
    count = len(np.unique(np.concatenate([each.numbers for each in landmarks])))
    return Fitted(steps, sums, count, is_sparse, landmarks, rows_held=rows_held(steps, landmarks))


def _landmarks(saved: Any, archive: Archive, folder: str, size: int, *, is_sparse: bool) -> Landmarks:
    left, alpha = archive.reals(f"{folder}/left", size, None), archive.reals(f"{folder}/alpha", None)
    return Landmarks(
        FactoredMatrix(left, archive.reals(f"{folder}/right", *left.shape), _field(saved, "identity", bool)),
        archive.rows(f"{folder}/landmarks", len(alpha), size, is_sparse=is_sparse),
        archive.whole_numbers(f"{folder}/source_rows", len(alpha)),
        archive.whole_numbers(f"{folder}/classes", len(alpha)),
        alpha,
        _number(saved, "scale", math.ulp(0)),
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
