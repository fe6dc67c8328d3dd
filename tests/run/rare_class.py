"""A table on which the most accurate model gives one answer."""

import numpy as np

_LABELS = np.arange(1000) % 16 == 0
_POINTS = np.random.default_rng(0).normal(size=(1000, 2)) + 0.7 * _LABELS[:, None]
RARE_CSV = "a,b,outcome\n" + "".join(
    f"{a:.3f},{b:.3f},{'leaves' if label else 'stays'}\n"
    for (a, b), label in zip(_POINTS, _LABELS, strict=True)
)
