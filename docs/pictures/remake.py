"""Take the manual's pictures again, in Chromium: python -m docs.pictures.remake"""

from pathlib import Path

from playwright.sync_api import sync_playwright

from svmcore import exercises
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import to_link
from svmcore.experiment.gallery import open_lesson
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Generated
from tests.browser.driver import Visitor, launch, serve
from tests.samples import csv, customers

WIDTH, HEIGHT = 1440, 900


def save(visitor: Visitor, name: str, top: int = 0, height: int = HEIGHT, side: int = 0) -> None:
    """`side` is how much of the window's left is cut off: 400 pixels takes the sidebar."""
    visitor.page.locator(".js-plotly-plot .main-svg").first.wait_for()
    visitor.page.mouse.move(WIDTH - 1, HEIGHT - 1)
    visitor.page.wait_for_timeout(2000)  # for the other charts, and for transitions to end
    clip = {"x": side, "y": top, "width": WIDTH - side - min(side, 60), "height": height}
    visitor.page.screenshot(path=Path(__file__).with_name(f"{name}.png"), clip=clip)


def scroll(visitor: Visitor, pixels: float) -> None:
    visitor.page.get_by_test_id("stMain").evaluate(f"main => main.scrollBy(0, {pixels})")


def main() -> None:
    with sync_playwright() as playwright, serve() as app:
        visitor = Visitor(launch(playwright), WIDTH, HEIGHT)

        def show(experiment: Experiment, page: str = "") -> Visitor:
            return visitor.open(f"{app.url}/{page}?{to_link(experiment)}")

        moons = Experiment(Generated("moons", 120, spread=2.0), Settings("rbf", hard=False, C=10.0))
        save(show(moons), "margin")
        save(show(open_lesson("outlier")), "editing", 88, 612, 400)
        lifted = open_lesson("circles-lifted").with_view(lesson=None)
        save(show(lifted), "lifted", 135, 520, 400)

        page = show(open_lesson("li-hang").with_view(lesson=None), "theory").page
        step = page.get_by_role("heading", name="5. Substitute")
        scroll(visitor, step.bounding_box()["y"] - 120)
        save(visitor, "derivation", 100, 610, 400)

        visitor.open(exercises(1, seed=3, address=f"{app.url}/")[0].link)
        page.get_by_role("textbox", name="Support vectors").fill("1, 2")
        save(visitor.click("Check"), "exercise", 50, 610, 60)

        visitor.open(app.url).upload("customers.csv", csv(customers(600))).go("Evaluate")
        visitor.click("Decision").click("Gain and cost")
        for label, amount in (("Gain", 100), ("Cost", 40)):
            page.get_by_role("spinbutton", name=label).fill(str(amount))
            page.keyboard.press("Enter")
            visitor.settle()
        scroll(visitor, 120)
        save(visitor, "decision", 60, 800, 400)


if __name__ == "__main__":
    main()
