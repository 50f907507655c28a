import io

import pytest

from svmcore import read_table
from svmcore.data.cells import ReadOptions
from svmcore.data.reading import read_cells


def as_file(content):
    return io.BytesIO(content.encode() if isinstance(content, str) else content)


@pytest.fixture(scope="session")
def read():
    """The cells of a file given as text or bytes, with any of ReadOptions' fields as keywords."""
    return lambda content, every_row=False, **options: read_cells(
        as_file(content), ReadOptions(**options), every_row=every_row
    )


@pytest.fixture(scope="session")
def values():
    """The same, but each column as a list of typed values."""
    return lambda content, **options: read_table(
        as_file(content), ReadOptions(**options)
    ).frame.to_dict("list")
