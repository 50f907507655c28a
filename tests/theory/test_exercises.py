import csv
import hashlib
import io
import re
import zipfile
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

from svmcore.errors import DataError
from svmcore.experiment.formats.link import from_link
from svmcore.theory.derivation.worked import work_out
from svmcore.theory.exercises import exercises
from svmcore.theory.exercises.sheets import to_zip
from svmcore.theory.own_line import report, score_line
from svmcore.wording import number
from tests.theory.cases import case, solved


@pytest.mark.parametrize("margin", ["hard", "soft"])
def test_a_full_set_has_different_small_answers_and_they_are_the_optima(margin):
    problems = exercises(200, seed=3, margin=margin)
    assert len({(p.answer.w, p.answer.b) for p in problems}) == 200
    assert len({p.answer.alpha for p in problems}) == 200
    for exercise in problems:
        experiment, intact = from_link(dict(parse_qsl(urlsplit(exercise.link).query)))
        outcome, problem = solved(experiment)
        assert intact
        assert experiment.view.exercise
        assert (problem.X.tolist(), problem.y.tolist()) == (
            exercise.X.tolist(),
            exercise.y.tolist(),
        )
        assert set(exercise.X.ravel()) <= set(range(-5, 6))
        assert problem.solution.alpha_is_unique
        assert problem.pair.slack.any() == (margin == "soft")
        worked = work_out(outcome, problem)
        assert tuple(worked.alpha) == exercise.answer.alpha
        assert worked.optimum.b_range == (exercise.answer.b,) * 2
        assert problem.solution.margin == pytest.approx(exercise.margin)
        assert max(alpha.denominator for alpha in exercise.answer.alpha) <= 16


@pytest.mark.parametrize(("margin", "digest"), [("hard", "91298f16ed26"), ("soft", "8e98341acd1d")])
def test_a_seed_gives_the_same_set_for_good(margin, digest):
    problems = exercises(60, seed=1, margin=margin)
    listed = [(p.X.tolist(), p.y.tolist(), p.C) for p in problems]
    assert hashlib.sha256(repr(listed).encode()).hexdigest()[:12] == digest
    assert exercises(2, seed=1, margin=margin)[1].link == problems[1].link
    assert exercises(1, seed=2, margin=margin)[0].link != problems[0].link


@pytest.mark.parametrize(
    "arguments", [{"count": 0}, {"count": 201}, {"count": 2.5}, {"seed": -1}, {"margin": "wide"}]
)
def test_a_set_that_cannot_be_made_says_why(arguments):
    with pytest.raises(DataError, match=f"{next(iter(arguments))} must be"):
        exercises(**{"count": 1} | arguments)


def test_the_download_has_a_sheet_a_key_and_a_line_for_each_problem():
    problems = exercises(3, margin="soft", address="https://example.org/")
    files = zipfile.ZipFile(io.BytesIO(to_zip(problems)))
    questions, keys = (files.read(name).decode() for name in ("questions.html", "keys.html"))
    assert questions.count("<article>") == keys.count("<article>") == 3
    assert keys.count("Solving the dual by hand") == keys.count("with no rounding at all") == 3
    assert "dasharray" not in questions
    lines = list(csv.DictReader(io.StringIO(files.read("answers.csv").decode())))
    assert [line["link"] for line in lines] == [problem.link for problem in problems]
    assert [float(line["b"]) for line in lines] == pytest.approx([p.b for p in problems])
    assert lines[0]["link"].startswith("https://example.org/?v=")


@pytest.mark.parametrize(
    ("name", "ends", "words"),
    [
        ("li-hang", [(4, 0), (0, 4)], "**1.414**, which is **as wide as the best"),
        ("li-hang", [(0, 4), (4, 0)], "as wide as the best"),
        ("li-hang", [(2, 0), (2, 1)], "**1**, which is **well short of the best"),
        ("li-hang", [(3.8, 0), (0, 3.8)], "**1.273**, which is **getting close to the best"),
        ("li-hang", [(3.5, 0), (3.5, 1)], "leaves 1 row on the wrong side"),
        ("zaki-soft", [(4, 0), (0, 10)], "is 6.069, which is **as low as the best"),
        ("zaki-soft", [(0, 2), (1, 2)], "above the best"),
    ],
)
def test_a_line_of_ones_own_is_held_against_the_best(name, ends, words):
    problem = case(name)[1]
    own = score_line(problem, *np.array(ends, dtype=float))
    assert words in report(problem, own, tell_best=False)
    assert own.cost >= problem.solution.certificate.dual - 1e-9
    assert score_line(problem, np.ones(2), np.ones(2)) is None


@pytest.mark.parametrize("name", ["li-hang", "zaki-soft"])
def test_an_exercise_gives_no_number_but_those_of_the_students_own_line(name):
    problem = case(name)[1]
    own = score_line(problem, np.array([2.0, 0]), np.array([2.0, 1]))
    told = re.findall(r"[0-9]+(?:\.[0-9]+)?", report(problem, own, tell_best=False))
    assert set(told) <= {number(own.margin), number(own.loss), number(own.cost)}
    assert "The best" in report(problem, own, tell_best=True)
