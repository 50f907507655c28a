"""One small table, saved in the many ways that people and programs save it."""

import io

import pandas as pd
import pytest

from svmcore.data.cells import ReadOptions
from svmcore.data.reading import ENCODINGS, SEPARATORS, read_cells, text
from svmcore.errors import DataError

CLEAN = "size,price,kind\n0.435,1200,red\n2.5,35,blue\n-3,22500,red\n4.25,7,blue\n"
COLUMNS = {
    "size": [0.435, 2.5, -3, 4.25],
    "price": [1200, 35, 22500, 7],
    "kind": ["red", "blue", "red", "blue"],
}
HEADER, BODY = CLEAN.split("\n", 1)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

SAVED_AS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": "  " + CLEAN.replace(",", "  \t ").replace("\n", " \n  "),
    "spaces around cells": CLEAN.replace(",", " ,\xa0"),
    "quoted": '"' + CLEAN.rstrip().replace(",", '","').replace("\n", '"\n"') + '"',
    "quoted and spaced": '"' + CLEAN.rstrip().replace(",", '" , "').replace("\n", '"\n"') + '"',
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "decimal commas and spaces": EUROPEAN.replace(";", " "),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("22500", '"22,500"'),
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("22500", "22.500"),
    "thousands spaces": EUROPEAN.replace("1200", "1\xa0200").replace("22500", "22\u202f500"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "separator after the header": f"{HEADER},\n{BODY}",
    "separator after the rows": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "empty margin": "," + CLEAN.replace("\n", "\n,"),
    "sep line": "sep=;\n" + EUROPEAN,
    "title": "Paint, by size\n\n" + CLEAN,
    "padded title": "Paint,,\nYear:,2024,\n,,\n" + CLEAN,
    "long title over spaces": "All the paint we sold this year\n" + CLEAN.replace(",", " "),
    "comments": f"# made, by, hand\n{HEADER}\n# checked\n{BODY}",
    "numpy header": "# " + CLEAN.replace(",", " "),
    "group names": "measures,measures,class\n" + CLEAN,
    "units row": f"{HEADER}\ncm,EUR,\n{BODY}",
    "empty rows": CLEAN.replace("\n", "\n\n,,\n \n"),
    "total": CLEAN + "Total,23742,\n",
    "footnote": CLEAN + "\nSource: our own shop,,\n",
    "markdown": f"{HEADER}\n---,---,---\n{BODY}".replace(",", " | "),
    "joined files": CLEAN.replace("-3,", f"{HEADER}\n-3,"),
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 unmarked": CLEAN.encode("utf-16-le"),
    "utf-32": CLEAN.encode("utf-32"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_form_gives_the_same_table(values, form):
    assert values(SAVED_AS[form]) == COLUMNS


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_options_understood_read_the_file_again(read, form):
    table = read(SAVED_AS[form])
    assert table.options.encoding in ENCODINGS
    assert table.options.separator in SEPARATORS
    pd.testing.assert_frame_equal(read(SAVED_AS[form], **vars(table.options)).frame, table.frame)


@pytest.mark.parametrize("header", ["", "shop\tx\tkind\n", "shop name\tx\tkind\n"])
@pytest.mark.parametrize("cell", ["Shop 3", "Ann Lee", "2024-03-01 10:15:00"])
def test_spaces_between_tabs_separate_nothing(read, header, cell):
    table = read(header + f"{cell}\t0.5\ta\n{cell}\t1.5\tb\n" * 40)
    assert table.frame.shape == (80, 3)
    assert table.frame.iloc[0].tolist() == [cell, "0.5", "a"]


def test_numbers_may_be_parted_by_both_spaces_and_tabs(read):
    assert read("1.5 2.5\ta\n3.5 4.5\tb\n").frame.iloc[1].tolist() == ["3.5", "4.5", "b"]


def test_rows_that_start_like_comments_help_to_find_the_separator(read):
    rows = '#1001\t2\t"ring first\nthen wait"\n#1002\t5\t"back door\nplease knock"\n' * 3
    table = read("order\titems\tnote\n" + rows)
    assert table.frame["order"].tolist() == ["#1001", "#1002"] * 3


def test_a_clean_file_has_no_notes(read):
    table = read(CLEAN)
    assert table.notes == ()
    assert table.options == ReadOptions("utf-8", ",", header=True)
    assert table.format == "text"
    assert table.lines.tolist() == [2, 3, 4, 5]


def test_paths_and_used_files_are_read_whatever_their_name(tmp_path):
    path = tmp_path / "table.xlsx"
    path.write_text(CLEAN)
    upload = io.BytesIO(CLEAN.encode())
    for source in (path, str(path), upload, upload):
        assert read_cells(source).frame["price"].tolist() == ["1200", "35", "22500", "7"]


@pytest.mark.parametrize(
    ("encoding", "name", "label"),
    [
        ("cp1252", "Größe", "élevé"),
        ("cp932", "身長", "県内"),
        ("cp1251", "рост", "высокий"),
        ("gbk", "重量", "成熟"),
        ("big5", "顏色", "成熟的水果"),
        ("euc_kr", "무게", "결과"),
        ("utf-8", "😀", "猫"),
    ],
)
def test_encodings_are_guessed(read, encoding, name, label):
    table = read(f"{name};c\n1;{label}\n2;b\n".encode(encoding))
    assert table.frame.to_dict("list") == {name: ["1", "2"], "c": [label, "b"]}
    assert bool(table.notes) == (encoding != "utf-8")


@pytest.mark.parametrize(("encoding", "rows"), [("cp932", 700), ("utf-8", 60_000)])
def test_an_encoding_that_shows_only_late(read, encoding, rows):
    table = read(("x,label\n" + "1.5,a\n" * rows + "2,陽性です\n").encode(encoding))
    assert table.frame["label"].iloc[-1] == "陽性です"


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_offered_encoding_can_be_chosen(values, encoding):
    assert values(CLEAN.encode(encoding), encoding=encoding) == COLUMNS


def test_choices_overrule_guesses(read):
    assert list(read("ύψος,c\n1,a\n".encode("cp1253"), encoding="cp1253").frame) == ["ύψος", "c"]
    assert read(CLEAN, separator=";").frame.shape == (4, 1)
    assert read(CLEAN, header=False).frame.shape == (5, 3)
    assert list(read(BODY, header=True).frame) == ["0.435", "1200", "red"]


@pytest.mark.parametrize("last", ["x", '"x"'])
def test_cells_are_exactly_as_written(read, last):
    cells = read(f"a,b,c,d,e,f\n007, 1.10 ,12E3,N/A,,{last}\n8,2,3,4,5,y\n")
    assert cells.frame.iloc[0].tolist() == ["007", " 1.10 ", "12E3", "N/A", "", "x"]


def test_quoted_cells_keep_separators_quotes_and_line_breaks(read):
    table = read('name,x\n"Ross, Ann",1\n"a ""b""\nc",2\n5" nail,3\n')
    assert table.frame["name"].tolist() == ["Ross, Ann", 'a "b"\nc', '5" nail']
    assert table.lines.tolist() == [2, 3, 5]


def test_a_stray_quote_swallows_nothing(read):
    table = read('x\ttext\n1\t"open\n2\t"Free" entry\n3\t"fine"\n')
    assert table.frame["text"].tolist() == ['"open', '"Free" entry', "fine"]
    assert "lines 2 and 3" in table.notes[0].message


def test_a_quote_that_reopens_on_every_line_swallows_nothing(read):
    assert read('a","b\n' * 20_000).frame.shape == (20_000, 2)


def test_cells_and_lines_survive_the_cut_into_batches(read, monkeypatch):
    monkeypatch.setattr(text, "BATCH_CHARACTERS", 50)
    table = read("x,text\n" + "".join(f'{i},"a\nb\nc"\n' for i in range(100)))
    assert table.frame.to_dict("list") == {
        "x": list(map(str, range(100))),
        "text": ["a\nb\nc"] * 100,
    }
    assert table.lines.tolist() == list(range(2, 302, 3))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"\xef\xbb\xbf", "empty"),
        (b"a,b\n", "no rows"),
        (bytes(range(256)) * 4, "binary"),
        ((CLEAN + "1,2,grün\n3,4,é").encode()[:-1], "cut off"),
        (CLEAN.replace("blue", "b\0e").encode(), "Line 3 holds binary"),
    ],
)
def test_a_file_that_is_no_table_is_refused_by_cause(read, content, cause):
    with pytest.raises(DataError, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"encoding": "utf-8"}, "not UTF-8"),
        ({"encoding": "klingon"}, "not a known encoding"),
        ({"encoding": "zlib"}, "not a known encoding"),
        ({"separator": "::"}, "one character"),
    ],
)
def test_an_impossible_option_is_refused(read, options, cause):
    with pytest.raises(DataError, match=cause):
        read("größe,b\n1,2\n".encode("cp1252"), **options)


def test_a_source_that_cannot_be_read_is_refused(tmp_path):
    with pytest.raises(DataError, match="cannot be opened"):
        read_cells(tmp_path / "absent.csv")
    with pytest.raises(DataError, match="as bytes"):
        read_cells(io.StringIO(CLEAN))


LISTS = [["62", "b;c"], ["29", "a;c"], ["42", "a;b"]]
PEOPLE = [["Ross, Ann", "Bath, UK"], ["Lee, Bo", "Troy, NY"], ["Kim, Cy", "Bath, UK"]]
TAGS = [["red,blue", "a,b"], ["red,pink", "a,c"], ["red,blue", "a,b"]]


@pytest.mark.parametrize("title", ["", "Harvest report\n"])
@pytest.mark.parametrize(
    ("separator", "rows"),
    [(",", LISTS), ("|", LISTS), (";", PEOPLE), ("\t", PEOPLE), (";", TAGS), ("\t", TAGS)],
)
def test_a_mark_in_every_row_of_two_columns_separates_nothing(read, title, separator, rows):
    table = read(title + "".join(separator.join(row) + "\n" for row in [["x", "y"], *rows * 20]))
    assert list(table.frame) == ["x", "y"]
    assert table.frame.to_numpy().tolist() == rows * 20


@pytest.mark.parametrize(
    ("separator", "rows"), [(";", PEOPLE), ("\t", PEOPLE), ("\t", TAGS), (";", [["1,5", "2,25"]])]
)
def test_commas_in_two_columns_without_a_header(read, separator, rows):
    table = read("".join(separator.join(row) + "\n" for row in rows * 4))
    assert table.frame.to_numpy().tolist() == rows * 4


def test_a_title_of_two_words_does_not_make_tabs_spaces(read):
    table = read("Harvest report\nweight\tkind\n" + "1\ta\n2\tb\n" * 40 + "\tb\n")
    assert table.frame.to_numpy()[-2:].tolist() == [["2", "b"], ["", "b"]]


@pytest.mark.parametrize(
    ("top", "line", "cells"),
    [
        ("full name,height", 'Ann Lee,"5\'11"""', ["Ann Lee", "5'11\""]),
        ("tags, x, y, z", "a;b, 3, yes, no", ["a;b", "3", "yes", "no"]),
        ("x  y  label", "1,5  2,5  a", ["1,5", "2,5", "a"]),
        ("1,5  2,5  a", "12,5 4,5  b", ["12,5", "4,5", "b"]),
        ("1,5; 2,5; 1", "12,5;4,5; 0", ["12,5", "4,5", "0"]),
        ("Dose 2,5 mg", "1,5;3;a", ["1,5", "3", "a"]),
        ("x1   x2\tlabel", "1.5  2.5\ta", ["1.5", "2.5", "a"]),
    ],
)
def test_padding_inches_and_titles_do_not_hide_the_separator(top, line, cells):
    frame = read_cells(io.BytesIO((f"{top}\n" + f"{line}\n" * 20).encode())).frame
    assert [cell.strip() for cell in frame.iloc[-1]] == cells


def test_names_parted_by_spaces_may_stand_above_words_parted_by_tabs(read):
    table = read("colour size label\n" + "red\tbig\tyes\nblue\tsmall\tno\n" * 9)
    assert list(table.frame) == ["colour", "size", "label"]
