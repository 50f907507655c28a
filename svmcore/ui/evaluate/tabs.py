"""The Evaluate page's tabs."""

from functools import partial

import streamlit as st

from svmcore.data.spreadsheet import to_csv
from svmcore.evaluation import summaries as words
from svmcore.evaluation.bar_figures import MAX_BARS, bars_height, importance_figure
from svmcore.evaluation.cross_validation import Evaluation
from svmcore.evaluation.gain_words import score_verdict
from svmcore.evaluation.report import to_report
from svmcore.evaluation.score_figures import search_figure, search_height, search_width
from svmcore.evaluation.script import to_script
from svmcore.evaluation.tables import review_table
from svmcore.evaluation.tuning import tuned_values
from svmcore.experiment.result import Result
from svmcore.kernels import Ints
from svmcore.ui.evaluate import measurements
from svmcore.ui.host import estimates
from svmcore.ui.shell import state, validated
from svmcore.ui.shell.long_work import Invitation
from svmcore.ui.widgets.chart import show_chart
from svmcore.ui.widgets.downloads import download
from svmcore.ui.widgets.scorecard import show_classes, show_curves, show_headlines
from svmcore.ui.widgets.text import MAX_FEATURES_SHOWN, literal, show_table

MAX_REVIEWED = 500  # rows on the page; the CSV has them all
_TUNED = {"linear": "C", "poly": "C, the degree and γ", "rbf": "C and γ"}


def scores_tab(result: Result) -> None:
    evaluation = validated.evaluation(result)
    if evaluation is None:
        return
    balanced = result.settings.balanced
    with st.container():
        measurements.warn_if_tuned(result)
        st.markdown(f"**{literal(score_verdict(evaluation, balanced))}**")
        show_headlines(words.evaluation_headlines(evaluation, balanced))
        st.caption(literal(words.evaluation_method(evaluation, balanced)))
    show_classes(evaluation.scores, "validation")
    show_curves(evaluation.scores, "validation")


def tuning_tab(result: Result) -> None:
    settings = result.settings
    invitation = Invitation(
        f"Search over {_TUNED[settings.kernel]} for the soft margin with the best "
        f"cross-validated {words.criterion(settings.balanced)}. Some of the rows are set aside "
        "first, so that the winner can be scored on rows that took no part in choosing it.",
        "Tune",
    )
    tuning = measurements.tuning(result, invitation)
    if tuning is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(f"Best: {words.winner_text(tuning)}", anchor=False, width="content")
        if tuning.chose(settings):
            st.badge("In use", icon=":material/check:", color="green")
        else:
            changes = tuned_values(tuning.winner)
            use = "Use these settings"
            st.button(use, type="primary", on_click=state.change_settings, kwargs=changes)
    show_headlines(words.judged_headlines(tuning.test, "Held-out", settings.balanced))
    grid, method = st.columns([search_width(tuning), 330], gap="medium")
    with grid:
        st.subheader(f"Cross-validated {words.criterion(settings.balanced)}, %", anchor=False)
        alt = "The cross-validated score of each setting"
        show_chart(search_figure(tuning), "search", alt, search_height(tuning))
    with method:
        st.subheader("How it was chosen", anchor=False)
        st.caption(literal(words.tuning_method(tuning)))
        measure = words.criterion(settings.balanced)
        st.caption(f"The best of many scores is partly luck, so quote the held-out {measure}.")
        st.caption(
            "With “Balance the classes” on, a search goes by balanced accuracy; with it off, by "
            "plain accuracy."
        )


def features_tab(result: Result) -> None:
    importance = measurements.importance(result)
    if importance is None:
        return
    st.subheader("Which features matter", anchor=False)
    st.caption(literal(words.importance_method(importance)))
    features = len(importance.features)
    alt = "The balanced accuracy lost when each feature is shuffled"
    show_chart(importance_figure(importance), "importance", alt, bars_height(features))
    if features > MAX_BARS:
        with st.expander(f"All {features} features"):
            show_table(words.importance_table(importance), alt=alt)


def review_tab(result: Result) -> None:
    evaluation = validated.evaluation(result)
    if evaluation is None:
        return
    for title, rows in words.review_lists(evaluation).items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(f"{title}: {len(rows):,}", anchor=False)
            if len(rows):
                name = f"{title.lower().replace(' ', '_')}.csv"
                make = partial(_review_csv, result, evaluation, rows)
                memory = estimates.csv(len(rows), result.dataset.features.shape[1])
                download("Download CSV", make, name, memory)
        if not len(rows):
            st.caption(words.NO_REVIEWS[title])
            continue
        cut = f" The first {MAX_REVIEWED} are shown." if len(rows) > MAX_REVIEWED else ""
        st.caption(words.REVIEWS[title] + cut)
        table = review_table(result, evaluation, rows[:MAX_REVIEWED], MAX_FEATURES_SHOWN)
        show_table(table, most=7, alt=title)
    st.caption(
        literal(" ".join(["Both lists go by the boundary, f(x) = 0.", *evaluation.folds.notes]))
    )


def _review_csv(result: Result, evaluation: Evaluation, rows: Ints) -> bytes:
    return to_csv(review_table(result, evaluation, rows))


def take_away(result: Result) -> None:
    """The report and the script, for the experiment and the measurements as they stand now."""
    experiment, found = state.current(), measurements.findings(result)
    download(
        "Report",
        lambda: to_report(experiment, result, measurements.completed(found, result)),
        "report.html",
        estimates.refit(result),
        help="One HTML file with live plots, which works offline. It includes some of your rows. "
        "Work that starts from a button is in it once you have run it.",
    )
    download(
        "Script",
        lambda: to_script(experiment),
        "experiment.py",
        estimates.table(*result.dataset.features.shape),
        help="A few lines of Python that fit this model, save it and score with it.",
    )
