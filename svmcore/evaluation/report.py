"""The report: one HTML file that holds its own plots and asks the network for nothing."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from svmcore.evaluation import bar_figures, comparison_words, gain_figures, gain_words
from svmcore.evaluation import score_figures as plots
from svmcore.evaluation import summaries as words
from svmcore.evaluation.comparison import Comparison
from svmcore.evaluation.cross_validation import Evaluation
from svmcore.evaluation.importance import Importance
from svmcore.evaluation.payoff import measure_payoff
from svmcore.evaluation.tables import review_table
from svmcore.evaluation.tuning import Tuning
from svmcore.experiment.alpha_table import alpha_table, by_alpha
from svmcore.experiment.column_table import column_table, notes_on
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.leaks import Leak
from svmcore.experiment.result import Result
from svmcore.experiment.rule_words import rule_text
from svmcore.experiment.verdict import caveats, certificate_facts, model_facts, verdict
from svmcore.plots.decisions import decision_figure
from svmcore.plots.style import to_json
from svmcore.plots.views import scene_of
from svmcore.wording import counted, number

# A report is for reading. The pages' CSV downloads have every row.
MAX_ROWS = 15
MAX_FEATURES = 4
MAX_COLUMNS = 60


@dataclass(frozen=True)
class Findings:
    """What has been measured of an experiment. The report says which parts are missing."""

    evaluation: Evaluation | None = None
    importance: Importance | None = None
    tuning: Tuning | None = None
    comparison: Comparison | None = None
    leaks: tuple[Leak, ...] = ()


def to_report(experiment: Experiment, result: Result, findings: Findings) -> str:
    environment = Environment(
        loader=PackageLoader("svmcore.evaluation"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"cell": _cell, "figure": to_json, "count": counted}
    environment.globals |= {"plots": plots, "bars": bar_figures, "words": words}
    environment.globals |= {"gains": gain_words, "curves": gain_figures, "rivals": comparison_words}
    return environment.get_template("report.html.jinja").render(
        findings=findings,
        plotly=get_plotlyjs(),
        **_opening(experiment, result, findings),
        **_data(experiment, result),
        **_model(experiment, result),
        **_checks(result, findings),
    )


def _opening(experiment: Experiment, result: Result, findings: Findings) -> dict[str, Any]:
    """What a reader who stops after the first screen should know."""
    evaluation, settings, payoff, rule = findings.evaluation, result.settings, None, None
    if evaluation is not None and len(result.dataset.classes) == 2:
        payoff = measure_payoff(evaluation, experiment.goal)
        rule = payoff.rule.goal and rule_text(payoff.rule, result.dataset.classes)
    warnings = [str(leak) for leak in findings.leaks]
    if experiment.tuned:
        warnings.append(words.bias_warning(findings.tuning, settings))
    return {
        "purpose": gain_words.purpose(result.dataset, experiment.goal),
        "gain": evaluation and gain_words.gain_in_short(evaluation, payoff, settings.balanced),
        "payoff": payoff,
        "rule": rule,
        "warnings": warnings,
        "balanced": settings.balanced,
    }


def _data(experiment: Experiment, result: Result) -> dict[str, Any]:
    columns = column_table(experiment)
    return {
        "title": experiment.source.title,
        "dataset": result.dataset,
        "columns": columns.head(MAX_COLUMNS),
        "column_count": len(columns),
        "notes": notes_on(experiment, result.dataset),
    }


def _model(experiment: Experiment, result: Result) -> dict[str, Any]:
    pair, scene = result.pair(experiment.view.pair), scene_of(result, experiment.view)
    gamma = getattr(result.model.kernel_, "gamma", None)
    return {
        "pair": pair,
        "pair_count": len(result.pairs),
        "verdict": verdict(pair),
        "scene": scene,
        "remarks": [f"Distances are in {result.units}.", *scene.notes, *caveats(pair)],
        "settings": words.settings_facts(result.settings, gamma),
        "solution": model_facts(result, pair),
        "certificate": certificate_facts(pair),
        "decisions": decision_figure(result, pair),
        "alphas": alpha_table(result, pair, by_alpha(pair, True)[:MAX_ROWS], features=0),
    }


def _checks(result: Result, findings: Findings) -> dict[str, Any]:
    evaluation, tuning = findings.evaluation, findings.tuning
    adopted = tuning is not None and tuning.chose(result.settings)
    if evaluation is None:
        return {"adopted": adopted}
    scores = evaluation.scores
    return {
        "adopted": adopted,
        "codes": [1] if len(scores.classes) == 2 else list(scores.curves),
        "reviews": [
            (title, len(rows), review_table(result, evaluation, rows[:MAX_ROWS], MAX_FEATURES))
            for title, rows in words.review_lists(evaluation).items()
        ],
    }


def _cell(value: object, format: str | None = None) -> str:
    if pd.isna(value):
        return ""
    if format is not None:
        return format % value
    return number(value, 5) if isinstance(value, float) else str(value)
