import ast

import pytest

from svmcore.ui.shell.frame import PAGES
from tests.ui.visitor import APP


def test_the_navigation_has_every_page():
    files = {f"pages/{path.name}" for path in APP.parent.glob("pages/*.py")}
    assert set(PAGES.values()) == {APP.name, *files}


@pytest.mark.parametrize("page", PAGES.values())
def test_a_page_takes_up_pushed_code_before_it_imports_anything_else(page):
    _docstring, *statements = ast.parse((APP.parent / page).read_text(encoding="utf-8")).body
    assert [ast.unparse(statement) for statement in statements[:2]] == [
        "from svmcore.ui.host.pushes import load_latest",
        "load_latest(__file__)",
    ]
