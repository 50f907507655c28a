import io

import pytest

from svmcore.data.table import ReadOptions, read_table


@pytest.fixture(scope="session")
def read():
    """Read a file given as text or bytes, with any of ReadOptions' fields as keywords."""

    def read(content, **options):
        data = content.encode() if isinstance(content, str) else content
        return read_table(io.BytesIO(data), ReadOptions(**options))

    return read
