"""How much room a value takes."""

import gc
import sys
from types import FunctionType, ModuleType
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from svmcore.ui.host import disk


class Size(NamedTuple):
    memory: int
    disk: int


def size_of(value: object) -> Size:
    """The bytes of everything that `value` keeps alive, with what is shared counted once."""
    in_memory = on_disk = 0
    addresses = disk.mapped_addresses()
    seen: set[int] = set()
    waiting = [value]
    while waiting:
        part = waiting.pop()
        # Code belongs to the program, and leads to all of it.
        if id(part) in seen or isinstance(part, type | ModuleType | FunctionType):
            continue
        seen.add(id(part))
        if isinstance(part, np.ndarray) and isinstance(part.base, np.ndarray):
            waiting.append(part.base)  # a view keeps the whole of its array alive
        elif (blocks := _blocks(part)) is None:
            # A frame's own figure includes its arrays, which are counted as they are reached.
            is_builtin = type(part).__module__ == "builtins"
            in_memory += sys.getsizeof(part) if is_builtin else object.__sizeof__(part)
            waiting += gc.get_referents(part)
        else:
            for block in blocks:
                if addresses and disk.is_within(block, addresses):
                    on_disk += _bytes(block)
                else:
                    in_memory += _bytes(block)
    return Size(in_memory, on_disk)


def _blocks(part: object) -> list[disk.Block] | None:
    """The memory behind an array of any kind, which the garbage collector knows nothing of."""
    if isinstance(part, np.ndarray | memoryview):
        return [part]
    if isinstance(part, pa.Table | pa.RecordBatch):
        return [block for column in part.columns for block in _blocks(column) or ()]
    if isinstance(part, pa.ChunkedArray):
        return [block for chunk in part.chunks for block in _blocks(chunk) or ()]
    if isinstance(part, pa.DictionaryArray):
        return [*(_blocks(part.indices) or ()), *(_blocks(part.dictionary) or ())]
    if isinstance(part, pa.Array):
        return [buffer for buffer in part.buffers() if buffer]
    return None


def _bytes(block: disk.Block) -> int:
    if isinstance(block, np.ndarray) and block.dtype == object:
        return block.nbytes + sum(map(sys.getsizeof, block.flat))
    return int(block.size if isinstance(block, pa.Buffer) else block.nbytes)
