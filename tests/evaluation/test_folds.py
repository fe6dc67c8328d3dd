import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sllc_core.evaluation.folds import make_folds, stratified_part


@given(st.lists(st.integers(1, 12), min_size=1, max_size=5), st.integers(2, 6))
def test_folds_hold_each_row_out_once_and_train_on_every_class(sizes, n_folds):
    y = np.repeat(np.arange(len(sizes) + 1), [2, *sizes])
    folds = make_folds(np.arange(len(y)), y, n_folds, 0, keep_copies=False).parts
    assert sorted(np.concatenate([fold.held for fold in folds])) == list(
        np.flatnonzero(np.bincount(y)[y] > 1)
    )
    for fold in folds:
        assert sorted([*fold.train, *fold.held]) == list(range(len(y)))
        assert set(fold.train_labels) == set(y)


def test_a_huge_table_is_sampled_without_losing_a_rare_class():
    y = np.r_[np.zeros(100_000), np.ones(10)]
    folds = make_folds(np.arange(len(y)), y, 5, 0, keep_copies=False).parts
    assert len(folds) == 2
    assert len(folds[0].train) < 6500
    assert folds[0].train_labels.sum() == 8


@given(st.lists(st.integers(1, 12), min_size=1, max_size=5), st.floats(0, 1))
def test_a_part_leaves_each_class_a_row_on_both_sides(sizes, share):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    marked = np.bincount(labels, stratified_part(labels, lambda size: round(share * size), 0))
    assert marked.tolist() == [min(max(round(share * size), 1), size - 1) for size in sizes]
