"""How reading, each page and each download grow with the number of rows."""

import asyncio
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.client import Client
from benchmarks.crowd import large_file
from benchmarks.harness import SIZES, Row, best_time, growth, run
from benchmarks.servers import uploading_server
from svmcore import TableModel
from svmcore.data.spreadsheet import to_csv
from svmcore.evaluation.report import Findings, to_report
from svmcore.evaluation.script import to_script
from svmcore.experiment.alpha_table import alpha_table
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.saved import to_saved
from svmcore.experiment.result import Result, fit
from svmcore.theory.derivation import derive
from svmcore.theory.derivation.latex import to_latex
from svmcore.theory.pair_problem import PairProblem

PAGES = ("data", "theory", "evaluate", "predict")


async def page_times(url: str, content: bytes) -> dict[str, float]:
    """The server's time for each page's first showing, and for the Margin page once more."""
    async with Client(url) as client:
        times = {"Upload to solved Margin page": await client.upload("rows.csv", content)}
        for page in (*PAGES, ""):
            client.page = page
            times[f"{page.capitalize() or 'Back to the Margin'} page"] = await client.rerun()
        assert not client.errors, client.errors
    return times


def library_times(content: bytes) -> dict[str, float]:
    began = time.perf_counter()
    experiment = Experiment().with_file("rows.csv", content)
    times = {"Reading the file": time.perf_counter() - began}
    result, table = fit(experiment.dataset(), experiment.settings), experiment.source.table
    assert isinstance(result, Result)
    downloads: dict[str, Callable[[], object]] = {
        "α table as CSV": lambda: to_csv(alpha_table(result, result.pair(0))),
        "Scored rows as CSV": lambda: to_csv(TableModel.of(result, table).predict(table.frame)),
        "HTML report": lambda: to_report(experiment, result, Findings()),
        "Python script": lambda: to_script(experiment),
        "Answer key": lambda: to_latex(derive(result, PairProblem.of(result, 0)), "rows.csv"),
        "Saved experiment": lambda: to_saved(experiment),
    }
    return times | {name: best_time(make, repeats=2) for name, make in downloads.items()}


def measure(data: Path | None) -> Iterator[Row]:
    lines = large_file(0).splitlines(keepends=True)
    files = [b"".join(lines[: size + 1]) for size in SIZES]
    with uploading_server() as app:
        asyncio.run(page_times(app.url, b"".join(lines[:100])))  # pays for the imports
        times = [library_times(file) | asyncio.run(page_times(app.url, file)) for file in files]
    return growth(times, SIZES, "rows")


if __name__ == "__main__":
    run(measure)
