"""A frame as blocks of columns. pandas takes seconds to go through 20,000 columns one by one."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from sllc_core.arrays import Matrix

BLOCK_CELLS = 2**18


def blocks(frame: pd.DataFrame) -> Iterator[tuple[slice, Matrix]]:
    """Yield slices of columns with their values as numbers. A category is its code, and a gap NaN."""
    step = 1 + BLOCK_CELLS // max(len(frame), 1)
    for start in range(0, frame.shape[1], step):
        part = frame.iloc[:, start : start + step]
        for name, cells in part.select_dtypes("category").items():
            part[name] = np.where(cells.array.codes < 0, np.nan, cells.array.codes)
        yield slice(start, start + step), part.to_numpy(dtype=np.float64)
