import numpy as np
import pytest
from scipy.optimize import linprog

from svmcore.errors import DataError
from svmcore.theory.marking import mark, read_answer
from tests.theory.cases import CASES, case, in_the_plane, solved

SOLVED = [
    name for name in CASES if name not in ("kernel", "overlap", "twins", "overflow", "iris-hard")
]


def marked(problem, text):
    return mark(problem, read_answer(text, problem.numbers))


def written(problem, alpha, digits):
    pairs = zip(problem.numbers, alpha, strict=True)
    return " ".join(f"{row}: {value:.{digits - 1}e}" for row, value in pairs if value > 1e-12)


@pytest.mark.parametrize(
    "text",
    [
        "1/4, 0, 1/4",
        "α = (0.25; 0; .25)",
        "1: 1 / 4, 3 = 2.5e-1",
        "α₃=¼ alpha_1=0.250",
        "１／４、０、１／４",
        "[0.5/2 0.00 +0.25]",
    ],
)
def test_ways_to_write_the_right_answer(text):
    assert marked(case("li-hang")[1], text).optimal


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1/4, 1/4", "2 values for 3 rows"),
        (",", "0 values for 3 rows"),
        ("0,25 0 0,25", "5 values for 3 rows"),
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
    with pytest.raises(DataError, match=message):
        read_answer(text, np.array([1, 2, 3]))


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
    marking = marked(case(name)[1], text)
    assert not marking.optimal
    assert finding in " ".join(condition.finding for condition in marking.conditions)


@pytest.mark.parametrize("name", SOLVED)
def test_roundings_pass_and_near_misses_fail(name):
    problem = case(name)[1]
    for digits in (2, 4, 12):
        assert marked(problem, written(problem, problem.alpha, digits)).optimal
    for factor in (0.98, 1.02):
        assert not marked(problem, written(problem, factor * problem.alpha, 4)).optimal


@pytest.mark.parametrize("name", ["zaki", "zaki-soft"])
def test_any_optimal_alpha_is_accepted(name):
    problem, random, others = case(name)[1], np.random.RandomState(0), 0
    solution, agreement = problem.solution, problem.pair.agreement
    bounds = np.column_stack(
        [np.where(agreement < 1, solution.C, 0), np.where(agreement > 1, 0, solution.C)]
    )
    A = np.vstack([problem.X.T * problem.y, problem.y])
    for _ in range(6):
        cost = random.normal(size=len(problem.y))
        corner = linprog(cost, A_eq=A, b_eq=[*solution.w, 0], bounds=bounds).x
        marking = marked(problem, written(problem, corner, 3))
        assert marking.optimal
        others += marking.differs
    assert others


def test_identical_rows_may_share_alpha_in_any_way():
    problem = solved(in_the_plane([(0, 0), (0, 0), (2, 0)], (0, 0, 1)))[1]
    assert marked(problem, "1/2 0 1/2").optimal
    assert marked(problem, "0.17 1/3 1/2").optimal
    assert not marked(problem, "0.18 1/3 1/2").optimal
