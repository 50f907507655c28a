import io

import numpy as np
import pandas as pd
import pytest

from svmcore import DataError, ReadOptions, TableModel
from svmcore.data.later_cells import later_cells
from svmcore.data.spreadsheet import to_csv
from svmcore.evaluation.explanation import explain
from svmcore.evaluation.prediction import predict
from svmcore.evaluation.tables import answer_text, support_terms
from svmcore.experiment.decision_rule import AT_THE_BOUNDARY
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.sources import Drawn, Example, Generated
from tests.samples import csv, customers, fitted, hostile, uploaded


def put(experiment, content):
    result = fitted(experiment)
    model = TableModel.of(result, experiment.source.table)
    cells = later_cells(io.BytesIO(content), model.schema, ReadOptions())
    return predict(model, cells, result.dataset)


def scored_rows(prediction):
    return prediction.scored.table()


def test_the_terms_of_a_textbook_case():
    # Li Hang: α = (1/4, 0, 1/4), w = (1/2, 1/2) and b = −2.
    result = fitted(Experiment(Drawn(((3, 3), (4, 3), (1, 1)), (1, 1, 0))))
    explanation = explain(result, pd.DataFrame({"x₁": [6.0], "x₂": [2.0]}))
    assert explanation.by_row.names == ("Row 1", "Row 3", "b")
    assert explanation.by_row.terms == pytest.approx([6, -2, -2])
    assert explanation.by_feature.names == ("x₁", "x₂", "b")
    assert explanation.by_feature.terms == pytest.approx([3, 1, -2])
    assert explanation.decision == pytest.approx(2)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("data", ["customers", "wine"])
def test_the_terms_sum_to_the_decision_value(data, kernel):
    experiment = Experiment.on_table(Example(data)) if data == "wine" else uploaded(customers())
    result = fitted(experiment.with_settings(kernel=kernel))
    for row in range(5, 120, 19):
        explanation = explain(result, result.dataset.features.iloc[[row]])
        f = explanation.pair.solution.decision_function(result.X[[row]])[0]
        assert result.model.predict(result.X[[row]])[0] == explanation.pair.codes[int(f >= 0)]
        assert explanation.decision == pytest.approx(f)
        assert explanation.by_row.terms.sum() == pytest.approx(f)
        assert explanation.by_row.names[-1] == "b"
        table = support_terms(result, explanation).dropna(subset="α·y")
        assert (table["α·y"] * table["K(xᵢ, x)"]).to_numpy() == pytest.approx(table["Value"])
        assert explanation.by_feature.terms.sum() == pytest.approx(f)
        names = explanation.by_feature.names
        assert names[-1] == "b" if kernel == "linear" else names[0] == "The average row"


def test_digits_lost_between_huge_terms_are_owned_up_to():
    points = tuple((1e9 + x,) for x in (0.1, 1.7, 3.3, 4.9))
    result = fitted(Experiment(Drawn(points, (0, 0, 1, 1), ("x",))))
    explanation = explain(result, pd.DataFrame({"x": [1e9 + 2.9]}))
    assert explanation.decision == pytest.approx(0.5, abs=1e-5)
    assert explanation.by_row.names[-1] == "Rounding"
    assert explanation.by_row.terms.sum() == pytest.approx(explanation.decision, abs=1e-5)


def test_the_printed_terms_add_up_on_unscaled_data():
    points = tuple((1e5 + x, 3e4 - 2 * x + y) for x in (0.13, 1.7, 3.3, 4.9) for y in (0, 1.1))
    result = fitted(Experiment(Drawn(points, (0,) * 4 + (1,) * 4)))
    explanation = explain(result, result.dataset.features.iloc[[1]] + 0.37)
    for breakdown in (explanation.by_row, explanation.by_feature):
        printed = [float(f"{term:.{breakdown.digits}g}") for term in breakdown.terms]
        assert sum(printed) == pytest.approx(explanation.decision, abs=1e-3)


def test_a_row_on_the_boundary_goes_to_the_later_class():
    experiment = Experiment(Drawn(((0,), (2,)), (0, 1), ("x",)))
    (answer,) = scored_rows(put(experiment, b"x\n1\n")).to_dict("records")
    assert (answer["f(x)"], answer["Predicted class"]) == (0, "+1")
    votes = explain(fitted(experiment), pd.DataFrame({"x": [1.0]})).votes
    assert "f(x) = 0, on the boundary" in answer_text(votes, ("−1", "+1"), 0, AT_THE_BOUNDARY)


def test_a_tied_vote_is_called_one():
    points = ((0, 0), (4, 0), (5, 1), (3, 5), (1, 5), (-1, 2))
    result = fitted(Experiment(Drawn(points, (0, 0, 1, 1, 2, 2), classes=("a", "b", "c"))))
    X = np.random.RandomState(0).uniform(0, 5, (4000, 2))
    tied = X[result.model.votes(X).max(axis=1) == 1][:1]
    explanation = explain(result, pd.DataFrame(tied, columns=["x₁", "x₂"]))
    words = answer_text(explanation.votes, ("a", "b", "c"), 0, AT_THE_BOUNDARY)
    assert "So does “b”, and a tie goes" in words


def test_a_messy_file_is_scored_in_order_beside_its_own_columns(monkeypatch):
    monkeypatch.setattr("svmcore.experiment.votes.BLOCK_ROWS", 7)
    experiment, new = uploaded(customers()), customers(40, seed=1)
    new.loc[3, "plan"] = "unheard of"
    result = fitted(experiment)
    f = result.model.decision_function(result.preprocessor.transform(new))
    messy = new.iloc[:, ::-1].rename(columns=str.upper).assign(**{"f(x)": "mine"})
    messy["INCOME"] = messy["INCOME"].astype(object).where(messy.index != 5, "unknown?")
    prediction = put(experiment, csv(messy))
    rows = scored_rows(prediction)
    assert list(rows.columns) == [
        "Predicted class",
        "f(x) (model)",
        "Probability",
        "Correct",
        "Warning",
        *messy.columns,
    ]
    assert rows["f(x) (model)"].to_numpy() == pytest.approx(f)
    assert rows["ID"].tolist() == new["id"].tolist()
    assert rows["INCOME"][5] == "unknown?"
    assert prediction.scores.accuracy == np.mean((f > 0) == (new["class"] == "yes"))
    assert not prediction.familiar


def test_a_missing_column_is_named():
    with pytest.raises(DataError, match="“income”"):
        put(uploaded(customers()), csv(customers(10).drop(columns="income")))


def test_rows_without_a_known_class_are_predicted_but_not_scored():
    new = customers(20, seed=1)
    new.loc[:1, "class"] = None, "maybe"
    prediction = put(uploaded(customers()), csv(new))
    assert prediction.scores.rows == 18
    assert scored_rows(prediction)["Correct"].isna().tolist() == [True] * 2 + [False] * 18
    unlabelled = put(uploaded(customers()), csv(new.drop(columns="class")))
    assert unlabelled.scores is None
    assert "Correct" not in scored_rows(unlabelled)


def test_training_rows_are_recognised_in_another_file():
    experiment = uploaded(customers())
    assert put(experiment, csv(customers().iloc[::-2, ::-1])).familiar
    mixed = put(experiment, csv(pd.concat([customers().head(9), customers(21, seed=1)])))
    assert not mixed.familiar
    assert "9 of the 30 rows" in mixed.notes[-1]


def test_many_classes_get_votes_and_their_pairs_own_decision_value():
    experiment = Experiment.on_table(Example("iris"))
    result, table = fitted(experiment), experiment.source.table
    first = TableModel.of(result, table).predict(table.frame).iloc[0]
    assert first.iloc[:4].tolist() == ["setosa", 2, "versicolor", 1]
    assert first["f(x) > 0 means"] == "versicolor"
    assert first["f(x)"] == pytest.approx(result.pairs[0].solution.decision[0])


def test_generated_points_can_be_scored_from_their_own_download():
    experiment = Experiment(Generated(size=20))
    table = experiment.source.table
    download = to_csv(TableModel.of(fitted(experiment), table).predict(table.frame))
    assert put(experiment, download).scores.accuracy == 1


def test_a_value_that_overflows_the_kernel_is_refused():
    experiment = uploaded(customers(), kernel="poly")
    with pytest.raises(DataError, match="overflows"):
        put(experiment, csv(customers(10).assign(income=1e140)))


def test_the_csv_holds_no_formula_and_loses_no_text():
    frame = hostile()
    content = to_csv(scored_rows(put(uploaded(frame), csv(frame))))
    assert content.startswith("\ufeff".encode())
    back = pd.read_csv(io.BytesIO(content), header=None, encoding="utf-8-sig", dtype=str)
    words = back.stack()[pd.to_numeric(back.stack(), errors="coerce").isna()]
    assert not words.str.match(r"[=+\-@]").any()
    for place, name in enumerate(frame.columns[1:], start=-2):
        cells = back.iloc[:, place].str.removeprefix("'")
        assert cells.tolist() == [name, *frame[name]]
