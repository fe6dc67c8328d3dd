"""The container of a model file: a zip of one JSON document and .npy arrays. Nothing in it is ever run."""

import io
import json
import math
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray
from scipy import sparse

from sllc_core.arrays import Rows

MANIFEST = "model.json"
MAX_MANIFEST_BYTES = 50 * 2**20
_MAX_HEADER_BYTES = 2**14
_REAL, _WHOLE = np.dtype("<f8"), np.dtype("<i8")
_SPARSE_PARTS = ("data", "indices", "indptr")


class DamageError(Exception):
    """Raised for a damaged model file, with a clause that says what is wrong."""


def pack(manifest: Mapping[str, Any], arrays: Mapping[str, Rows]) -> bytes:
    """Zip the manifest and the arrays. The members carry no date, so equal models give equal bytes."""
    members = {MANIFEST: json.dumps(manifest, indent=1).encode()}
    for name, array in arrays.items():
        if sparse.issparse(array):
            members |= {f"{name}.{part}.npy": _as_npy(getattr(array, part)) for part in _SPARSE_PARTS}
        else:
            members[f"{name}.npy"] = _as_npy(array)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()


def _as_npy(array: NDArray[Any]) -> bytes:
    """Serialise an array in its order in memory, on which the last bit of a product depends."""
    buffer = io.BytesIO()
    stored = array.astype(_REAL if array.dtype.kind == "f" else _WHOLE, order="K", copy=False)
    npy.write_array(buffer, stored, version=(1, 0), allow_pickle=False)
    return buffer.getvalue()


class Archive:
    """Reads members, each checked against the type and shape that it should have. None is any length."""

    def __init__(self, opened: zipfile.ZipFile) -> None:
        self._zip = opened
        self.names = frozenset(opened.namelist())
        self.unpacked_bytes = sum(member.file_size for member in opened.infolist())

    def manifest(self) -> Any:
        if (size := self._zip.getinfo(MANIFEST).file_size) > MAX_MANIFEST_BYTES:
            raise DamageError(f"{MANIFEST} is too large")
        with self._opened(MANIFEST) as stream:
            content = stream.read(size)  # bounded, even if the declared size is false
        try:
            return json.loads(content)
        except (ValueError, RecursionError):
            raise DamageError(f"{MANIFEST} is not valid JSON") from None

    def reals(self, name: str, *shape: int | None) -> NDArray[Any]:
        array = self._array(name, _REAL, shape)
        if not np.isfinite(array).all():
            raise DamageError(f"{name} holds a value that is not finite")
        return array

    def whole_numbers(self, name: str, *shape: int | None) -> NDArray[Any]:
        return self._array(name, _WHOLE, shape)

    def rows(self, name: str, count: int, width: int, *, is_sparse: bool) -> Rows:
        if not is_sparse:
            return self.reals(name, count, width)
        length = self.check_rows(name, count, width, is_sparse=True)
        starts = self.whole_numbers(f"{name}.indptr", count + 1)
        if starts[0] == 0 and starts[-1] == length and (starts[:-1] <= starts[1:]).all():
            indices = self.whole_numbers(f"{name}.indices", length)
            if not ((indices < 0) | (indices >= width)).any():
                data = self.reals(f"{name}.data", length)
                return sparse.csr_array((data, indices, starts), shape=(count, width))
        raise DamageError(f"the indices of {name} are not valid")

    def check_rows(self, name: str, count: int, width: int, *, is_sparse: bool) -> int:
        """Check the declared shapes of dense or sparse rows, and count their stored values."""
        if not is_sparse:
            return math.prod(self.shape(name, count, width))
        self.shape(f"{name}.indptr", count + 1, dtype=_WHOLE)
        return self.shape(f"{name}.indices", *self.shape(f"{name}.data", None), dtype=_WHOLE)[0]

    def shape(self, name: str, *wanted: int | None, dtype: np.dtype[Any] = _REAL) -> tuple[int, ...]:
        """Check and give the shape that an array declares, without unpacking its values."""
        with self._opened(f"{name}.npy") as stream:
            head = io.BytesIO(stream.read(_MAX_HEADER_BYTES))
        try:
            version = npy.read_magic(head)
            shape, _, found = npy.read_array_header_1_0(head)
        except Exception:  # NumPy's parser lets errors of many kinds through
            raise DamageError(f"{name} is not an array") from None
        n_bytes = self._zip.getinfo(f"{name}.npy").file_size - head.tell()
        if version != (1, 0) or found != dtype or math.prod(shape) * dtype.itemsize != n_bytes:
            raise DamageError(f"{name} has the wrong type or length")
        if len(shape) != len(wanted) or any(
            size < 0 or needed not in (None, size) for size, needed in zip(shape, wanted, strict=True)
        ):
            raise DamageError(f"the shape of {name} does not fit the rest")
        return shape

    def _array(self, name: str, dtype: np.dtype[Any], wanted: tuple[int | None, ...]) -> NDArray[Any]:
        self.shape(name, *wanted, dtype=dtype)
        with self._opened(f"{name}.npy") as stream:
            return npy.read_array(stream, allow_pickle=False).astype(dtype.newbyteorder("="), copy=False)

    @contextmanager
    def _opened(self, name: str) -> Iterator[IO[bytes]]:
        if name not in self.names:
            raise DamageError(f"{name} is missing")
        member = self._zip.getinfo(name)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise DamageError(f"{name} is compressed in an unknown way")
        try:
            with self._zip.open(member) as stream:
                yield stream
        except MemoryError:
            raise
        except Exception:  # so does zipfile
            raise DamageError(f"{name} cannot be unpacked") from None
