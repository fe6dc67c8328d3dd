"""`SLLCClassifierCV`'s test accuracy on the paper's seven sets, beside the best published figure.

Run it as `python -m benchmarks.tuned_accuracy [SET ...] [--splits N] [--prototypes | --untuned | --paper]`.
It takes minutes, so it is not part of `make bench`.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits

from sllc_core.datasets.catalogue import CATALOGUE, load_builtin
from sllc_core.datasets.preparation import Preparation
from sllc_core.datasets.split import split_rows
from sllc_core.estimators.classifier import SLLCClassifier
from sllc_core.estimators.tuned import SLLCClassifierCV
from sllc_core.model.model import as_model, model_cost
from sllc_core.studies.comparison.published import PUBLISHED

BEST_PUBLISHED = {
    name: max(filter(None, (*figures.linear_percent, *figures.knn_percent)))
    for name, figures in PUBLISHED.items()
}
VARIANTS: dict[str, Callable[..., Any]] = {
    "tuned": SLLCClassifierCV,
    "prototypes": partial(SLLCClassifierCV, n_prototypes="auto"),
    "untuned": SLLCClassifier,
    "paper": partial(SLLCClassifierCV, recipe="paper"),
}
_HEADER = (
    "| set | splits | accuracy (%) | best published | difference | most landmarks | median prototypes "
    "| median multiplications | CPU seconds a fit |"
)


@dataclass(frozen=True)
class Result:
    accuracy: float
    landmarks: int
    prototypes: int
    multiplications: int
    seconds: float


def tuned_once(name: str, seed: int, variant: str) -> Result:
    dataset = load_builtin(name, seed=seed)
    split = split_rows(dataset, 0.3, seed)
    preparation = Preparation.fit(dataset.take(split.train), recipe="paper" if variant == "paper" else "auto")
    train, test = (preparation.transform(dataset.take(rows)) for rows in (split.train, split.test))
    started = time.process_time()
    model = VARIANTS[variant](random_state=seed).fit(train, dataset.labels[split.train])
    seconds = time.process_time() - started
    accuracy, landmarks = 100 * model.score(test, dataset.labels[split.test]), len(model.landmark_indices_)
    cost = model_cost(as_model(model))
    return Result(accuracy, landmarks, cost.basis_rows * (variant == "prototypes"), cost.total, seconds)


def table_row(name: str, splits: int, variant: str) -> str:
    given = CATALOGUE[name].downloaded
    results = [tuned_once(name, seed, variant) for seed in range(1 if given else splits)]
    accuracies = [result.accuracy for result in results]
    mean = statistics.mean(accuracies)
    error = f" ± {statistics.stdev(accuracies) / len(results) ** 0.5:.2f}" if len(results) > 1 else ""
    best = BEST_PUBLISHED.get(name)
    published = f"{best:.2f} | {mean - best:+.2f}" if best else " | "
    return (
        f"| {name} | {'given' if given else splits} | {mean:.2f}{error} | {published} "
        f"| {max(result.landmarks for result in results)} "
        f"| {statistics.median_high(result.prototypes for result in results) or ''} "
        f"| {statistics.median_high(result.multiplications for result in results):,} "
        f"| {statistics.mean(result.seconds for result in results):.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"any of {', '.join(CATALOGUE)}")
    parser.add_argument("--splits", type=int, default=20, help="for the sets that come without a split")
    helps = {
        "prototypes": 'n_prototypes="auto"',
        "untuned": "SLLCClassifier instead",
        "paper": 'recipe="paper"',
    }
    for variant, help in helps.items():
        parser.add_argument(f"--{variant}", dest="variant", action="store_const", const=variant, help=help)
    arguments = parser.parse_args()
    if arguments.splits < 1 or not set(arguments.sets) <= set(CATALOGUE):
        parser.error(f"give at least one split, and sets from {', '.join(CATALOGUE)}")
    print(_HEADER, "|---" * 9 + "|", sep="\n")
    with threadpool_limits(1):
        for name in arguments.sets or BEST_PUBLISHED:
            print(table_row(name, arguments.splits, arguments.variant or "tuned"), flush=True)


if __name__ == "__main__":
    main()
