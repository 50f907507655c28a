import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import BROWSERS, Visitor, launch, serve


@pytest.fixture(scope="session")
def browser():
    if not any(map(shutil.which, BROWSERS)):
        outcome = pytest.fail if os.environ.get("CI") else pytest.skip
        outcome("Browser tests need Chromium or Chrome on PATH.")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def server(browser):
    with serve() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens an address in a browser profile of its own. Console errors fail the test."""
    visitors = []

    def open_address(address="", prepare=lambda page: None, **options):
        visitors.append(Visitor(browser, **options))
        prepare(visitors[-1].page)
        return visitors[-1].open(address if "://" in address else f"{server.url}/{address}")

    yield open_address
    for visitor in visitors:
        visitor.close()
    assert [problem for visitor in visitors for problem in visitor.problems] == []
    assert "Traceback" not in server.log()
