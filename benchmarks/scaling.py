"""How each page, tab and download of the app grows with the rows of a mixed table."""

import asyncio
from collections.abc import Callable, Iterator
from pathlib import Path

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.client import Client
from benchmarks.exports import FORMATS, customers
from benchmarks.harness import SIZES, Row, cpu_time, growth, run
from benchmarks.servers import uploading_server
from svmcore import TableModel
from svmcore.data.spreadsheet import to_csv
from svmcore.evaluation.cross_validation import cross_validate
from svmcore.evaluation.report import Findings, to_report
from svmcore.evaluation.script import to_script
from svmcore.experiment.alpha_table import alpha_table
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.saved import to_saved
from svmcore.experiment.result import Result, fit
from svmcore.theory.derivation import derive
from svmcore.theory.derivation.latex import to_latex
from svmcore.theory.pair_problem import PairProblem

TABS = ("Decision", "Compare", "Tuning", "Features")


class Visitor(Client):
    """One who can also open a tab, which comes as a block and not as an element."""

    async def _receive(self) -> ForwardMsg:
        message = await super()._receive()
        if (tabs := message.delta.add_block.tab_container).id:
            self.widgets[tabs.id.split("-", 2)[-1]] = tabs, message.delta.fragment_id
        return message


async def page_times(url: str, content: bytes) -> dict[str, float]:
    """The server's time for the first showing of each page, and of Evaluate's tabs."""
    async with Visitor(url) as client:

        async def shown(key: str = "", **value: str) -> float:
            """With the work that waits for a button."""
            before = set(client.widgets)
            seconds = await client.rerun(key, **value)
            for button in [key for key in client.widgets.keys() - before if key.endswith(" start")]:
                seconds += await client.rerun(button, trigger_value=True)
            return seconds

        times = {"Upload to solved Margin page": await client.upload("rows.csv", content)}
        for client.page in ("data", "theory", "evaluate"):
            times[f"{client.page.capitalize()} page"] = await shown()
        for tab in TABS:
            times[f"{tab} tab"] = await shown("evaluate", string_value=tab)
        for client.page in ("predict", ""):
            times[f"{client.page.capitalize() or 'Back to the Margin'} page"] = await shown()
        assert not client.errors, client.errors
    return times


def download_times(content: bytes) -> dict[str, float]:
    experiment = Experiment().with_file("rows.csv", content)
    result, table = fit(experiment.dataset(), experiment.settings), experiment.source.table
    assert isinstance(result, Result)
    evaluation = cross_validate(result)
    downloads: dict[str, Callable[[], object]] = {
        "α table as CSV": lambda: to_csv(alpha_table(result, result.pair(0))),
        "Scored rows as CSV": lambda: to_csv(TableModel.of(result, table).predict(table.frame)),
        "HTML report": lambda: to_report(experiment, result, Findings(evaluation)),
        "Python script": lambda: to_script(experiment),
        "Answer key": lambda: to_latex(derive(result, PairProblem.of(result, 0)), "rows.csv"),
        "Saved experiment": lambda: to_saved(experiment),
    }
    return {name: cpu_time(make) for name, make in downloads.items()}


def measure(data: Path | None) -> Iterator[Row]:
    warm_up, *files = (FORMATS["CSV"](customers(size)) for size in (100, *SIZES))
    with uploading_server() as app:
        asyncio.run(page_times(app.url, warm_up))  # pays for the imports
        times = [asyncio.run(page_times(app.url, file)) | download_times(file) for file in files]
    return growth(times, SIZES, "rows")


if __name__ == "__main__":
    run(measure)
