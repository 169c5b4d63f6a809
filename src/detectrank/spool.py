"""Arrays that wait in a temporary file, which has no name and so is never left behind."""

import weakref
from tempfile import SpooledTemporaryFile
from threading import Lock
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from detectrank.errors import InputError

_BYTES_IN_MEMORY = 2**22


class Spool:
    """A file that several threads may use. It lasts as long as any array that is stored in it."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_BYTES_IN_MEMORY, buffering=0)  # noqa: SIM115
        self._lock, self._end = Lock(), 0
        weakref.finalize(self, self._file.close)

    def put(self, array: NDArray[Any]) -> "Stored":
        """Store a flat array."""
        left = np.ascontiguousarray(array).view(np.uint8).data
        try:
            with self._lock:
                start = self._end
                self._end += len(left)
                if self._end > _BYTES_IN_MEMORY:
                    self._file.rollover()
                self._file.seek(start)
                while left:
                    left = left[self._file.write(left) :]
        except OSError as error:
            remedy = "Free some space, or point TMPDIR at a larger disk"
            raise InputError(f"temporary files cannot be written ({error})", remedy) from error
        return Stored(self, start, array.dtype, len(array))

    def fill(self, array: NDArray[Any], offset: int) -> None:
        left = array.view(np.uint8).data
        with self._lock:
            self._file.seek(offset)
            while size := self._file.readinto(left):
                left = left[size:]


class Stored(Struct, frozen=True):
    spool: Spool
    offset: int
    dtype: np.dtype[Any]
    size: int

    def read(self, rows: slice = slice(None)) -> NDArray[Any]:
        start, stop, _ = rows.indices(self.size)
        array = np.empty(max(stop - start, 0), self.dtype)
        self.spool.fill(array, self.offset + start * self.dtype.itemsize)
        return array
