import zipfile

import pytest

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import to_link
from svmcore.experiment.gallery import open_lesson
from svmcore.experiment.sources import Example

OVERFLOWING = """main => [...main.querySelectorAll('.katex-html > span')]
    .filter(piece => !piece.closest('table'))
    .filter(piece => piece.getBoundingClientRect().right >
        piece.closest('[data-testid=stMarkdown]').getBoundingClientRect().right + 1)
    .map(piece => piece.textContent)"""
PIXEL = """(plot, [x, y]) => {
    const box = plot.getBoundingClientRect(), {xaxis, yaxis} = plot._fullLayout;
    return [box.left + xaxis._offset + xaxis.l2p(x), box.top + yaxis._offset + yaxis.l2p(y)];
}"""
OFF_THE_PLOT = """plot => {
    const area = plot.querySelector('.nsewdrag').getBoundingClientRect();
    const marks = [...plot.querySelectorAll('.scatterlayer .point')]
        .map(mark => mark.getBoundingClientRect());
    const off = marks.filter(mark => mark.bottom < area.top || mark.top > area.bottom);
    return [marks.length, off.length];
}"""


def test_a_lecturer_downloads_the_key_checks_an_answer_and_steps_through(visit):
    lecturer = visit(f"theory?{to_link(open_lesson('li-hang'))}")
    page = lecturer.page
    page.locator(".js-plotly-plot .main-svg").first.wait_for()
    with page.expect_download() as download:
        page.get_by_role("button", name="Answer key").click()
    assert r"\alpha_{1} = \frac{1}{4}" in download.value.path().read_text(encoding="utf-8")

    lecturer.click("Check my answer").type("Your α", "1/4, 0, 0.25")
    page.get_by_text("Correct: this α is optimal.").wait_for()
    lecturer.click("Watch it solve").click("Next iteration")
    page.locator(".legendtext", has_text="Boundary").wait_for()
    lecturer.click("Sweep C")
    page.get_by_text("From C = 0.25 on").wait_for()


def test_every_formula_fits_a_phone(visit):
    student = visit(f"theory?{to_link(open_lesson('zaki-soft'))}", width=390, color_scheme="dark")
    main = student.page.get_by_test_id("stMain")
    main.get_by_text("They are equal").wait_for()
    for detail in (
        "The substitution, line by line",
        "Solving the dual by hand",
        "The hinge-loss form",
    ):
        student.click(detail)
    main.get_by_text("the two terms come to").wait_for()
    assert main.locator(".katex-error").count() == 0
    assert main.evaluate(OVERFLOWING) == []


def test_a_student_drags_a_line_and_solves_an_exercise(visit):
    student = visit()
    page, received = student.page, []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: received.append(f)))
    page.goto(f"{page.url.partition('?')[0]}evaluate?{to_link(open_lesson('li-hang-exercise'))}")
    student.click("Drag a line of your own")
    plot = page.locator(".js-plotly-plot")
    page.locator(".legendtext", has_text="Drag these").wait_for()
    handles = plot.evaluate(
        "plot => [0, 1].map(i => ['x', 'y'].map(a => plot._fullData.at(-1)[a][i]))"
    )
    for start, end in zip(handles, [(2, 2.5), (2, 1)], strict=True):
        page.mouse.move(*plot.evaluate(PIXEL, start))
        page.mouse.down()
        page.mouse.move(*plot.evaluate(PIXEL, end), steps=4)
        page.mouse.up()
        student.settle()
    assert "which is well short of the best" in student.text()
    student.type("Your α", "0.2, 0, 0.2")
    assert "short of 1" in student.text()
    secrets = (b"1.414", b"Optimal", b'"Boundary', b"Support vector\\")
    assert [secret for secret in secrets if secret in b"".join(received)] == []

    student.type("Your α", "1/4, 0, 1/4").click("See it worked out")
    page.get_by_text("They are equal").wait_for()
    assert b"1.414" in b"".join(received)


@pytest.mark.parametrize("path", ["", "theory"])
def test_back_from_the_solution_is_the_exercise_with_what_was_typed(visit, path):
    student = visit(f"{path}?{to_link(open_lesson('li-hang-exercise'))}")
    student.type("Support vectors", "2, 3")
    # A slow phone meets the server's messages in one batch.
    student.context.new_cdp_session(student.page).send(
        "Emulation.setCPUThrottlingRate", {"rate": 2}
    )
    student.click("Show the solution")
    student.page.get_by_text("They are equal").wait_for()
    address = student.settle().page.url
    assert student.click("Share").page.locator("code", has_text="?v=").inner_text() == address
    student.page.go_back()
    assert student.settle().page.get_by_label("Support vectors", exact=True).input_value() == "2, 3"
    assert "Optimal" not in student.text()
    student.page.go_forward()
    student.page.get_by_text("They are equal").wait_for()
    student.page.reload()
    student.page.get_by_text("They are equal").wait_for()


def test_every_row_is_on_the_plot_at_the_optimum_and_a_set_downloads(visit):
    lecturer = visit(f"theory?{to_link(Experiment.on_table(Example()).with_view(tab='rounds'))}")
    page = lecturer.page
    page.get_by_role("slider", name="Iteration").press("End")
    page.get_by_text("This is the model.").wait_for()
    lecturer.settle()
    drawn, lost = page.locator(".st-key-theory_round .js-plotly-plot").evaluate(OFF_THE_PLOT)
    assert (drawn > 100, lost) == (True, 0)

    lecturer.click("Problem sets").type("Problems", 2)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the set").click()
    answers = zipfile.ZipFile(download.value.path()).read("answers.csv").decode().splitlines()
    assert len(answers) == 3
    assert answers[1].startswith(f"1,{page.url.partition('theory')[0]}?v=")
