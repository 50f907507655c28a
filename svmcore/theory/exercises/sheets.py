"""A set as one download: question sheets, worked keys, and a CSV of links and answers."""

import io
import zipfile
from collections.abc import Sequence
from html import escape

import pandas as pd

from svmcore.experiment.result import fit
from svmcore.theory.derivation import dual, optimum
from svmcore.theory.derivation.document import Block, Detail, Table, formula, text
from svmcore.theory.derivation.notation import listed, root, tex, vector
from svmcore.theory.derivation.web import Html, web_page
from svmcore.theory.derivation.worked import Worked, work_out
from svmcore.theory.exercises.graph_paper import graph_paper
from svmcore.theory.exercises.problems import Exercise
from svmcore.theory.exercises.question import question
from svmcore.theory.pair_problem import PairProblem


def to_zip(problems: Sequence[Exercise]) -> bytes:
    """questions.html and keys.html, which start each problem on a new sheet, and answers.csv."""
    questions, keys, html = [], [], Html()
    for exercise in problems:
        outcome = fit(exercise.experiment.dataset(), exercise.experiment.settings)
        worked = work_out(outcome, PairProblem.of(outcome, 0))
        questions.append(_question_sheet(exercise, worked, html))
        keys.append(_key(exercise, worked, html))
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        files.writestr("questions.html", web_page("SVM problems", questions))
        files.writestr("keys.html", web_page("SVM problems: worked keys", keys))
        files.writestr("answers.csv", _answers(problems))
    return archive.getvalue()


def _rows(exercise: Exercise) -> Table:
    columns = {"Row": ["$x_1$", "$x_2$", "$y$"]}
    for row, ((across, up), y) in enumerate(zip(exercise.X, exercise.y, strict=True), 1):
        columns[str(row)] = [f"${across:.0f}$", f"${up:.0f}$", f"${y:+d}$"]
    return Table("The rows", columns)


def _question_sheet(exercise: Exercise, worked: Worked, html: Html) -> str:
    return (
        f"<h1>Problem {exercise.number}</h1><p>Name: {'_' * 40}</p>"
        f"{html.blocks([*question(worked.outcome, worked.problem), _rows(exercise)])}"
        f"{graph_paper(exercise, solved=False)}"
        f'<p><a href="{escape(exercise.link)}">Check your answer in Margin Lab</a></p>'
    )


def _key(exercise: Exercise, worked: Worked, html: Html) -> str:
    """The answer, and then the steps of the derivation that a student is marked on."""
    assert worked.optimum is not None  # every problem was built from its answer
    answer = exercise.answer
    bound = "" if worked.hard else f", with $C = {exercise.C:g}$"
    results = [
        rf"\mathbf w = {vector([tex(value) for value in answer.w], 2)}",
        f"b = {tex(answer.b)}",
        rf"1/\|\mathbf w\| = {root(answer.margin_squared)}",
        rf"\alpha = {vector([tex(value) for value in answer.alpha], len(answer.alpha))}",
    ]
    summary: list[Block] = [
        _rows(exercise),
        text(f"The support vectors are rows {', '.join(map(str, answer.support))}{bound}."),
        formula(*listed(results)),
    ]
    steps = {
        "The dual": dual.dual(worked),
        "The model": optimum.slackness(worked, worked.optimum),
        "Primal equals dual": optimum.certificate(worked, worked.optimum),
    }
    parts = [f"<h1>Key to problem {exercise.number}</h1>", html.blocks(summary)]
    parts.append(graph_paper(exercise, solved=True))
    for title, step in steps.items():
        by_hand = [b for b in step.numbers if not (isinstance(b, Detail) and b.name == "osqp")]
        parts += [f"<h2>{title}</h2>", html.blocks(by_hand)]
    return "\n".join(parts)


def _answers(problems: Sequence[Exercise]) -> bytes:
    return pd.DataFrame(map(_answer, problems)).to_csv(index=False, lineterminator="\r\n").encode()


def _answer(exercise: Exercise) -> dict[str, object]:
    """Numbers are decimals: a spreadsheet would take a lone 1/4 for a date."""

    def bracketed(values: Sequence[object]) -> str:
        return f"({', '.join(map(str, values))})"

    answer, (w1, w2) = exercise.answer, exercise.w
    model = {"w1": w1, "w2": w2, "b": exercise.b, "margin": exercise.margin}
    return {
        "problem": exercise.number,
        "link": exercise.link,
        "points": " ".join(map(bracketed, exercise.X.astype(int).tolist())),
        "y": bracketed(exercise.y.tolist()),
        "C": f"{exercise.C:g}",
        "support vectors": bracketed(answer.support),
        **{name: f"{value:.10g}" for name, value in model.items()},
        "alpha": bracketed(answer.alpha),
        "exact (w1, w2, b)": bracketed([*answer.w, answer.b]),
    }
