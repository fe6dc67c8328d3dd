"""Reading a large CSV with every guess left open, against pandas told the dialect."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Row, duration, median_seconds
from sllc_core.reading.read import read_dataset

SIZE = 100_000_000
BLOCK_ROWS = 20_000
TARGET = 2.0


def _numbers(rng: np.random.Generator) -> pd.DataFrame:
    frame = pd.DataFrame(rng.normal(size=(BLOCK_ROWS, 20)).round(6)).add_prefix("x")
    return frame.assign(label=rng.choice(["yes", "no"], BLOCK_ROWS))


def _mixed(rng: np.random.Generator) -> pd.DataFrame:
    frame = _numbers(rng).iloc[:, 10:]
    frame = frame.mask(rng.random(frame.shape) < 0.02)
    frame.insert(0, "town", rng.choice(["Lyon", "Köln", "Washington, DC"], BLOCK_ROWS))
    frame.insert(0, "visits", rng.integers(0, 500, BLOCK_ROWS))
    return frame


def _wide(rng: np.random.Generator) -> pd.DataFrame:
    frame = pd.DataFrame(rng.normal(size=(200, 19_999)).round(6)).add_prefix("x")
    return frame.assign(label=rng.choice(["yes", "no"], len(frame)))


def _write(path: Path, block: pd.DataFrame, separator: str, decimal: str, line_end: str) -> None:
    """A long table is repeated up to `SIZE`."""
    text = block.to_csv(index=False, sep=separator, decimal=decimal, lineterminator=line_end)
    header, body = text.encode().split(b"\n", 1)
    path.write_bytes(header + b"\n" + body * (round(SIZE / len(body)) if len(block) == BLOCK_ROWS else 1))


def measure() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    cases = {
        "100 MB CSV: 20 numbers and a label": (_numbers(rng), ",", ".", "\n"),
        "100 MB CSV: categories, quotes and gaps": (_mixed(rng), ",", ".", "\n"),
        "100 MB CSV: semicolons, decimal commas and Windows line ends": (_numbers(rng), ";", ",", "\r\n"),
        "CSV of 200 rows × 20,000 columns": (_wide(rng), ",", ".", "\n"),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, (block, separator, decimal, line_end) in cases.items():
            _write(path, block, separator, decimal, line_end)
            readers = partial(read_dataset, path), partial(pd.read_csv, path, sep=separator, decimal=decimal)
            # They take turns, after one round that pays for fresh memory, so that a busy moment slows both.
            laps = [[median_seconds(reader, repeats=1) for reader in readers] for _ in range(8)]
            ours, theirs = np.median(laps[1:], axis=0).tolist()
            yield Row(
                f"Reading a {name}",
                duration(ours),
                f"pandas.read_csv told the dialect, {duration(theirs)}",
                f"{ours / theirs:.2f}× its time",
                f"at most {TARGET:g}×",
                ours <= TARGET * theirs,
            )
