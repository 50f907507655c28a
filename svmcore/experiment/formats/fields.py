"""An experiment as named text fields: the content of both links and saved experiments.

Every setting is always written, by a key and value that no label or default has a say in.
"""

import json
import zlib
from collections.abc import Mapping
from dataclasses import asdict, replace

from svmcore.data.examples import EXAMPLES
from svmcore.data.generators import SHAPES
from svmcore.data.limits import MAX_BYTES
from svmcore.data.table import ReadOptions
from svmcore.errors import DataError, FormatError
from svmcore.experiment.experiment import Experiment, View
from svmcore.experiment.formats.field_text import (
    MAX_DRAWING_BYTES,
    as_text,
    optional_position,
    pack,
    position_from,
    runs_from,
    runs_text,
    showable,
    types_from,
    types_text,
    unpack,
)
from svmcore.experiment.gallery import GALLERY
from svmcore.experiment.goal import Goal
from svmcore.experiment.positions import Positions, positions_of, roles_at
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import (
    DIGEST_LENGTH,
    Absent,
    Drawn,
    Example,
    Generated,
    Upload,
    reading_bytes,
)
from svmcore.progress import claim_memory

VERSION = 2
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
    return {key: as_text(value) for key, value in fields.items() if value is not None}


def from_fields(fields: Mapping[str, str], version: int) -> Experiment:
    """Raises FormatError unless every field is there and within the controls' limits."""
    try:
        fields = {key: showable(text) for key, text in _upgraded(fields, version).items()}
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
        return {"data": "drawn", "points": pack(source.as_json)}
    if isinstance(source, Drawn) or (isinstance(source, Absent) and not source.positions):
        return {"data": "drawn-elsewhere", "digest": source.digest[:DIGEST_LENGTH]}

    if isinstance(source, Absent):
        positions = source.positions
    else:
        positions = positions_of(roles, source.table) if roles else None
    assert positions is not None
    columns = asdict(positions) | {"features": runs_text(positions.features)}
    if isinstance(source, Example):
        return {"data": source.name, **columns, "types": types_text(source.types)}
    file = {"file": source.title[:TITLE_LENGTH], **asdict(source.options), **columns}
    file["types"] = types_text(source.options.types)
    if isinstance(source, Upload) and with_data:
        return {"data": "file", **file, "content": pack(source.content)}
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
        position_from(fields["pair"]),
        optional_position(fields, "up"),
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
        position_from(fields["label"]),
        runs_from(fields["features"]),
        optional_position(fields, "identifier"),
        optional_position(fields, "positive"),
        fields.get("split"),
        optional_position(fields, "split_column"),
    )
    source: Example | Upload
    if data in EXAMPLES:
        source = Example(data, types_from(fields))
    else:
        title = fields["file"][:TITLE_LENGTH]
        options = ReadOptions(
            encoding=fields.get("encoding"),
            separator=fields.get("separator"),
            decimal=fields.get("decimal"),
            header=_FLAGS[fields["header"]] if "header" in fields else None,
            sheet=optional_position(fields, "sheet"),
            header_line=optional_position(fields, "header_line"),
            types=types_from(fields),
        )
        if data == "file-elsewhere":
            absent = Absent(title, _digest(fields), options, positions)
            return Experiment(absent, settings, None, view)
        if data != "file":
            raise ValueError(data)
        content = unpack(fields["content"], MAX_BYTES)
        claim_memory(reading_bytes(content))  # which the packed file's size does not tell
        source = Upload.read(title, content, options)
    return Experiment(source, settings, roles_at(positions, source.table), view)


def _goal(fields: Mapping[str, str]) -> Goal | None:
    kinds = {"gain": float, "cost": float, "capacity": int, "out_of": int, "recall": float}
    given = {key: kind(fields[key]) for key, kind in kinds.items() if key in fields}
    return Goal(**given) if given else None


def _drawing(packed: str) -> Drawn:
    drawing = json.loads(unpack(packed, MAX_DRAWING_BYTES))
    return Drawn(
        tuple(tuple(map(float, point)) for point in drawing["points"]),
        tuple(map(int, drawing["labels"])),
        tuple(map(showable, drawing["columns"])),
        tuple(map(showable, drawing["classes"])),
        showable(drawing["label"]),
        bool(drawing["private"]),
    )


def _digest(fields: Mapping[str, str]) -> str:
    if len(bytes.fromhex(fields["digest"]).hex()) != DIGEST_LENGTH:
        raise ValueError("not a digest")
    return fields["digest"]
