import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svmcore.data import preprocess
from svmcore.data.preprocess import Preprocessor
from svmcore.errors import DataError

FRAME = pd.DataFrame(
    {"town": ["b", "a", "c", None, "b"], "age": [1, 2, np.nan, 9, 3], "sex": list("fmmfm")}
)


def test_a_worked_example():
    fitted = Preprocessor(standardise=False).fit(FRAME)
    assert fitted.transform(FRAME).tolist() == [
        [0, 1, 0, 1, 0],
        [1, 0, 0, 2, 1],
        [0, 0, 1, 2.5, 1],
        [0, 1, 0, 9, 0],
        [0, 1, 0, 3, 1],
    ]
    names = ["town = a", "town = b", "town = c", "age", "sex = m"]
    assert fitted.get_feature_names_out().tolist() == names
    assert fitted.sources_ == ("town", "town", "town", "age", "sex")
    assert fitted.categories_ == {"town": ("a", "b", "c"), "sex": ("f", "m")}
    assert fitted.fill_ == {"town": "b", "age": 2.5, "sex": "m"}


def test_only_numbers_are_scaled_and_the_scaling_can_be_undone():
    fitted = Preprocessor(standardise=True).fit(FRAME)
    assert fitted.offset_.tolist() == [0, 0, 0, 3.5, 0]
    plain = Preprocessor(standardise=False).fit_transform(FRAME)
    np.testing.assert_allclose(fitted.transform(FRAME) * fitted.scale_ + fitted.offset_, plain)


def test_new_rows_are_found_by_name_and_unseen_categories_are_zeros():
    fitted = Preprocessor(standardise=False).fit(FRAME)
    new = pd.DataFrame({"sex": [np.nan], "extra": [0], "age": [4], "town": ["z"]})
    assert fitted.transform(new).tolist() == [[0, 0, 0, 4, 1]]
    with pytest.raises(DataError, match="“age”"):
        fitted.transform(new.drop(columns="age"))


@pytest.mark.parametrize("block_cells", [100, 1_000_000])
def test_numbers_agree_with_scikit_learn(monkeypatch, block_cells):
    monkeypatch.setattr(preprocess, "_BLOCK_CELLS", block_cells)
    random = np.random.default_rng(0)
    X = random.normal(size=(41, 7)) * 10.0 ** np.arange(-9, 12, 3)
    X[:, 2] = 0.1
    X[random.random(X.shape) < 0.2] = np.nan
    frame = pd.DataFrame(X.copy(), columns=list("abcdefg"))
    result = Preprocessor(standardise=True).fit_transform(frame)
    expected = make_pipeline(SimpleImputer(strategy="median"), StandardScaler()).fit_transform(X)
    np.testing.assert_allclose(result, expected, atol=1e-12)
    assert result.flags.c_contiguous
    np.testing.assert_array_equal(frame, X)


def test_a_column_that_is_empty_in_a_fold_does_no_harm():
    frame = pd.DataFrame({"x": [np.nan] * 2, "k": pd.Series([None] * 2, dtype="str")})
    assert np.isfinite(Preprocessor(standardise=True).fit_transform(frame)).all()


def test_it_is_a_scikit_learn_transformer():
    with pytest.raises(NotFittedError):
        clone(Preprocessor(standardise=True).fit(FRAME)).transform(FRAME)
    frame = pd.concat([FRAME] * 6)
    pipeline = make_pipeline(Preprocessor(standardise=True), LogisticRegression(C=100))
    assert cross_val_score(pipeline, frame, frame["sex"], cv=3).min() == 1


@pytest.mark.parametrize("name", ["town", "sex"])
def test_an_unseen_category_is_equally_far_from_each_known_one(name):
    fitted = Preprocessor().fit(FRAME[[name]])
    unseen, *known = fitted.transform(pd.DataFrame({name: ["M", *fitted.categories_[name]]}))
    assert np.ptp(np.linalg.norm(known - unseen, axis=1)) == 0
