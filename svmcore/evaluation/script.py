"""A short Python script that repeats an experiment. The user's text enters only through repr."""

from dataclasses import fields, is_dataclass
from pprint import pformat
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from svmcore.data.roles import guess_roles
from svmcore.errors import DataError
from svmcore.evaluation.folds import make_folds
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.sources import Example, Upload

_WIDTH = 88


def to_script(experiment: Experiment, tuned: bool = False) -> str:
    """With `tuned`, the script also repeats the search and its held-out score."""
    source, settings = experiment.source, experiment.settings
    roles = None
    if isinstance(source, Example | Upload):
        roles = experiment.roles or guess_roles(source.table)
    environment = Environment(
        loader=PackageLoader("svmcore.evaluation"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["python"] = _python
    return environment.get_template("script.py.jinja").render(
        source=source,
        kind=type(source).__name__,
        roles=roles,
        settings=settings,
        model=_model(experiment),
        validated=_can_be_folded(experiment),
        tuned=tuned,
    )


def _can_be_folded(experiment: Experiment) -> bool:
    try:
        make_folds(experiment.dataset())
    except DataError:
        return False
    return True


def _model(experiment: Experiment) -> str:
    """The call to SVC, with only the arguments that apply."""
    settings = experiment.settings.in_force()
    given = settings.estimator().get_params()
    names = {"linear": (), "poly": ("degree", "gamma", "coef0"), "rbf": ("gamma",)}[settings.kernel]
    arguments = [f"{name}={given[name]!r}" for name in ("kernel", *names)]
    arguments.append("C=float('inf')" if settings.hard else f"C={settings.C!r}")
    if settings.balanced:
        arguments.append("class_weight='balanced'")
    return f"SVC({', '.join(arguments)})"


def _python(value: Any) -> str:
    """An expression for plain data or a dataclass of it, over several lines if it is long."""
    if not is_dataclass(value) or len(repr(value)) <= _WIDTH:
        return repr(value)
    lines = [
        f"    {field.name}="
        + pformat(getattr(value, field.name), width=_WIDTH, compact=True).replace(
            "\n", "\n        "
        )
        for field in fields(value)
    ]
    return f"{type(value).__name__}(\n" + ",\n".join(lines) + ",\n)"
