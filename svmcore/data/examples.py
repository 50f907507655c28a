"""Real tables that need no upload: the ones that ship inside scikit-learn."""

from functools import cache

import pandas as pd
from sklearn import datasets

from svmcore.data.table import Table
from svmcore.errors import DataError
from svmcore.wording import quoted, quoted_list

EXAMPLES = {
    "iris": "Iris flowers",
    "wine": "Wine cultivars",
    "breast_cancer": "Breast cancer",
    "digits": "Handwritten digits",
}

# Each example's loader, and the name of its label column.
_SOURCES = {
    "iris": (datasets.load_iris, "species"),
    "wine": (datasets.load_wine, "cultivar"),
    "breast_cancer": (datasets.load_breast_cancer, "diagnosis"),
    "digits": (datasets.load_digits, "digit"),
}


@cache
def load_example(key: str) -> Table:
    """The example's table, with its classes by name in the last column. Do not change it."""
    if key not in EXAMPLES:
        raise DataError(f"There is no example {quoted(key)}. Try {quoted_list(list(EXAMPLES))}.")
    load, label = _SOURCES[key]
    source = load()
    frame = pd.DataFrame(source.data, columns=[str(name) for name in source.feature_names])
    frame[label] = source.target_names.astype(str)[source.target]
    return Table.of(frame)
