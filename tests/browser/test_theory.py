from svmcore.experiment.formats.link import to_link
from svmcore.experiment.gallery import open_lesson

OVERFLOWING = """main => [...main.querySelectorAll('.katex-html > span')]
    .filter(piece => !piece.closest('table'))
    .filter(piece => piece.getBoundingClientRect().right >
        piece.closest('[data-testid=stMarkdown]').getBoundingClientRect().right + 1)
    .map(piece => piece.textContent)"""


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
    main.locator("table .katex").last.wait_for()
    assert main.locator(".katex-error").count() == 0
    assert main.evaluate(OVERFLOWING) == []
