"""The paper's three larger sets: found in SLLC_DATA_DIR or the cache, or else downloaded into the cache."""

import os
import zlib
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import platformdirs

from sllc_core.datasets import limits
from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.preparation import indexed_names
from sllc_core.datasets.rules import labelled_frame, screen_dataset
from sllc_core.drafts import draft_in
from sllc_core.errors import DownloadError
from sllc_core.progress import Progress

PUBLISHER = "https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/binary"
TIMEOUT_SECONDS = 20
_CLASSES = {"splice": ("-1", "1"), "svmguide1": ("0", "1"), "cod-rna": ("-1", "1")}
_LABEL = "label"


class ExpectedShape(NamedTuple):
    """What a file must hold. Mirrors differ in their bytes, so a hash would refuse good copies."""

    rows: int
    features: int
    positives: int


SHAPES = {
    "splice": ExpectedShape(1_000, 60, 517),
    "splice.t": ExpectedShape(2_175, 60, 1_131),
    "svmguide1": ExpectedShape(3_089, 4, 2_000),
    "svmguide1.t": ExpectedShape(4_000, 4, 2_000),
    "cod-rna": ExpectedShape(59_535, 8, 19_845),
    "cod-rna.t": ExpectedShape(271_617, 8, 90_539),
}


def load_downloaded(name: str, progress: Progress) -> Dataset:
    training = _table(name, lambda share, message: progress(0.3 * share, message))
    test = _table(f"{name}.t", lambda share, message: progress(0.3 + 0.7 * share, message))
    rows = pd.concat([training, test], ignore_index=True)
    labels = rows.pop(_LABEL).to_numpy(np.intp)
    dataset = labelled_frame(name, rows, _LABEL, _CLASSES[name], labels)
    source_rows = np.r_[1 : len(training) + 1, 1 : len(test) + 1]
    progress(1.0, f"Read {name}")
    return screen_dataset(replace(dataset, source_rows=source_rows, n_train=len(training)))


def cache_folder() -> Path:
    folder = os.environ.get("SLLC_CACHE_DIR") or platformdirs.user_cache_dir("sllc-explorer")
    return Path(folder).expanduser()


def _table(file: str, progress: Progress) -> pd.DataFrame:
    folders = filter(None, [os.environ.get("SLLC_DATA_DIR"), cache_folder()])
    paths = (Path(folder).expanduser() / name for folder in folders for name in (file, f"{file}.gz"))
    if (path := next(filter(Path.is_file, paths), None)) is None:
        return _download(file, progress)
    progress(0.0, f"Reading {file}")
    if (table := _checked(path, file)) is None:
        raise DownloadError(f"{path} is not the published {file}: {_expected(file)}. Delete or replace it.")
    return table


def _checked(path: Path, file: str) -> pd.DataFrame | None:
    """Read a file as its features, then whether each label is 1. None if it is not the published one."""
    from sklearn.datasets import load_svmlight_file

    try:
        rows, labels = load_svmlight_file(path, zero_based=False)
    except (ValueError, OverflowError, OSError, EOFError, zlib.error):
        return None
    shape = ExpectedShape(rows.shape[0], rows.shape[1], int((labels == 1).sum()))
    if shape != SHAPES[file] or len(np.unique(labels)) != 2 or not np.isfinite(rows.data).all():
        return None
    frame = pd.DataFrame(rows.toarray(), columns=indexed_names(shape.features, 1))
    return frame.assign(**{_LABEL: labels == 1})


def _expected(file: str) -> str:
    shape = SHAPES[file]
    return f"it should have {shape.rows:,} rows of {shape.features} features, {shape.positives:,} labelled 1"


def _download(file: str, progress: Progress) -> pd.DataFrame:
    """Download and read a file, which enters the cache only once it is whole and checked."""
    import requests

    url = f"{(os.environ.get('SLLC_DATA_URL') or PUBLISHER).rstrip('/')}/{file}"
    cache, stem = cache_folder(), file.removesuffix(".t")
    by_hand = (
        f"Get {url.removesuffix('.t')} and {stem}.t, and put both in {cache} "
        "or in a folder named by SLLC_DATA_DIR."
    )
    progress(0.0, f"Downloading {file}")
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with draft_in(cache) as path, requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
            response.raise_for_status()
            size = int(response.headers.get("content-length", 0))
            with path.open("wb") as stream:
                for chunk in response.iter_content(2**16):
                    stream.write(chunk)
                    limits.check_bytes(stream.tell())
                    progress(min(stream.tell() / size, 1.0) if size else 0.0, f"Downloading {file}")
            if (table := _checked(path, file)) is None:
                raise DownloadError(
                    f"The download of {file} is incomplete or wrong: {_expected(file)}. {by_hand}"
                )
            path.replace(cache / file)
            return table
    except requests.exceptions.SSLError:
        cause = (
            "the server answered, but its TLS check failed; REQUESTS_CA_BUNDLE names certificates to trust"
        )
    except requests.RequestException as error:
        cause = "the server cannot be reached, or the connection broke"
        if error.response is not None:
            cause = f"the server answered {error.response.status_code}"
    except OSError as error:
        cause = f"the cache cannot be written ({error.strerror}); SLLC_CACHE_DIR moves it"
    raise DownloadError(f"Cannot download {file}: {cause}. {by_hand}")
