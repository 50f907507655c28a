"""Kernel values in cache-sized blocks, so that the whole Gram matrix is never held."""

import numpy as np

from svmcore.kernels import RBF, Floats, Kernel, Linear

BLOCK = 1 << 16


def block(kernel: Kernel, X: Floats, Z: Floats) -> Floats:
    if isinstance(kernel, RBF):
        x, z = Linear().diagonal(X), Linear().diagonal(Z)
        if kernel.gamma * min(x.max(), z.max()) < 1e3:
            K = X @ (2 * kernel.gamma * Z.T)
            K -= kernel.gamma * x[:, None]
            K -= kernel.gamma * z
            return np.exp(K, out=K)
    return kernel(X, Z)


def product(kernel: Kernel, X: Floats, Z: Floats, beta: Floats) -> Floats:
    """K(X, Z) β"""
    if isinstance(kernel, Linear):
        return X @ (beta @ Z)
    out = np.zeros(len(X))
    if len(Z):
        step = max(16, BLOCK // len(Z))
        for i in range(0, len(X), step):
            out[i : i + step] = block(kernel, X[i : i + step], Z) @ beta
    return out
