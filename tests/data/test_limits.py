import io
import runpy
import tracemalloc

import pytest

from svmcore.data import limits
from svmcore.data.reading import read_table
from svmcore.errors import DataError


@pytest.mark.parametrize("row", ["1,2\n", "1 1:2\n"])
def test_the_row_limit_is_exact(read, monkeypatch, row):
    monkeypatch.setattr(limits, "MAX_ROWS", 50)
    assert len(read(row * 50).frame) == 50
    with pytest.raises(DataError, match="more than 50 rows"):
        read(row * 51)


def test_a_header_counts_against_no_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 50)
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    assert read("Title\na,b\n" + "1,2\n" * 50).frame.shape == (50, 2)
    with pytest.raises(DataError, match="more than 100 cells"):
        read("a,b,c\n" + "1,2,3\n" * 34)


def test_a_large_file_is_refused_unread(monkeypatch):
    class Unread(io.BytesIO):
        def read(self, size=-1):
            raise AssertionError("read before its size was checked")

    monkeypatch.setattr(limits, "MAX_BYTES", 100)
    with pytest.raises(DataError, match="larger than"):
        read_table(Unread(b"1,2\n" * 26))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1," * 30_000 + "1", "columns"),
        ("1," * 2_000_000, "characters long"),
        ("1 20000:1\n" * 5000, "cells"),
        (",".join(f"c{i}" for i in range(20_000)) + "\n1,2" * 5000, "cells"),
    ],
    ids=["wide", "one endless line", "sparse", "short rows under a wide header"],
)
def test_refusal_comes_before_the_memory_is_spent(read, content, cause):
    tracemalloc.start()
    try:
        with pytest.raises(DataError, match=cause):
            read(content)
        assert tracemalloc.get_traced_memory()[1] < 60 * limits.MEGABYTE
    finally:
        tracemalloc.stop()


def test_endless_empty_lines_are_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    with pytest.raises(DataError, match="most of them empty"):
        read("1,2\n" + "\n" * 20_000)


def test_the_environment_raises_a_limit(monkeypatch):
    monkeypatch.setenv("MARGIN_LAB_MAX_MEGABYTES", "200")
    assert runpy.run_path(limits.__file__)["MAX_BYTES"] == 200 * 1024 * 1024
    monkeypatch.setenv("MARGIN_LAB_MAX_ROWS", "many")
    with pytest.raises(ValueError, match="MARGIN_LAB_MAX_ROWS"):
        runpy.run_path(limits.__file__)
