import pytest

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.gallery import GALLERY, open_lesson
from svmcore.experiment.sources import Drawn, Example
from tests.ui.visitor import LI_HANG, alphas, experiment_of, press, run, start, text, upload


def test_the_first_visit_is_solved_blobs():
    app = start()
    assert "Optimal: 3 support vectors, margin 1.25" in text(app)
    assert (alphas(app)["α"] > 0).sum() == 3
    assert not app.query_params


def test_both_alphas_are_positive_and_the_page_names_the_positive_class():
    app = upload(start(), "two.csv", b"x,answer\n0,yes\n2,no\n")
    run(app.toggle(key="standardise").set_value(False))
    assert alphas(app)["α"].tolist() == pytest.approx([0.5, 0.5])
    assert "Class +1:] yes" in text(app)


def test_the_users_columns_may_be_named_like_ours():
    content = "α,x,y,Row,class\n1,2,3,4.5,a\n2,1,3.5,1.5,a\n7,8,9,2.5,b\n8,6,9,3.5,b\n".encode()
    table = alphas(upload(start(), "clash.csv", content))
    assert sorted(table["α"]) == [1, 2, 7, 8]
    assert sorted(table["y (model)"]) == [-1, -1, 1, 1]
    assert {"α (model)", "x", "y", "Row (model)"} <= set(table)


@pytest.mark.parametrize("remedy", ["Use a soft margin", "Use the RBF kernel"])
def test_no_hard_margin_offers_a_way_out(remedy):
    app = start(open_lesson("kernel"))
    assert "No hard margin exists" in text(app)
    assert "Optimal" in text(press(app, remedy))


def test_identical_rows_are_named_and_no_kernel_is_offered():
    app = start(Experiment(Drawn(((1, 2), (1, 2), (3, 3), (0, 0)), (1, 0, 1, 0))))
    assert "Rows 1 and 2 have the same features" in text(app)
    assert "Use the RBF kernel" not in [button.label for button in app.button]


def test_a_zero_w_is_explained():
    xor = GALLERY["haykin"].source
    lopsided = Drawn((*xor.points, (0.0, 0.0)), (*xor.labels, 0))
    app = start(Experiment(lopsided).with_settings(hard=False))
    assert "w = 0, so there is no boundary" in text(app)
    labels = {button.label for button in app.button}
    assert "Use the RBF kernel" in labels
    assert "Balance the classes" not in labels  # by symmetry, w would still be 0


def test_the_pairs_with_a_hard_margin_show_beside_the_one_without():
    app = start(Experiment.on_table(Example("iris")).with_settings(hard=True))
    assert "Optimal" in text(app)
    assert "this pair has a model but the whole table has none" in text(app)
    assert "Optimal" not in text(run(app.selectbox(key="pair").set_value(2)))
    assert "Optimal" in text(run(app.selectbox(key="pair").set_value(1)))


def test_the_page_says_when_alpha_is_not_unique():
    assert "α is not unique" in text(start(open_lesson("zaki")))
    assert "α is not unique" not in text(start(open_lesson("li-hang")))


def test_undoing_an_edit_gives_back_the_earlier_drawing():
    app = start(open_lesson("li-hang"))
    run(app.segmented_control(key="source").set_value("Generate"))
    run(app.toggle(key="edit").set_value(True))
    press(press(app, "Clear"), "Undo")
    run(app.segmented_control(key="source").set_value("Draw"))
    assert experiment_of(app) == open_lesson("li-hang")


MINE = Experiment(Drawn(((0.0, 0.0), (1.0, 2.0), (3.0, 1.0)), (0, 1, 1))).with_settings(hard=False)


def choose_source(app, kind):
    return run(app.segmented_control(key="source").set_value(kind))


def open_from_gallery(app, name):
    return run(app.menu_button(key="gallery").click(name))


@pytest.mark.parametrize("lesson", ["li-hang", "support"])
def test_undo_takes_back_a_lesson(lesson):
    assert experiment_of(press(open_from_gallery(start(MINE), lesson), "Undo")) == MINE


def test_undo_leads_from_edited_generated_points_back_to_the_drawing():
    app = run(choose_source(start(MINE), "Generate").toggle(key="edit").set_value(True))
    choose_source(choose_source(press(app, "Clear"), "Example"), "Draw")
    assert experiment_of(press(app, "Undo")) == Experiment()
    assert experiment_of(press(app, "Undo")) == MINE


def test_undoing_an_edit_keeps_later_settings():
    app = press(run(start(MINE).toggle(key="edit").set_value(True)), "Clear")
    run(app.segmented_control(key="kernel").set_value("rbf"))
    assert experiment_of(press(app, "Undo")) == MINE.with_settings(kernel="rbf")


def test_a_new_drawing_ends_the_lesson_and_an_uploads_privacy():
    lesson = start(open_lesson("one-feature"))
    private = run(upload(start(), "li.csv", LI_HANG).toggle(key="edit").set_value(True))
    for app in (lesson, press(private, "Clear")):
        assert experiment_of(press(app, "New drawing")) == Experiment(Drawn())
    assert experiment_of(press(lesson, "Undo")) == open_lesson("one-feature")


def test_a_lesson_opens_with_what_it_asks_for_and_a_view_ends_editing():
    app = start(open_lesson("support"))
    assert app.toggle(key="edit").value
    assert app.dataframe[0].value["row"].tolist() == list(range(1, 31))
    assert not run(app.segmented_control(key="plot").set_value("margin")).toggle(key="edit").value
    run(app.toggle(key="edit").set_value(True))
    assert app.segmented_control(key="plot").value == "data"
    assert not open_from_gallery(app, "haykin").toggle(key="edit").value


def with_figure_menu(app):
    app.session_state["figure"] = True  # AppTest has no way to open a popover
    return run(app).pills(key="layers")


def test_the_figure_menu_offers_the_layers_of_this_plot_and_keeps_the_choice_of_others():
    app = start(Experiment().with_view(hidden=("w",)))
    always = ["Shading", "Boundary", "Margins", "Support vectors"]
    assert with_figure_menu(app).options == [*always, "w", "Grid", "Row labels"]
    run(app.segmented_control(key="plot").set_value("margin"))
    assert with_figure_menu(app).options == [*always, "Grid", "Row labels"]
    with_figure_menu(app).unselect("grid")
    with_figure_menu(app)
    assert experiment_of(app).view.hidden == ("w", "grid")
