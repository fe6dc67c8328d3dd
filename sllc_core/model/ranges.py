"""Notice the columns of new rows whose values lie far from the training rows'."""

import numpy as np
import pandas as pd
from scipy import sparse

from sllc_core.arrays import Rows, dense
from sllc_core.datasets.preparation import NumberInput, Preparation
from sllc_core.estimators.scaling import RobustScaling, Scaling
from sllc_core.messages import counted, quoted

_FAR, _FAR_IF_SPARSE = 0.5, 5.0
"""Beyond the training range by so many times its width. A sparse column's rests on a few values."""
_FEWEST_ROWS = 5
"""With so many rows, a column is also far if most of them lie outside the range at all."""
_MOST_NOTICES = 5


def far_values(features: pd.DataFrame | Rows, preparation: Preparation, scaling: Scaling) -> list[str]:
    """A notice for each column with values far from the training range, up to a few."""
    if scaling.limits is None:
        return []
    far = _FAR_IF_SPARSE if sparse.issparse(features) else _FAR
    if sparse.issparse(features):
        places, columns = np.arange(features.shape[1]), sparse.csc_array(features)
        extremes = [dense(each).ravel() for each in (columns.min(axis=0), columns.max(axis=0))]
    else:
        numbers = [at for at, column in enumerate(preparation.inputs) if isinstance(column, NumberInput)]
        places = np.searchsorted(preparation.sources[: preparation.n_filled], numbers)
        columns = features[[preparation.inputs[at].name for at in numbers]].to_numpy(np.float64)
        extremes = [np.fmin.reduce(columns), np.fmax.reduce(columns)]
    lows, highs = scaling.limits[:, places]
    effect = (
        "They count as the nearest end" if isinstance(scaling, RobustScaling) else "Answers there are guesses"
    )
    notices = []
    for at in np.flatnonzero(((extremes[0] < lows) | (extremes[1] > highs)) & (lows < highs)):
        values, low, high = dense(columns[:, [at]]).ravel(), lows[at], highs[at]
        beyond = np.fmax(low - values, values - high)[~np.isnan(values)]
        is_shifted = len(beyond) >= _FEWEST_ROWS and np.mean(beyond > 0) > 0.5
        if count := int(np.sum(beyond > (0 if is_shifted else far * (high - low)))):
            notices.append(
                f"Column {quoted(preparation.output_names[places[at]])} lies far from its training range, "
                f"{low:g} to {high:g}, in {counted(count, 'row')}. {effect}: check the values and their unit."
            )
    hidden = len(notices) - _MOST_NOTICES
    return notices[:_MOST_NOTICES] + [f"So do {counted(hidden, 'more column')}."] * (hidden > 0)
