"""The checks of scikit-learn's that its own SVC fails too, for the same reason."""

_REASON = "Weights multiply the losses. The embedding counts each row once, so they do not equal repeats."


def weights_are_not_repeats(estimator):
    return {f"check_sample_weight_equivalence_on_{form}_data": _REASON for form in ("dense", "sparse")}
