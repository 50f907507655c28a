import math
import pickle
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from scipy import sparse
from sklearn import svm
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from svmcore import SVC, DataError, alpha_table, derivation, plot
from svmcore.estimator import inputs

ROOT = Path(__file__).parents[2]
IRIS = load_iris(as_frame=True)
X, y = IRIS.data.iloc[:, 2:], IRIS.target_names[IRIS.target]
PAIR = ("virginica", "versicolor")


def boundary(figure):
    (line,) = (trace for trace in figure.data if trace.name == "Boundary")
    points = np.column_stack([line.x, line.y]).astype(float)
    points = np.linspace(*points, 500) if len(points) == 2 else points  # a straight line's ends
    inside = (points > X.min().to_numpy()) & (points < X.max().to_numpy())
    return pd.DataFrame(points[inside.all(axis=1)], columns=X.columns)


def test_a_textbook_case_in_all_three_views():
    rows, labels = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
    model = SVC(kernel="linear", C=math.inf).fit(rows, labels)
    assert alpha_table(model, rows, labels)["α"].tolist() == pytest.approx([0.25, 0, 0.25])
    assert r"\frac{1}{4}" in derivation(model, rows, labels)._repr_markdown_()
    assert "var(--" not in plot(model, rows, labels).to_json()


@pytest.mark.parametrize("kernel", ["linear", "rbf", laplacian_kernel])
@pytest.mark.parametrize("stored", [False, True])
def test_the_picture_is_of_the_users_own_model_in_their_own_units(kernel, stored, monkeypatch):
    svc = SVC(kernel=kernel, C=3, class_weight={"virginica": 4})
    model = make_pipeline(StandardScaler(), svc).fit(X, y)
    model = pickle.loads(pickle.dumps(model)) if stored else model
    monkeypatch.setattr("svmcore.solver.driver.reduce", None)  # nothing may be solved again
    figure = plot(model, X, y, PAIR)
    assert figure.layout.xaxis.title.text == "petal length (cm)"
    f = model[-1].pair_decisions(model[0].transform(boundary(figure)))[:, 2]
    assert len(f) > 3
    assert np.abs(f).max() < 0.03
    table = alpha_table(model, X, y, PAIR)
    np.testing.assert_array_equal(table["α"], model[-1].pairs_[2].model.alpha_)
    assert table[list(X)].equals(X.iloc[50:])
    assert "its weight times" in str(derivation(model, X, y, PAIR))


@pytest.mark.parametrize("view", ["data", "margin", "landscape", "lifted"])
def test_every_view(view):
    assert plot(SVC(C=1e10).fit(X[:100], y[:100]), X[:100], y[:100], view=view).data


def test_after_another_step_the_axes_are_what_the_svc_saw():
    model = make_pipeline(PCA(2), SVC()).fit(IRIS.data, y)
    assert plot(model, IRIS.data, y).layout.xaxis.title.text == "pca0, transformed"


def test_sparse_rows_give_the_same_table_and_picture_as_dense_ones(monkeypatch):
    monkeypatch.setattr(inputs, "MOST_DENSE_BYTES", 0)
    dense = np.hstack([X, np.zeros((150, 30))])
    tables, pictures = [], []
    for rows in (dense, sparse.csr_array(dense)):
        model = SVC(kernel="linear").fit(rows, y)
        tables.append(alpha_table(model, rows, y, PAIR)["f(x)"])
        pictures.append(plot(model, rows, y, PAIR).data[-1].x)
    np.testing.assert_allclose(*tables, atol=1e-8)
    assert len(pictures[0]) == len(pictures[1])


def test_texts_and_precomputed_kernels_have_an_alpha_table():
    texts, topics = ["red apple", "green apple", "fast car", "red car"], list("ffvv")
    model = make_pipeline(TfidfVectorizer(), SVC(kernel="linear")).fit(texts, topics)
    assert alpha_table(model, texts, topics)["Class"].tolist() == topics
    K = rbf_kernel(X)
    model = SVC(kernel="precomputed").fit(K, y)
    assert len(alpha_table(model, K, y, PAIR)) == 100
    with pytest.raises(DataError, match="only alpha_table"):
        plot(model, K, y)


@pytest.mark.parametrize("dtype", ["Int64", "Float64", "boolean", "category", float])
def test_labels_of_any_pandas_type_and_a_pair_named_by_value(dtype):
    labels = (IRIS.target == 2).astype(int).astype(dtype)
    model = SVC().fit(X, labels)
    np.testing.assert_array_equal(alpha_table(model, X, labels, (1, 0))["α"], model.alpha_)


def test_a_column_transformer_is_shown_as_the_svc_saw_it():
    rows = X.assign(plot=list("abc") * 50)
    encoder = make_column_transformer((OneHotEncoder(), ["plot"]), remainder="passthrough")
    model = make_pipeline(encoder, SVC()).fit(rows, y)
    table = alpha_table(model, rows, y, PAIR)
    np.testing.assert_array_equal(table["α"], model[-1].pairs_[2].model.alpha_)
    assert table["onehotencoder__plot_a, transformed"].sum() == 33


@pytest.mark.parametrize("view", [plot, alpha_table, derivation])
def test_a_class_of_no_weight_is_not_shown_as_another(view):
    with pytest.raises(DataError, match="all weigh 0"):
        view(SVC(class_weight={"setosa": 0}).fit(X, y), X, y)


def test_other_rows_other_models_and_unknown_choices_are_refused():
    model = SVC().fit(X, y)
    for rows, labels in [(X[::2], y[::2]), (X + 1, y), (X, y[::-1])]:
        with pytest.raises(DataError, match="fitted on"):
            plot(model, rows, labels)
    with pytest.raises(DataError, match="two of the classes"):
        alpha_table(model, X, y, ("setosa", "rose"))
    with pytest.raises(DataError, match="Its views are"):
        plot(model, X, y, view="surface")
    with pytest.raises(TypeError, match=r"svmcore\.SVC"):
        plot(svm.SVC().fit(X, y), X, y)


def test_importing_the_package_loads_neither_streamlit_nor_plotly():
    code = "import sys, svmcore; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "set()\n"


def test_the_example_notebook_shows_a_plot_a_table_and_the_derivation():
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": ROOT}}).execute()
    shown = {
        kind
        for cell in notebook.cells
        for out in cell.get("outputs", ())
        for kind in out.get("data", ())
    }
    assert {"application/vnd.plotly.v1+json", "text/html", "text/markdown"} <= shown
