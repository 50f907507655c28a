"""Widths at which no cell of a column loses a digit.

Left to itself, Streamlit's grid measures a few rows once, and cuts off whatever is longer.
"""

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_integer_dtype, is_numeric_dtype

from svmcore.kernels import Floats

CHARACTER = 7  # pixels: a digit in the grid's font, rounded up
PADDING = 20
LONGEST_SIZED = 24  # characters; longer text is prose, which the grid may cut
# The browser writes a number out in full between these powers of ten, and otherwise as 1.2e-7.
PLAIN_POWERS = (-6, 20)


def column_width(title: str, column: pd.Series, digits: int) -> int | None:
    """Pixels, for floats shown to `digits` significant digits. None leaves it to the grid."""
    if is_numeric_dtype(column) and not is_bool_dtype(column):
        values = column.to_numpy(dtype=float, na_value=np.nan)
        longest = longest_number(values, 1 if is_integer_dtype(column) else digits)
    else:
        texts = [str(text) for text in column.dropna().unique().tolist()]
        longest = max(map(len, texts), default=0)
        if longest > LONGEST_SIZED or not any(map(str.isdigit, "".join(texts))):
            return None
    return PADDING + CHARACTER * max(longest, min(len(title), LONGEST_SIZED))


def longest_number(values: Floats, digits: int) -> int:
    """The characters in the longest of these, counted without writing any of them out."""
    values = values[np.isfinite(values) & (values != 0)]
    logarithms = np.log10(np.abs(values))
    power = np.floor(logarithms)
    mantissa = np.rint(10 ** (logarithms - power + digits - 1)).astype(np.int64)
    shown = digits - sum(mantissa % 10**zeros == 0 for zeros in range(1, digits))
    decimals = np.maximum(shown - 1 - power, 0)
    plain = np.maximum(power, 0) + 1 + (decimals > 0) + decimals
    in_full = (PLAIN_POWERS[0] <= power) & (power <= PLAIN_POWERS[1])
    return int((np.where(in_full, plain, shown + len(".e-100")) + (values < 0)).max(initial=1))
