"""A model as JSON. It holds only names and numbers, so opening it runs no code."""

import json
import math
import zlib
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from svmcore.data.dataset import LARGEST_VALUE
from svmcore.data.numbers import DECIMALS
from svmcore.data.preprocess import Preprocessor
from svmcore.data.schema import Category, ColumnType, Number, Schema
from svmcore.errors import FormatError
from svmcore.estimator.calibration import Calibration
from svmcore.experiment.decision_rule import DecisionRule
from svmcore.experiment.formats.files import declares
from svmcore.experiment.goal import Goal
from svmcore.experiment.pair_functions import PairFunctions, Terms
from svmcore.experiment.settings import Settings, check_ranges
from svmcore.kernels import RBF, Floats, Kernel, Linear, Polynomial

if TYPE_CHECKING:
    from svmcore.experiment.table_model import TableModel

FORMAT = "margin-lab model"
VERSION = 2
_DAMAGED = "The model file is damaged, or part of it is missing. Save the model again."
_KERNELS: dict[str, type[Kernel]] = {"linear": Linear, "poly": Polynomial, "rbf": RBF}
_ENDS = {-math.inf: "everyone", math.inf: "no one"}  # thresholds that JSON has no number for

T = TypeVar("T")


def write(model: "TableModel") -> bytes:
    schema, preprocessor, functions = model.schema, model.preprocessor, model.functions
    outputs = {name: place for place, name in enumerate(preprocessor.sources_)}
    features = []
    for name in model.features:
        feature = _column(name, schema.types[name]) | {"fill": preprocessor.fill_[name]}
        if name not in preprocessor.categories_:
            place = outputs[name]
            feature |= {"offset": preprocessor.offset_[place], "scale": preprocessor.scale_[place]}
        features.append(feature)
    body = {
        "label": _column(model.label, schema.types[model.label]),
        "classes": model.classes,
        "majority": model.majority,
        "features": features,
        "file": {"columns": schema.columns, "header": schema.has_header, "sparse": schema.sparse},
        "settings": _plain(asdict(model.settings)),
        "rule": _rule_entry(model.rule),
        "kernel": {"name": model.settings.kernel, **_plain(vars(functions.kernel))},
        "centre": functions.centre.tolist(),
        "points": functions.points.tolist(),
        "pairs": [
            {"support": support.tolist(), "beta": beta.tolist(), "offset": float(offset)}
            for support, beta, offset in functions.pairs
        ],
    }
    saved = {"format": FORMAT, "version": VERSION, "check": checksum(body), "model": body}
    return json.dumps(saved, ensure_ascii=False, allow_nan=False).encode()


def read(content: bytes) -> dict[str, Any]:
    """The fields of a TableModel. Raises FormatError unless they are all there and agree."""
    try:
        saved = json.loads(content)
    except (ValueError, RecursionError):
        saved = None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        if is_model(content):
            raise FormatError(_DAMAGED)
        raise FormatError("This is not a Margin Lab model. Choose a file that was saved as one.")
    version = saved.get("version")
    if isinstance(version, int) and version > VERSION:
        raise FormatError("The model was saved by a newer version of Margin Lab. Update this one.")
    try:
        _require(version in (1, VERSION) and saved["check"] == checksum(saved["model"]))
        return _fields(_from_version_1(saved["model"]) if version == 1 else saved["model"])
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise FormatError(_DAMAGED) from None


def is_model(content: bytes | memoryview) -> bool:
    """Whether the file says that it is a model, whole or not."""
    return declares(content, FORMAT)


def checksum(body: object) -> str:
    """The CRC-32 of the model, written in ASCII with sorted keys and no spaces."""
    text = json.dumps(body, sort_keys=True, separators=(",", ":"))
    return f"{zlib.crc32(text.encode()):08x}"


def _plain(values: dict[str, Any]) -> dict[str, Any]:
    """With NumPy's numbers, which a caller may have given as settings, as Python's."""
    return {key: v.item() if isinstance(v, np.generic) else v for key, v in values.items()}


def _column(name: str, column: ColumnType) -> dict[str, Any]:
    if isinstance(column, Number):
        return {"name": name, "type": "number", **asdict(column)}
    return {"name": name, "type": "category", "values": column.values.tolist()}


def _rule_entry(rule: DecisionRule) -> dict[str, Any]:
    return {
        "threshold": _ENDS.get(rule.threshold, rule.threshold),
        "calibration": rule.calibration and asdict(rule.calibration),
        "goal": rule.goal and _plain(asdict(rule.goal)),
    }


def _rule(entry: dict[str, Any], classes: int) -> DecisionRule:
    ends = [end for end, word in _ENDS.items() if entry["threshold"] == word]
    threshold, calibration = ends[0] if ends else _number(entry["threshold"]), None
    if sigmoids := entry["calibration"]:
        parts = [sigmoids["slopes"], sigmoids["intercepts"]]
        slopes, intercepts = _numbers(parts, 2, math.comb(classes, 2)).tolist()
        calibration = Calibration(tuple(slopes), tuple(intercepts))
    goal = Goal(**entry["goal"]) if entry["goal"] else None
    _require(threshold == 0 if goal is None else classes == 2 and calibration is not None)
    return DecisionRule(threshold, calibration, goal)


def _fields(body: dict[str, Any]) -> dict[str, Any]:
    classes, file = _names(body["classes"]), body["file"]
    entries = [*body["features"], body["label"]]
    names = _names([entry["name"] for entry in entries])
    types = {name: _column_type(entry) for name, entry in zip(names, entries, strict=True)}
    header, sparse = _a(bool, file["header"]), _a(bool, file["sparse"])
    schema = Schema(_names(file["columns"]), types, header, sparse, classes)
    _require(len(classes) >= 2 and len(names) >= 2 and set(names) <= set(schema.columns))
    _require(0 <= _a(int, body["majority"]) < len(classes))
    _require(len(body["pairs"]) == math.comb(len(classes), 2))
    preprocessor = _preprocessor(body["features"], schema)
    return {
        "label": names[-1],
        "classes": classes,
        "settings": Settings(**body["settings"] | {"kernel": body["kernel"]["name"]}),
        "schema": schema,
        "preprocessor": preprocessor,
        "functions": _functions(body, len(preprocessor.sources_)),
        "majority": body["majority"],
        "rule": _rule(body["rule"], len(classes)),
    }


def _column_type(entry: dict[str, Any]) -> ColumnType:
    if entry["type"] == "category":
        return Category.of(_names(entry["values"]))
    _require(entry["type"] == "number" and entry["decimal"] in (None, *DECIMALS))
    return Number(entry["decimal"], _a(str, entry["unit"]), _a(bool, entry["strict"]))


def _preprocessor(features: list[dict[str, Any]], schema: Schema) -> Preprocessor:
    fill: dict[str, float | str] = {}
    categories, scales = {}, {}
    for feature in features:
        name = feature["name"]
        if isinstance(column := schema.types[name], Category):
            fill[name], categories[name] = _a(str, feature["fill"]), tuple(column.values)
            _require(fill[name] in categories[name])
        else:
            fill[name] = _number(feature["fill"])
            scales[name] = _number(feature["offset"]), _number(feature["scale"])
            _require(abs(feature["fill"]) <= LARGEST_VALUE and feature["scale"] > 0)
    return Preprocessor.restored(fill, categories, scales)


def _kernel(entry: dict[str, Any]) -> Kernel:
    parameters = {key: value for key, value in entry.items() if key != "name"}
    check_ranges(degree=parameters.get("degree"), coef0=parameters.get("coef0"))
    _number(parameters.get("gamma", 1))
    return _KERNELS[entry["name"]](**parameters)


def _functions(body: dict[str, Any], width: int) -> PairFunctions:
    points, pairs = _points(body["points"], width), []
    for pair in body["pairs"]:
        support = [_a(int, place) for place in _a(list, pair["support"])]
        _require(all(0 <= place < len(points) for place in support))
        _require(len(set(support)) == len(support))
        beta = _numbers(pair["beta"], len(support))
        pairs.append(Terms(np.array(support, dtype=np.intp), beta, _number(pair["offset"])))
    centre = _numbers(body["centre"], width)
    return PairFunctions(_kernel(body["kernel"]), centre, points, tuple(pairs))


def _from_version_1(body: dict[str, Any]) -> dict[str, Any]:
    """There each pair has its own points and centre. Centres differ only where K ignores shifts."""
    width = len(body["pairs"][0]["centre"])
    centre, points, pairs = _numbers(body["pairs"][0]["centre"], width), list[Floats](), []
    for pair in body["pairs"]:
        own = _points(pair["points"], width) + (_numbers(pair["centre"], width) - centre)
        pairs.append(pair | {"support": list(range(len(points), len(points) + len(own)))})
        points += list(own)
    return body | {"centre": centre, "points": points, "pairs": pairs}


def _points(rows: object, width: int) -> Floats:
    return _numbers(rows or np.empty((0, width)), len(_a(list, rows)), width)


def _numbers(values: object, *shape: int) -> Floats:
    array = np.array(values)
    _require(array.dtype.kind in "if" and array.shape == shape and bool(np.isfinite(array).all()))
    return array.astype(np.float64)


def _number(value: object) -> float:
    return float(_numbers(value))


def _names(values: object) -> tuple[str, ...]:
    # Encoding refuses half a surrogate pair, which JSON can spell and no page can show.
    names = tuple(_a(str, value).encode().decode() for value in _a(list, values))
    _require(len(set(names)) == len(names))
    return names


def _a(kind: type[T], value: object) -> T:
    if not isinstance(value, kind):
        raise TypeError(kind)
    return value


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError
