"""The SVM dual: arrays in, a certified solution out. docs/solver.md has the mathematics."""

from svmcore.solver.driver import solve
from svmcore.solver.progress import Progress, Round
from svmcore.solver.solution import Certificate, Solution

__all__ = ["Certificate", "Progress", "Round", "Solution", "solve"]
