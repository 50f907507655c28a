"""The SVM dual: arrays in, a certified solution out. docs/solver.md has the mathematics."""

from svmcore.solver.certificate import Certificate
from svmcore.solver.driver import solve
from svmcore.solver.expansion import Expansion
from svmcore.solver.progress import Round
from svmcore.solver.route import Route
from svmcore.solver.solution import Solution

__all__ = ["Certificate", "Expansion", "Round", "Route", "Solution", "solve"]
