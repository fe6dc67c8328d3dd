import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from sllc_core import SLLCError, stability_bound
from sllc_core.bounds import StabilityBound, held_out_bound, stability_constant

GOOD = {"goodness": 0.1, "n_train": 10_000, "beta": 2, "gamma": 0.5, "tau": 0.5, "delta": math.exp(-2)}


def test_the_bound_on_a_case_worked_by_hand():
    # κ = 2 · (1 + 4) = 10, and √(2 / 20,000) = 0.01, so the bound is 0.1 + 0.001 + 21 · 0.01.
    assert stability_constant(2, 0.5, 0.5) == 10
    assert stability_bound(**GOOD) == pytest.approx(0.311)
    assert type(stability_bound(*GOOD.values())) is float


@given(st.floats(0, 0.99), st.floats(0.1, 1e3), st.floats(0.001, 0.5))
def test_rows_needed_is_where_the_bound_first_falls_below_one(goodness, kappa, delta):
    needed = StabilityBound(goodness, 100, kappa, delta).rows_needed()
    assert not StabilityBound(goodness, needed, kappa, delta).is_vacuous
    assert needed == 1 or StabilityBound(goodness, needed - 1, kappa, delta).is_vacuous


def test_no_number_of_rows_helps_when_nothing_was_learned():
    assert StabilityBound(1.0, 100, 3.0, 0.05).rows_needed() is None


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("goodness", -0.1),
        ("n_train", 0),
        ("beta", 0),
        ("gamma", math.nan),
        ("tau", 1.5),
        ("delta", 1),
        ("beta", "1"),
    ],
)
def test_an_unusable_argument_is_refused_by_name(name, value):
    with pytest.raises(SLLCError, match=f"^{name} must be"):
        stability_bound(**GOOD | {name: value})


def test_the_held_out_bound_on_cases_with_a_closed_form():
    assert held_out_bound(0, 100, 0.05) == pytest.approx(1 - 0.05 ** (1 / 100))
    assert held_out_bound(1, 2, 0.19) == pytest.approx(0.9)  # 1 − p² = 0.19
    assert held_out_bound(5, 5, 0.05) == 1


@given(st.integers(0, 200), st.integers(1, 2000), st.floats(0.001, 0.5))
def test_the_held_out_bound_leaves_exactly_delta_in_the_binomial_tail(wrong, right, delta):
    rows = wrong + right
    assert binom.cdf(wrong, rows, held_out_bound(wrong, rows, delta)) == pytest.approx(delta)
