"""The SVM's derivation with one experiment's numbers, written once for the page and for LaTeX."""

from svmcore.experiment.result import Outcome
from svmcore.theory.derivation import dual, optimum, primal, refusal, setup
from svmcore.theory.derivation.document import Section
from svmcore.theory.derivation.worked import work_out
from svmcore.theory.pair_problem import PairProblem


def derive(outcome: Outcome, problem: PairProblem) -> tuple[Section, ...]:
    """The problem, the seven steps and the certificate. Its size does not grow with the data."""
    worked = work_out(outcome, problem)
    steps = [setup.problem, primal.distance, primal.primal, primal.lagrangian]
    steps += [dual.stationarity, dual.dual]
    if worked.optimum is not None:
        steps += [optimum.slackness, optimum.soft_margin, optimum.certificate]
    else:
        cause = refusal.precision if worked.alpha is None else refusal.unbounded
        steps += [cause, optimum.soft_margin]
    return tuple(step(worked) for step in steps)
