"""How much memory a fit needs, told before it starts."""

# A working set's kernel, its factor and their temporaries, for each pair of its rows.
BYTES_A_KERNEL_VALUE = 24
MOST_WORKING_BYTES = 260_000_000

# The solver's vectors (β, F, bounds, masks), and what each pair's solution keeps, for each row.
SOLVER_BYTES_A_ROW, KEPT_BYTES_A_ROW = 300, 64


def peak_bytes(rows: int, features: int, classes: int, linear: bool = False) -> int:
    """About the most that `train(copy=False)` and the certificates allocate, beyond X itself.

    Classes are taken to be of like size. Few fits reach the figure, since it allows for every row
    being a support vector.
    """
    pair = rows if classes <= 2 else min(3 * rows // classes, rows)
    copies = 8 * features * (3 * pair + (0 if linear else rows))
    working_rows = min(pair, 4 * features + 1200) if linear else pair
    working = min(BYTES_A_KERNEL_VALUE * working_rows**2, MOST_WORKING_BYTES)
    kept = KEPT_BYTES_A_ROW * rows * (classes - 1) + 8 * features * classes**2
    return copies + working + SOLVER_BYTES_A_ROW * pair + kept
