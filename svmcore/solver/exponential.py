"""exp for tiles of RBF exponents, which are never above 0.

With AVX2 alone, NumPy computes a float64 exp one value at a time. A table and a cubic take ten
vector passes and little over half the time, and are good to a few units in the last place:

    x = r − k/2048      exp(x) = exp(−k/2048) · (u³ + 3u + 2)/6      u = 1 + r,  |r| ≤ 1/4096
"""

from typing import Any

import numpy as np
from numpy.lib.introspect import opt_func_info
from numpy.typing import NDArray

from svmcore.kernels import Floats

STEPS = 2048
LOWEST = -48.0  # anything below counts as this, which is lost beside K(x, x) = 1
LEAST_VALUES = 10_000  # fewer do not repay the ten calls

_SCALAR = opt_func_info("^exp$").get("exp", {}).get("dd", {}).get("current") == "X86_V3"
_TABLE = np.exp(np.arange(0, LOWEST * STEPS - 1, -1) / STEPS) / 6

# Floats near this are 1/STEPS apart, so adding it rounds x and leaves k in the sum's last bits.
_ROUNDER = np.float64(1.5 * 2**52 / STEPS)


def exp_in_place(x: NDArray[Any]) -> None:
    """Replace x, which must be above −2⁴⁰, with its exp."""
    if _SCALAR and x.dtype == np.float64 and x.size >= LEAST_VALUES:
        from_table(x)
    else:
        np.exp(x, x)


def from_table(x: Floats) -> None:
    # One allocation: glibc would hand two back to the system after every tile.
    rounded, spare = np.empty((2, *x.shape))
    np.add(x, _ROUNDER, out=rounded)
    k = np.subtract(_ROUNDER.view(np.int64), rounded.view(np.int64), out=spare.view(np.int64))
    rounded -= _ROUNDER + 1
    u = np.subtract(x, rounded, out=rounded)
    np.square(u, out=x)
    x += 3
    x *= u
    x += 2
    x *= _TABLE.take(k, mode="clip", out=u)
