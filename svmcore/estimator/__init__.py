"""scikit-learn's interface to the solver: class labels, weights and one-vs-one."""

from svmcore.estimator.memory import peak_bytes
from svmcore.estimator.named_kernels import resolve_kernel
from svmcore.estimator.svc import SVC
from svmcore.estimator.training import Pair, train, train_along_C

__all__ = ["SVC", "Pair", "peak_bytes", "resolve_kernel", "train", "train_along_C"]
