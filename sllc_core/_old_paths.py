"""Import paths that released programs and pickles name, and where those modules are now."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "data": "datasets",
    "data.catalogue": "datasets.catalogue",
    "data.dataset": "datasets.dataset",
    "data.options": "reading.options",
    "data.preparation": "datasets.preparation",
    "estimators.ball": "estimators.embedding",
    "estimators.cosine": "estimators.sparse_classifier",
    "estimators.scaling": "estimators.embedding",
    "experiments": "run",
    "experiments.comparison": "studies.comparison",
    "experiments.comparison.overfitting": "studies.comparison.overfitting",
    "experiments.comparison.protocol": "studies.comparison.protocol",
    "experiments.settings": "run.settings",
    "export.model": "model.model",
}


class OldPaths(MetaPathFinder, Loader):
    """Gives an old path a module that hands out the names of the new one."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, inner = name.partition(".")
        return ModuleSpec(name, self, is_package=True) if package == "sllc_core" and inner in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        new = import_module(f"sllc_core.{MOVED[module.__name__.partition('.')[2]]}")
        # A package's own submodules must not hide the old ones of the same name.
        kept = {name: value for name, value in vars(new).items() if not isinstance(value, ModuleType)}
        vars(module).update({name: value for name, value in kept.items() if not name.startswith("__")})


def keep_alive() -> None:
    sys.meta_path.insert(0, OldPaths())
