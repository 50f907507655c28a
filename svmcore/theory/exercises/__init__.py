"""Problems to solve by hand: a seeded set of them, how one is posed, and the sheets to print."""

from svmcore.theory.exercises.problems import Exercise, exercises

__all__ = ["Exercise", "exercises"]
