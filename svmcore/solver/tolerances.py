"""What "exact" means in float64. Violations are in units of f, where the margin is at ±1."""

import numpy as np

EPSILON = float(np.finfo(np.float64).eps)
EPSILON32 = float(np.finfo(np.float32).eps)

# The solver stops here: a tenth of the promised 1e-8, which leaves room for the rounding of
# whoever recomputes it.
TARGET = 1e-9
PROMISED = 1e-8

# A result is never worse than this, LIBSVM's default. Beyond it lies PrecisionError.
WORST = 1e-3

# Once rounding alone could move f this far, no violation that is measured can be believed.
HOPELESS = 4e-3

# Rows this near y·f = 1 count as on the margin, unless the solution's own error is larger.
ON_MARGIN = 1e-7

# w counts as zero below this share of Σ αᵢ‖φ(xᵢ)‖. The Gram matrix gives ‖w‖² to about EPSILON,
# so it gives ‖w‖ only to the square root of that.
ZERO_NORM = 1e-7
