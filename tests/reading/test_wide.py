"""Many columns are treated in blocks, with the results that each would have alone."""

import numpy as np
import pandas as pd
import pytest

from sllc_core.datasets import blocks, rules
from sllc_core.datasets.preparation import Preparation
from sllc_core.reading import text
from tests.reading.tables import read


def test_a_wide_file_is_screened_and_prepared(monkeypatch):
    monkeypatch.setattr(text, "LARGE", 0)
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 10_000)
    rng, labels = np.random.default_rng(0), np.arange(120) % 2
    frame = pd.DataFrame(rng.normal(size=(120, 1100)).round(2)).add_prefix("x")
    frame = frame.assign(
        x300=7.0, x500=np.where(rng.random(120) < 0.5, "a", "b"), x900=frame["x900"] + 9 * labels
    )
    frame.loc[119, "x1000"] = np.nan
    dataset = read(frame.assign(label=labels).to_csv(index=False, na_rep="N/A"))
    for notice, part in zip(dataset.notices, ["constant: “x300”", "“x900” gives", "in “x1000”"], strict=True):
        assert part in notice
    rows = Preparation.fit(dataset.features).transform(dataset.features)
    rows, marks = rows[:, :-1], rows[:, -1]
    assert np.array_equal(marks, frame["x1000"].isna())
    numbers = frame.drop(columns=["x300", "x500"])
    assert np.array_equal(np.delete(rows, [499, 500], axis=1), numbers.fillna(numbers.median()))
    assert np.array_equal(rows[:, 499:501], pd.get_dummies(frame["x500"]))


@pytest.mark.parametrize("n_classes", [2, 3, 10])
@pytest.mark.parametrize("digits", [0, 1, 5])
def test_no_column_that_gives_the_label_away_is_cleared_early(n_classes, digits):
    rng = np.random.default_rng(0)
    labels = rng.integers(n_classes, size=200)
    columns = (labels + np.geomspace(0.01, 3, 40)[:, None] * rng.normal(size=(40, 200))).round(digits)
    columns[::2, labels == 1] = np.nan
    errors = [rules._errors(rules._groups(pd.Series(cells), labels), labels) for cells in columns]
    floors = rules._fewest_errors(columns, labels)
    assert (floors <= errors).all() and min(errors) == 0 and floors[-1] > 10
