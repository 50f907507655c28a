"""Whatever the bytes, the result is a sound table or a DataError."""

import contextlib
import csv
import io
import random

import numpy as np
import pytest

from svmcore.data.dataset import make_dataset
from svmcore.data.matching import match_columns
from svmcore.data.preprocess import Preprocessor
from svmcore.data.roles import guess_roles
from svmcore.errors import DataError

SEEDS = [
    'id,x,y,label\n001,1.5,"2,000",a\n002,2.5,3,b\n003,NA,4,a\n004,0.5,5,b\n',
    "Title\n\nx;y;c\ncm;kg;\n1,5;2 €;ja\n2,5;3 €;nein\n3,5;4 €;ja\nTotal;9;\n",
    "# x y c\n1 2 0\n3 4 1\n5 6 0\n",
    "+1 1:0.5 3:2\n-1 2:1e3\n+1 1:1 # c\n",
]
PIECES = [
    *",;\t |\n\r\"'#:.-+e0159%$()é²１\xa0\ufeff\x0b\x1c\x85٣",
    *["", "NA", "inf", "nan", "1e999", "9" * 20, "sep=", "Total", "---", "qid:1", "\n\n", "1,234"],
]
OPTIONS = [{}] * 6 + [{"header": True}, {"header": False}, {"decimal": ","}, {"separator": " "}]


def mutated(chance):
    text = chance.choice(SEEDS)
    for _ in range(chance.choice([1, 2, 4, 12, 30])):
        at = chance.randrange(len(text) + 1)
        text = text[:at] + chance.choice(PIECES) + text[at + chance.choice([0, 0, 1, 3, 20]) :]
    return text.encode(chance.choice(["utf-8"] * 6 + ["utf-16", "cp1252"]), "replace")


def check_whole_path(read, content, options):
    with contextlib.suppress(DataError):
        table = read(content, **options)
        assert len(table.lines) == len(table.frame) > 0
        assert (np.diff(table.lines) > 0).all()
        assert table.frame.columns.is_unique
        assert set(map(str, table.frame.dtypes)) <= {"int64", "float64", "str"}
        dataset = make_dataset(table, guess_roles(table))
        fitted = Preprocessor(standardise=True).fit(dataset.features)
        assert np.isfinite(fitted.transform(dataset.features)).all()
        matched = match_columns(table, dataset, table)
        assert len(fitted.transform(matched.features)) == len(table.frame)


@pytest.mark.parametrize("seed", range(3))
def test_damaged_files_raise_only_data_errors(read, seed):
    chance = random.Random(seed)
    for _ in range(60):
        check_whole_path(read, mutated(chance), chance.choice(OPTIONS))


def check_round_trip(read, chance):
    separator, decimal = chance.choice([",.", ";.", ";,", "\t.", "\t,", "|."])
    words = ["red", "dark blue", "a,b", "c;d", 'say "hi"', "two\nlines", "None", "é"]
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
    assert read(file.getvalue()).frame.to_dict("list") == columns, file.getvalue()


def test_whatever_the_csv_module_writes_is_read_back(read):
    chance = random.Random(0)
    for _ in range(100):
        check_round_trip(read, chance)
