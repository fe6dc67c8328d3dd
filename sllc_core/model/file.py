"""Saving and loading a whole model as one file."""

import io
import warnings
import zipfile
from os import PathLike
from pathlib import Path
from typing import IO, Any

from sllc_core import __version__
from sllc_core.errors import ModelFileError, SLLCWarning
from sllc_core.estimators.fitted import Fitted
from sllc_core.messages import quoted
from sllc_core.model import contents
from sllc_core.model.archive import MANIFEST, Archive, DamageError, pack
from sllc_core.model.atomic_write import write_atomically
from sllc_core.model.model import Model, as_model

FORMAT = "sllc-model"
VERSION = 2
MAX_UNPACKED_BYTES = 2000 * 2**20


def save_model(fitted: Any, path: str | PathLike[str]) -> None:
    """Write a run, a fitted `SLLCClassifier` or `SLLCClassifierCV`, or a loaded model, to one file.

    The file is replaced atomically. It holds no training row, unless a choice such as `recipe="paper"` forces
    some in, and then an `SLLCWarning` says so. It also does for categories that single out rows, as names do.

    >>> from sklearn.datasets import load_iris
    >>> from sllc_core import SLLCClassifier, save_model
    >>> save_model(SLLCClassifier().fit(*load_iris(return_X_y=True)), "iris.sllc")
    """
    model = as_model(fitted)
    write_atomically(path, model_bytes(model))
    if warning := rows_warning(model.fitted):
        warnings.warn(warning, SLLCWarning, stacklevel=2)


def rows_warning(fitted: Fitted) -> str:
    """What to tell whoever saves a model that gives training rows away. Empty for any other."""
    return (
        fitted.rows_held and f"The model file holds {fitted.rows_held}. Share it only as you would the data."
    )


def load_model(path: str | PathLike[str]) -> Model:
    """Read a saved model, which has `predict`, `predict_proba` and `decision_function`.

    Its `classes`, `feature_names` and `threshold` describe it.
    No code in the file is run. A file that is not a whole, valid model raises `ModelFileError`.

    >>> from sllc_core import Settings, fit_run, load_builtin, load_model, save_model
    >>> save_model(fit_run(load_builtin("iris"), Settings()), "iris.sllc")
    >>> load_model("iris.sllc").predict([[5.1, 3.5, 1.4, 0.2]]).tolist()
    ['setosa']
    """
    shown = quoted(path, longest=200)
    try:
        stream = Path(path).expanduser().open("rb")
    except (FileNotFoundError, ValueError, RuntimeError):
        raise ModelFileError(f"There is no model file {shown}. Check the path.") from None
    except OSError as error:
        raise ModelFileError(f"The model file {shown} cannot be opened: {error.strerror}.") from None
    with stream:
        seekable = stream if stream.seekable() else io.BytesIO(stream.read(MAX_UNPACKED_BYTES))
        return read_model(seekable, Path(path).name)


def model_bytes(fitted: Any) -> bytes:
    model = as_model(fitted)
    heading = {"format": FORMAT, "version": VERSION, "written_by": f"sllc-explorer {__version__}"}
    content = pack(heading | contents.describe(model), contents.arrays(model))
    if Archive(zipfile.ZipFile(io.BytesIO(content))).unpacked_bytes > MAX_UNPACKED_BYTES:
        raise ModelFileError(
            f"The model is over the limit of {MAX_UNPACKED_BYTES // 2**20:,} MB, so it could not be loaded "
            "again. Use fewer features or a smaller basis."
        )
    return content


def read_model(stream: IO[bytes], name: str, most_bytes: int = MAX_UNPACKED_BYTES) -> Model:
    """Read a model from a stream. `most_bytes` bounds the unpacked size, and is checked first."""
    try:
        archive = _opened(stream, name)
        if archive.unpacked_bytes > most_bytes:
            raise ModelFileError(
                f"The model file {quoted(name)} is over the limit of {most_bytes // 2**20:,} MB once "
                "unpacked. Save a model with fewer features or a smaller basis."
            )
        return contents.read(_manifest(archive, name), archive)
    except DamageError as flaw:
        raise ModelFileError(
            f"The model file {quoted(name)} is damaged: {flaw}. Copy it again, or save the model again."
        ) from None


def _opened(stream: IO[bytes], name: str) -> Archive:
    start = stream.read(4)
    if not start:
        raise DamageError("it is empty")
    if start != b"PK\x03\x04"[: len(start)]:
        raise _foreign(name)
    try:
        archive = Archive(zipfile.ZipFile(stream))
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        raise DamageError("it is truncated, or its table of contents is broken") from None
    if MANIFEST not in archive.names:
        raise _foreign(name)
    return archive


def _manifest(archive: Archive, name: str) -> dict[str, Any]:
    saved = archive.manifest()
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise _foreign(name)
    version = saved.get("version")
    if type(version) is not int or version < 1:
        raise DamageError("it has no format version")
    if version > VERSION:
        raise ModelFileError(
            f"The model file {quoted(name)} comes from a newer SLLC Explorer: its format is version "
            f"{version}, and this one reads up to {VERSION}. Upgrade SLLC Explorer to use it."
        )
    return saved


def _foreign(name: str) -> ModelFileError:
    return ModelFileError(
        f"{quoted(name)} is not an SLLC model file. Give one that was downloaded from the app, or written "
        "by sllc fit --save."
    )
