"""Large data that is seldom touched, kept in unnamed temporary files.

It reads like any other array, but the system holds it in memory only while there is room. So an
idle visitor's upload costs the server little, and nothing has to be read or fitted twice.
"""

import mmap
import tempfile
import threading
import weakref
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from svmcore.data.table import is_numeric

LEAST_BYTES = 4 * 2**20  # anything smaller is not worth a file

Content = bytes | memoryview

_maps: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()
_maps_lock = threading.Lock()


class ContentFile(pa.BufferReader):
    """Content as a binary file. Unlike BytesIO it keeps no copy, and no pages once it is read."""

    def read(self, size: int | None = None) -> bytes:
        data: bytes = super().read(size)
        if len(data) >= LEAST_BYTES:
            page_out()
        return data


def arrays_on_disk(arrays: Sequence[NDArray]) -> list[NDArray]:
    """Equal arrays, which are read-only if they were large enough to move."""
    if sum(array.nbytes for array in arrays) < LEAST_BYTES:
        return list(arrays)
    with tempfile.TemporaryFile() as file:
        starts = []
        for array in arrays:
            starts.append(file.tell())
            file.write(np.ascontiguousarray(array).data)
        file.flush()
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    with _maps_lock:
        _maps.add(mapped)
    return [
        np.frombuffer(mapped, array.dtype, array.size, start).reshape(array.shape)
        for array, start in zip(arrays, starts, strict=True)
    ]


def content_on_disk(content: Content) -> Content:
    if isinstance(content, memoryview) or len(content) < LEAST_BYTES:
        return content
    return arrays_on_disk([np.frombuffer(content, np.uint8)])[0].data


def frame_on_disk(frame: pd.DataFrame) -> pd.DataFrame:
    """Only the number columns move."""
    if frame.size * 8 < LEAST_BYTES:
        return frame
    columns = dict(frame.items())
    numbers = {name: column.to_numpy() for name, column in columns.items() if is_numeric(column)}
    moved = dict(zip(numbers, arrays_on_disk(list(numbers.values())), strict=True))
    return pd.DataFrame(columns | moved, copy=False)


def page_out() -> None:
    """Tell the system that none of it is needed for now, where it takes such advice."""
    with _maps_lock:
        for mapped in _maps if hasattr(mmap, "MADV_DONTNEED") else ():
            mapped.madvise(mmap.MADV_DONTNEED)
