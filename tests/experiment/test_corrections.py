from dataclasses import replace

import pytest

from svmcore import ReadOptions
from svmcore.data.label import LabelQuestion
from svmcore.data.roles import Roles
from svmcore.experiment.corrections import read_again
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import from_link, to_link
from svmcore.experiment.formats.saved import from_saved, to_saved
from svmcore.experiment.sources import Example, Upload

FILE = (
    "Größe;Höhe;Menge;Süße;Art\n10;20;30;40;50\n"
    + "".join(
        f"1.{row}00;{row % 3};00{row}7;{'süß' if row % 2 else 'herb'};a\n" for row in range(9)
    )
).encode()
CHOSEN = Roles("Süße", ("Größe",), None, "herb")


def corrected(**corrections):
    before = replace(Experiment().with_file("f.csv", FILE, "Süße"), roles=CHOSEN)
    before = before.with_settings(kernel="poly")
    after = read_again(before, Upload.read("f.csv", FILE, ReadOptions(**corrections)))
    assert after.settings == before.settings
    return after


@pytest.mark.parametrize(
    ("corrections", "roles"),
    [
        ({"decimal": ","}, CHOSEN),
        ({"types": ((1, "category"),)}, CHOSEN),
        ({"types": ((2, "number"),)}, replace(CHOSEN, features=("Größe", "Menge"))),
        ({"header_line": 2}, Roles("40", ("10",), None, "herb")),
        ({"encoding": "cp1252"}, Roles("SÃ¼ÃŸe", ("GrÃ¶ÃŸe",), None, "herb")),
    ],
)
def test_a_correction_keeps_the_label_the_features_and_the_positive_class(corrections, roles):
    assert corrected(**corrections).roles == roles


def test_a_reading_that_loses_the_label_asks_for_it():
    with pytest.raises(LabelQuestion):
        corrected(separator=".")


def test_corrections_travel_without_any_name():
    experiment = corrected(header_line=1, types=((1, "exact"), (2, "number")))
    link = to_link(experiment)
    assert (link.query["types"], link.query["header_line"]) == ("1-exact.2-number", "1")
    assert "Menge" not in str(link)
    waiting, intact = from_link(link.query)
    assert intact
    assert waiting.with_file("f.csv", FILE) == experiment == from_saved(to_saved(experiment))


def test_an_examples_types_travel_too():
    experiment = read_again(Experiment.on_table(Example()), Example(types=((3, "category"),)))
    assert experiment.dataset().features.iloc[0, 3] == "0.2"
    assert from_link(to_link(experiment).query)[0] == experiment
