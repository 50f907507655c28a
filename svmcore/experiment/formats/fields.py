"""An experiment as named text fields: the content of both links and saved experiments.

Every setting is always written, by a key and value that no label or default has a say in.
"""

import base64
import json
import zlib
from collections.abc import Mapping
from dataclasses import asdict, replace
from itertools import groupby

from svmcore.data.examples import EXAMPLES
from svmcore.data.generators import SHAPES
from svmcore.data.limits import MAX_BYTES, MAX_COLUMNS
from svmcore.data.schema import KINDS
from svmcore.data.table import ReadOptions
from svmcore.errors import DataError, FormatError
from svmcore.experiment.experiment import Experiment, View
from svmcore.experiment.gallery import GALLERY
from svmcore.experiment.goal import Goal
from svmcore.experiment.positions import Positions, positions_of, roles_at
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import (
    DIGEST_LENGTH,
    Absent,
    Content,
    Drawn,
    Example,
    Generated,
    Upload,
)

VERSION = 2
MAX_DRAWING_BYTES = 200_000  # ample for the most points at full precision, and their names
MAX_POSITIONS = 1_000_000  # past any column, class or pair
TITLE_LENGTH = 120
DAMAGED = "It is damaged, or part of it is missing. Ask for a fresh copy."

Fields = dict[str, str]
_FLAGS = {"yes": True, "no": False}
_MARGINS = {"hard": True, "soft": False}


def to_fields(experiment: Experiment, with_data: bool) -> Fields:
    """Without data, a file or a drawing is only named."""
    settings, view = experiment.settings, experiment.view
    fields = {
        **_source_fields(experiment, with_data),
        "kernel": settings.kernel,
        "C": settings.C,
        "margin": "hard" if settings.hard else "soft",
        "gamma": "scale" if settings.gamma is None else settings.gamma,
        "degree": settings.degree,
        "coef0": settings.coef0,
        "standardise": settings.standardise,
        "balanced": settings.balanced,
        "solver": settings.solver,
        "tuned": experiment.tuned or None,
        **(asdict(experiment.goal) if experiment.goal else {}),
        **{key: value for key, value in asdict(view).items() if value is not False},
        "hidden": "-".join(view.hidden) or None,
    }
    return {key: _text(value) for key, value in fields.items() if value is not None}


def from_fields(fields: Mapping[str, str], version: int) -> Experiment:
    """Raises FormatError unless every field is there and within the controls' limits."""
    try:
        fields = {key: _whole(text) for key, text in _upgraded(fields, version).items()}
        experiment = _experiment(fields)
        tuned_on = experiment.source_mark if _FLAGS[fields.get("tuned", "no")] else ""
        return replace(experiment, goal=_goal(fields), tuned_on=tuned_on)
    except DataError as error:
        raise FormatError(str(error)) from None
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError, zlib.error):
        raise FormatError(DAMAGED) from None


def read_version(version: object) -> int:
    if str(version) in map(str, range(1, VERSION + 1)):
        return int(str(version))
    if str(version).isdecimal() and float(str(version)) > VERSION:
        raise FormatError("It was made by a newer version of Margin Lab. Update this one.")
    raise FormatError("It does not say which version of the format it has. Ask for a fresh copy.")


def checksum(fields: Mapping[str, str]) -> str:
    """The CRC-32 of the fields, sorted by key and joined as key=value&key=value."""
    text = "&".join(f"{key}={value}" for key, value in sorted(fields.items()))
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def _upgraded(fields: Mapping[str, str], version: int) -> Mapping[str, str]:
    """An earlier version's fields, as this version would write them."""
    return {"solver": "auto", **fields} if version == 1 else fields


def _source_fields(experiment: Experiment, with_data: bool) -> dict[str, object]:
    source, roles = experiment.source, experiment.roles
    if isinstance(source, Generated):
        numbers = asdict(source)
        return {"data": numbers.pop("shape"), **numbers}
    if isinstance(source, Drawn) and with_data:
        return {"data": "drawn", "points": _pack(source.as_json)}
    if isinstance(source, Drawn) or (isinstance(source, Absent) and not source.positions):
        return {"data": "drawn-elsewhere", "digest": source.digest[:DIGEST_LENGTH]}

    if isinstance(source, Absent):
        positions = source.positions
    else:
        positions = positions_of(roles, source.table) if roles else None
    assert positions is not None
    columns = asdict(positions) | {"features": _runs(positions.features)}
    if isinstance(source, Example):
        return {"data": source.name, **columns, "types": _types_text(source.types)}
    file = {"file": source.title[:TITLE_LENGTH], **asdict(source.options), **columns}
    file["types"] = _types_text(source.options.types)
    if isinstance(source, Upload) and with_data:
        return {"data": "file", **file, "content": _pack(source.content)}
    return {"data": "file-elsewhere", **file, "digest": source.digest[:DIGEST_LENGTH]}


def _experiment(fields: Mapping[str, str]) -> Experiment:
    settings = Settings(
        kernel=fields["kernel"],
        hard=_MARGINS[fields["margin"]],
        C=float(fields["C"]),
        gamma=None if fields["gamma"] == "scale" else float(fields["gamma"]),
        degree=int(fields["degree"]),
        coef0=float(fields["coef0"]),
        standardise=_FLAGS[fields["standardise"]],
        balanced=_FLAGS[fields["balanced"]],
        solver=fields["solver"],
    )
    lesson = fields.get("lesson")
    view = View(
        fields["plot"],
        _position(fields["pair"]),
        _optional(fields, "up"),
        lesson if lesson in GALLERY else None,
        fields["tab"] if fields.get("tab", "").isidentifier() else None,
        _FLAGS[fields.get("exercise", "no")],
        _FLAGS[fields.get("compact", "no")],
        tuple(filter(None, fields.get("hidden", "").split("-"))),
        _FLAGS[fields.get("numbered", "no")],
    )
    data = fields["data"]
    if data in SHAPES:
        numbers = float(fields["spread"]), float(fields["gap"]), int(fields["seed"])
        return Experiment(Generated(data, int(fields["size"]), *numbers), settings, None, view)
    if data == "drawn":
        return Experiment(_drawing(fields["points"]), settings, None, view)
    if data == "drawn-elsewhere":
        return Experiment(Absent(Drawn.title, _digest(fields)), settings, None, view)

    positions = Positions(
        _position(fields["label"]),
        _expand(fields["features"]),
        _optional(fields, "identifier"),
        _optional(fields, "positive"),
        fields.get("split"),
        _optional(fields, "split_column"),
    )
    source: Example | Upload
    if data in EXAMPLES:
        source = Example(data, _types(fields))
    else:
        title = fields["file"][:TITLE_LENGTH]
        options = ReadOptions(
            encoding=fields.get("encoding"),
            separator=fields.get("separator"),
            decimal=fields.get("decimal"),
            header=_FLAGS[fields["header"]] if "header" in fields else None,
            sheet=_optional(fields, "sheet"),
            header_line=_optional(fields, "header_line"),
            types=_types(fields),
        )
        if data == "file-elsewhere":
            absent = Absent(title, _digest(fields), options, positions)
            return Experiment(absent, settings, None, view)
        if data != "file":
            raise ValueError(data)
        source = Upload.read(title, _unpack(fields["content"], MAX_BYTES), options)
    return Experiment(source, settings, roles_at(positions, source.table), view)


def _goal(fields: Mapping[str, str]) -> Goal | None:
    kinds = {"gain": float, "cost": float, "capacity": int, "out_of": int, "recall": float}
    given = {key: kind(fields[key]) for key, kind in kinds.items() if key in fields}
    return Goal(**given) if given else None


def _drawing(packed: str) -> Drawn:
    drawing = json.loads(_unpack(packed, MAX_DRAWING_BYTES))
    return Drawn(
        tuple(tuple(map(float, point)) for point in drawing["points"]),
        tuple(map(int, drawing["labels"])),
        tuple(map(_whole, drawing["columns"])),
        tuple(map(_whole, drawing["classes"])),
        _whole(drawing["label"]),
        bool(drawing["private"]),
    )


def _digest(fields: Mapping[str, str]) -> str:
    if len(bytes.fromhex(fields["digest"]).hex()) != DIGEST_LENGTH:
        raise ValueError("not a digest")
    return fields["digest"]


def _whole(text: str) -> str:
    """JSON can spell half a surrogate pair, which no page can show."""
    return text if str.isascii(text) else text.encode().decode()


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _position(text: str) -> int:
    if not 0 <= int(text) < MAX_POSITIONS:
        raise ValueError(text)
    return int(text)


def _optional(fields: Mapping[str, str], key: str) -> int | None:
    return _position(fields[key]) if key in fields else None


def _runs(positions: tuple[int, ...]) -> str:
    """(0, 1, 2, 5) is "0-2.5", and no positions at all is "none"."""
    groups = groupby(enumerate(positions), lambda item: item[1] - item[0])
    runs = [[position for _, position in group] for _, group in groups]
    spans = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return ".".join(spans) or "none"


def _expand(runs: str) -> tuple[int, ...]:
    ends = [run.split("-") for run in runs.split(".")] if runs != "none" else []
    spans = [range(_position(run[0]), _position(run[-1]) + 1) for run in ends]
    if not all(spans) or sum(map(len, spans)) > MAX_COLUMNS:
        raise ValueError(runs)
    positions = tuple(position for span in spans for position in span)
    if len(set(positions)) < len(positions):
        raise ValueError(runs)
    return positions


def _types_text(types: tuple[tuple[int, str], ...]) -> str | None:
    """((2, "number"), (5, "exact")) is "2-number.5-exact"."""
    return ".".join(f"{position}-{kind}" for position, kind in types) or None


def _types(fields: Mapping[str, str]) -> tuple[tuple[int, str], ...]:
    parts = [part.split("-") for part in fields["types"].split(".")] if "types" in fields else []
    if any(kind not in KINDS for _, kind in parts):
        raise ValueError(fields["types"])
    return tuple((_position(position), kind) for position, kind in parts)


def _pack(content: Content) -> str:
    # Past a link's size, time matters more than the last tenth of the bytes.
    level = 9 if len(content) < MAX_DRAWING_BYTES else 1
    return base64.urlsafe_b64encode(zlib.compress(content, level)).decode().rstrip("=")


def _unpack(text: str, limit: int) -> bytes:
    stream = zlib.decompressobj()
    content = stream.decompress(base64.urlsafe_b64decode(text + "=="), limit + 1)
    if len(content) > limit:
        raise DataError("Its data unpacks to more than this app accepts.")
    if not stream.eof:
        raise ValueError("cut off")
    return content
