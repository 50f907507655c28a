"""A few lines of Python that fit, save and score. The user's text enters only through repr."""

from dataclasses import asdict
from pprint import pformat
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from svmcore.data.roles import guess_roles
from svmcore.data.split import repeats
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.settings import KERNEL_PARAMETERS
from svmcore.experiment.sources import Drawn, Generated, Upload

_WIDTH = 76


def to_script(experiment: Experiment) -> str:
    environment = Environment(
        loader=PackageLoader("svmcore.evaluation"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["python"] = _python
    source = experiment.source
    return environment.get_template("script.py.jinja").render(
        source=source,
        kind=type(source).__name__,
        points=source.table.frame.to_dict("list") if isinstance(source, Drawn) else None,
        options=_options(source) if isinstance(source, Upload) else None,
        arguments=_columns(experiment) | _settings(experiment) | _goal(experiment),
    )


def _columns(experiment: Experiment) -> dict[str, Any]:
    dataset, source = experiment.dataset(), experiment.source
    arguments: dict[str, Any] = {"label": dataset.label, "features": list(dataset.features)}
    if len(dataset.classes) == 2:
        arguments["positive"] = dataset.classes[1]
    if isinstance(source, Drawn | Generated):
        arguments["types"] = {dataset.label: "exact"}
    elif types := source.table.options.types:
        arguments["types"] = {source.table.frame.columns[place]: kind for place, kind in types}
    if dataset.split.column is not None:
        arguments[dataset.split.kind] = dataset.split.column
    elif isinstance(source, Upload):
        identifier = guess_roles(source.table, dataset.label).identifier
        if identifier is not None and repeats(source.table.frame[identifier]):
            arguments["group"] = False
    return arguments


def _goal(experiment: Experiment) -> dict[str, Any]:
    if experiment.goal is None or len(experiment.dataset().classes) > 2:
        return {}
    return {name: value for name, value in asdict(experiment.goal).items() if value is not None}


def _settings(experiment: Experiment) -> dict[str, Any]:
    """All the settings that apply, so that no default has a say."""
    settings = experiment.settings
    names = ["kernel", *KERNEL_PARAMETERS[settings.kernel], "standardise"]
    names += ["hard"] if settings.hard else ["C", "balanced"]
    names += [] if settings.solver == "auto" else ["solver"]
    return {name: getattr(settings, name) for name in names}


def _options(upload: Upload) -> str:
    """The arguments of ReadOptions that the user corrected."""
    corrected = asdict(upload.corrections) | {"types": None}
    return ", ".join(f"{name}={value!r}" for name, value in corrected.items() if value is not None)


def _python(value: object) -> str:
    """An expression for plain data, over several lines if it is long."""
    text = pformat(value, width=_WIDTH, compact=True, sort_dicts=False)
    return text.replace("\n", "\n        ")
