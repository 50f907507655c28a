"""Headers, and the rows that are not data."""

import pytest

from svmcore.errors import DataError


@pytest.mark.parametrize(
    "content",
    [
        "x\n1\n2\n",
        "x\n1,5\n2,5\n",
        "#,name,v\n1,a,2.5\n2,b,3.5\n",
        "0,1,2\n1.5,2.5,0\n3.5,4.5,1\n",
        "name,2019,2020,2021\np,5,3,2\nq,1,9,3\n",
        "2021,2022,kind\n4.3,3.4,p\n0.5,4.9,q\n",
        "2020,2010\n43,34\n5,49\n",
        "id,2019,2020,c\n1,5,3,a\n2,1,9,b\n",
        "400,410,420,class\n.1,.2,.4,a\n.5,.2,.3,a\n",
        "outlook,play\nsunny,no\nrain,no\n",
    ],
)
def test_a_header_is_found(read, content):
    table = read(content)
    assert table.options.header is True
    assert table.lines.tolist() == [2, 3]


@pytest.mark.parametrize(
    "content",
    [
        "1,2,0\n",
        "0,1,2\n3,4,5\n",
        "5.1,3.5,rare\n4.9,3.0,common\n4.7,3.2,common\n",
        "oops,3.5,1.4,a\n4.9,3.0,1.4,a\n4.7,3.2,1.3,b\n",
        "NA,,a\n4.9,3.0,a\n4.7,3.2,b\n",
        "sunny,weak,no\nrain,strong,no\nsunny,weak,yes\n",
        "2024-01-01 10:00,1,a\n2024-01-02 11:00,2,b\n",
        "2021,2022,p\n1999,2004,q\n2010,2011,r\n",
        "yes,no,no\n",
        "#fff,1\n#000,2\n",
    ],
)
def test_a_first_row_of_data_is_kept(read, content):
    table = read(content)
    assert table.options.header is False
    assert len(table.frame) == content.count("\n")
    assert table.frame.columns[0] == "column 1"


@pytest.mark.parametrize("every_row", [False, True])
def test_one_number_among_words_does_not_make_the_rows_above_it_titles(read, every_row):
    rows = ["USD 1200,basic,yes", "USD 35,plus,no", "USD 8,gold,no"] * 4
    content = "\n".join(["price,plan,churn", *rows, "0,basic,yes", *rows])
    assert read(content, every_row=every_row).frame.shape == (25, 3)


def test_a_name_may_be_one_of_its_columns_values(read):
    rows = "31,smoker,ill\n45,non-smoker,well\n52,smoker,ill\n28,non-smoker,well\n"
    assert list(read("age,smoker,state\n" + rows).frame) == ["age", "smoker", "state"]
    assert read("unknown,smoker,well\n" + rows).options.header is False


def test_words_are_named_beside_row_numbers_that_have_no_name(read):
    rows = "0,red,yes\n1,blue,no\n2,red,no\n3,blue,yes\n"
    cells = read(",colour,sold\n" + rows)
    assert list(cells.frame) == ["column 1", "colour", "sold"]
    assert cells.lines.tolist() == [2, 3, 4, 5]
    assert "Took the first row as the header" in cells.notes[0].message
    assert read(",red,no\n" + rows).options.header is False


@pytest.mark.parametrize(
    "names", ["0,1,kind", "400 nm,410 nm,kind", "2024-01,2024-02,kind", "0-17,65+,kind"]
)
def test_names_may_look_like_values_unlike_those_below(read, names):
    cells = read(names + "\n" + "1.5,2.5,a\n3.5,4.5,b\n" * 3)
    assert list(cells.frame) == names.split(",")
    assert "Took the first row as the header" in cells.notes[0].message


def test_a_frame_saved_without_names_has_its_numbers_as_the_header(read):
    assert read(",0,1,2\n0,1.5,2.5,0\n1,3.5,4.5,2\n").lines.tolist() == [2, 3]


@pytest.mark.parametrize(
    "content",
    [
        "Q,Q,kind\n" + "yes,no,a\nno,yes,b\n" * 3,
        "0,1,rare\n" + "0,1,a\n1,1,b\n" * 3,
        "4 kg,5 kg,rare\n" + "1 kg,2 kg,a\n3 kg,4 kg,b\n" * 3,
    ],
)
def test_a_first_row_that_could_be_names_is_kept_and_pointed_out(read, content):
    cells = read(content)
    assert len(cells.frame) == 7
    assert "Took the first row as data" in cells.notes[0].message


def test_a_header_that_could_be_data_is_pointed_out(read):
    (note,) = read("0,1,2\n1.5,2.5,0\n").notes
    assert note.line == 1
    assert "header" in note.message


def test_every_skipped_row_is_noted_with_its_line(read):
    lines = ["Report", "x,y,c", "cm,kg,", "1,2,a", "", "# odd", "3,4,b", "x,y,c", "5,6,a,extra"]
    table = read("\n".join([*lines, "7,8,b", "Total,14,", "Thank you"]))
    assert table.lines.tolist() == [4, 7, 10]
    assert sorted(note.line for note in table.notes) == [1, 3, 5, 6, 8, 9, 11, 12]


@pytest.mark.parametrize(
    "content",
    [
        "firm,v,c\nTotal,1,a\nShell,2,b\nEni,3,a\n",
        "firm,v,c\nShell,2,b\nEni,3,a\nTotal,1,a\n",
        "v,size\n1,average\n2,tall\n3,average\n",
        "kind,v,w\na,1,2\nb,3,4\na,,\n",
        "v,c\nabc,x\n1,y\n2,y\n",
        "v,w,c\n1,2,x\n#N/A,3,y\n2,4,y\n",
        "n,v,c\n#1,2,x\n#2,,\n#3,4,y\n",
    ],
)
def test_data_that_resembles_a_remark_is_kept(read, content):
    assert read(content).lines.tolist() == [2, 3, 4]


def test_short_rows_are_filled_with_gaps(read):
    table = read("a,b,c\n1,2,3\n4,5\n6,7,8\n")
    assert table.frame["c"].tolist() == ["3", "", "8"]
    assert table.notes[0].line == 3


def test_a_header_far_wider_than_its_rows_is_still_the_header(read):
    assert list(read("a,b,c,d,e\n1,2\n3,4\n").frame) == list("abcde")


def test_many_overlong_rows_are_refused(read):
    with pytest.raises(DataError, match="lines 3 and 5"):
        read("name,v\nAnn,1\nRoss, Bob,2\nCy,3\nLee, Di,4\nEd,5\n")


def test_names_are_made_unique_and_otherwise_kept(read):
    table = read("a,a,a (2),,**b** %{x},=1+1\n1,2,3,4,5,6\n")
    assert list(table.frame) == ["a", "a (3)", "a (2)", "column 4", "**b** %{x}", "=1+1"]
    assert [note.column for note in table.notes] == ["a (3)", "column 4"]


def test_a_named_empty_column_is_kept(read):
    assert read("a,b,c\n1,,x\n2,,y\n").frame["b"].tolist() == ["", ""]


def test_row_names_without_a_heading_do_not_shift_the_header(read):
    table = read('"a" "b"\n"1" 1.5 "x y"\n"2" 2.5 "z"\n')
    assert table.frame.to_dict("list") == {
        "column 1": ["1", "2"],
        "a": ["1.5", "2.5"],
        "b": ["x y", "z"],
    }


@pytest.mark.parametrize(
    "top",
    [
        "Series 1,Lab,Cologne\nsize,mass,kind",
        "size,mass,kind\ncm,kg,text",
        "size,mass,kind\nfloat,int,str",
        "size,mass,kind\n-,-,",
        "size,mass,kind\nspans,stones,",
        "size,mass,kind\nHow long is it?,How heavy is it?,What is it?",
    ],
)
def test_names_are_told_from_a_title_above_and_from_units_below(read, top):
    cells = read(f"{top}\n1,2,p\n3,4,q\n")
    assert list(cells.frame) == ["size", "mass", "kind"]
    assert cells.lines.tolist() == [3, 4]


def test_a_survey_is_named_by_the_first_of_its_three_header_rows(read):
    cells = read(
        "Progress,Q1,Q2\n"
        "Progress,How old were you on your last birthday?,Would you recommend us to a friend?\n"
        + ",".join(f'"{{""ImportId"":""{key}""}}"' for key in ("progress", "QID1", "QID2"))
        + "\n100,31,Yes\n80,45,No\n"
    )
    assert list(cells.frame) == ["Progress", "Q1", "Q2"]
    assert cells.lines.tolist() == [4, 5]


def test_any_line_can_be_named_as_the_header(read):
    content = "a,b\n\n" + "1,2\n" * 200 + "7,8,9\n3,4,5\n"
    assert (read(content).header_line, read(content).options.header_line) == (1, None)
    assert read(content).first_rows[3] == ("1", "2")
    cells = read(content, header_line=203)
    assert cells.frame.to_dict("list") == {"7": ["3"], "8": ["4"], "9": ["5"]}
    assert not read(content, header_line=203, header=False).has_header
    for line in (0, 2, 999):
        with pytest.raises(DataError, match=f"No row starts on line {line}"):
            read(content, header_line=line)


def test_a_file_to_score_keeps_each_row_that_may_be_data(read):
    rows = ["huge,tiny,z", "1,2,a", ",,", "3,4,b,c", "#5,6,a", "Total,7,", "odd,,", "8,9,b", ",,"]
    cells = read("\n".join(["x,y,c", *rows, "", ""]), every_row=True)
    assert [",".join(row) for row in cells.frame.to_numpy()] == rows
    assert cells.lines.tolist() == list(range(2, 11))
    assert (cells.empty_lines, list(cells.overlong_rows)) == ((4, 10), [5])


def test_a_file_to_score_still_loses_what_is_plainly_not_data(read):
    content = "Title,,\n,,\nx,y,c\ncm,kg,\n1,2,a\n\n3,4,b\n,,\nTotal,6,\nSource: our shop,,\n"
    assert read(content, every_row=True).lines.tolist() == [5, 7]


def test_a_file_to_score_may_end_in_the_grade_average(read):
    assert len(read("state,x\nGood,1\nPoor,2\nAverage,7\n", every_row=True).frame) == 3


def test_a_blank_line_is_a_row_only_in_a_single_column(read):
    assert read("x\n1\n\n2\n\n", every_row=True).frame["x"].tolist() == ["1", "", "2"]


def test_a_first_row_of_unreadable_cells_is_not_taken_for_units(read):
    assert read("x,y,c\nunknown,unknown,z\n1,2,a\n3,4,b\n").lines.tolist() == [2, 3, 4]


def test_an_empty_row_that_is_scored_is_not_said_to_be_skipped(read):
    (note,) = read("x,y\n1,2\n,\n\n3,4\n", every_row=True).notes
    assert note.message == "Skipped 1 empty row (line 4)."


@pytest.mark.parametrize("every_row", [False, True])
def test_joined_files_with_their_columns_in_different_orders_are_refused(read, every_row):
    content = "x,y,c\n1,20,a\n2,30,b\ny,x,c\n40,3,a\n"
    with pytest.raises(DataError, match="Line 4 repeats the header with its columns in another"):
        read(content, every_row=every_row)
    assert len(read(content, header=True).frame) == 4  # as a stored link asks for it


def test_a_first_column_may_hold_the_names_of_the_others(read):
    assert len(read("best,a,b\n" + "a,2,1\nb,1,2\n" * 3).frame) == 6
