"""The SVM's derivation with one experiment's numbers, written once for the page and the keys."""

from dataclasses import replace

from svmcore.experiment.result import Outcome
from svmcore.progress import Progress, unwatched
from svmcore.theory.derivation import dual, loss, optimum, primal, refusal, setup
from svmcore.theory.derivation.document import Section
from svmcore.theory.derivation.worked import work_out
from svmcore.theory.pair_problem import PairProblem


def derive(
    outcome: Outcome, problem: PairProblem, progress: Progress = unwatched, refit: bool = True
) -> tuple[Section, ...]:
    """The problem, the seven steps and the certificate. Its size does not grow with the data.

    The leave-one-out error takes a solve for each support vector. Without `refit` it is left out.
    """
    worked = work_out(outcome, problem)
    steps = [setup.problem, primal.distance, primal.primal, primal.lagrangian]
    sections = [step(worked) for step in [*steps, dual.stationarity, dual.dual]]
    if worked.optimum is None:
        cause = refusal.precision if worked.alpha is None else refusal.unbounded
        return *sections, cause(worked), optimum.soft_margin(worked)
    seventh, left_out = optimum.soft_margin(worked), loss.leave_one_out(problem, progress, refit)
    seventh = replace(seventh, numbers=[*seventh.numbers, left_out])
    sixth = optimum.slackness(worked, worked.optimum)
    return *sections, sixth, seventh, optimum.certificate(worked, worked.optimum)
