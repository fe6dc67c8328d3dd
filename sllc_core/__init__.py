"""SLLC: learn a bilinear similarity, then a very sparse linear classifier on it.

The names in `__all__` are the public interface. Each is imported on first use, so that
`import sllc_core` and `sllc --help` do not wait for scikit-learn.
"""

from importlib import import_module
from typing import Any

__version__ = "1.0.0"

_HOMES = {
    "ITML": "baselines.itml",
    "LMNN": "baselines.lmnn",
    "OnlineSLLC": "estimators.online",
    "SLLC": "estimators.sllc",
    "SLLCClassifier": "estimators.classifier",
    "SLLCClassifierCV": "estimators.tuned",
    "SparseSimilarityClassifier": "estimators.sparse_classifier",
    "SLLCError": "errors",
    "SLLCWarning": "errors",
    "ReadOptions": "data.options",
    "Settings": "experiments.settings",
    "dataset_from_points": "data.assembly",
    "fit_run": "experiments.run",
    "load_builtin": "data.catalogue",
    "load_model": "export.model_file",
    "read_dataset": "data.reading",
    "save_model": "export.model_file",
    "select_classes": "data.assembly",
    "stability_bound": "bounds",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
