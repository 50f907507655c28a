"""The SVM dual: arrays in, a certified solution out. docs/solver.md has the mathematics."""

from svmcore.solver.driver import solve
from svmcore.solver.progress import Progress, Round
from svmcore.solver.solution import Certificate, Expansion, Solution
from svmcore.solver.threads import Tick

__all__ = ["Certificate", "Expansion", "Progress", "Round", "Solution", "Tick", "solve"]
