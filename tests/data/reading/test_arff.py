import numpy as np
import pytest

from svmcore.errors import DataError

TOP = """@RELATION soil
@attribute 'root depth'\tREAL
@attribute texture { 'fine, pale', "it's coarse", grün}
@attribute state {0,1}
@data
"""


def test_names_values_and_the_label_come_from_the_declarations(read):
    rows = (
        """1.5,'fine, pale',0\n% a remark\n\n?, "it's coarse", 1\n2 ? 1\n3,'grün',0 % it's last\n"""
    )
    cells = read("%\ta\t-\tfield\n" * 200 + TOP + rows)
    np.testing.assert_array_equal(cells.frame["root depth"], [1.5, np.nan, 2, 3])
    assert cells.frame["texture"].tolist() == ["fine, pale", "it's coarse", "", "grün"]
    assert cells.frame["state"].tolist() == ["0", "1", "1", "0"]
    assert cells.nominal == ("texture", "state")
    assert (cells.format, cells.label) == ("arff", "state")
    assert cells.lines.tolist() == [206, 209, 210, 211]


@pytest.mark.parametrize(
    ("declarations", "label"),
    [
        ("@attribute Class {1,2}\n@attribute b {1,2}", "Class"),
        ("@attribute a {1,2}\n@attribute b numeric", None),
        ("@attribute a {1,2}\n@attribute b real [0, 9]\n@inputs b\n@outputs a", "a"),
    ],
)
def test_only_a_nominal_column_is_declared_the_label(read, declarations, label):
    assert read(f"@relation r\n{declarations}\n@data\n1,2\n").label == label


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TOP, "no rows"),
        (TOP + "{0 1, 2 1}", "sparse ARFF"),
        (TOP + "1,grün,0\n1,grün\n", "3 columns, but line 7 has 2 cells"),
        (TOP.replace("REAL", "relational"), "multi-instance"),
        (TOP.replace("@data", "1,grün,0"), "Line 5"),
    ],
)
def test_what_cannot_be_read_is_refused_by_cause(read, content, cause):
    with pytest.raises(DataError, match=cause):
        read(content)
