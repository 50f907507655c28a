import hashlib

import pytest

from svmcore.data.dataset import make_dataset
from svmcore.data.examples import EXAMPLES, load_example
from svmcore.data.roles import guess_roles
from svmcore.errors import DataError

# Links refer to the examples by key, so a change in scikit-learn's copies would change old links.
PINNED = {
    "iris": ("species", 3, "a5b33c7ba7703cfb"),
    "wine": ("cultivar", 3, "417569f4f39a59a4"),
    "breast_cancer": ("diagnosis", 2, "3360a9f8f0367750"),
    "digits": ("digit", 10, "fc9b27d2ff9e453a"),
}


@pytest.mark.parametrize("key", EXAMPLES)
def test_an_example_is_unchanged_and_needs_no_settings(key):
    label, classes, digest = PINNED[key]
    table = load_example(key)
    text = table.frame.to_csv(lineterminator="\n")
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == digest
    dataset = make_dataset(table, guess_roles(table))
    assert (dataset.label, len(dataset.classes), dataset.notes) == (label, classes, ())


def test_an_unknown_example_is_refused():
    with pytest.raises(DataError, match="“iris”"):
        load_example("roses")
