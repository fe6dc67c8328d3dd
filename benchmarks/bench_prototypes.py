"""Sixteen prototypes against the paper's kernel PCA and a tuned RBF SVM: time to predict, and the file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from time import process_time
from timeit import Timer

import numpy as np

from benchmarks.harness import Row, duration
from sllc_core.arrays import Labels, Rows
from sllc_core.baselines.svm import fit_svm
from sllc_core.datasets.catalogue import load_builtin
from sllc_core.estimators.classifier import SLLCClassifier
from sllc_core.estimators.kernel_map import mean_distance
from sllc_core.estimators.recipe.paper import sample_basis
from sllc_core.estimators.scaling import fit_scaling
from sllc_core.evaluation.folds import Fold, stratified_sample
from sllc_core.model.file import model_bytes
from sllc_core.studies.comparison.protocol import PAPER, Repetition
from sllc_core.studies.comparison.rivals import score_svm

PROTOTYPES = 16
MOST_TEST_ROWS = 10_000
TARGETS = {"kernel PCA": 25, "a tuned RBF SVM": 20}


def _repeat(name: str) -> Repetition:
    """The set's own split, with an even sample of its test rows."""
    dataset = load_builtin(name)
    assert dataset.n_train
    test = np.arange(dataset.n_train, len(dataset))
    rows = np.concatenate([np.arange(dataset.n_train), test[:: len(test) // MOST_TEST_ROWS + 1]])
    kept = {"labels": dataset.labels[rows], "source_rows": dataset.source_rows[rows]}
    return Repetition(replace(dataset, features=dataset.take(rows), **kept), PAPER, 0)


def _models(fold: Fold) -> Iterator[SLLCClassifier]:
    for count in (PROTOTYPES, None):
        yield SLLCClassifier(n_prototypes=count, random_state=0, recipe="paper").fit(
            fold.train, fold.train_labels
        )


def _tuned_svm(repeat: Repetition) -> Callable[[Rows], Labels]:
    """scikit-learn's, with the settings that Compare chooses on validation rows."""
    chosen, fold = score_svm("rbf-svm", repeat)[0].chosen, repeat.final
    scaling = fit_scaling(fold.train, str(chosen["scaling"]))
    rows, used = scaling(fold.train), stratified_sample(fold.train_labels, PAPER.rbf_svm_rows, 0)
    sigma = float(chosen["width"]) * mean_distance(sample_basis(rows, PAPER.max_basis, 0))
    svm = fit_svm(rows[used], fold.train_labels[used], float(chosen["C"]), sigma, None, 0).model
    return lambda X: svm.predict(scaling(X))


def _timed(predictors: Sequence[Callable[[Rows], Labels]], fold: Fold) -> Iterator[tuple[float, str]]:
    """Median CPU time, and that with the accuracy. They take turns, so that all meet the same load."""
    timers = [Timer(partial(predict, fold.held), timer=process_time) for predict in predictors]
    times = np.median([[timer.repeat(3, 1) for timer in timers] for _ in range(3)], axis=(0, 2))
    for predict, seconds in zip(predictors, times.tolist(), strict=True):
        yield seconds, f"{duration(seconds)}, {np.mean(predict(fold.held) == fold.held_labels):.1%}"


def measure() -> Iterator[Row]:
    for name in ("svmguide1", "cod-rna"):
        repeat = _repeat(name)
        fold = repeat.final
        small, whole = _models(fold)
        (seconds, ours), *others = _timed([small.predict, whole.predict, _tuned_svm(repeat)], fold)
        for (slower, theirs), (rival, target) in zip(others, TARGETS.items(), strict=True):
            what = f"{PROTOTYPES} prototypes predict {len(fold.held):,} rows of {name}, against {rival}"
            ratio = slower / seconds
            yield Row(what, ours, theirs, f"{ratio:.0f}× faster", f"{target}×", ratio >= target)
    fold = _repeat("splice").final
    files = [(len(model_bytes(model)), model.score(fold.held, fold.held_labels)) for model in _models(fold)]
    ours, theirs = (f"{size / 1000:,.1f} kB, {accuracy:.1%}" for size, accuracy in files)
    what, ratio = (
        f"the file of {PROTOTYPES} prototypes on splice, against kernel PCA",
        files[1][0] / files[0][0],
    )
    yield Row(what, ours, theirs, f"{ratio:.0f}× smaller", "50×", ratio >= 50)
