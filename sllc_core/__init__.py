"""SLLC: learn a bilinear similarity, then a very sparse linear classifier on it.

The names in `__all__` are the public interface. Each is imported on first use, so that
`import sllc_core` and `sllc --help` do not wait for scikit-learn.
"""

from importlib import import_module
from typing import Any

from sllc_core import _old_paths

__version__ = "1.0.0"
_old_paths.keep_alive()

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
    "ReadOptions": "reading.options",
    "Settings": "run.settings",
    "dataset_from_points": "datasets.rules",
    "fit_run": "run.fit",
    "load_builtin": "datasets.catalogue",
    "load_model": "model.file",
    "read_dataset": "reading.read",
    "save_model": "model.file",
    "select_classes": "datasets.rules",
    "stability_bound": "bounds",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
