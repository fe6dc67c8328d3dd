"""A label that is guessed by its place, where another column could be it."""

import numpy as np
import pandas as pd
import pytest

from sllc_core.errors import DataError
from tests.reading.tables import read, said

RANDOM = np.random.default_rng(0)
VALUES = {
    "height": RANDOM.normal(size=300).round(2),
    "felled": RANDOM.choice(["yes", "no"], 300),
    "soil": RANDOM.choice(["clay", "sand", "loam"], 300),
    "slope": RANDOM.choice(["north", "south", "level"], 300),
    "bark": RANDOM.choice(["rough", "smooth"], 300),
    "rings": RANDOM.integers(0, 15, 300),
    "weight": RANDOM.normal(size=300).round(2),
    "size class": RANDOM.integers(0, 4, 300),
} | {name: RANDOM.integers(0, 2, 300) for name in ("sold", "pruned", "target", "status")}


def table(*names, **options):
    return pd.DataFrame({name: VALUES[name] for name in ("height", *names)}).to_csv(index=False, **options)


@pytest.mark.parametrize(
    ("names", "label", "possible"),
    [
        (("soil", "felled", "rings"), "rings", "“felled” and “soil”"),
        (("sold", "rings", "pruned"), "pruned", "“sold”"),
        (("sold", "bark", "slope", "soil"), "soil", "“sold”"),
        (("soil", "bark", "felled"), "felled", "“bark”"),
        (("sold", "size class", "felled"), "felled", "“size class” and “sold”"),
        (("sold", "soil", "rings"), "soil", "“sold” and “rings”"),
    ],
)
def test_the_other_candidates_are_named(names, label, possible):
    dataset = read(table(*names))
    assert dataset.label_name == label
    assert f"Choose another if that is wrong (possible: {possible})." in said(dataset)


@pytest.mark.parametrize(
    "content",
    [
        table("sold", "target", "pruned"),
        table("sold", "status"),
        table("sold", "size class"),
        table("soil", "rings", "felled"),
        table("sold", "pruned", header=False),
    ],
    ids=["named", "named and last", "a label's word", "no likelier column", "no names"],
)
def test_a_clear_guess_gets_no_notice(content):
    assert "label is taken" not in said(read(content))


def test_a_refusal_names_the_likeliest_candidates_first():
    with pytest.raises(DataError, match="possible: “felled”, “soil” and “rings”"):
        read(table("rings", "soil", "felled", "weight"))
