"""From bytes to lines of text."""

import io
from collections.abc import Iterator

import chardet

from svmcore.data import limits
from svmcore.errors import DataError
from svmcore.wording import quoted

# Python's name for each encoding that a preview offers, and a name for people.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE, unmarked",
    "utf-16-be": "UTF-16 BE, unmarked",
    "utf-32": "UTF-32",
    "cp1252": "Western European (Windows-1252)",
    "cp932": "Japanese (Shift-JIS)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1250": "Central European (Windows-1250)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Simplified Chinese (GB18030)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
    "euc_jp": "Japanese (EUC-JP)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "latin-1": "Latin-1",
}
# A table has too few words to tell many encodings apart, so the guess is among the commonest.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_GUESSED = ("ascii", *_UNICODE, "cp1252", "cp1251", "cp932", "gb18030", "big5hkscs", "cp949")

# Enough to show a file's format and for Arrow to work in bulk, and too little to matter in memory.
BATCH_CHARACTERS = 1 << 18


def guess_encoding(data: bytes) -> str:
    """One of ENCODINGS, or DataError if the bytes are not text."""
    guess = chardet.detect(
        data, max_bytes=len(data), include_encodings=_GUESSED, compat_names=False
    )
    if guess["encoding"] is None:
        raise DataError(
            f"This is a binary file ({guess['mime_type']}), which cannot be read. "
            "Save the data as CSV or .xlsx."
        )
    return "utf-8" if guess["encoding"] in ("ascii", "utf-8-sig") else guess["encoding"]


def line_batches(data: bytes, encoding: str) -> Iterator[list[str]]:
    """The file's lines, each ending in a line feed, in batches. The whole text is never held."""
    count = 0
    try:
        stream = io.TextIOWrapper(io.BytesIO(data), encoding)
        while lines := stream.readlines(BATCH_CHARACTERS):
            lines[0] = lines[0].removeprefix("\ufeff")
            if "\0" in "".join(lines):
                line = next(n for n, line in enumerate(lines, count + 1) if "\0" in line)
                raise DataError(
                    f"Line {line} holds binary data (a zero byte), not text. Check the encoding, "
                    "or save the data again as CSV or .xlsx."
                )
            count += len(lines)
            # A very long line fills its batch, and so is the last in it.
            limits.check_line(count, len(lines[-1]))
            yield lines
    except LookupError:
        raise DataError(f"{quoted(encoding)} is not a known encoding. Choose another.") from None
    except UnicodeError:
        raise DataError(
            f"The file is not {ENCODINGS.get(encoding, encoding)} text: it is binary, cut off or "
            "in another encoding. Choose another encoding, or save it again as UTF-8."
        ) from None
