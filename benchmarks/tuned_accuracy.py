"""`SLLCClassifierCV`'s test accuracy on the paper's seven sets, beside the best published figure.

Run it as `python -m benchmarks.tuned_accuracy [SET ...] [--splits N]`. It takes minutes, so it is not part of
`make bench`.
"""

import argparse
import statistics
import time
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from sllc_core.datasets.catalogue import CATALOGUE, load_builtin
from sllc_core.datasets.preparation import Preparation
from sllc_core.datasets.split import split_rows
from sllc_core.estimators.tuned import SLLCClassifierCV
from sllc_core.studies.comparison.published import PUBLISHED

BEST_PUBLISHED = {
    name: max(filter(None, (*figures.linear_percent, *figures.knn_percent)))
    for name, figures in PUBLISHED.items()
}
_HEADER = "| set | splits | accuracy (%) | best published | difference | most landmarks | CPU seconds a fit |"


@dataclass(frozen=True)
class Result:
    accuracy: float
    landmarks: int
    seconds: float


def tuned_once(name: str, seed: int) -> Result:
    dataset = load_builtin(name, seed=seed)
    split = split_rows(dataset, 0.3, seed)
    preparation = Preparation.fit(dataset.take(split.train))
    train, test = (preparation.transform(dataset.take(rows)) for rows in (split.train, split.test))
    started = time.process_time()
    model = SLLCClassifierCV(seed).fit(train, dataset.labels[split.train])
    seconds = time.process_time() - started
    return Result(100 * model.score(test, dataset.labels[split.test]), len(model.landmark_indices_), seconds)


def table_row(name: str, splits: int) -> str:
    given = CATALOGUE[name].downloaded
    results = [tuned_once(name, seed) for seed in range(1 if given else splits)]
    accuracies = [result.accuracy for result in results]
    mean = statistics.mean(accuracies)
    error = f" ± {statistics.stdev(accuracies) / len(results) ** 0.5:.2f}" if len(results) > 1 else ""
    return (
        f"| {name} | {'given' if given else splits} | {mean:.2f}{error} | {BEST_PUBLISHED[name]:.2f} "
        f"| {mean - BEST_PUBLISHED[name]:+.2f} | {max(result.landmarks for result in results)} "
        f"| {statistics.mean(result.seconds for result in results):.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"any of {', '.join(BEST_PUBLISHED)}")
    parser.add_argument("--splits", type=int, default=20, help="for the sets that come without a split")
    arguments = parser.parse_args()
    if arguments.splits < 1 or not set(arguments.sets) <= set(BEST_PUBLISHED):
        parser.error(f"give at least one split, and sets from {', '.join(BEST_PUBLISHED)}")
    print(_HEADER, "|---" * 7 + "|", sep="\n")
    with threadpool_limits(1):
        for name in arguments.sets or BEST_PUBLISHED:
            print(table_row(name, arguments.splits), flush=True)


if __name__ == "__main__":
    main()
