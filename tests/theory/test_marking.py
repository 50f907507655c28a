from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linprog

from svmcore.errors import PrecisionError
from svmcore.theory.marking import Answer, is_solved, mark
from svmcore.theory.marking.marks import Grade
from svmcore.theory.pair_problem import PairProblem
from svmcore.wording import number
from tests.theory.cases import CASES, SOLVED, case, in_the_plane, solved

THREE = in_the_plane([(1, 4), (5, 3), (0, -2)], (1, 1, 0))


def marked(found, text="", **parts):
    (only,) = mark(*found, Answer(alpha=text, **parts)).values()
    return only


def findings(found):
    return " ".join([found.verdict, *(condition.finding for condition in found.conditions)])


def written(problem, alpha, digits):
    pairs = zip(problem.numbers, alpha, strict=True)
    return " ".join(f"{row}: {value:.{digits - 1}e}" for row, value in pairs if value > 1e-12)


def test_a_problem_too_thin_to_compute_is_not_taken_for_overlap():
    refusal, problem = solved(in_the_plane([(0, 0), (1, 1), (2, 2)], (0, 1, 0)))
    assert is_solved(mark(refusal, problem, Answer(overlap=True)))
    unproved = replace(refusal, error=PrecisionError("too thin"))
    marks = mark(unproved, PairProblem.of(unproved, 0), Answer(overlap=True))
    assert not is_solved(marks)
    assert "no answer can be marked" in marks["Answer"].verdict


@pytest.mark.parametrize(
    "text",
    [
        "1/4, 0, 1/4",
        "α = (0.25; 0; .25)",
        "1: 1 / 4, 3 = 2.5e-1",
        "α₃=¼ alpha_1=0.250",
        "１／４、０、１／４",
        "[0.5/2 0.00 +0.25]",
        "1/4,0,1/4",
        "2.5×10^-1, 0, 25e−2",
        "α1 = 2.5 × 10⁻¹, α3 = 0.2500",
        "row 1: 0.25, row 3: 0.25",
    ],
)
def test_ways_to_write_the_right_answer(text):
    assert marked(case("li-hang"), text).grade is Grade.RIGHT


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1/4, 1/4", "2 values for 3 rows"),
        (",", "0 values for 3 rows"),
        ("0,25 0 0,25", "decimal comma. A comma separates values here, so write 0.25"),
        ("1: 0,25; 3: 0,25", "decimal comma"),
        ("0,25,0,0,25", "write decimals with a point"),
        ("1/0 0 0", "not a number"),
        ("nan 0 0", "not a number"),
        ("9e99 0 0", "not a number"),
        ("__import__('os') 0", "not a number"),
        ("2½ 0 0", "single fraction"),
        ("1: 1, 1: 2", "a row of its own"),
        ("1: 1, 2", "a row of its own"),
        ("4: 1", "Row 4 is not among"),
        ("0 " * 4000, "6,000 characters"),
    ],
    ids=lambda value: value[:12],
)
def test_text_that_is_no_answer_says_why(text, message):
    found = marked(case("li-hang"), text)
    assert found.grade is Grade.UNREADABLE
    assert message in found.verdict


@pytest.mark.parametrize(
    ("name", "text", "finding"),
    [
        ("li-hang", "1.5 -1 0.5", "Row 2 has α = −1, which is 1 below 0."),
        ("li-hang", "1/2 0 1/4", "the +1 class has 0.25 too much α"),
        ("li-hang", "0 2/13 2/13", "Row 1 has y·f(x) = 0.5385, which is 0.4615 short of 1."),
        ("li-hang", "0.3 0 0.3", "y·f(x) = 1.2, which is 0.2 more than 1."),
        ("li-hang", "0 0 0", "1 short of 1. It is the worst of 3 rows."),
        ("no-free", "0.02 0.02 0.02 0.02", "0.01 above its bound of 0.01"),
        ("tiny", "0.0 0.0 0.0", "short of 1"),
        ("one-feature", "0 2.5 0 7.2 4.7", "y·f(x)"),
    ],
)
def test_a_wrong_answer_learns_what_fails_and_by_how_much(name, text, finding):
    found = marked(case(name), text)
    assert found.grade > Grade.RIGHT
    assert finding in findings(found)


@pytest.mark.parametrize("name", SOLVED)
def test_roundings_pass_and_near_misses_are_called_so(name):
    problem = case(name)[1]
    for digits in (2, 4, 12):
        assert marked(case(name), written(problem, problem.alpha, digits)).grade is Grade.RIGHT
    for factor in (0.98, 1.02):
        found = marked(case(name), written(problem, factor * problem.alpha, 4))
        assert found.grade is Grade.NEAR
        assert not all(condition.holds for condition in found.conditions)


def test_no_correct_rounding_is_ever_called_wrong():
    random, right = np.random.RandomState(0), 0
    for trial in range(40):
        points = random.randint(-6, 7, (5, 2)) * 10.0 ** random.randint(-2, 2)
        found = solved(in_the_plane(points, (0, 1, 0, 1, 1), hard=bool(trial % 2)))
        if found[1].pair is None:
            continue
        alpha = found[1].alpha
        for places in range(5):
            for write in (f"{{:.{places}f}}".format, lambda a, n=places: f"{round(a, n):g}"):
                grade = marked(found, ", ".join(map(write, alpha))).grade
                assert grade in (Grade.RIGHT, Grade.COARSE)
        right += 1
        assert marked(found, ", ".join(map(number, alpha))).grade is Grade.RIGHT
    assert right > 20


@pytest.mark.parametrize(
    ("text", "grade"),
    [
        ("0.048, 0.006, 0.054", Grade.RIGHT),
        ("0.05, 0.01, 0.05", Grade.COARSE),
        ("1: 0.1, 3: 0.1", Grade.WRONG),
        ("0, 0, 0.1", Grade.COARSE),
        ("0.047, 0.007, 0.054", Grade.NEAR),
        ("0.03, 0.03, 0.06", Grade.WRONG),
    ],
)
def test_digits_decide_the_grade(text, grade):
    assert marked(solved(THREE), text).grade is grade


def test_thousands_are_read_as_the_page_prints_them():
    thin = solved(in_the_plane([(0, 0), (0.01, 0), (1, 1)], (0, 1, 1)))
    assert marked(thin, "20,000, 20,000, 0").grade is Grade.RIGHT
    assert marked(thin, "1: 20,000; 2: 20000").grade is Grade.RIGHT


@pytest.mark.parametrize("name", ["zaki", "zaki-soft"])
def test_any_optimal_alpha_is_accepted_with_its_support_vectors(name):
    problem, random, others = case(name)[1], np.random.RandomState(0), 0
    solution, agreement = problem.solution, problem.pair.agreement
    bounds = np.column_stack(
        [np.where(agreement < 1, solution.C, 0), np.where(agreement > 1, 0, solution.C)]
    )
    A = np.vstack([problem.X.T * problem.y, problem.y])
    for _ in range(6):
        cost = random.normal(size=len(problem.y))
        corner = linprog(cost, A_eq=A, b_eq=[*solution.w, 0], bounds=bounds).x
        found = marked(case(name), written(problem, corner, 3))
        assert found.grade is Grade.RIGHT
        others += "differs" in found.verdict
        support = ", ".join(map(str, problem.numbers[corner > 1e-9]))
        assert marked(case(name), support=support).grade is Grade.RIGHT
    assert others


def test_identical_rows_may_share_alpha_in_any_way():
    twins = solved(in_the_plane([(0, 0), (0, 0), (2, 0)], (0, 0, 1)))
    assert marked(twins, "1/2 0 1/2").grade is Grade.RIGHT
    assert marked(twins, "0.17 1/3 1/2").grade is Grade.RIGHT
    assert marked(twins, "0.18 1/3 1/2").grade is Grade.NEAR


@pytest.mark.parametrize(
    ("name", "parts", "grade", "finding"),
    [
        ("li-hang", {"support": "rows 3 and 1"}, Grade.RIGHT, ""),
        ("li-hang", {"support": "(3, 3), (1,1)"}, Grade.RIGHT, ""),
        ("li-hang", {"support": "2, 3"}, Grade.WRONG, "Row 1 has y·f(x) = 0.5385"),
        ("li-hang", {"support": "1 2 3"}, Grade.WRONG, "Row 2 gets α = 0: it lies beyond"),
        ("li-hang", {"support": "1 2"}, Grade.WRONG, "all of class +1"),
        ("li-hang", {"support": "1 9"}, Grade.UNREADABLE, "Row 9"),
        ("idle", {"support": "1 2 3"}, Grade.WRONG, "Row 2 gets α = 0: it lies on"),
        ("li-hang", {"w": "(1/2, 0.5)", "b": "−2"}, Grade.RIGHT, ""),
        ("li-hang", {"w": "1,1", "b": "-4"}, Grade.RESCALED, "right line at the wrong scale"),
        ("li-hang", {"w": "1/√2 1/sqrt(2)", "b": "-2√2"}, Grade.RESCALED, "room to spare"),
        ("li-hang", {"w": "-1 -1", "b": "4"}, Grade.RESCALED, "sides swapped"),
        ("li-hang", {"w": "1/2 1/2", "b": "-5/2"}, Grade.WRONG, "w is right"),
        ("li-hang", {"w": "1, 0", "b": "-2.0"}, Grade.COARSE, "another angle"),
        ("li-hang", {"w": "1 -1", "b": "0"}, Grade.WRONG, "Row 1 has y·f(x) = 0"),
        ("zaki", {"w": "0.83 0.33", "b": "-3.3"}, Grade.RIGHT, ""),
        ("zaki", {"w": "0.84 0.33", "b": "-3.33"}, Grade.NEAR, "near miss in w"),
        ("zaki-soft", {"w": "5/6 1/3", "b": "-1/3"}, Grade.WRONG, "Another b would cost less"),
        ("zaki-soft", {"w": "5 2", "b": "-20"}, Grade.RESCALED, "too long"),
        ("no-free", {"b": "1/2"}, Grade.RIGHT, ""),
        ("one-feature", {"b": "9"}, Grade.RIGHT, ""),
        ("li-hang", {"margin": "√2 ≈ 1.414"}, Grade.RIGHT, ""),
        ("li-hang", {"margin": "1,41"}, Grade.UNREADABLE, "decimal comma"),
        ("li-hang", {"margin": "2.83"}, Grade.RESCALED, "whole band"),
        ("li-hang", {"margin": "1"}, Grade.COARSE, "more digits"),
        ("li-hang", {"margin": "1.43"}, Grade.NEAR, "too wide"),
        ("zaki", {"margin": "√(36/29)"}, Grade.RIGHT, ""),
        ("flat", {"margin": "∞"}, Grade.RIGHT, ""),
        ("li-hang", {"overlap": True}, Grade.WRONG, ""),
        ("overlap", {"overlap": True}, Grade.RIGHT, ""),
        ("overlap", {"w": "1", "b": "-1/2"}, Grade.WRONG, "Row 1 has"),
        ("overlap", {"support": "1 2"}, Grade.WRONG, "Row 3 has"),
        ("overlap", {"text": "1 2 1"}, Grade.WRONG, "y·f(x)"),
    ],
)
def test_the_other_parts_of_an_answer(name, parts, grade, finding):
    found = marked(case(name), **parts)
    assert found.grade is grade
    assert finding in findings(found)


def test_a_standardised_model_may_be_given_in_either_units():
    outcome, problem = found = case("iris")
    for w, b in (outcome.user_hyperplane(problem.pair), (problem.pair.w, problem.pair.b)):
        assert marked(found, w=", ".join(map(number, w)), b=number(b)).grade is Grade.RIGHT


def test_only_a_right_model_counts_as_solved():
    def solves(**parts):
        return is_solved(mark(*solved(CASES["li-hang"]), Answer(**parts)))

    assert solves(w="1/2 1/2", b="-2")
    assert solves(alpha="1/4 0 1/4", support="1 3")
    assert not solves(support="1 3", margin="√2", b="-2")
    assert not solves(alpha="1/4 0 1/4", margin="5")
