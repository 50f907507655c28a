import errno
import gc
import sys
import tempfile
import threading

import numpy as np
import pandas as pd
import psutil
import pytest

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.result import fit
from svmcore.experiment.sources import Example
from svmcore.ui.host import disk
from svmcore.ui.host.sizes import size_of
from tests.ui.host.test_jobs import until


def test_arrays_of_every_layout_come_back_equal_and_read_only():
    whole = np.arange(60.0).reshape(6, 10)
    arrays = [whole, whole.T, whole[::2, 1:4], whole.T[1:4], whole[:, 3], whole[::-1], whole > 7]
    arrays += [np.array(2.5), np.array(["a", "bc"]), np.array(["2020-01-01"], "M8[s]")]
    for before, after in zip(arrays, disk.moved(arrays), strict=True):
        np.testing.assert_array_equal(after, before, strict=True)
        assert not after.flags.writeable


def test_a_frame_keeps_its_types_and_gaps():
    frame = pd.DataFrame(
        {
            "number": [1.5, np.nan, 3],
            "whole": pd.array([1, None, 3], "Int64"),
            "text": ["猫", None, ""],
            "kind": pd.Categorical(["a", "b", None]),
            "anything": [1, "b", None],
        }
    )
    copy, content = disk.moved((frame, memoryview(b"bytes")))
    pd.testing.assert_frame_equal(copy, frame)
    assert content == b"bytes"


def test_a_model_predicts_the_same_from_disk():
    experiment = Experiment.on_table(Example("iris")).with_settings(kernel="rbf")
    result = fit(experiment.dataset(), experiment.settings)
    copy = disk.moved(result)
    assert size_of(copy).disk > result.X.nbytes
    np.testing.assert_array_equal(
        copy.model.decision_function(copy.X), result.model.decision_function(result.X)
    )


def test_what_is_on_disk_is_not_written_again_and_goes_with_its_last_user():
    gc.collect()
    before = set(disk.mapped_addresses())
    first = disk.moved([np.ones(1000)])
    second = disk.moved([first[0][10:]])
    assert np.shares_memory(first[0], second[0])
    assert len(set(disk.mapped_addresses()) - before) == 1
    del first, second
    gc.collect()
    until(lambda: not set(disk.mapped_addresses()) - before)  # the pager may be looking at it


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists what each file has in memory")
def test_a_table_that_was_read_leaves_memory_again_and_keeps_its_values():
    def resident():
        maps = psutil.Process().memory_maps(grouped=False)
        return next(part.rss for part in maps if int(part.addr.split("-")[0], 16) == start)

    table = disk.moved(np.ones(10**6))
    start = table.ctypes.data
    assert table.sum() == 10**6
    until(lambda: resident() == 0)
    assert table.sum() == 10**6


def test_what_cannot_move_stays_as_it_is(monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    locked, plain = [np.ones(9), threading.Lock()], [np.ones(9)]
    assert disk.moved(locked) is locked
    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    assert disk.moved(plain) is plain
