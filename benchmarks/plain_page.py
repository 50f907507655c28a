"""The yardstick: the Margin page's content as one would first write it in Streamlit."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from sklearn.datasets import make_moons
from sklearn.svm import SVC

st.set_page_config(layout="wide")
with st.sidebar:
    size = st.number_input("Size", 4, 200_000, 300)
    spread = st.number_input("Spread", 0.05, 5.0, 1.0)
    seed = st.number_input("Seed", 0, 2**32 - 1, 7, key="seed")
    kernel = st.radio("Kernel", ["rbf", "linear", "poly"])
    C = st.number_input("Exact C", 1e-6, 1e9, 1.0, key="C", format="%g")

X, y = make_moons(size, noise=0.1 * spread, random_state=seed)
model = SVC(kernel=kernel, C=C).fit(X, y)
f, alpha = model.decision_function(X), np.zeros(size)
alpha[model.support_] = np.abs(model.dual_coef_[0])

across, up = np.linspace(X.min(axis=0) - 0.5, X.max(axis=0) + 0.5, 150).T
grid = np.column_stack([axis.ravel() for axis in np.meshgrid(across, up)])
figure = go.Figure(
    go.Contour(
        x=across,
        y=up,
        z=model.decision_function(grid).reshape(150, 150),
        contours={"start": -1, "end": 1, "size": 1},
        opacity=0.3,
        showscale=False,
    )
)
for label in (0, 1):
    rows = np.flatnonzero(y == label)
    figure.add_scatter(
        x=X[rows, 0],
        y=X[rows, 1],
        mode="markers",
        name=str(label),
        customdata=np.column_stack([rows, alpha[rows], f[rows]]),
        hovertemplate="Row %{customdata[0]}<br>α = %{customdata[1]}<br>f = %{customdata[2]}",
    )
rings = {"symbol": "circle-open", "size": 10 + 10 * np.sqrt(alpha[model.support_] / alpha.max())}
figure.add_scatter(x=X[model.support_, 0], y=X[model.support_, 1], mode="markers", marker=rings)
margins = (2 * y - 1) * f
figure.add_scatter(x=X[margins < 0.999, 0], y=X[margins < 0.999, 1], mode="markers")
figure.update_yaxes(scaleanchor="x")

st.markdown(f"**Optimal: {len(model.support_)} support vectors**")
st.plotly_chart(figure)
st.table({"b": f"{model.intercept_[0]:.4g}", "Training accuracy": f"{model.score(X, y):.1%}"})
table = {"y": 2 * y - 1, "α": alpha, "f(x)": f, "y·f(x)": margins, "x1": X[:, 0], "x2": X[:, 1]}
st.dataframe(pd.DataFrame(table).sort_values("α", ascending=False))
