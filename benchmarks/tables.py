"""The default model beside four untuned classifiers of scikit-learn's, on every table in a folder.

Run it as `python -m benchmarks.tables FOLDER [--splits N] [--tuned]`. It takes minutes, so it is not part of
`make bench`. Each table has its label last. All methods get the same splits and the same prepared columns.
"""

import argparse
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from sllc_core import ReadOptions, SLLCClassifier, SLLCClassifierCV, read_dataset
from sllc_core.datasets.preparation import Preparation
from sllc_core.datasets.split import split_rows
from sllc_core.evaluation.scores import accuracy

PEERS = ("logistic", "SVC", "boosting", "forest")
BEHIND = 3


def models(seed: int, *, tuned: bool) -> dict[str, Any]:
    peers = (
        LogisticRegression(max_iter=1000),
        SVC(),
        HistGradientBoostingClassifier(random_state=seed),
        RandomForestClassifier(random_state=seed),
    )
    ours = {"default": SLLCClassifier(random_state=seed)}
    if tuned:
        return ours | {"tuned": SLLCClassifierCV(seed)}
    return ours | {
        "paper": SLLCClassifier(random_state=seed, recipe="paper"),
        **dict(zip(PEERS, peers, strict=True)),
    }


def measure(path: Path, splits: int, *, tuned: bool) -> Iterator[dict[str, Any]]:
    dataset = read_dataset(path, ReadOptions(label=str(pd.read_parquet(path).columns[-1])))
    for seed in range(splits):
        split = split_rows(dataset, 0.3, seed)
        preparation = Preparation.fit(dataset.take(split.train))
        rows = [preparation.transform(dataset.take(side)) for side in (split.train, split.test)]
        is_number = ~np.isin(rows[0], (0, 1)).all(axis=0) & (rows[0].std(axis=0) > 0)
        mean, spread = rows[0].mean(axis=0) * is_number, np.where(is_number, rows[0].std(axis=0), 1)
        labels = dataset.labels[split.test]
        for name, model in models(seed, tuned=tuned).items():
            train, test = ((each - mean) / spread for each in rows) if name in PEERS else rows
            started = time.process_time()
            predicted = model.fit(train, dataset.labels[split.train]).predict(test)
            seconds = time.process_time() - started
            truth = np.eye(len(dataset.classes))[labels]
            errors = np.nan if name == "SVC" else model.predict_proba(test) - truth
            yield {
                "table": path.stem,
                "method": name,
                "accuracy (%)": 100 * accuracy(predicted, labels),
                "balanced accuracy (%)": 100 * accuracy(predicted, labels, balanced=True),
                "Brier score": np.sum(errors**2) / len(labels),
                "CPU seconds": seconds,
            }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of Parquet files")
    parser.add_argument("--splits", type=int, default=5)
    parser.add_argument("--tuned", action="store_true", help="SLLCClassifierCV in place of the other methods")
    arguments = parser.parse_args()
    if not (paths := sorted(arguments.folder.glob("*.parquet"))):
        parser.error(f"{arguments.folder} holds no Parquet file")
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        found = pd.DataFrame(
            row for path in paths for row in measure(path, arguments.splits, tuned=arguments.tuned)
        )
    print(found.drop(columns="table").groupby("method", sort=False).mean().round(3).T.to_string())
    by_table = found.pivot_table("accuracy (%)", "table", "method", sort=False)
    behind = by_table.max(axis=1) - by_table["default"]
    print(f"\nTables where the default is over {BEHIND} points behind the best:")
    print(by_table[behind > BEHIND].round(1).to_string())


if __name__ == "__main__":
    main()
