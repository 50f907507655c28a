"""A decision function by itself: all that is needed to score new rows."""

from dataclasses import dataclass

import numpy as np

from svmcore.kernels import Array, Floats, Kernel, with_shortcuts
from svmcore.progress import Progress, Update, paced, unwatched
from svmcore.solver.gram import CHUNK_VALUES, Rows, chunks, product
from svmcore.solver.threads import one_blas_thread


@dataclass(frozen=True, eq=False)
class Expansion:
    """f(z) = Σ βᵢ K(pointᵢ, z − centre) + offset. Measuring from the centre saves digits."""

    kernel: Kernel
    centre: Floats  # (features,)
    points: Floats  # (terms, features), measured from the centre
    beta: Floats  # (terms,)
    offset: float

    @one_blas_thread()
    def __call__(self, Z: Array, progress: Progress = unwatched) -> Floats:
        """f for each row of Z, in float64 or in Z's own precision if that is higher."""
        kernel, dtype = with_shortcuts(self.kernel), np.promote_types(Z.dtype, np.float64).type
        report = paced(lambda _: progress(Update("computing f(x)")))
        f, height = np.zeros(len(Z), dtype=dtype), max(CHUNK_VALUES / Z.shape[1], 64)
        for j in chunks(len(self.points), height):
            B = Rows(kernel.prepare(self.points[j].astype(dtype, copy=False)), None, dtype)
            for i in chunks(len(Z), height / 4):
                A = Rows(kernel.prepare(Z[i] - self.centre), None, dtype)
                f[i] += product(kernel, A, B, self.beta[j], report)
        return f + self.offset
