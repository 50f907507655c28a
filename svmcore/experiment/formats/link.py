"""An experiment as a URL's query: the version, its fields, and a checksum that closes it."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

from svmcore.errors import FormatError
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.fields import (
    VERSION,
    Fields,
    checksum,
    from_fields,
    read_version,
    to_fields,
)
from svmcore.experiment.sources import Drawn, Upload

MAX_LENGTH = 4000  # survives mail and chat, and is far below the server's 16 KB request head
MAX_PACKABLE = 200_000  # bytes of a file that could conceivably compress to a link's length

# Mail and social sites add parameters of their own, which are none of the link's business.
KEYS = {
    *("v", "data", "size", "spread", "gap", "seed", "points", "content", "digest"),
    *("file", "encoding", "separator", "decimal", "header", "sheet", "header_line", "types"),
    *("label", "features", "identifier", "positive", "split", "split_column"),
    *("tuned", "gain", "cost", "capacity", "out_of", "recall"),
    *("kernel", "C", "margin", "gamma", "degree", "coef0", "standardise", "balanced"),
    *("plot", "pair", "up", "lesson", "tab", "exercise", "compact", "hidden", "numbered"),
    *("solver", "check"),
}


@dataclass(frozen=True)
class Link:
    query: Fields

    @property
    def complete(self) -> bool:
        """Whether it opens without a file."""
        return not self.query["data"].endswith("-elsewhere")

    def __str__(self) -> str:
        return urlencode(self.query)


def to_link(experiment: Experiment, share_upload: bool = False) -> Link:
    """Uploaded data goes in only on request, and any data only if it fits."""
    source = experiment.source
    packable = isinstance(source, Drawn) or (
        isinstance(source, Upload) and len(source.content) <= MAX_PACKABLE
    )
    if packable and (share_upload or not experiment.private):
        link = _closed(to_fields(experiment, with_data=True))
        if len(str(link)) <= MAX_LENGTH:
            return link
    link = _closed(to_fields(experiment, with_data=False))
    if len(str(link)) > MAX_LENGTH:
        raise FormatError("The choice of columns is too long for a link.")
    return link


def is_link(query: Mapping[str, str]) -> bool:
    return not KEYS.isdisjoint(query)


def from_link(query: Mapping[str, str]) -> tuple[Experiment, bool]:
    """The experiment, and whether the link is just as it was made. Raises FormatError."""
    fields = {key: value for key, value in query.items() if key in KEYS}
    version = read_version(fields.get("v"))
    if len(urlencode(fields)) > MAX_LENGTH:
        raise FormatError(f"It is longer than the {MAX_LENGTH:,} characters that a link may have.")
    check = fields.pop("check", "")
    expected = checksum(fields)
    if len(check) < len(expected):
        raise FormatError("Its end is cut off. Ask for the whole link.")
    return from_fields(fields, version), check == expected


def _closed(fields: Fields) -> Link:
    fields = {"v": str(VERSION), **fields}
    return Link({**fields, "check": checksum(fields)})
