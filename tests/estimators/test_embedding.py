"""The paper's recipe. test_recipe.py has the automatic one."""

from functools import partial

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.decomposition import KernelPCA

from sllc_core import SLLCClassifier
from sllc_core.estimators import embedding

Embedding = partial(embedding.Embedding, recipe="paper")
X = np.random.default_rng(0).normal(size=(80, 3))
NEW = np.random.default_rng(1).normal(size=(9, 3))


@pytest.mark.parametrize("kernel", ["gaussian", "polynomial"])
def test_kernel_pca_matches_scikit_learn(kernel):
    kernel_map = Embedding(scaling="none", kernel=kernel, n_components=6).fit(X).steps_.kernel_map
    sigma = pdist(X).mean()
    options = (
        {"kernel": "rbf", "gamma": 0.5 / sigma**2}
        if kernel == "gaussian"
        else {"kernel": "poly", "gamma": sigma**-2}
    )
    assert np.abs(kernel_map(NEW)) == pytest.approx(
        np.abs(KernelPCA(6, **options).fit(X).transform(NEW)), abs=1e-6
    )


def test_null_components_are_dropped():
    assert Embedding(kernel="polynomial", degree=1, n_components=50, intercept=False).fit_transform(
        X
    ).shape == (80, 3)


@pytest.mark.parametrize("normalization", ["unit", "box", "global"])
def test_every_row_lands_in_the_unit_ball(normalization):
    steps = Embedding(kernel="none", normalization=normalization)
    assert np.linalg.norm(steps.fit_transform(X), axis=1).max() == pytest.approx(1)
    assert np.linalg.norm(steps.transform(100 * NEW), axis=1).max() <= 1 + 1e-12


@pytest.mark.parametrize("factor", [1e-200, 1e200])
def test_the_units_of_the_features_do_not_matter(factor):
    assert Embedding().fit_transform(X * factor) == pytest.approx(Embedding().fit_transform(X), abs=1e-6)


def test_sparse_rows_embed_like_dense_ones():
    assert Embedding().fit_transform(sparse.csr_array(X)) == pytest.approx(
        Embedding().fit_transform(X), abs=1e-6
    )


def test_wide_sparse_rows_stay_sparse():
    wide = sparse.random_array((30, 5000), density=0.01, rng=0)
    assert sparse.issparse(Embedding().fit_transform(wide))


def test_large_data_gets_a_sampled_basis():
    assert Embedding(max_basis=20, random_state=0).fit(X).steps_.kernel_map.basis.shape == (20, 3)


def test_equal_rows_give_the_majority_class():
    assert set(SLLCClassifier().fit(np.ones((9, 2)), [0, 1, 1] * 3).predict([[1, 1]])) == {1}


def test_the_constant_coordinate_rescues_unequal_blobs():
    labels = np.arange(400) < 40
    points = np.random.default_rng(0).normal(size=(400, 2)) + 8 * labels[:, None]
    score = {
        on: SLLCClassifier(kernel="none", intercept=on).fit(points, labels).score(points, labels)
        for on in (0, 1)
    }
    assert score[1] > 0.99 > 0.95 > score[0]
