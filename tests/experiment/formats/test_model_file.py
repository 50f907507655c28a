"""The samples in model_version_* must give the same answers in every later release."""

import io
import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from svmcore import DataError, FormatError, TableModel, fit_table, load_model
from svmcore.experiment.formats.model_file import VERSION, checksum
from tests.samples import csv, customers, hostile

SAMPLES = Path(__file__).with_name("model_version_1")
LATER = SAMPLES / "later.csv"
STRANGE = [None, True, -1, 0, 3, 1e308, 10**400, float("nan"), "", "x", "\ud800", [], {}, [[1]]]


def sample(version, name):
    return (SAMPLES.with_name(f"model_version_{version}") / f"{name}.json").read_bytes()


@pytest.mark.parametrize("name", ["linear", "poly", "rbf", "goal"])
@pytest.mark.parametrize("version", [1, 2])
def test_every_version_gives_its_answers(version, name):
    model = TableModel.from_json(sample(version, name))
    scored = model.predict(LATER)
    assert TableModel.from_json(model.to_json()).predict(LATER).equals(scored)
    expected = pd.read_csv(SAMPLES / "answers.csv").query("model == @name")
    assert scored["Predicted class"].tolist() == expected["Predicted class"].tolist()
    assert scored["f(x)"].to_numpy() == pytest.approx(expected["f(x)"], abs=1e-9)
    assert scored["Probability"].to_numpy() == pytest.approx(expected["Probability"], abs=1e-9)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("standardise", [True, False])
def test_a_saved_model_gives_the_very_same_answers(kernel, standardise, tmp_path):
    model = fit_table(hostile(), hostile().columns[-1], kernel=kernel, standardise=standardise)
    model.save(tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    later = csv(hostile(rows=60).mask(np.eye(60, 3, dtype=bool)))
    assert loaded.predict(io.BytesIO(later)).equals(model.predict(io.BytesIO(later)))
    assert loaded.to_json() == model.to_json()


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_it_holds_no_row_but_the_support_vectors(kernel):
    frame = customers().astype({"income": object})
    frame.loc[0, "income"] = "ask Mrs Secret"
    model = fit_table(frame, kernel=kernel)
    assert "Secret" in " ".join(model.notes)
    assert b"Secret" not in model.to_json()
    assert b"C0001" not in model.to_json()
    body = json.loads(model.to_json())["model"]
    (pair,) = body["pairs"]
    assert all(pair["beta"])
    assert len(pair["beta"]) == len(body["points"]) < len(frame)
    assert kernel != "linear" or (len(body["points"]), any(body["centre"])) == (1, False)


@pytest.mark.parametrize("kernel", ["poly", "rbf"])
def test_many_classes_share_their_support_vectors(kernel):
    X, y = np.random.RandomState(0).randn(120, 3) + 50, np.arange(120) % 6
    frame = pd.DataFrame(X, columns=list("abc")).assign(kind=[f"k{code}" for code in y])
    model = fit_table(frame, "kind", kernel=kernel, balanced=False)
    fitted = model.settings.estimator().fit(X := model.preprocessor.transform(frame), y)
    assert len(json.loads(model.to_json())["model"]["points"]) == len(fitted.support_)
    assert model.functions(X) == pytest.approx(fitted.pair_decisions(X), abs=1e-9)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-50], "damaged"),
        (lambda text: text.replace('"threshold": 0.0', '"threshold": 0.1'), "damaged"),
        (lambda text: text.replace('"version": 1', f'"version": {VERSION + 1}'), "newer version"),
        (lambda text: "[" * 100_000, "not a Margin Lab model"),
        (lambda text: '{"format": "margin-lab experiment"}', "not a Margin Lab model"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(damage, cause):
    with pytest.raises(FormatError, match=cause):
        TableModel.from_json(damage((SAMPLES / "rbf.json").read_text("utf-8")).encode())


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("version", [1, 2])
def test_any_edit_is_refused_or_leaves_a_model_that_answers(version, kernel):
    chance, refused = random.Random(kernel), 0
    for _ in range(150):
        saved = json.loads(sample(version, kernel))
        parent, key = saved, "model"
        while isinstance(inner := parent[key], dict | list) and inner and chance.random() < 0.85:
            parent = inner
            key = chance.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
        parent[key] = chance.choice(STRANGE)
        saved["check"] = checksum(saved["model"])  # so that the edit gets past the first guard
        try:
            scored = TableModel.from_json(json.dumps(saved).encode()).predict(LATER)
        except (FormatError, DataError):
            refused += 1
        else:
            assert np.isfinite(scored["f(x)"]).all()
    assert refused > 100
