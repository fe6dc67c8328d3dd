"""Finished points on disk, so that an interrupted run resumes."""

import hashlib
import json
import uuid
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
    """Changes with any of the package's code, wherever it lies, and with the numerical libraries."""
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
        """None if the point is not there, or its file is damaged."""
        if not self.fresh:
            with suppress(OSError, ValueError, TypeError, KeyError):
                return Attempt.from_json(json.loads(self._path(dataset, protocol, method, run).read_bytes()))
        return None

    def save(self, dataset: Dataset, protocol: Protocol, outcome: Attempt) -> None:
        """A failed point is not saved, so that it is tried again."""
        if outcome.problem:
            return
        partial = self.folder / f"{uuid.uuid4().hex}.part"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            partial.write_text(json.dumps(asdict(outcome)), encoding="utf-8")
            partial.replace(self._path(dataset, protocol, outcome.method, outcome.run))
        except OSError as error:
            self.notices.add(
                f"Results could not be saved in {self.folder} ({error.strerror}), so this run cannot resume."
            )
        finally:
            with suppress(OSError):
                partial.unlink()

    def _path(self, dataset: Dataset, protocol: Protocol, method: str, run: int) -> Path:
        key = repr((code_fingerprint(), dataset.fingerprint, protocol, method, run))
        return self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
