"""Whatever the bytes, the result is sound cells or a DataError."""

import contextlib
import csv
import io
import random

import numpy as np
import pytest
from scipy import sparse

from svmcore.data.reading.cost import reading_cost
from svmcore.errors import DataError
from tests.data.reading.files import LIBREOFFICE, matlab, parquet, parts_of, zipped

SEEDS = [
    'id,x,y,label\n001,1.5,"2,000",a\n002,2.5,3,b\n003,NA,4,a\n004,0.5,5,b\n',
    "Title\n\nx;y;c\ncm;kg;\n1,5;2 €;ja\n2,5;3 €;nein\n3,5;4 €;ja\nTotal;9;\n",
    "# x y c\n1 2 0\n3 4 1\n5 6 0\n",
    "+1 1:0.5 3:2\n-1 2:1e3\n+1 1:1 # c\n",
    "% c\n@relation r\n@attribute 'a b' real\n@attribute c {'x, y',z}\n@data\n1,'x, y'\n?,z\n",
]
PIECES = [
    *",;\t |\n\r\"'#:.-+e0159%$(){}@?\\é²１\xa0\ufeff\x0b\x1c\x85٣",
    *["", "NA", "inf", "nan", "1e999", "9" * 20, "sep=", "Total", "---", "qid:1", "\n\n", "1,234"],
]
OPTIONS = [{}] * 6 + [{"header": True}, {"header": False}, {"header_line": 2}, {"separator": " "}]


def mutated(chance):
    text = chance.choice(SEEDS)
    for _ in range(chance.choice([1, 2, 4, 12, 30])):
        at = chance.randrange(len(text) + 1)
        text = text[:at] + chance.choice(PIECES) + text[at + chance.choice([0, 0, 1, 3, 20]) :]
    return text.encode(chance.choice(["utf-8"] * 6 + ["utf-16", "cp1252"]), "replace")


def check_sound(read, content, **options):
    assert reading_cost(content).memory >= 0
    with contextlib.suppress(DataError):
        cells = read(content, **options)
        assert len(cells.lines) == len(cells.frame) > 0
        assert (np.diff(cells.lines) > 0).all()
        assert cells.frame.columns.is_unique
        assert set(map(str, cells.frame.dtypes)) <= {"int64", "Int64", "float64", "str"}
        assert cells.frame.select_dtypes("str").notna().all(axis=None)
        assert cells.label is None or cells.label in cells.frame


@pytest.mark.parametrize("seed", range(3))
def test_damaged_text_raises_only_data_errors(read, seed):
    chance = random.Random(seed)
    for _ in range(100):
        options = chance.choice(OPTIONS)
        check_sound(read, mutated(chance), every_row=chance.random() < 0.5, **options)


BINARY = {
    "xlsx": lambda: (LIBREOFFICE / "german.xlsx").read_bytes(),
    "ods": lambda: (LIBREOFFICE / "german.ods").read_bytes(),
    "xls": lambda: (LIBREOFFICE / "french.xls").read_bytes(),
    "parquet": lambda: parquet({"x": [1.5, None], "n": [1, 2], "c": ["a", "b"]}, compression=None),
    "matlab": lambda: matlab(X=np.eye(3), y=np.array(["a", "b", "a"], dtype=object)),
    "sparse matlab": lambda: matlab(X=sparse.csc_array(np.eye(3)), y=[1, 2, 1]),
}


def damaged(data, chance):
    if data.startswith(b"PK") and chance.random() < 0.8:
        # A changed byte of the archive would only fail its checksum.
        parts = parts_of(data)
        name = "content.xml" if "content.xml" in parts else "xl/worksheets/sheet2.xml"
        digits = [at for at, byte in enumerate(parts[name]) if chr(byte).isdigit()][-250:]
        part = bytearray(parts[name])
        for at in chance.sample(digits, 2):
            part[at] = chance.choice(b"0123456789-AZ")
        return zipped(parts | {name: part})
    data = bytearray(data)
    for _ in range(chance.choice([1, 2, 6])):
        data[chance.randrange(len(data))] = chance.choice([0, 255, chance.randrange(256)])
    return bytes(data)


@pytest.mark.parametrize("format", BINARY)
def test_a_damaged_binary_file_raises_only_data_errors(read, format):
    chance, data = random.Random(0), BINARY[format]()
    # Each reading starts a process, and SciPy and Arrow are slow to load in it.
    for _ in range(12 if format in ("xlsx", "ods", "xls") else 4):
        check_sound(read, damaged(data, chance))


def check_round_trip(values, chance):
    separator, decimal = chance.choice([",.", ";.", ";,", "\t.", "\t,", "|."])
    words = ["red", "dark blue", "a,b", "c;d", 'say "hi"', "two\nlines", "rosé"]
    count = chance.randrange(3, 30)
    columns = {
        "size": [round(chance.gauss(0, 500), 2) for _ in range(count)],
        "how many": [chance.randrange(-5, 2000) for _ in range(count)],
        "kind": chance.choices(words, k=count),
    }
    names = chance.sample(list(columns), 3)
    file = io.StringIO()
    quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(file, delimiter=separator, quoting=quoting)
    writer.writerow(names)
    for row in zip(*(columns[name] for name in names), strict=True):
        writer.writerow([str(cell).replace(".", decimal) for cell in row])
    assert values(file.getvalue()) == columns, file.getvalue()


def test_whatever_the_csv_module_writes_is_read_back(values):
    chance = random.Random(0)
    for _ in range(100):
        check_round_trip(values, chance)
