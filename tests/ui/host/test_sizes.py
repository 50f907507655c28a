import numpy as np
import pandas as pd

from svmcore.ui.host import disk
from svmcore.ui.host.sizes import size_of


def test_a_view_counts_as_the_array_that_it_keeps_alive_and_only_once():
    whole = np.zeros(100_000)
    assert whole.nbytes < size_of({"a": whole[:1], "b": [whole[1:2]]}).memory < 1.01 * whole.nbytes


def test_a_frame_counts_its_numbers_and_its_text():
    frame = pd.DataFrame({"x": np.zeros(10_000), "name": ["twelve bytes"] * 10_000})
    assert size_of(frame).memory > 10_000 * (8 + 12)


def test_an_array_of_objects_counts_them():
    assert size_of(np.array([f"{n:0100}" for n in range(1000)], dtype=object)).memory > 100_000


def test_what_is_on_disk_is_counted_apart():
    frame = pd.DataFrame({"x": np.zeros(100_000), "name": ["twelve bytes"] * 100_000})
    size = size_of(disk.moved(frame))
    assert size.memory < 20_000
    assert size.disk >= 100_000 * (8 + 12)
