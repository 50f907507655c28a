"""What the stored files share: how one is recognised, and how it is written."""

import re
import secrets
import shutil
from pathlib import Path


def declares(content: bytes | memoryview, format: str) -> bool:
    """Whether this is JSON, whole or not, that gives this as its format."""
    return bool(re.match(rb'(?s)\W{0,9}?\{.*?"format"\s*:\s*"%s"' % format.encode(), content))


def write_whole(path: Path, content: bytes) -> None:
    """If this fails, whatever was at `path` is still there."""
    if path.exists() and not path.is_file():  # a pipe or a terminal cannot be replaced
        path.write_bytes(content)
        return
    path = path.resolve()
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
