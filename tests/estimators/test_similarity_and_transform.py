import pytest
from sklearn.datasets import load_iris
from sklearn.utils import estimator_checks

from sllc_core import SLLCClassifier, SLLCClassifierCV

pytestmark = pytest.mark.filterwarnings("ignore::sllc_core.SLLCWarning")

X, Y = load_iris(return_X_y=True)
SEARCH = SLLCClassifierCV(0, cv=2, scalings=["standard"], sigma_factors=[1], components=[8])


@pytest.mark.parametrize("regularizer", ["frobenius", "identity"])
def test_similarity_is_the_bilinear_form_and_transform_gives_the_scores(regularizer):
    model = SLLCClassifier(regularizer=regularizer).fit(X, Y == 1)
    points, (learner,), (rule,) = model.embedding_.transform(X), model.similarities_, model.classifiers_
    assert model.similarity(X[:5], X) == pytest.approx(points[:5] @ learner.A_ @ points.T)
    assert model.transform(X) == pytest.approx(model.similarity(X, X[model.landmark_indices_]))
    alpha = rule.alpha_[model.landmark_indices_] / rule.scale_
    assert model.transform(X) @ alpha == pytest.approx(model.decision_function(X))


@pytest.mark.parametrize("model", [SLLCClassifier(), SEARCH])
def test_many_classes_give_a_matrix_a_class_and_named_columns(model):
    matrices = model.fit(X, Y).similarity(X[:5], X)
    assert matrices.shape == (3, 5, 150)
    for name, column in zip(model.get_feature_names_out(), model.transform(X[:5]).T, strict=True):
        row, label = map(int, name.removeprefix("landmark").split("_"))
        assert column == pytest.approx(matrices[label, :, row])


def test_no_landmark_gives_no_column():
    assert SLLCClassifier(l1_penalty=1e9).fit(X, Y).transform(X).shape == (150, 0)


@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
@pytest.mark.parametrize("model", [SLLCClassifier(), SEARCH])
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_get_feature_names_out_error,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_global_output_transform_pandas,
    ],
)
def test_names_and_frames_as_in_scikit_learn(model, check):
    check(type(model).__name__, model)
