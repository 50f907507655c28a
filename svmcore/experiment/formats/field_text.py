"""How one field's value is spelt as text, and read back. Bad text raises ValueError."""

import base64
import zlib
from collections.abc import Mapping
from itertools import groupby

from svmcore.data.limits import MAX_COLUMNS
from svmcore.data.schema import KINDS
from svmcore.errors import DataError
from svmcore.experiment.sources import Content

MAX_DRAWING_BYTES = 200_000  # ample for the most points at full precision, and their names
MAX_POSITIONS = 1_000_000  # past any column, class or pair


def showable(text: str) -> str:
    """JSON can spell half a surrogate pair, which no page can show."""
    return text if str.isascii(text) else text.encode().decode()


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def position_from(text: str) -> int:
    if not 0 <= int(text) < MAX_POSITIONS:
        raise ValueError(text)
    return int(text)


def optional_position(fields: Mapping[str, str], key: str) -> int | None:
    return position_from(fields[key]) if key in fields else None


def runs_text(positions: tuple[int, ...]) -> str:
    """(0, 1, 2, 5) is "0-2.5", and no positions at all is "none"."""
    groups = groupby(enumerate(positions), lambda item: item[1] - item[0])
    runs = [[position for _, position in group] for _, group in groups]
    spans = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return ".".join(spans) or "none"


def runs_from(runs: str) -> tuple[int, ...]:
    ends = [run.split("-") for run in runs.split(".")] if runs != "none" else []
    spans = [range(position_from(run[0]), position_from(run[-1]) + 1) for run in ends]
    if not all(spans) or sum(map(len, spans)) > MAX_COLUMNS:
        raise ValueError(runs)
    positions = tuple(position for span in spans for position in span)
    if len(set(positions)) < len(positions):
        raise ValueError(runs)
    return positions


def types_text(types: tuple[tuple[int, str], ...]) -> str | None:
    """((2, "number"), (5, "exact")) is "2-number.5-exact"."""
    return ".".join(f"{position}-{kind}" for position, kind in types) or None


def types_from(fields: Mapping[str, str]) -> tuple[tuple[int, str], ...]:
    parts = [part.split("-") for part in fields["types"].split(".")] if "types" in fields else []
    if any(kind not in KINDS for _, kind in parts):
        raise ValueError(fields["types"])
    return tuple((position_from(position), kind) for position, kind in parts)


def pack(content: Content) -> str:
    # Past a link's size, time matters more than the last tenth of the bytes.
    level = 9 if len(content) < MAX_DRAWING_BYTES else 1
    return base64.urlsafe_b64encode(zlib.compress(content, level)).decode().rstrip("=")


def unpack(text: str, limit: int) -> bytes:
    stream = zlib.decompressobj()
    content = stream.decompress(base64.urlsafe_b64decode(text + "=="), limit + 1)
    if len(content) > limit:
        raise DataError("Its data unpacks to more than this app accepts.")
    if not stream.eof:
        raise ValueError("cut off")
    return content
