from functools import partial

import pytest

from svmcore import solver
from tests.solver.checks import ROUTES


@pytest.fixture(params=ROUTES)
def solve(request):
    """`solve`, by each route in turn."""
    return partial(solver.solve, solver=request.param)
