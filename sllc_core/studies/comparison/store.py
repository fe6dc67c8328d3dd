"""Finished points on disk, so that an interrupted run resumes."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path

import sllc_core
from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.downloads import cache_folder
from sllc_core.evaluation.scores import Attempt
from sllc_core.studies.comparison.protocol import Protocol

_PACKAGE = Path(sllc_core.__file__).parent


@cache
def code_fingerprint() -> str:
    """Hash all of the package's code and the versions of the numerical libraries."""
    digest = hashlib.sha256(repr([version(name) for name in ("numpy", "scipy", "scikit-learn")]).encode())
    for path in sorted(_PACKAGE.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


@dataclass(frozen=True)
class Store:
    """One small file for each method and run, named by a hash of everything that affects it."""

    folder: Path = field(default_factory=lambda: cache_folder() / "results")
    fresh: bool = False
    """Ignore what is there, and replace it."""
    notices: set[str] = field(default_factory=set, compare=False)

    def load(self, dataset: Dataset, protocol: Protocol, method: str, run: int) -> Attempt | None:
        """Read a saved result. Give None if it is not there, or its file is damaged."""
        if not self.fresh:
            with suppress(OSError, ValueError, TypeError, KeyError):
                return Attempt.from_json(json.loads(self._path(dataset, protocol, method, run).read_bytes()))
        return None

    def save(self, dataset: Dataset, protocol: Protocol, outcome: Attempt) -> None:
        """Write a result, unless it failed, so that a failure is tried again."""
        if outcome.problem:
            return
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            path = self._path(dataset, protocol, outcome.method, outcome.run)
            path.write_text(json.dumps(asdict(outcome)), encoding="utf-8")  # `load` passes over half a file
        except OSError as error:
            self.notices.add(
                f"Results could not be saved in {self.folder} ({error.strerror}), so this run cannot resume."
            )

    def _path(self, dataset: Dataset, protocol: Protocol, method: str, run: int) -> Path:
        key = repr((code_fingerprint(), dataset.fingerprint, protocol, method, run))
        return self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
