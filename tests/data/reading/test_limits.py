import io
import runpy
import tracemalloc

import numpy as np
import pytest

from svmcore.data import limits
from svmcore.data.reading import read_cells
from svmcore.data.reading.cost import reading_cost
from svmcore.errors import DataError
from tests.data.reading.files import matlab, parquet, workbook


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
        read_cells(Unread(b"1,2\n" * 26))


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


NUMBERS = np.random.default_rng(0).integers(100, size=(300, 20))
MAKERS = {
    "text": lambda: "\n".join(",".join(map(str, row)) for row in NUMBERS).encode(),
    "libsvm": lambda: b"1 3:1 20:1\n" * 300,
    "workbook": lambda: workbook(data=NUMBERS.tolist()),
    "parquet": lambda: parquet({str(i): column for i, column in enumerate(NUMBERS.T)}),
    "matlab": lambda: matlab(y=NUMBERS[:, 0], X=NUMBERS, compress=True),
}


@pytest.mark.parametrize("format", MAKERS)
def test_every_format_is_estimated_and_keeps_to_the_row_limit(read, monkeypatch, format):
    data = MAKERS[format]()
    assert NUMBERS.size <= reading_cost(memoryview(data)).cells < 10 * NUMBERS.size
    monkeypatch.setattr(limits, "MAX_ROWS", 299)
    with pytest.raises(DataError, match="more than 299 rows"):
        read(data)


def test_long_names_do_not_hide_how_many_cells_follow():
    header = ",".join(f"measurement {index}" for index in range(20_000))
    data = f"{header}\n".encode() + (b"1," * 19_999 + b"1\n") * 100
    assert 2e6 <= reading_cost(data).cells < 2.5e6


def test_sparse_text_is_estimated_as_the_dense_table_that_it_becomes():
    assert 160e6 <= reading_cost(b"1 10000:1\n" * 2000).memory < 200e6


def test_empty_rows_below_a_table_count_against_no_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 50)
    assert len(read("a,b\n1,2\n" + ",\n" * 500, every_row=True).frame) == 1
