"""What a model is worth, as pictures: going down its ranking, and its probabilities."""

import numpy as np
from sklearn.calibration import calibration_curve

from svmcore.evaluation.figure_parts import DOTTED, LONGEST_TICK, bars, bars_axis, line
from svmcore.evaluation.payoff import Payoff
from svmcore.evaluation.scores import Scores, thinned
from svmcore.experiment.held_out import HeldOut
from svmcore.plots.style import INK, Figure, axis, colour, escape, figure

MOST_BINS, ROWS_A_BIN = 10, 25  # a share of fewer rows is mostly noise


def payoff_figure(payoff: Payoff) -> Figure:
    """Profit, or else rows found, as more and more rows are acted on, from no one to everyone."""
    acted, found = thinned(payoff.ranking.acted, payoff.ranking.found).T
    title = f"“{escape(payoff.scores.classes[1], LONGEST_TICK)}” found"
    values, chosen = found, float(payoff.found)
    if payoff.priced:
        title, values = "Held-out profit", np.array(list(map(payoff.profit, acted, found)))
        chosen = payoff.profit(payoff.acted, payoff.found)
    hover = f"%{{x:,}} rows<br>{title}: %{{y:,.6~r}}"
    simple = {
        "name": "At random",
        "mode": "lines+markers+text",
        "text": ["No one", "Everyone"],
        "textposition": ["bottom right", "middle right"],
        "cliponaxis": False,
        "line": DOTTED,
    }
    traces = [
        line(acted, values, hover, name="By the model", line={"color": colour(1), "width": 2.4}),
        line([0, payoff.rows], [0, float(values[-1])], hover, **simple),
    ]
    if payoff.rule.goal is not None:
        marker = {"color": INK, "size": 11, "symbol": "diamond"}
        rule = {"name": "This rule", "mode": "markers", "marker": marker}
        traces.append(line([payoff.acted], [chosen], hover, **rule))
    low, high = min(values.min(), 0), max(values.max(), 0)
    room = 0.12 * (high - low) or 1  # for the word below the start
    return figure(
        traces,
        xaxis=axis(
            "Rows acted on, likeliest first",
            tickformat=",~r",
            range=[-0.02 * payoff.rows, 1.02 * payoff.rows],
        ),
        yaxis=axis(title, tickformat=",~r", range=[float(low - room), float(high + room)]),
        margin={"l": 56, "r": 62, "t": 32, "b": 44},
    )


def reliability_figure(held: HeldOut) -> Figure:
    """Rows in bins of like probability: the +1 class's or, of many, the predicted class's."""
    classes = 1 if held.calibration.classes == 2 else held.votes.winner
    given = held.votes.probability
    bins = int(np.clip(len(given) // ROWS_A_BIN, 2, MOST_BINS))
    shares, means = calibration_curve(held.y == classes, given, n_bins=bins, strategy="quantile")
    top = min(1.15 * float(max(shares.max(), means.max())), 1)
    hover = "Given %{x:.1%}<br>True for %{y:.1%}"
    style = {"mode": "lines+markers", "line": {"color": colour(1), "width": 2.2}}
    rate = {"range": [-0.03 * top, 1.03 * top], "tickformat": ".0%" if top > 0.1 else ".1%"}
    return figure(
        [
            line(means, shares, hover, name="Held-out rows", **style),
            line([0, 1], [0, 1], name="Perfect", line=DOTTED),
        ],
        xaxis=axis("Probability given", **rate),
        yaxis=axis("Share that came true", **rate),
    )


def recall_figure(scores: Scores) -> Figure:
    """How much of each class the model finds, against a guess."""
    recall, marker = np.nan_to_num(scores.recall), {"color": colour(1, 0.8)}
    found = bars(recall, "%{x:.1%}", name="By the model", marker=marker)
    guess, ends = 1 / len(scores.classes), [-1, len(scores.classes)]
    dotted = DOTTED | {"color": INK}  # it crosses the bars
    return figure(
        [found, line([guess] * 2, ends, name="At random", line=dotted)],
        xaxis=axis("Share of the class's rows found", range=[0, 1], tickformat=".0%"),
        yaxis=bars_axis(scores.classes),
    )
