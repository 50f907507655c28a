from svmcore.experiment.settings import Settings
from tests.ui.visitor import experiment_of, press, run, start, text, upload


def test_the_button_under_a_refused_fold_leads_to_scores():
    app = upload(start(), "gap.csv", b"x,class\n0,a\n1,a\n2,a\nNA,a\n8,b\n9.5,b\n11,b\n")
    app.session_state["experiment"] = experiment_of(app).with_settings(**vars(Settings()))
    assert "No hard margin exists in fold" in text(run(app.switch_page("pages/evaluate.py")))
    assert [button.label for button in app.main.button] == ["Use a soft margin"]
    assert press(app, "Use a soft margin").metric
