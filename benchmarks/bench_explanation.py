"""One row's contributions, against predicting 20,000 rows with the same model."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.app_server import ROOT
from benchmarks.harness import Row, duration, median_seconds
from sllc_core import Settings, fit_run, load_builtin, read_dataset
from sllc_core.model.model import as_model
from sllc_core.model.reasons.contributions import Background, contributions
from sllc_core.run.fit import Run

CREDIT = ROOT.parent / "shared" / "inputs" / "credit-g.arff"
N_ROWS = 20_000


def _explain(run: Run) -> None:
    contributions(as_model(run), run.dataset.take(run.data.split.test[:1]), Background.of_run(run))


def measure() -> Iterator[Row]:
    for dataset in [*([read_dataset(CREDIT)] if CREDIT.exists() else []), load_builtin("digits")]:
        run = fit_run(dataset, Settings())
        rows = dataset.take(np.arange(N_ROWS) % len(dataset))
        tasks = partial(_explain, run), partial(as_model(run).scores, rows)
        ours, theirs = np.median(
            [[median_seconds(task, 1) for task in tasks] for _ in range(7)], axis=0
        ).tolist()
        yield Row(
            f"One row's contributions on {dataset.name}",
            duration(ours),
            f"predicting {N_ROWS:,} rows, {duration(theirs)}",
            f"{ours / theirs:.2f}× its time",
            "at most 1×",
            ours <= theirs,
        )
