import csv as csv_module
import io
import math
import os
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmcore import DataError, NotSeparableError, TableModel, fit_table
from svmcore.data.spreadsheet import to_csv
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.held_out import hold_out
from tests.samples import csv, customers, fitted

REGIONS, LABELS = ["EU", "NA", "AS"], ["nein", "ja"]
GERMAN = "pay;rate;region;label\n" + "".join(
    f"{20 + 3 * row}.000;{row % 4},5 %;{REGIONS[row % 3]};{LABELS[row > 11]}\n" for row in range(24)
)
NUMBERS = ["105.000", "1.250,5", "22000", "2,5", "1,234", "2.5", "7 %", "7 kg", "€5", "007"]
OTHERS = ["", "NA", "None", "n/a", "#NV", "inf", "unknown", "EU", " eu ", "AS.", "LATAM", "Total"]
ROWS = st.lists(st.tuples(*[st.sampled_from(NUMBERS + OTHERS)] * 3), min_size=2, max_size=8)


@pytest.fixture(scope="module")
def german():
    return fit_table(io.BytesIO(GERMAN.encode()), kernel="rbf")


def answers(model, rows):
    """None if the file is refused for its decimal mark, which is no answer for any row."""
    lines = ["id;pay;rate;region", *(";".join(["17", *row]) for row in rows), ""]
    try:
        return model.predict(io.BytesIO("\n".join(lines).encode()))
    except DataError as error:
        if "decimal mark" not in str(error):
            raise
        return None


@settings(max_examples=60, derandomize=True, deadline=None)
@given(rows=ROWS)
def test_a_rows_answer_never_depends_on_the_other_rows(german, rows):
    if (together := answers(german, rows)) is None:
        return
    assert list(together[["pay", "rate", "region"]].itertuples(index=False, name=None)) == rows
    for place, row in enumerate(rows):
        if (alone := answers(german, [row])) is not None:
            assert alone["f(x)"][0] == pytest.approx(together["f(x)"][place], abs=1e-9)
            assert alone["Warning"][0] == together["Warning"][place]


def test_rounding_does_not_decide_a_tie():
    frame = customers().assign(sex=lambda rows: rows["class"].map({"yes": "f", "no": "m"}))
    model = fit_table(frame, kernel="linear", balanced=False)
    scored = model.predict(frame.assign(sex="unknown"))
    assert set(zip(scored["f(x)"], scored["Predicted class"], strict=True)) == {(0, "yes")}


def test_fit_table_is_the_app_with_an_upload(tmp_path):
    path = tmp_path / "customers.csv"
    path.write_bytes(csv(customers()))
    experiment = Experiment().with_file(path.name, path.read_bytes())
    rule = hold_out(experiment.dataset(), experiment.settings).rule(None)
    in_the_app = TableModel.of(fitted(experiment), experiment.source.table, rule).to_json()
    assert fit_table(path).to_json() == fit_table(str(path)).to_json() == in_the_app


def test_a_frame_gives_the_files_answers_and_keeps_its_index_and_types():
    new = customers(10, seed=1).set_axis(list("qrstuvwxyz"))
    scored = fit_table(customers()).predict(new)
    pd.testing.assert_frame_equal(scored[new.columns], new)
    from_files = fit_table(io.BytesIO(csv(customers()))).predict(io.BytesIO(csv(new)))
    assert scored["f(x)"].to_numpy() == pytest.approx(from_files["f(x)"])


def test_a_frame_with_numbered_columns_has_no_header():
    X = pd.DataFrame(np.arange(24.0).reshape(12, 2) ** 1.5).assign(**{"2": np.arange(12) > 5})
    model = fit_table(X.set_axis(range(3), axis=1))
    assert model.predict(io.BytesIO(b"0.5,1.5\n99.5,99.5\n"))["Predicted class"].tolist() == [
        "False",
        "True",
    ]


def test_the_columns_and_settings_can_be_given():
    model = fit_table(
        customers(), "class", ["income"], positive="NO", kernel="rbf", C=10, gamma="scale"
    )
    assert (model.features, model.classes) == (("income",), ("yes", "no"))
    assert (model.settings.kernel, model.settings.C, model.settings.hard) == ("rbf", 10, False)


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"label": "clas"}, DataError, "no column “clas”. Choose among “class”, “id”"),
        ({"positive": "maybe"}, DataError, "no class “maybe”"),
        ({"types": {"income": "date"}}, DataError, "type must be"),
        ({"C": -1}, DataError, "C must be"),
        ({"C": math.inf, "kernel": "linear"}, NotSeparableError, "No hard margin"),
        ({"colour": 1}, TypeError, "no setting 'colour'"),
    ],
)
def test_a_bad_argument_is_named(arguments, error, cause):
    with pytest.raises(error, match=cause):
        fit_table(customers(), **arguments)


def test_a_category_that_only_unlabelled_rows_had_is_unseen():
    frame = customers()
    frame.loc[0, ["plan", "class"]] = "z", None
    assert fit_table(frame).predict(frame)["Warning"][0] == "unseen value in “plan”"


@pytest.mark.skipif(
    not shutil.which("soffice") and "CI" not in os.environ, reason="LibreOffice is not installed"
)
def test_libreoffice_finds_the_cells_as_written(german, tmp_path):
    cells = ["100200300400", "007", "1.10", "12E3", "-0,026", "N/A", "März", " a;b ", "1/2"]
    later = pd.DataFrame({"own": cells, "pay": "105.000", "rate": "2,5 %", "region": "NA"})
    (tmp_path / "scored.csv").write_bytes(to_csv(german.predict(io.BytesIO(csv(later)))))
    # Commas, double quotes, UTF-8, from line 1, English, and a quoted cell is text.
    reading = "--infilter=CSV:44,34,76,1,,1033,true"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    saving = ["--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76", "--outdir", "saved"]
    command = ["soffice", profile, "--headless", reading, *saving, "scored.csv"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=120)
    with (tmp_path / "saved" / "scored.csv").open(encoding="utf-8-sig", newline="") as file:
        shown = pd.DataFrame(csv_module.DictReader(file))
    assert shown[later.columns].to_numpy().tolist() == later.to_numpy().tolist()
