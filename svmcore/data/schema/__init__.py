"""What a table's columns hold: learned once from the training cells, and applied to later ones."""

from svmcore.data.schema.column_types import Category, ColumnType, Number, Schema
from svmcore.data.schema.learning import KINDS

__all__ = ["KINDS", "Category", "ColumnType", "Number", "Schema"]
