"""Support vector machines with the dual solved exactly."""

from svmcore.data.reading import read_table
from svmcore.errors import DataError, NotSeparableError, PrecisionError
from svmcore.estimator import SVC
from svmcore.theory.exercises.problems import exercises

__all__ = ["SVC", "DataError", "NotSeparableError", "PrecisionError", "exercises", "read_table"]
