"""Large values, with their arrays moved to unnamed temporary files.

Such an array reads like any other, but the system holds it in memory only while it is in use. So
an idle visitor costs the server little, whatever still refers to their data. A file goes when the
last array in it does.
"""

import copyreg
import io
import mmap
import pickle
import shutil
import tempfile
import threading
import time
import weakref
from types import FunctionType, MappingProxyType
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa

from svmcore.estimator import SVC
from svmcore.estimator.pickling import reduce_with_rows

T = TypeVar("T")
Block: TypeAlias = np.ndarray | pa.Buffer | memoryview

ALIGNMENT = 64  # what Arrow asks for, and enough for NumPy
PAGING_SECONDS = 0.02
# Linux caches a file in pieces as large as its writes, and one touch brings in a whole piece.
WRITE_BYTES = 2**16

_addresses: weakref.WeakKeyDictionary[mmap.mmap, range] = weakref.WeakKeyDictionary()
_lock = threading.Lock()
_paging = threading.Event()


def moved(value: T) -> T:
    """A copy of `value` whose arrays are on disk and read-only.

    It is `value` itself if that cannot be copied or the temporary folder is full.
    """
    outline = io.BytesIO()
    pickler = _Outliner(outline)
    try:
        pickler.dump(value)
        parts = pickler.parts | _written(pickler.parts)
    except (OSError, TypeError, pickle.PicklingError):
        return value
    outline.seek(0)
    copy: T = _Filler(outline, parts).load()
    return copy


def mapped_addresses() -> list[range]:
    with _lock:
        return list(_addresses.values())


def is_within(block: Block, addresses: list[range]) -> bool:
    address = _as_array(block).ctypes.data
    return any(address in mapped for mapped in addresses)


def free_bytes() -> int:
    try:
        return shutil.disk_usage(tempfile.gettempdir()).free
    except OSError:  # Python found no folder that it could write to
        return 0


class _Outliner(pickle.Pickler):
    """Pickle knows how to take any value apart. This one sets its arrays and its code aside."""

    dispatch_table = MappingProxyType(copyreg.dispatch_table | {SVC: reduce_with_rows})

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.parts: dict[int, Any] = {}

    def persistent_id(self, part: object) -> int | None:
        if not isinstance(part, Block | type | FunctionType):
            return None
        self.parts[id(part)] = part
        return id(part)


class _Filler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, parts: dict[int, Any]) -> None:
        super().__init__(file)
        self.parts = parts

    def persistent_load(self, name: int) -> Any:
        return self.parts[name]


def _written(parts: dict[int, Any]) -> dict[int, Block]:
    """Those of the parts that can move and have not yet, read back from one new file."""
    addresses = mapped_addresses()
    blocks = {
        name: part
        for name, part in parts.items()
        if _holds_only_bytes(part) and not is_within(part, addresses)
    }
    if not blocks:
        return {}
    with tempfile.TemporaryFile() as file:
        starts = {}
        for name, block in blocks.items():
            file.write(bytes(-file.tell() % ALIGNMENT))
            starts[name] = file.tell()
            data = _as_array(block).ravel(order="A").view(np.uint8).data
            file.writelines(data[at : at + WRITE_BYTES] for at in range(0, len(data), WRITE_BYTES))
        file.flush()
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    whole = memoryview(mapped)
    address = _as_array(whole).ctypes.data
    with _lock:
        _addresses[mapped] = range(address, address + len(mapped))
        if not _paging.is_set() and hasattr(mmap, "MADV_DONTNEED"):  # Windows has none
            _paging.set()
            threading.Thread(target=_keep_paging_out, name="pager", daemon=True).start()
    return {name: _like(block, whole[starts[name] :]) for name, block in blocks.items()}


def _keep_paging_out() -> None:
    """One pass over a table would otherwise leave all of it in memory, beside the work's own."""
    while _page_out():
        time.sleep(PAGING_SECONDS)


def _page_out() -> bool:
    """False once there is no file left."""
    with _lock:
        for mapped in _addresses:
            mapped.madvise(mmap.MADV_DONTNEED)
        if not _addresses:
            _paging.clear()
        return _paging.is_set()


def _holds_only_bytes(part: object) -> bool:
    if isinstance(part, np.ndarray):
        return type(part) is np.ndarray and part.size > 0 and not part.dtype.hasobject
    return isinstance(part, Block) and len(part) > 0


def _as_array(block: Block) -> np.ndarray:
    return block if isinstance(block, np.ndarray) else np.frombuffer(block, np.uint8)


def _like(block: Block, data: memoryview) -> Block:
    """The start of `data`, with the type and shape of `block`."""
    if isinstance(block, np.ndarray):
        flat = np.frombuffer(data, block.dtype, block.size)
        return flat.reshape(block.shape, order="F" if np.isfortran(block) else "C")
    data = data[: len(block)]
    return data if isinstance(block, memoryview) else pa.py_buffer(data)
