import re
import shutil
import subprocess
from fractions import Fraction

import numpy as np
import pytest

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Generated
from svmcore.theory.derivation import derive, exact
from svmcore.theory.derivation.document import Detail, Formula, Name, Table, Text
from svmcore.theory.derivation.latex import to_latex
from svmcore.theory.derivation.markdown import to_markdown
from svmcore.theory.derivation.notation import root, signed_sum, tex
from svmcore.theory.derivation.web import to_html
from svmcore.theory.derivation.worked import work_out
from tests.theory.cases import CASES, HOSTILE, case, in_the_plane, solved


def blocks(outcome, problem):
    folded = [block for s in derive(outcome, problem) for block in (*s.argument, *s.numbers)]
    return [part for b in folded for part in (b.blocks if isinstance(b, Detail) else [b])]


def words(name, **changes):
    """The whole derivation, with fractions as a/b and without spacing commands."""
    lines = []
    for block in blocks(*(solved(CASES[name].with_settings(**changes)) if changes else case(name))):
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
        ("overlap", ["at $t = C$"]),
        ("kernel", ["at $t = 1.266C$"]),
        ("flat", ["There is no boundary", "f(x) = 0"]),
        ("no-free", ["any $b$ from $-1$ to $13/25$", "$b = -6/25$"]),
        ("tiny", [r"\alpha_1 = 2\times10^-8"]),
        ("balanced", ["$C_i = 1.25$ where $y_i = +1$ and $C_i = 5/6$", "no rounding at all"]),
        ("overflow", ["none is shown", "too large for float64"]),
        ("iris", ["“virginica”, which is $y = +1$", "standardised", "back in the data's units"]),
        ("iris", ["x_4 ", "$x_4$ = “petal width"]),
        ("li-hang", [r"18\alpha_1 - 6\alpha_3 + b = 1", r"- 8\alpha_1 = -2", "They all pass"]),
        ("li-hang", ["$18$ $21$ $-6$", r"$\infty$ $\infty$ $\infty$ $0$", "is 2 of 3 rows"]),
        ("zaki", ["One solution"]),
        ("zaki-soft", ["rows 15, 16, 17, 18 at the bound", "the slope the slope"]),
        ("no-free", ["no equation to solve"]),
        ("one-feature", [r"\varphi(x) = (x^2,\sqrt2x,1)", r"(2/3,-8/3\sqrt2,0)", "they agree"]),
        ("haykin", [r"(0,-1/2\sqrt2,0,0,0,0)"]),
        ("overfit", ["infinitely many coordinates"]),
        ("iris-hard", ["“versicolor”, which is $y = -1$", "No hard margin exists"]),
    ],
)
def test_known_answers_are_written_out(name, phrases):
    text = words(name)
    assert [phrase for phrase in phrases if phrase not in text] == []


@pytest.mark.parametrize("name", CASES)
def test_no_formula_has_a_factor_of_one_or_zero_or_two_signs_in_a_row(name):
    factor = r"(?<![\d./^_,a-z])[01](?=[A-Za-z(]|\\(alpha|varphi|sqrt))"
    assert not re.search(rf"{factor}|[-+] [-+]", words(name))


def test_a_power_of_one_and_a_sum_of_one_term_are_not_written():
    text = words("one-feature", degree=1, coef0=0.0, hard=False)
    assert r"= x \cdot z." in text
    assert not re.search(r"= (\S+) = \1\n", text)


@pytest.mark.parametrize("name", CASES)
def test_every_case_has_seven_steps_and_a_well_formed_answer_key(name):
    sections = derive(*case(name))
    assert [section.title[0] for section in sections[1:8]] == list("1234567")
    key = to_latex(sections, CASES[name].source.title)
    key = re.sub(r"(?s)\{\\ttfamily.*?\n\}", "", key)  # the program is Python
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
        assert len(to_latex(derive(*solved(experiment)), "")) < 25_000


def test_the_users_text_is_marked_as_such_and_escaped():
    texts = [block for block in blocks(*case("named")) if isinstance(block, Text)]
    runs = [run for text in texts for run in text.runs]
    assert Name(HOSTILE) in runs
    assert not any("猫" in run or "input" in run for run in runs if isinstance(run, str))
    key = to_latex(derive(*case("named")), CASES["named"].source.title)
    assert r"\textbackslash{}input\{x\} \$a\$ {*}{*}b{*}{*}" in key
    assert r"\input" not in key
    assert "\u202e" not in key
    assert r"\standin{猫}{732B}{\cjk{min}{73}{2B}}" in key
    page = to_html(derive(*case("named")), "<script>")
    assert "<bdi>猫</bdi>" in page
    assert "<script>" not in page
    assert f"` {HOSTILE} `" in to_markdown(derive(*case("named")))


def test_greek_needs_no_font_and_a_long_name_may_break():
    key = to_latex([], "Γάτα " + "W" * 30)
    assert r"\standin{ά}{03AC}{\ensuremath{\mathrm{\acute{\alpha}}}}" in key
    assert "WW" not in key


def test_cyrillic_needs_no_font():
    key = to_latex([], "Съешь ещё этих мягких булок, Україна, Ђорђе")
    assert r"\standin{ж}{0436}{\cyrillic{\char25}}" in to_latex([], "ж")
    assert r"\codepoint{04" not in key


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("name", ["named", "haykin", "zaki-soft"])
def test_the_key_compiles_with_nothing_overprinted(name, tmp_path):
    key = to_latex(derive(*case(name)), CASES[name].source.title)
    (tmp_path / "key.tex").write_text(key, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "key.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert b"Overfull \\hbox" not in log


@pytest.mark.parametrize("name", CASES)
def test_the_web_page_leaves_no_tex_unconverted(name):
    page = re.sub(r"(?s)<bdi>.*?</bdi>|<pre>.*?</pre>", "", to_html(derive(*case(name)), ""))
    assert re.findall(r"\\\w+|\$|\*\*", page) == []


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({}, None),
        ({"kernel": "rbf", "gamma": 0.1}, None),
        ({"kernel": "rbf"}, "automatic"),
        ({"standardise": True}, "standardising"),
        ({"hard": False, "balanced": True, "C": 0.3}, "balance"),
    ],
)
def test_deleting_a_row_is_said_to_change_nothing_only_when_that_is_so(changes, cause):
    points, labels = [(0, 0), (1, 3), (3, 0), (4, 1), (3.3, 0.4), (1.9, 1)], (0, 0, 1, 1, 1, 0)
    outcome, problem = solved(in_the_plane(points, labels, **changes))
    idle = int(np.flatnonzero(problem.pair.agreement > 1)[0])
    del points[idle]
    without = solved(in_the_plane(points, labels[:idle] + labels[idle + 1 :], **changes))[1]
    same = without.solution.margin == pytest.approx(problem.solution.margin)
    said = to_markdown(derive(outcome, problem, refit=False))
    assert ("deleting it changes nothing" in said) == same == (cause is None)
    assert cause is None or re.search(f"counts towards[^.]*{cause}", said)


def test_notation():
    assert tex(Fraction(-1, 4)) == r"-\frac{1}{4}"
    assert tex(Fraction(1, 4096)) == "0.0002441"
    assert tex(20000.0) == "20{,}000"
    assert root(Fraction(9, 4)) == r"\frac{3}{2}"
    assert signed_sum([("-1", "a"), ("0", "b"), ("2", "c")]) == ["- a", r"+ 2\,c"]
