"""Support vector machines with the dual solved exactly."""

from svmcore.data.reading import read_table
from svmcore.errors import DataError, NotSeparableError, PrecisionError
from svmcore.estimator import SVC

__all__ = ["SVC", "DataError", "NotSeparableError", "PrecisionError", "read_table"]
