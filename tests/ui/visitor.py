"""Driving the app with Streamlit's AppTest."""

import re
from pathlib import Path

from streamlit.testing.v1 import AppTest

from svmcore.experiment.formats.link import to_link

APP = Path(__file__).parents[2] / "app.py"
LI_HANG = b"a,b,class\n3,3,yes\n4,3,yes\n1,1,no\n0,0,no\n"


def run(app):
    app = app.run()
    assert not app.exception, app.exception[0]
    return app


def start(experiment=None, query=None):
    app = AppTest.from_file(APP, default_timeout=120)
    app.query_params.update(to_link(experiment).query if experiment else query or {})
    return run(app)


def upload(app, name, content):
    if not app.sidebar.file_uploader:
        run(app.segmented_control(key="source").set_value("Upload"))
    return run(app.sidebar.file_uploader[0].upload(name, content))


def press(app, label):
    return run(next(button for button in app.button if button.label == label).click())


def experiment_of(app):
    return app.session_state["experiment"]


def alphas(app):
    return next(frame.value for frame in app.dataframe if "y·f(x)" in frame.value)


def text(app):
    """The page's words, with Markdown's escapes undone."""
    kinds = (app.markdown, app.caption, app.info, app.warning, app.error, app.success)
    parts = [element.value for kind in kinds for element in kind]
    parts += [" ".join(map(str, row)) for table in app.table for row in table.value.itertuples()]
    return re.sub(r"\u2060?\\(\W)", r"\1", "\n".join(parts)).replace("\xa0", " ")


def visit(app, page, tab):
    run(app.switch_page(f"pages/{page}.py")).session_state[page] = tab
    return run(app)


def metrics(app):
    return {metric.label: metric.value for metric in app.metric}
