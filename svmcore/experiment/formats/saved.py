"""An experiment as one JSON file that holds its data too."""

import json
from math import ceil

from svmcore.data.limits import MAX_MEGABYTES, MEGABYTE
from svmcore.errors import FormatError
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.fields import (
    DAMAGED,
    VERSION,
    checksum,
    from_fields,
    read_version,
    to_fields,
)
from svmcore.experiment.formats.files import declares
from svmcore.experiment.sources import Content

FORMAT = "margin-lab experiment"
MAX_SAVED_MEGABYTES = ceil(MAX_MEGABYTES * 7 / 5)  # the largest file, incompressible, in base64


def to_saved(experiment: Experiment) -> bytes:
    fields = to_fields(experiment, with_data=True)
    saved = {"format": FORMAT, "version": VERSION, "check": checksum(fields), "fields": fields}
    return json.dumps(saved, indent=2).encode()


def is_saved(content: Content) -> bool:
    """Whether the file says that it is a saved experiment, whole or not."""
    return declares(content, FORMAT)


def from_saved(content: bytes) -> Experiment:
    """Raises FormatError."""
    if len(content) > MAX_SAVED_MEGABYTES * MEGABYTE:
        raise FormatError(f"It is larger than {MAX_SAVED_MEGABYTES} MB.")
    try:
        saved = json.loads(content)
    except (ValueError, RecursionError):
        raise FormatError(DAMAGED) from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise FormatError("It is not a saved Margin Lab experiment.")
    version = read_version(saved.get("version"))
    fields = saved.get("fields")
    if not isinstance(fields, dict) or not all(isinstance(v, str) for v in fields.values()):
        raise FormatError(DAMAGED)
    if saved.get("check") != checksum(fields):
        raise FormatError("It was damaged or edited after it was saved. Ask for a fresh copy.")
    return from_fields(fields, version)
