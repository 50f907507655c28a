"""Real tables that need no upload: the ones that ship inside scikit-learn."""

from dataclasses import replace
from functools import lru_cache

import pandas as pd
from sklearn import datasets

from svmcore.data.table import ReadOptions, Table, read_table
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


@lru_cache(maxsize=2 * len(EXAMPLES))
def load_example(key: str, types: tuple[tuple[int, str], ...] = ()) -> Table:
    """The example's table, with its classes by name in the last column. Do not change it."""
    if key not in EXAMPLES:
        raise DataError(f"There is no example {quoted(key)}. Try {quoted_list(list(EXAMPLES))}.")
    load, label = _SOURCES[key]
    source = load()
    frame = pd.DataFrame(source.data, columns=[str(name) for name in source.feature_names])
    frame[label] = pd.Categorical(source.target_names.astype(str)[source.target])
    return replace(read_table(frame, ReadOptions(types=types)), label=label)
