import subprocess
import sys

import pandas as pd
import pytest

from svmcore import cli, fit_table, load_model
from tests.samples import csv, customers


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.csv").write_bytes(csv(customers()))
    (tmp_path / "new.csv").write_bytes(csv(customers(10, seed=1)))

    def command(line):
        monkeypatch.setattr(sys, "argv", ["margin-lab", *line.split()])
        cli.main()

    command("fit old.csv -o model.json")
    return command


def test_the_commands_are_the_two_calls(command):
    command("predict model.json new.csv -o out.csv")
    expected = fit_table("old.csv").predict("new.csv")
    written = pd.read_csv("out.csv", dtype=str, keep_default_na=False)
    pd.testing.assert_frame_equal(written.astype(expected.dtypes), expected)


def test_fit_takes_columns_and_settings(command):
    command("fit old.csv -o m.json --label plan --features noise --kernel poly -C 2 --no-balanced")
    model = load_model("m.json")
    assert (model.label, model.features) == ("plan", ("noise",))
    assert (model.settings.kernel, model.settings.C) == ("poly", 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("predict model.json other.csv -o out.csv", "lacks 3 columns"),
        ("predict model.json absent.csv -o out.csv", "absent.csv cannot be opened"),
        ("predict model.json new.csv -o out.xlsx", "written as CSV"),
        ("predict model.json german.csv -o out.csv", "again with --decimal"),
        ("predict new.csv new.csv -o out.csv", "not a Margin Lab model"),
        ("predict model.json new.csv -o new.csv", "overwrite"),
        ("predict model.json new.csv -o absent/out.csv", "cannot be written"),
        ("predict model.json new.csv -o out.csv --encoding none", "encoding"),
        ("fit other.csv -o model.json", "No column looks like a label.*\n.*--label"),
    ],
)
def test_a_failure_gives_the_cause_and_changes_no_file(command, tmp_path, line, cause):
    (tmp_path / "other.csv").write_text("u,v\n1.5,2.5\n2.5,3.5\n3.5,1.5\n")
    (tmp_path / "german.csv").write_text("income;plan;noise\n1.234;basic;0,5\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(SystemExit, match=cause):
        command(line)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_misspelt_command_does_not_start_the_app(command, capsys):
    with pytest.raises(SystemExit):
        command("train old.csv -o model.json")
    assert "invalid choice" in capsys.readouterr().err


def test_the_commands_load_neither_streamlit_nor_plotly():
    check = "import sys, svmcore.cli; assert not {'streamlit', 'plotly'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
