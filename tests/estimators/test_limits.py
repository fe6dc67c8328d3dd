import numpy as np
import pytest

from sllc_core import Settings, SLLCClassifier, SLLCClassifierCV, SLLCError
from sllc_core.datasets import limits


def rows(count):
    X = np.random.default_rng(0).normal(size=(count, 3))
    return X, X[:, 0] > 0


@pytest.mark.parametrize("estimator", [SLLCClassifier, SLLCClassifierCV])
@pytest.mark.parametrize("recipe", ["auto", "paper"])
def test_a_basis_past_the_limit_gets_the_commands_refusal(estimator, recipe):
    with pytest.raises(SLLCError) as commands:
        Settings(max_basis=50_000)
    with pytest.raises(SLLCError) as refusal:
        estimator(max_basis=50_000, recipe=recipe).fit(*rows(limits.MAX_BASIS + 1))
    assert str(refusal.value) == str(commands.value)


def test_few_rows_may_have_any_max_basis():
    model = SLLCClassifier(max_basis=50_000, recipe="paper").fit(*rows(60))
    assert len(model.fitted_.steps.kernel_map.basis) == 60


@pytest.mark.parametrize(
    "model",
    [
        SLLCClassifier(n_components=40),
        SLLCClassifier(n_components=40, recipe="paper"),
        SLLCClassifier(n_prototypes=40),
        SLLCClassifierCV(components=[40]),
    ],
)
def test_too_many_rows_times_components_are_refused(model, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EMBEDDED_CELLS", 6_000)
    with pytest.raises(SLLCError, match="rows × 40 components is over the limit of 6,000 cells"):
        model.fit(*rows(300))
