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
from sllc_core.datasets.dataset import ColumnUnit, Layout
from sllc_core.datasets.preparation import CategoryInput, NumberInput, Preparation
from sllc_core.estimators.embedding import Ball, EmbeddingSteps
from sllc_core.estimators.fitted import Fitted, Landmarks, rows_held
from sllc_core.estimators.kernel_map import Kernel, KernelMap
from sllc_core.estimators.scaling import RobustScaling, Scaling
from sllc_core.evaluation.probabilities import Calibration
from sllc_core.model.archive import Archive, DamageError
from sllc_core.model.model import Model
from sllc_core.similarity import FactoredMatrix

_BAD_COLUMNS = "its description of the columns is not valid"


def _from_version_1(saved: dict[str, Any]) -> dict[str, Any]:
    """Add the keys that version 1 lacks. Its `scorers` stay, and take the place of the sums."""
    added: dict[str, Any] = {"robust": False, "threshold": 0.0, "probabilities": None}
    match saved.get("preparation"):
        case {"layout": dict(layout), **rest}:
            layout = {"measures": [], "classes": [], "text_labels": False} | layout
            added["preparation"] = rest | {"gappy": [], "layout": layout}
    if isinstance(kernel := saved.get("kernel"), dict):
        learned = kernel.get("prototypes") is True
        added["kernel"] = kernel | {"prototypes": learned, "of_rows": not learned}
    return saved | added


_MIGRATIONS = {1: _from_version_1}
"""By version, the step that brings a file's manifest to the next one."""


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
    """Build the model from a manifest of any version. Unknown keys and members are passed over."""
    for version, migrate in _MIGRATIONS.items():
        if saved["version"] <= version:
            saved = migrate(saved)
    classes, preparation = _classes(saved), read_preparation(saved.get("preparation"))
    shape = _declared_shape(saved, archive, preparation, 1 if len(classes) == 2 else len(classes))
    steps = _steps(saved, archive, preparation)
    is_sparse, threshold = preparation.sparse_width is not None, _number(saved, "threshold", -1e308)
    if threshold and len(classes) > 2:
        raise DamageError("it has a threshold, but more than two classes")
    if saved["version"] == 1:
        fitted = _fitted_from_scorers(saved, archive, steps, shape[0], len(classes), is_sparse=is_sparse)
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


def _declared_shape(
    saved: dict[str, Any], archive: Archive, preparation: Preparation, n_scores: int
) -> tuple[int, int]:
    """Give the shape of the sums, once the arrays whose size the manifest leaves open are seen to fit.

    Only their headers are read, since a small file can unpack to gigabytes.
    """
    size = preparation.sparse_width or len(preparation.output_names)
    is_sparse = preparation.sparse_width is not None
    if _field(saved, "kernel", dict | None) is not None:
        count, n_components = archive.shape("kernel/projection", None, None)
        archive.check_rows("kernel/basis", count, size, is_sparse=is_sparse)
        (size,), is_sparse = archive.shape("kernel/shift", n_components), False
    elif "kernel/projection.npy" in archive.names:
        raise DamageError("it has a kernel's arrays, but no kernel")
    archive.shape("ball/factor", size)
    size += _optional_number(_field(saved, "ball", dict), "constant") is not None
    if saved["version"] > 1:
        archive.shape("sums", size, n_scores)
    elif len(_field(saved, "scorers", list)) != n_scores:
        raise DamageError("the number of scorers does not fit the classes")
    else:
        for folder in (f"scorers/{number}" for number in range(n_scores)):
            archive.shape(f"{folder}/right", *archive.shape(f"{folder}/left", size, None))
            (count,) = archive.shape(f"{folder}/alpha", None)
            archive.check_rows(f"{folder}/landmarks", count, size, is_sparse=is_sparse)
    return size, n_scores


def _classes(saved: dict[str, Any]) -> tuple[Any, ...]:
    classes = _field(saved, "classes", list)
    if not all(isinstance(each, str | int | float) for each in classes) or not (
        2 <= len(set(map(str, classes))) == len(classes)
    ):
        raise DamageError("“classes” is not a list of two or more different labels")
    return tuple(classes)


def read_preparation(saved: object) -> Preparation:
    match saved:
        case {"inputs": [_, *_] as inputs, "sparse_width": None, "layout": layout, "gappy": list(gappy)}:
            marked = tuple(map(str, gappy))
            preparation = Preparation(tuple(map(_input, inputs)), None, _layout(layout), marked)
            if not set(marked) <= set(preparation.input_names):
                raise DamageError(_BAD_COLUMNS)
            if len(set(preparation.input_names)) < len(inputs):
                raise DamageError("two columns have the same name")
            return preparation
        case {"inputs": [], "sparse_width": int(width), "layout": layout}:
            if 0 < width <= limits.MAX_SPARSE_FEATURES:
                return Preparation((), width, _layout(layout))
    raise DamageError(_BAD_COLUMNS)


def _input(saved: object) -> NumberInput | CategoryInput:
    match saved:
        case {"name": str(name), "categories": list(categories), "fill": int(position)}:
            if all(isinstance(category, str) for category in categories) and 0 <= position < len(categories):
                return CategoryInput(name, tuple(categories), position)
        case {"name": str(name), "fill": float(median), **rest} if math.isfinite(median) and not rest:
            return NumberInput(name, median)
    raise DamageError(_BAD_COLUMNS)


def _layout(saved: object) -> Layout:
    match saved:
        case {
            "columns": list(columns),
            "label": str() | None as label,
            "index_base": 0 | 1 as base,
            "decimal": "." | "," as decimal,
            "measures": list(measures),
            "classes": list(classes),
            "text_labels": bool(as_text),
        } if all(isinstance(column, str) for column in columns):
            written = tuple(map(_measure, measures)), tuple(map(str, classes)), as_text
            return Layout(tuple(columns), label, int(base), decimal, *written)
    raise DamageError(_BAD_COLUMNS)


def _measure(saved: object) -> ColumnUnit:
    match saved:
        case [str(name), str(unit), float(size)]:
            return ColumnUnit(name, unit, size)
    raise DamageError(_BAD_COLUMNS)


def _steps(saved: dict[str, Any], archive: Archive, preparation: Preparation) -> EmbeddingSteps:
    width = preparation.sparse_width or len(preparation.output_names)
    is_sparse = preparation.sparse_width is not None
    scaling = _scaling(saved, archive, width, is_sparse=is_sparse)
    kernel, ball = _field(saved, "kernel", dict | None), _field(saved, "ball", dict)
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
        raise DamageError("sparse data has an offset")
    has_limits = "scaling/limits.npy" in archive.names
    return Scaling(offset, factor, archive.reals("scaling/limits", 2, width) if has_limits else None)


def _kernel_map(saved: dict[str, Any], archive: Archive, width: int, *, is_sparse: bool) -> KernelMap:
    name, degree = _field(saved, "name", str), _field(saved, "degree", int)
    if name not in ("gaussian", "polynomial") or not 0 < degree < 2**31:
        raise DamageError("its kernel is not known")
    projection = archive.reals("kernel/projection", None, None)
    if not projection.size:
        raise DamageError("kernel/projection is empty")
    return KernelMap(
        Kernel(name, _number(saved, "sigma", 1e-160, 1e154), degree),
        archive.rows("kernel/basis", len(projection), width, is_sparse=is_sparse),
        projection,
        archive.reals("kernel/shift", projection.shape[1]),
        learned=_field(saved, "prototypes", bool),
        of_rows=_field(saved, "of_rows", bool),
    )


def _fitted_from_scorers(
    saved: dict[str, Any],
    archive: Archive,
    steps: EmbeddingSteps,
    size: int,
    n_classes: int,
    *,
    is_sparse: bool,
) -> Fitted:
    """Build the fitted record from version 1's scorers, which hold A and each landmark."""
    landmarks = tuple(
        _landmarks(each, archive, f"scorers/{number}", size, is_sparse=is_sparse and not steps.kernel_map)
        for number, each in enumerate(saved["scorers"])
    )
    if any(((each.classes < -1) | (each.classes >= n_classes)).any() for each in landmarks):
        raise DamageError("a landmark has a class that the model lacks")
    with np.errstate(all="ignore"):
        sums = np.column_stack([each.summed() for each in landmarks])
    if not np.isfinite(sums).all():
        raise DamageError("its landmarks overflow")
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
        raise DamageError(f"“{key}” is missing or of the wrong type")
    return saved[key]


def _number(saved: Any, key: str, low: float = 0, high: float = 1e308) -> float:
    value = _field(saved, key, int | float)
    if not low <= value <= high:
        raise DamageError(f"“{key}” is out of range")
    return float(value)


def _optional_number(saved: Any, key: str, low: float = 0, high: float = 1e308) -> float | None:
    return None if _field(saved, key, object) is None else _number(saved, key, low, high)
