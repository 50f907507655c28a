"""The panels below the Margin page's plot."""

import pandas as pd
import streamlit as st

from svmcore.data.spreadsheet import to_csv
from svmcore.experiment.alpha_table import alpha_table, by_alpha
from svmcore.experiment.result import PairResult, Result
from svmcore.experiment.verdict import certificate_facts
from svmcore.kernels import Ints
from svmcore.plots.decisions import decision_figure
from svmcore.ui.host import estimates, work
from svmcore.ui.shell import state
from svmcore.ui.shell.tabs import Panels, show_tabs
from svmcore.ui.widgets.chart import show_chart
from svmcore.ui.widgets.downloads import download
from svmcore.ui.widgets.text import MAX_FEATURES_SHOWN, show_facts, show_table
from svmcore.wording import number

MAX_ROWS_SHOWN = 20_000  # every rerun sends the table to the browser again
_DISTANCE = "f(x)/‖w‖: positive on the +1 side. Multiply by y for the distance on a row's own side."


def show_panels(result: Result, pair: PairResult) -> None:
    panels: Panels = {
        "alphas": ("α table", _alphas),
        "decisions": ("Decision values", _decisions),
        "certificate": ("Certificate", _certificate),
    }
    if pair.solution.w is not None:
        panels["weights"] = "Weights", _weights
    show_tabs("detail", panels, result, pair)


def selected_row(result: Result) -> int | None:
    """The dataset's row that is selected in the α table."""
    pair = result.pair(state.current().view.pair)
    selection = st.session_state.get(_table_key(), {}).get("selection", {})
    picked = selection.get("rows") or [row for row, _ in selection.get("cells", ())]
    return int(pair.rows[_order(pair)[picked[0]]]) if picked else None


def _table_key() -> str:
    """A selection is a position in the table, so it must not outlive the table's order."""
    experiment = state.current()
    return f"alphas {experiment.key} {experiment.view.pair} {_support_only()}"


def _support_only() -> bool:
    return bool(st.session_state.get("support_only"))


def _order(pair: PairResult) -> Ints:
    return by_alpha(pair, _support_only())


def _alphas(result: Result, pair: PairResult) -> None:
    order = _order(pair)
    table = work.remember(
        "alphas",
        _table_key(),
        lambda: alpha_table(result, pair, order[:MAX_ROWS_SHOWN], MAX_FEATURES_SHOWN),
        estimates.table(min(len(order), MAX_ROWS_SHOWN), 2 * MAX_FEATURES_SHOWN),
    )
    show_table(
        table,
        key=_table_key(),
        on_select="rerun",
        selection_mode="single-row",
        most=9,
        helps={"Distance": _DISTANCE},
        alt="α and the decision value of each row",
    )

    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle("Support vectors only", key="support_only", persist_state="session")
        note = "Select a row to find it in the plot."
        if len(order) > MAX_ROWS_SHOWN or result.dataset.features.shape[1] > MAX_FEATURES_SHOWN:
            rows = f"{len(table):,} of {len(order):,} rows"
            note += f" Shown: {rows}, with up to {MAX_FEATURES_SHOWN} features; the CSV has all."
        st.caption(note)
        memory = estimates.csv(len(order), result.dataset.features.shape[1])
        download(
            "Download CSV", lambda: to_csv(alpha_table(result, pair, order)), "alphas.csv", memory
        )


def _decisions(result: Result, pair: PairResult) -> None:
    st.caption("The training rows' f(x). The solid line is the boundary; dashed lines, the margin.")
    show_chart(decision_figure(result, pair), "decisions", "Decision values by class", 300)


def _certificate(result: Result, pair: PairResult) -> None:
    facts, words = st.columns(2, gap="medium")
    with facts:
        show_facts(certificate_facts(pair))
    words.markdown(
        "No boundary can do better than the **dual** value, and this one achieves the **primal** "
        "value. With no gap between them, it is the best there is.\n\n"
        "The **KKT violation** is how far any row is from the conditions for an optimum, in units "
        "of f(x). All four numbers are recomputed from the data, not taken from the solver."
    )


def _weights(result: Result, pair: PairResult) -> None:
    w, b = result.user_hyperplane(pair)
    table = pd.DataFrame({"Feature": result.columns, "w in the data's units": w})
    text = f"In the data's units, f(x) = w·x + b with b = {number(b, 6)}."
    if result.settings.standardise:
        table["w, standardised"] = pair.w
        text += f" On standardised features, b = {number(pair.b, 6)}."
    st.caption(text)
    show_table(table, digits=6, width="content", alt="The weight of each feature")
