"""The derivation's folded workings, and the lifted view."""

import ast
import re
import subprocess
import sys

import numpy as np
import plotly.graph_objects as go
import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.feature_map import monomials
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Generated
from svmcore.kernels import Polynomial
from svmcore.plots.lifted import lift_of, lifted_scene
from svmcore.theory.derivation import derive
from svmcore.theory.derivation.document import Code
from svmcore.theory.leave_one_out import left_out_errors
from tests.theory.cases import CASES, SOLVED, case, solved


def printed_program(name):
    details = [d for section in derive(*case(name), refit=False) for d in section.details]
    (code,) = [block for detail in details for block in detail.blocks if isinstance(block, Code)]
    return code.source


@pytest.mark.parametrize("name", SOLVED)
def test_the_printed_program_prints_an_optimal_alpha(name, capsys):
    problem, source = case(name)[1], printed_program(name)
    assert len(source.splitlines()) == 10
    exec(source, {})
    alpha = np.array(ast.literal_eval(capsys.readouterr().out))
    if problem.solution.alpha_is_unique:
        assert alpha == pytest.approx(problem.alpha, abs=1e-5 * problem.alpha.max())
    g = problem.expand(np.arange(len(alpha)), alpha, problem.X)
    dual = alpha.sum() - (alpha * problem.y) @ g / 2
    assert dual == pytest.approx(problem.solution.certificate.dual, rel=1e-4)


def test_the_program_stands_alone(tmp_path):
    source = printed_program("li-hang")
    assert re.findall("import.*", source) == ["import numpy as np, osqp, scipy.sparse as sparse"]
    ran = subprocess.run([sys.executable, "-c", source], cwd=tmp_path, capture_output=True)
    assert ran.stdout.strip() == b"[0.25, 0.0, 0.25]"


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_leave_one_out_error_is_what_refitting_every_row_gives(kernel):
    settings = Settings(kernel=kernel, hard=False, gamma=0.7, C=3.0)
    problem = solved(Experiment(Generated("overlap", size=40), settings))[1]
    peer = SVC(kernel=kernel, gamma=0.7, C=3.0, tol=1e-8)
    wrong = cross_val_predict(peer, problem.X, problem.y, cv=LeaveOneOut()) != problem.y
    assert wrong.any()
    assert left_out_errors(problem).tolist() == np.flatnonzero(wrong).tolist()


@pytest.mark.parametrize("kernel", [Polynomial(2, 1.0, 0.0), Polynomial(3, 0.3, 2.0)])
def test_the_monomials_multiply_to_the_kernel(kernel):
    X = np.random.RandomState(0).normal(size=(5, 3))
    phi = np.column_stack([term.weight**0.5 * term.of(X) for term in monomials(kernel, 3, 20)])
    assert phi @ phi.T == pytest.approx(kernel(X, X))
    assert monomials(kernel, 3, 5) is None


@pytest.mark.parametrize(
    ("experiment", "whole"),
    [
        (CASES["circles-lifted"], True),
        (CASES["xor-lifted"], True),
        (CASES["one-feature"], True),
        (CASES["one-feature"].with_settings(degree=3), True),
        (CASES["zaki"].with_settings(kernel="poly", degree=1, coef0=0.0), True),
        (CASES["haykin"], False),
        (CASES["overfit"], False),
        (CASES["iris"].with_settings(kernel="rbf"), False),
    ],
)
def test_the_lifted_planes_are_exact(experiment, whole):
    result, problem = solved(experiment)
    lift, solution = lift_of(result, problem.pair), problem.solution
    assert lift.points @ lift.w + lift.b == pytest.approx(solution.decision, abs=1e-6)
    assert np.linalg.norm(lift.w) == pytest.approx(solution.norm)
    if whole:  # all distances are those of feature space
        K = problem.kernel(problem.X, problem.X)
        squared = ((lift.points - lift.points[0]) ** 2).sum(axis=1)
        assert squared == pytest.approx(K.diagonal() - 2 * K[0] + K[0, 0])
    drawn = go.Figure(lifted_scene(result, problem.pair).figure).data
    planes = {t.meta: np.column_stack([t.x, t.y, t.z]) for t in drawn if t.type == "mesh3d"}
    assert set(planes) == {-1, 0, 1}
    for level, corners in planes.items():
        assert corners @ lift.w + lift.b == pytest.approx(np.full(len(corners), level), abs=1e-6)
