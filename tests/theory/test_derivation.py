import re
from fractions import Fraction

import numpy as np
import pytest

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Generated
from svmcore.theory.derivation import derive, exact
from svmcore.theory.derivation.document import Formula, Name, Table, Text
from svmcore.theory.derivation.latex import to_latex
from svmcore.theory.derivation.notation import root, signed_sum, tex
from svmcore.theory.derivation.worked import work_out
from tests.theory.cases import CASES, HOSTILE, case, in_the_plane, solved


def blocks(outcome, problem):
    return [block for s in derive(outcome, problem) for block in (*s.argument, *s.numbers)]


def words(name):
    """The whole derivation, with fractions as a/b and without spacing commands."""
    lines = []
    for block in blocks(*case(name)):
        match block:
            case Text():
                lines.append("".join(map(str, block.runs)))
            case Formula():
                lines.append(" ".join(block.parts))
            case Table():
                lines += [" ".join(map(str, column)) for column in block.columns.values()]
    text = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"\1/\2", "\n".join(lines))
    return re.sub(r"\\(,|left|right|quad|mathbf |allowbreak )|[{}]", "", text)


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("li-hang", [r"\alpha_1 = 1/4, \alpha_2 = 0, \alpha_3 = 1/4", "1/2x_1 + 1/2x_2 - 2"]),
        ("li-hang", [r"- 9\alpha_1^2 - 21\alpha_1\alpha_2 + 6\alpha_1\alpha_3", r"\sqrt2"]),
        ("li-hang", [r"$- w_1 - w_2 - b \ge 1$", r"\alpha_1 + \alpha_2 - \alpha_3 = 0"]),
        ("haykin", [r"\alpha_4 = 1/8", "f(x) = - x_1 x_2\n"]),
        ("abu-mostafa", [r"\alpha_3 = 1, \alpha_4 = 0", "f(x) = x_1 - x_2 - 1"]),
        ("idle", ["row 2 lies on the margin, yet is no support vector"]),
        ("one-feature", [r"\alpha_4 = 22/3, \alpha_5 = 29/6", "f(x) = 2/3x^2 - 16/3x + 9"]),
        ("zaki", ["f(x) = 5/6x_1 + 1/3x_2 - 10/3", "= 29/72", "not unique"]),
        ("zaki-soft", ["= 437/72", "$1/3$ $5/3$ $5/6$ $17/6$", "4 violators"]),
        ("overlap", ["u_1 = 1/2, u_2 = 1, u_3 = 1/2", "the same point, exactly"]),
        ("twins", ["u_1 = 1, u_2 = 1", "no kernel can part them"]),
        ("kernel", ["No hard margin exists", r"D(tu) = 2t"]),
        ("flat", ["There is no boundary", "f(x) = 0"]),
        ("no-free", ["any $b$ from $-1$ to $13/25$", "$b = -6/25$"]),
        ("tiny", [r"\alpha_1 = 2\times10^-8"]),
        ("balanced", ["$C_i = 1.25$ where $y_i = +1$ and $C_i = 5/6$", "no rounding at all"]),
        ("overflow", ["none is shown", "too large for float64"]),
        ("iris", ["“virginica”, which is $y = +1$", "standardised", "back in the data's units"]),
        ("iris-hard", ["“versicolor”, which is $y = -1$", "No hard margin exists"]),
    ],
)
def test_known_answers_are_written_out(name, phrases):
    text = words(name)
    assert [phrase for phrase in phrases if phrase not in text] == []


@pytest.mark.parametrize("name", CASES)
def test_every_case_has_seven_steps_and_a_well_formed_answer_key(name):
    sections = derive(*case(name))
    assert [section.title[0] for section in sections[1:8]] == list("1234567")
    key = to_latex(sections, CASES[name].source.title)
    bare = re.sub(r"\\[{}$\\]", "", key)
    assert bare.count("{") == bare.count("}")
    assert bare.count("$") % 2 == 0
    assert key.count(r"\end{document}") == 1
    assert not re.search(r"\bnan\b|\binf\b|\de-\d|\.\d{9}|\*\*|np\.|Fraction\(", key)


def test_fractions_agree_with_the_solver_on_random_small_problems():
    random, proved = np.random.RandomState(0), 0
    for _ in range(60):
        size = random.randint(3, 9)
        labels = (0, 1, *random.randint(2, size=size - 2).tolist())
        settings = {"kernel": str(random.choice(["linear", "poly"])), "degree": 2, "gamma": 0.5}
        settings |= {"hard": bool(random.randint(2)), "balanced": bool(random.randint(2))}
        outcome, problem = solved(
            in_the_plane(random.randint(-3, 4, (size, 2)), labels, **settings)
        )
        worked = work_out(outcome, problem)
        derive(outcome, problem)
        proved += worked.exact
        assert worked.alpha.astype(float) == pytest.approx(problem.alpha, abs=1e-6)
        if worked.exact and (optimum := worked.optimum):
            assert optimum.alpha_sum == optimum.norm_squared + optimum.penalty
            assert isinstance(optimum.b, Fraction)
            assert float(optimum.b) == pytest.approx(problem.solution.b, abs=1e-6)
    assert proved > 50


def test_a_wrong_choice_of_support_vectors_gets_no_fractions():
    worked = work_out(*case("li-hang"))
    wrong = np.array([0, 2 / 13, 2 / 13])  # the optimum without row 1
    assert exact.exact_optimum(worked.K, worked.y, worked.C, wrong, wrong < 0) is None


def test_irrational_numbers_are_never_dressed_as_fractions():
    for changes in ({"kernel": "rbf"}, {"standardise": True}):
        assert not work_out(*solved(CASES["li-hang"].with_settings(**changes))).exact


def test_the_length_does_not_grow_with_the_rows_or_columns():
    long = Experiment(Generated("moons", size=3000), Settings(hard=False))
    cells = np.random.RandomState(0).normal(size=(40, 1500)).round(3)
    lines = [",".join([*map(str, row), "ab"[i % 2]]) for i, row in enumerate(cells)]
    header = ",".join([*(f"f{j}" for j in range(1500)), "label"])
    wide = Experiment().with_file("wide.csv", "\n".join([header, *lines]).encode())
    for experiment in (long, wide):
        assert len(to_latex(derive(*solved(experiment)), "")) < 16_000


def test_the_users_text_is_marked_as_such_and_escaped():
    texts = [block for block in blocks(*case("named")) if isinstance(block, Text)]
    runs = [run for text in texts for run in text.runs]
    assert Name(HOSTILE) in runs
    assert not any("猫" in run or "input" in run for run in runs if isinstance(run, str))
    key = to_latex(derive(*case("named")), CASES["named"].source.title)
    assert r"\textbackslash{}input\{x\} \$a\$ {*}{*}b{*}{*}" in key
    assert r"\input" not in key
    assert "\u202e" not in key
    assert r"\fallback{猫}{732B}" in key


def test_notation():
    assert tex(Fraction(-1, 4)) == r"-\frac{1}{4}"
    assert tex(Fraction(1, 4096)) == "0.0002441"
    assert tex(20000.0) == "20{,}000"
    assert root(Fraction(9, 4)) == r"\frac{3}{2}"
    assert signed_sum([("-1", "a"), ("0", "b"), ("2", "c")]) == ["- a", r"+ 2\,c"]
