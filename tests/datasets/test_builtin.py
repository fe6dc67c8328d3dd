import numpy as np
import pytest
from sklearn.svm import SVC

from sllc_core.datasets.catalogue import CATALOGUE, load_builtin
from sllc_core.datasets.rules import dataset_from_points, select_classes
from sllc_core.datasets.split import split_rows
from sllc_core.errors import DataError, SettingsError

GENERATED = [name for name, entry in CATALOGUE.items() if entry.generated]


@pytest.mark.parametrize(
    ("name", "sizes", "n_features"),
    [
        ("rings", (700, 300), 2),
        ("breast", (488, 211), 9),
        ("ionosphere", (245, 106), 33),
        ("pima", (537, 231), 8),
        ("splice", (1_000, 2_175), 60),
        ("svmguide1", (3_089, 4_000), 4),
        ("cod-rna", (59_535, 271_617), 8),
    ],
)
def test_the_papers_sets_have_the_papers_sizes(name, sizes, n_features, request):
    if CATALOGUE[name].downloaded:
        request.getfixturevalue("downloaded_sets")
    dataset = load_builtin(name)
    split = split_rows(dataset, 0.3, seed=0)
    assert (len(split.train), len(split.test), len(dataset.feature_names)) == (*sizes, n_features)


@pytest.mark.parametrize(
    ("name", "n_classes"), [("breast-cancer", 2), ("iris", 3), ("wine", 3), ("digits", 10)]
)
def test_scikit_learns_sets(name, n_classes):
    assert len(load_builtin(name).classes) == n_classes


@pytest.mark.parametrize("name", GENERATED)
def test_generators_are_seeded_and_noise_makes_them_harder(name):
    def accuracy(noise):
        train, test = (load_builtin(name, n_samples=400, noise=noise, seed=seed) for seed in (0, 1))
        return SVC(C=100, gamma=3).fit(train.features, train.labels).score(test.features, test.labels)

    assert load_builtin(name).fingerprint == load_builtin(name).fingerprint
    assert [len(load_builtin(name, n_samples=size)) for size in (10, 100_000)] == [10, 100_000]
    assert accuracy(0) > 0.98
    assert accuracy(1) < 0.85


@pytest.mark.parametrize("settings", [{"n_samples": 9}, {"noise": 1.1}, {"noise": float("nan")}])
def test_generator_settings_out_of_range(settings):
    with pytest.raises(SettingsError):
        load_builtin("moons", **settings)


@pytest.mark.parametrize("share", [0.001, 0.3, 0.999])
def test_a_split_is_a_seeded_partition_with_every_class_on_both_sides(share):
    dataset = load_builtin("wine")
    split = split_rows(dataset, share, seed=1)
    assert sorted([*split.train, *split.test]) == list(range(len(dataset)))
    assert set(dataset.labels[split.train]) == set(dataset.labels[split.test]) == {0, 1, 2}
    assert np.array_equal(split.test, split_rows(dataset, share, seed=1).test)
    assert not np.array_equal(split.test, split_rows(dataset, share, seed=2).test)


def test_a_class_too_small_to_split_is_named():
    drawing = dataset_from_points([[0, 0], [1, 1], [2, 0]], [0, 1, 1], ["red", "blue"])
    assert drawing.class_counts() == {"blue": 2, "red": 1}
    with pytest.raises(DataError, match="“red” has only 1 row"):
        split_rows(drawing, 0.3, seed=0)
    with pytest.raises(DataError, match="“red” has no points"):
        dataset_from_points([], [], ["red", "blue"])


def test_built_in_sets_get_the_notices_of_files():
    assert "Filled 16 missing cells" in load_builtin("breast").notices[0]
    assert load_builtin("ionosphere").notices == ("Left out as constant: “V2”.",)


def test_choosing_classes_keeps_source_rows():
    chosen = select_classes(load_builtin("iris"), ["virginica", "versicolor"])
    assert chosen.class_counts() == {"versicolor": 50, "virginica": 50}
    assert chosen.source_rows.tolist() == list(range(51, 151))
    for classes in (["setosa"], ["setosa", "rose"]):
        with pytest.raises(DataError):
            select_classes(load_builtin("iris"), classes)
