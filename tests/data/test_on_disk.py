import numpy as np
import pandas as pd

from svmcore.data import on_disk
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import from_link, to_link
from svmcore.experiment.formats.saved import from_saved, to_saved
from svmcore.experiment.result import fit

CSV = b"id,a,kind,b,class\nr1,3,u,3.5,yes\nr2,4,v,,yes\nr3,1,u,1,no\nr4,0,v,1,no\nr5,2,v,2,no\n"


def test_an_upload_on_disk_is_the_same_experiment(monkeypatch):
    held = Experiment().with_file("a.csv", CSV)
    expected = fit(held.dataset(), held.settings)
    monkeypatch.setattr(on_disk, "LEAST_BYTES", 1)
    moved = Experiment().with_file("a.csv", CSV)
    result = fit(moved.dataset(), moved.settings)
    on_disk.page_out()
    assert not isinstance(moved.source.content, bytes)
    assert not result.X.flags.writeable
    pd.testing.assert_frame_equal(moved.source.table.frame, held.source.table.frame)
    np.testing.assert_array_equal(result.model.alpha_, expected.model.alpha_)
    assert from_saved(to_saved(moved)) == from_link(to_link(moved, True).query)[0] == held
