"""How much memory a value holds."""

import gc
import sys
from types import FunctionType, ModuleType

import numpy as np
import pyarrow as pa


def size_of(value: object) -> int:
    """The bytes of everything that `value` keeps alive, with what is shared counted once."""
    total, seen, waiting = 0, set(), [value]
    while waiting:
        part = waiting.pop()
        # Code belongs to the program, and leads to all of it.
        if id(part) in seen or isinstance(part, type | ModuleType | FunctionType):
            continue
        seen.add(id(part))
        total += sys.getsizeof(part)
        if isinstance(part, np.ndarray):
            waiting.append(part.base)  # a view keeps the whole of its array alive
        elif not isinstance(part, pa.Array | pa.ChunkedArray):
            waiting += gc.get_referents(part)
    return total
