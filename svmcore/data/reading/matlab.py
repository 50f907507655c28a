"""MATLAB files that hold a matrix X and a vector y, read by SciPy."""

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from svmcore.data import limits
from svmcore.data.cells import Cells, Note
from svmcore.data.classes import number_text
from svmcore.data.reading.libsvm import feature_names
from svmcore.data.reading.unpacking import damaged, unpacked
from svmcore.errors import DataError
from svmcore.wording import counted, quoted_list


def read_matlab(data: bytes) -> Cells:
    """X's columns as features, and then y as the label if there is one."""
    with unpacked("matlab", data) as messages:
        shapes = {name: shape for name, shape, _ in next(messages)}
        x_name = next((name for name in ("X", "x") if name in shapes), None)
        y_name = next((name for name in ("y", "Y") if name in shapes), None)
        if x_name is None:
            raise DataError(
                f"The MATLAB file holds {quoted_list(list(shapes)) or 'nothing'}. Save the "
                "features as a matrix X with a row for each example, and the labels as y."
            )
        limits.check_size(0, cells=math.prod(shapes[x_name]))
        variables = next(messages)

    X = _dense(variables.get(x_name))
    if X.ndim != 2 or X.dtype.kind not in "biuf" or not X.size:
        raise DataError("X in the MATLAB file is not a matrix of real numbers. Save it as one.")
    y = _labels(_dense(variables.get(y_name))) if y_name else None
    notes = []
    if y is not None and len(y) != len(X):
        if len(y) != X.shape[1]:
            raise DataError(
                f"X in the MATLAB file has {counted(len(X), 'row')}, but y has "
                f"{counted(len(y), 'label')}. Give each row one."
            )
        X = X.T
        notes.append(Note("Took each column of X as an example, since y has a label for each."))
    if others := [name for name in shapes if name not in (x_name, y_name)]:
        notes.append(Note(f"Left out {quoted_list(others)}, since only X and y are read."))
    limits.check_size(*X.shape)

    frame = pd.DataFrame(X, columns=feature_names(1, X.shape[1]), dtype=np.float64, copy=False)
    if y is not None:
        frame["y"] = y
    lines = np.arange(1, len(frame) + 1)
    return Cells(frame, lines, "matlab", notes=tuple(notes), label=None if y is None else "y")


def _dense(variable: Any) -> np.ndarray:
    if not sparse.issparse(variable):
        return np.asarray(variable)
    limits.check_size(0, cells=math.prod(variable.shape))
    try:
        # SciPy would write wherever a damaged index points.
        if variable.format == "csc":
            variable.check_format()
    except ValueError:
        raise damaged("matlab") from None
    return variable.toarray()


def _labels(y: np.ndarray) -> Any:
    """A vector of numbers, the rows of a matrix of characters, or a cell array of either."""
    if y.ndim and y.size == max(y.shape):
        limits.check_size(y.size)
        if y.dtype.kind in "biuf":
            return y.ravel().astype(np.float64)
        cells = [np.ravel(cell) for cell in y.ravel()]
        if all(cell.size <= 1 and cell.dtype.kind in "biufU" for cell in cells):
            values = [cell.item() if cell.size else "" for cell in cells]
            text = [v.strip() if isinstance(v, str) else number_text(v) for v in values]
            return pd.array([label.encode(errors="replace").decode() for label in text], "str")
    raise DataError(
        "y in the MATLAB file is not a vector of numbers or a cell array of text. Save it as one."
    )
