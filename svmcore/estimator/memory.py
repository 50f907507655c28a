"""How much memory a fit needs, told before it starts."""

from svmcore.solver.gram import CHUNK_VALUES

# The solver's vectors (β, F, bounds, masks), and what each pair's solution keeps, for each row.
SOLVER_BYTES_A_ROW, KEPT_BYTES_A_ROW = 320, 72


def peak_bytes(rows: int, features: int, classes: int, linear: bool = False) -> int:
    """What `train(copy=False)` and the certificates need beyond X, for classes of like size.

    What depends on the answer, such as a large working set, is claimed as the fit comes to it:
    see `svmcore.progress.claim_memory`.
    """
    # The solver makes one copy of a pair's rows. With more classes, it is handed a copy too.
    pair = rows if classes <= 2 else 2 * rows // classes
    copies = 8 * (features + 2) * pair * (1 if classes <= 2 else 2)
    chunks = 8 * 5 * min(CHUNK_VALUES, pair * max(features, 64))
    pairs = classes * (classes - 1) // 2
    kept = KEPT_BYTES_A_ROW * rows * (classes - 1) + 8 * features * pairs * (2 if linear else 1)
    return copies + chunks + SOLVER_BYTES_A_ROW * pair + kept
