"""A format that is not read is refused by its name, and no table is mistaken for one."""

import bz2
import gzip
import lzma
import pickle

import numpy as np
import pandas as pd
import pytest

from svmcore.errors import DataError
from tests.data.reading.files import LIBREOFFICE, written, zipped

CSV = b"a,b\n1,2\n3,4\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("gzip", gzip.compress(CSV, mtime=0x6B38D80C)),  # this date passes for UTF-16
        ("bzip2", bz2.compress(CSV)),
        ("xz", lzma.compress(CSV)),
        ("zip archive", zipped({"table.csv": CSV})),
        ("zip archive", zipped({"book.xlsx": (LIBREOFFICE / "german.xlsx").read_bytes()})),
        ("Word", zipped({"word/document.xml": "<w/>"})),
        ("xlsb", zipped({"xl/workbook.bin": ""})),
        ("OpenDocument text", zipped({"mimetype": "application/vnd.oasis.opendocument.text"})),
        ("password", b"\xd0\xcf\x11\xe0" + bytes(600)),
        ("NumPy", written(lambda file: np.save(file, np.eye(2)))),
        ("NumPy", written(lambda file: np.savez(file, X=np.eye(2)))),
        ("pickle", pickle.dumps([1, 2])),
        ("Feather", written(pd.DataFrame({"a": [1]}).to_feather)),
        ("Stata", written(pd.DataFrame({"a": [1]}).to_stata)),
        ("PDF", b"%PDF-1.4\n1 0 obj\n2 0 obj\n"),
        ("PNG", b"\x89PNG\r\n\x1a\n" + bytes(range(256))),
        ("HDF5", b"\x89HDF\r\n\x1a\n" + bytes(100)),
        ("MATLAB 7.3", b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\x02IM"),
        ("JSON", b'[{"a": 1}]'),
        ("JSON", b'[\n {\n  "a": 1\n }\n]'),
        ("JSON", b'{"a": 1}\n{"a": 2}\n'),
        ("JSON", b"[[1, 2],\n [3, 4]]"),
        ("JSON", b"[1, 2, 3]"),
        ("JSON", '{\r\n"a": [1]}'.encode("utf-16")),
        ("HTML", b"<!DOCTYPE html><table>"),
        ("Orange", b"x\tc\nc\td\n\tclass\n1\ta\n"),
        ("Orange", b"x\tc\tn\ncontinuous\ta b\tstring\n\t\t\n1\ta\tp\n"),
        ("Orange", b"C#x,cD#kind\n1,a\n"),
        ("Matrix Market", b"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 5\n"),
        ("Octave", b"# Created by Octave\n# name: X\n# type: matrix\n 1 2\n"),
        ("SQL", b"-- dump\n\nCREATE TABLE t (a int);\n"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_format_is_refused_by_name(read, name, content):
    with pytest.raises(DataError, match=f"^This is .*{name}"):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        "PAR1,PAR2\n1,2\n3,4\n",
        "BMI,MZ\n1,2\n3,4\n",
        "ID;Price\nA;2\nB;4\n",
        "[mm],[kg]\n1,2\n3,4\n",
        "x\ty\nc\td\nc\tc\n",
        "@id,@name\n1,a\n2,b\n",
    ],
)
def test_a_table_that_starts_like_another_format_is_read(read, content):
    assert read(content).frame.shape == (2, 2)
