"""The readers, the commands, model files, notebooks and Evaluate, on a mixed table of each size."""

import io
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import svmcore
from benchmarks.crowd import large_file
from benchmarks.exports import FORMATS, customers, wide_csv
from benchmarks.harness import SIZES, Row, cpu_time, growth, run
from svmcore.evaluation.comparison import compare
from svmcore.evaluation.cross_validation import cross_validate
from svmcore.evaluation.explanation import explain
from svmcore.evaluation.importance import measure_importance
from svmcore.evaluation.payoff import measure_payoff
from svmcore.evaluation.tuning import tune
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.goal import Goal
from svmcore.experiment.result import Result, fit

WIDE_ROWS, WIDTHS = 100, (200, 2_000, 20_000)

# Each piece of work is done before the next is asked for, so it may use the files of the last.
Works = Iterator[tuple[str, Callable[[], object]]]


def readers(rows: int, folder: Path) -> Works:
    frame = customers(rows)
    for name, write in FORMATS.items():
        yield f"`read_table`, {name}", partial(svmcore.read_table, io.BytesIO(write(frame)))
    numbers = b"".join(large_file(0).splitlines(keepends=True)[: rows + 1])
    yield "`read_table`, CSV of 30 numbers", partial(svmcore.read_table, io.BytesIO(numbers))
    yield "`read_table`, DataFrame", partial(svmcore.read_table, frame)


def models(rows: int, folder: Path) -> Works:
    table, later, saved = (folder / name for name in ("table.csv", "later.csv", "model.json"))
    table.write_bytes(FORMATS["CSV"](customers(rows)))
    later.write_bytes(FORMATS["CSV"](customers(rows, seed=1)))
    yield "`margin-lab fit`", partial(_command, "fit", table, "-o", saved)
    yield "`margin-lab predict`", partial(_command, "predict", saved, later, "-o", folder / "out")
    yield "`fit_table`", partial(svmcore.fit_table, table)
    yield "`load_model`", partial(svmcore.load_model, saved)
    model = svmcore.load_model(saved)
    yield "`model.save`", partial(model.save, saved)
    yield "`model.predict`", partial(model.predict, later)


def notebook(rows: int, folder: Path) -> Works:
    frame = customers(rows)
    X, y = frame.select_dtypes("number").fillna(0), frame["churn"]
    model = make_pipeline(StandardScaler(), svmcore.SVC(kernel="linear", class_weight="balanced"))
    model.fit(X, y)
    yield "`plot`", partial(svmcore.plot, model, X, y)
    yield "`alpha_table`", partial(svmcore.alpha_table, model, X, y)
    yield "`derivation`", lambda: str(svmcore.derivation(model, X, y))


def evaluate(rows: int, folder: Path) -> Works:
    experiment = Experiment().with_file("table.csv", FORMATS["CSV"](customers(rows)))
    dataset, settings = experiment.dataset(), experiment.settings
    result = fit(dataset, settings)
    assert isinstance(result, Result)
    yield "Cross-validation", partial(cross_validate, result)
    yield "Decision", partial(measure_payoff, cross_validate(result), Goal(gain=100, cost=5))
    yield "Compare", partial(compare, dataset, settings.balanced)
    yield "Tuning", partial(tune, dataset, settings)
    yield "Importance", partial(measure_importance, dataset, settings)
    yield "Explaining a row", partial(explain, result, dataset.features.iloc[:1])


def wide(columns: int, folder: Path) -> Works:
    file = io.BytesIO(wide_csv(WIDE_ROWS, columns))
    yield "`read_table`", partial(svmcore.read_table, file)
    yield "`fit_table`", partial(svmcore.fit_table, file)
    yield "`model.predict`", partial(svmcore.fit_table(file).predict, file)


def _command(*arguments: object) -> None:
    program = [sys.executable, "-c", "from svmcore.cli import main; main()"]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    subprocess.run(
        [*program, *map(str, arguments)], env=one_thread, check=True, capture_output=True
    )


def timed(works: Callable[[int, Path], Works], sizes: tuple[int, ...], unit: str) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        times = [{name: cpu_time(work) for name, work in works(n, Path(folder))} for n in sizes]
    return growth(times, sizes, unit)


def measure(data: Path | None) -> Iterator[Row]:
    for works in (readers, models, notebook, evaluate):
        yield from timed(works, SIZES, "rows")
    yield from timed(wide, WIDTHS, "columns")


if __name__ == "__main__":
    run(measure)
