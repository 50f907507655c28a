"""Binary formats are opened in a process of their own, with limited memory and time.

Their libraries are compiled code that believes the sizes in a file. A small file can ask for more
memory than there is, and a damaged one can crash them. Either would end the server for everyone.
"""

import json
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from svmcore.data import limits
from svmcore.data.cells import Format
from svmcore.data.reading import unpacker
from svmcore.data.reading.cost import reading_cost
from svmcore.errors import DataError

# Beyond the estimate, there is room for the largest table allowed as float64, and a quarter more.
_SPARE_BYTES_PER_CELL = 10
# Several times what the largest file needs: a second for each megabyte allowed, and these.
_SPARE_SECONDS = 10
# Threads and Arrow's own allocator reserve memory that they never use, which the limit would count.
_LEAN = {"OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}
_NAMES = {"workbook": "workbook", "parquet": "Parquet file", "matlab": "MATLAB file"}


@contextmanager
def unpacked(format: Format, data: bytes, argument: int | None = None) -> Iterator[Iterator[Any]]:
    """What the function of this name in `unpacker` yields. Leaving the block stops it."""
    memory = reading_cost(data).memory + _SPARE_BYTES_PER_CELL * limits.MAX_CELLS
    job = json.dumps([format, argument, memory, limits.MAX_MEGABYTES + _SPARE_SECONDS])
    with subprocess.Popen(
        [sys.executable, "-P", unpacker.__file__, job],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | _LEAN | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    ) as process:
        try:
            yield _messages(process, format, data)
        finally:
            process.kill()


def damaged(format: Format) -> DataError:
    """The refusal of a file that its library cannot make sense of."""
    if format == "workbook":  # calamine has one kind of error for all of these
        return DataError(
            "The workbook is damaged, has a password, or has a sheet past the limit of "
            f"{limits.MAX_SHEET_CELLS:,} cells. Delete stray cells far from the table and save it "
            "again without a password, or save the sheet as CSV."
        )
    return DataError(f"The {_NAMES[format]} is damaged. Save it again, or save the data as CSV.")


def _messages(process: subprocess.Popen[bytes], format: Format, data: bytes) -> Iterator[Any]:
    assert process.stdin is not None
    assert process.stdout is not None
    with suppress(BrokenPipeError), process.stdin:
        process.stdin.write(data)
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(process.stdout)
    status = process.wait()
    if status == 1:
        raise RuntimeError(f"{sys.executable} could not run {unpacker.__file__}.")
    # Rust aborts when it is denied memory.
    if status in (unpacker.TOO_LARGE, -signal.SIGABRT):
        raise DataError(
            f"The {_NAMES[format]} unpacks to more than the limit, or is damaged. Delete what lies "
            "outside the table, such as stray cells far from it, or save the table as CSV."
        )
    if status != 0:
        raise damaged(format)
