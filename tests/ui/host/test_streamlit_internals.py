from svmcore.ui.host import streamlit_internals
from tests.ui.visitor import LI_HANG, run, start, text, upload


def test_a_release_that_moves_the_run_context_is_reported_and_outlived(monkeypatch, caplog):
    monkeypatch.setattr(streamlit_internals, "_run_context", object)
    assert "Optimal" in text(run(upload(start(), "li.csv", LI_HANG)))
    assert "Uploads may stay in memory" in caplog.text
