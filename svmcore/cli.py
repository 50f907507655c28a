"""The `margin-lab` command: the app, or with `fit` or `predict` a model from the shell."""

import argparse
import sys
from dataclasses import fields
from pathlib import Path

from svmcore.data.cells import ReadOptions
from svmcore.data.label import LabelQuestion
from svmcore.data.later_cells import later_cells
from svmcore.data.schema import KINDS
from svmcore.data.spreadsheet import to_csv
from svmcore.data.table import DecimalQuestion
from svmcore.errors import DataError, MarginLabError
from svmcore.experiment.fit_table import fit_table
from svmcore.experiment.formats.files import write_whole
from svmcore.experiment.goal import Goal
from svmcore.experiment.settings import KERNELS, SOLVERS, Settings
from svmcore.experiment.table_model import load_model
from svmcore.wording import quoted, quoted_list

# The options that answer the questions which the app would ask.
_ANSWERS = {LabelQuestion: "--label COLUMN", DecimalQuestion: "--decimal . or --decimal ,"}
# A spreadsheet refuses CSV under these names.
_NOT_CSV = (".xlsx", ".xls", ".ods", ".parquet")


def main() -> None:
    first = sys.argv[1] if sys.argv[1:] else "--"
    if first.startswith("-") and first not in ("-h", "--help"):
        _start_app(sys.argv[1:])
        return
    given = _parser().parse_args()
    try:
        _check_output(given)
        given.run(given)
    except MarginLabError as error:
        answer = _ANSWERS.get(type(error))
        sys.exit(f"margin-lab: {error}" + (f"\nRun it again with {answer}" if answer else ""))
    except OSError as error:
        sys.exit(f"margin-lab: {given.output} cannot be written: {error.strerror or error}.")


def _start_app(arguments: list[str]) -> None:
    """Run the app that the wheel carries. The arguments go to `streamlit run`."""
    from streamlit.web import cli  # here, so that `fit` and `predict` start without it

    package = Path(__file__).parent
    installed = package / "app" / "app.py"
    app = installed if installed.exists() else package.parent / "app.py"  # an editable install
    cli.main(["run", str(app), *arguments], prog_name="margin-lab")


def _fit(given: argparse.Namespace) -> None:
    settings = {field.name: getattr(given, field.name) for field in fields(Settings)}
    model = fit_table(
        given.file,
        given.label,
        given.features,
        positive=given.positive,
        types=dict(given.type),
        options=_options(given),
        group=given.group,
        time=given.time,
        **{field.name: getattr(given, field.name) for field in fields(Goal)},
        **{name: value for name, value in settings.items() if value is not None},
    )
    model.save(given.output)
    _say(
        *model.notes,
        f"Saved {given.output}. It predicts {quoted(model.label)} ({quoted_list(model.classes)}) "
        f"from {quoted_list(model.features)}.",
    )


def _predict(given: argparse.Namespace) -> None:
    if given.output.suffix.lower() in _NOT_CSV:
        raise DataError("The scored rows are written as CSV. End the output's name in .csv.")
    model = load_model(given.model)
    cells = later_cells(given.file, model.schema, _options(given))
    scored = model.score(cells)
    write_whole(given.output, to_csv(scored.table()))
    _say(*cells.notes, *scored.notes, f"Saved {given.output}: {scored.summary}.")


def _check_output(given: argparse.Namespace) -> None:
    """Before the work, which may be long."""
    if not given.output.parent.is_dir():
        raise DataError(f"{given.output} cannot be written: there is no such folder.")
    for source in (given.file, getattr(given, "model", given.file)):
        if given.output.exists() and source.exists() and given.output.samefile(source):
            raise DataError(f"The output would overwrite {source}. Give it another name.")


def _options(given: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        encoding=given.encoding,
        separator="\t" if given.separator in ("tab", r"\t") else given.separator,
        decimal=given.decimal,
        header=None if given.header_line is None else given.header_line > 0,
        sheet=None if given.sheet is None else given.sheet - 1,
        header_line=given.header_line or None,
    )


def _say(*lines: object) -> None:
    print(*lines, sep="\n", file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="margin-lab",
        description="With no command, start the app; options then go to `streamlit run`.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    fit = commands.add_parser("fit", help="fit a table and save the model")
    fit.set_defaults(run=_fit)
    _add_files(fit, "the model to write, as JSON")
    fit.add_argument("--label", metavar="COLUMN", help="the column to predict")
    fit.add_argument("--features", nargs="+", metavar="COLUMN", help="the only ones to use")
    fit.add_argument("--positive", metavar="CLASS", help="the +1 class of two")
    kinds = f"correct a column's type to one of {', '.join(KINDS)}"
    fit.add_argument(
        "--type", nargs=2, action="append", default=[], metavar=("COLUMN", "TYPE"), help=kinds
    )
    fit.add_argument("--group", metavar="COLUMN", help="hold its groups' rows out together")
    fit.add_argument("--time", metavar="COLUMN", help="test later rows on earlier ones")
    settings = fit.add_argument_group("the model's settings, in place of those the app opens with")
    settings.add_argument("--kernel", choices=KERNELS)
    settings.add_argument("--solver", choices=SOLVERS)
    settings.add_argument("-C", "--C", type=float)
    for name, kind in (("gamma", float), ("degree", int), ("coef0", float)):
        settings.add_argument(f"--{name}", type=kind)
    for name in ("hard", "standardise", "balanced"):
        settings.add_argument(f"--{name}", action=argparse.BooleanOptionalAction)
    goal = fit.add_argument_group("which rows to act on, of two classes")
    goal.add_argument("--gain", type=float, help="from acting on a row of the +1 class")
    goal.add_argument("--cost", type=float, help="of acting on any row")
    goal.add_argument("--capacity", type=int, metavar="ROWS", help="how many can be acted on")
    goal.add_argument("--out-of", type=int, metavar="ROWS", help="among how many")
    goal.add_argument("--recall", type=float, help="the share of the +1 class to find, as 0.8")

    predict = commands.add_parser("predict", help="score a table with a saved model")
    predict.set_defaults(run=_predict)
    predict.add_argument("model", type=Path, help="as saved by fit, by Python or by the app")
    _add_files(predict, "the scored rows to write, as CSV")
    return parser


def _add_files(command: argparse.ArgumentParser, output: str) -> None:
    command.add_argument("file", type=Path, help="a table, such as CSV or a workbook")
    command.add_argument("-o", "--output", type=Path, required=True, help=output)
    reading = command.add_argument_group("how to read the file, where the guess is wrong")
    reading.add_argument("--encoding")
    reading.add_argument("--separator", help="a character, or tab")
    reading.add_argument("--decimal", metavar="MARK", help="a point or a comma")
    reading.add_argument("--header-line", type=int, metavar="N", help="from 1, or 0 for none")
    reading.add_argument("--sheet", type=int, metavar="N", help="from 1")
