"""Support vector machines with the dual solved exactly."""

from svmcore.data.table import ReadOptions, read_table
from svmcore.errors import DataError, FormatError, NotSeparableError, PrecisionError
from svmcore.estimator import SVC
from svmcore.experiment.fit_table import fit_table
from svmcore.experiment.sample_tables import example_table, generated_table
from svmcore.experiment.table_model import TableModel, load_model
from svmcore.notebook import alpha_table, derivation, plot
from svmcore.theory.exercises.problems import exercises

__all__ = [
    "SVC",
    "DataError",
    "FormatError",
    "NotSeparableError",
    "PrecisionError",
    "ReadOptions",
    "TableModel",
    "alpha_table",
    "derivation",
    "example_table",
    "exercises",
    "fit_table",
    "generated_table",
    "load_model",
    "plot",
    "read_table",
]
