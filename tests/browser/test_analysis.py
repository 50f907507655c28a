import io
from pathlib import Path

import pandas as pd

from tests import samples
from tests.samples import csv, customers, hostile


def open_tab(visitor, title):
    visitor.page.get_by_role("tab", name=title, exact=True).click()
    return visitor.settle()


def download(visitor, label):
    with visitor.page.expect_download() as started:
        visitor.page.get_by_role("button", name=label).click()
    return Path(started.value.path()).read_bytes()


def legends(page):
    page.locator(".legendtext").first.wait_for()
    return " ".join(page.locator(".legendtext").all_text_contents())


def test_from_an_upload_to_tuned_settings_and_a_scored_file(visit):
    visitor = visit().upload("customers.csv", csv(customers())).go("Evaluate")
    open_tab(visitor, "Tuning").click("Tune").click("Use these settings")
    assert "optimistic" in open_tab(visitor, "Scores").text()

    income = visitor.go("Predict").page.get_by_role("spinbutton", name="income")
    income.fill("95")
    income.press("Enter")
    assert "Predicted class: yes" in visitor.settle().text()
    new = customers(30, seed=1).iloc[:, ::-1]
    file = {"name": "next.csv", "mimeType": "text/csv", "buffer": csv(new)}
    main = open_tab(visitor, "Score a file").page.get_by_test_id("stMain")
    main.locator("input[type=file]").set_input_files(file)
    main.get_by_text("Test accuracy").wait_for()

    visitor.go("Data").go("Predict")
    open_tab(visitor, "Type a row")
    assert income.input_value() == "95"
    scored = pd.read_csv(io.BytesIO(download(open_tab(visitor, "Score a file"), "Download CSV")))
    pd.testing.assert_frame_equal(scored[new.columns], new)
    assert ((scored["f(x)"] > 0) == (scored["Predicted class"] == "yes")).all()


def test_from_an_upload_to_a_ranked_file_and_a_report(visit, tmp_path):
    visitor = visit().upload("customers.csv", csv(customers(300))).go("Evaluate")
    open_tab(visitor, "Decision").click("Capacity").type("Rows you can act on", 60)
    assert "Acting on the best 60 of 300 held-out rows" in visitor.text()
    assert "This rule" in legends(visitor.page)
    report = tmp_path / "report.html"
    report.write_bytes(download(visitor, "Report"))

    open_tab(visitor.go("Predict"), "Training rows")
    ranked = pd.read_csv(io.BytesIO(download(visitor, "Download by rank")))
    assert ranked["Rank"].tolist() == list(range(1, 301))
    assert sorted(ranked["id"]) == customers(300)["id"].tolist()
    assert (ranked["class"][:60] == "yes").mean() > 0.9

    visitor.page.goto(report.as_uri())
    assert "Acting on the best 60 of 300" in visitor.page.locator(".lead").inner_text()
    assert "This rule" in legends(visitor.page)


def test_hostile_names_stay_literal_on_screen_and_in_an_offline_report(visit, tmp_path):
    visitor = visit().upload("hostile.csv", csv(hostile()))
    page = visitor.page
    page.get_by_test_id("stSidebar").get_by_role("button", name="[label]").click()
    visitor.settle().go("Predict")
    for text in (samples.HOSTILE_LABEL, samples.HOSTILE_CATEGORY, *samples.HOSTILE_CLASSES):
        assert text in visitor.text()
    assert "Towards “**%{x}** ![a]" in legends(page)
    assert not page.get_by_test_id("stTabs").locator("img, a").count()

    report = tmp_path / "report.html"
    report.write_bytes(download(visitor.go("Evaluate"), "Report"))
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    assert "“</script><…t(1)>”" in legends(page)
    assert page.locator(".js-plotly-plot").count() == page.locator("[data-figure]").count() == 8
    assert page.evaluate("document.querySelector('.plot')._fullLayout.font.color") == "#1d2430"
    assert requests == [report.as_uri()]


def test_on_a_phone_the_scores_pair_up_and_no_toolbar_covers_words(visit):
    visitor = visit().upload("customers.csv", csv(customers())).click("Share")
    link = visitor.click("Put my data in the link").page.locator("code").text_content()
    phone = visit(link, width=390, height=844, has_touch=True, is_mobile=True).go("Evaluate")
    first, second = (box.bounding_box() for box in phone.page.locator(".stMetric").all()[:2])
    assert first["y"] == second["y"]
    cut_short = "names => names.filter(name => name.scrollWidth > name.clientWidth).length"
    assert phone.page.locator(".stMetric label p").evaluate_all(cut_short) == 0
    page = open_tab(phone, "Rows to review").page
    words = page.locator(".stElementContainer:has(+ * .stDataFrame) p").first.bounding_box()
    toolbar = page.locator(".stDataFrame .stElementToolbar button").first.bounding_box()
    assert words["y"] + words["height"] <= toolbar["y"]
