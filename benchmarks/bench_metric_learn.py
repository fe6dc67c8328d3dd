"""Our LMNN and ITML against metric-learn 0.7.0, in CPU time.

metric-learn fails on scikit-learn 1.8 and later, so the first run installs it in .venv-metric-learn.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import load_wine, make_classification
from sklearn.preprocessing import scale

from benchmarks.harness import Row, duration
from sllc_core.arrays import Indices, Matrix
from sllc_core.baselines.itml import ITML
from sllc_core.baselines.lmnn import LMNN, find_targets, lmnn_loss

HERE = Path(__file__).parent
ENVIRONMENT = HERE.parent / ".venv-metric-learn"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PACKAGES = ("metric-learn==0.7.0", "scikit-learn==1.7.2")


@dataclass(frozen=True)
class Fit:
    linear_map: Matrix
    seconds: float

    @property
    def matrix(self) -> Matrix:
        return self.linear_map.T @ self.linear_map


def measure() -> Iterator[Row]:
    if not _install():
        yield Row("LMNN and ITML", "not run", "metric-learn could not be installed", "")
        return
    rows, labels = make_classification(3000, 16, n_informative=8, n_redundant=0, random_state=0)
    wine, cultivars = load_wine(return_X_y=True)
    yield from _lmnn("3,000 × 16", rows, labels, speed_target=10)
    yield from _lmnn("Wine", scale(wine), cultivars)
    yield from _itml("3,000 × 16, 200 pairs, slack cost 1", rows, labels, 1.0)
    yield from _itml("Wine, 200 pairs, slack cost 10", scale(wine), cultivars, 10.0)


def _lmnn(case: str, rows: Matrix, labels: Indices, speed_target: int | None = None) -> Iterator[Row]:
    fits = _ours(LMNN(), rows, labels), _theirs(rows=rows, labels=labels)
    targets = find_targets(rows, labels, 3)
    ours, theirs = (lmnn_loss(fit.linear_map, rows, labels, targets, 0.5)[0] for fit in fits)
    cells = f"{ours:,.2f}", f"metric-learn: {theirs:,.2f}", f"{ours / theirs:.4f}"
    yield Row(f"LMNN objective, {case}", *cells, "at most 1", ours <= theirs)
    yield _speed(f"LMNN time, {case}", *fits, speed_target)


def _itml(case: str, rows: Matrix, labels: Indices, slack_cost: float) -> Iterator[Row]:
    model = ITML(slack_cost, n_pairs=200, random_state=0)
    ours = _ours(model, rows, labels)
    theirs = _theirs(
        rows=rows, labels=labels, pairs=model.pairs_, bounds=model.bounds_, slack_cost=slack_cost
    )
    norms = [
        float(np.linalg.norm(matrix)) for matrix in (ours.matrix, theirs.matrix, ours.matrix - theirs.matrix)
    ]
    apart = norms[2] / norms[1]
    cells = f"‖M‖ = {norms[0]:.6f}", f"metric-learn: {norms[1]:.6f}", f"{apart:.0e} apart"
    yield Row(f"ITML matrix, {case}", *cells, "within 1e-5", apart <= 1e-5)
    yield _speed(f"ITML time, {case}", ours, theirs)


def _speed(what: str, ours: Fit, theirs: Fit, target: int | None = None) -> Row:
    ratio = theirs.seconds / ours.seconds
    cells = duration(ours.seconds), f"metric-learn: {duration(theirs.seconds)}", f"{ratio:.0f}× faster"
    return Row(what, *cells, f"{target}× faster", ratio >= target) if target else Row(what, *cells)


def _ours(model: LMNN | ITML, rows: Matrix, labels: Indices) -> Fit:
    started = time.process_time()
    return Fit(model.fit(rows, labels).components_, time.process_time() - started)


def _theirs(**problem: Any) -> Fit:
    with tempfile.TemporaryDirectory() as folder:
        question, answer = Path(folder, "problem.npz"), Path(folder, "answer.npz")
        np.savez(question, **problem)
        one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        script = HERE / "metric_learn_reference.py"
        subprocess.run([PYTHON, "-W", "ignore", script, question, answer], check=True, env=one_thread)
        with np.load(answer) as fitted:
            return Fit(fitted["linear_map"], float(fitted["seconds"]))


def _install() -> bool:
    if not PYTHON.exists() and subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT]).returncode:
        return False
    return not subprocess.run([PYTHON, "-m", "pip", "install", "-q", *PACKAGES], stdout=sys.stderr).returncode
