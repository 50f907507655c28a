from svmcore.experiment.experiment import Experiment
from svmcore.experiment.sources import Generated
from tests.ui.visitor import alphas, run, start, text


def test_the_page_says_which_route_ran_and_the_user_can_choose():
    app = start()
    assert "Solved by OSQP: " in text(app)
    before = alphas(app)["α"].round(9).tolist()
    run(app.segmented_control(key="solver").set_value("newton"))
    assert "Solved by Newton" in text(app)
    assert alphas(app)["α"].round(9).tolist() == before
    assert "Solved by Newton" in text(start(query=dict(app.query_params)))


def test_more_than_a_thousand_rows_take_newton_unless_osqp_is_chosen():
    app = start(Experiment(Generated(size=1001)))
    assert "Solved by Newton" in text(app)
    assert "Solved by OSQP" in text(run(app.segmented_control(key="solver").set_value("osqp")))
