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

# The start of a text that shows its format and separator, even below a long preamble.
OPENING_CHARACTERS = 1 << 18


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


def lines_of(data: bytes, encoding: str) -> Iterator[str]:
    """The file's lines, with any kind of line end as a line feed. The whole text is never held."""
    try:
        stream = io.TextIOWrapper(io.BytesIO(data), encoding)
        for number, line in enumerate(iter(lambda: stream.readline(limits.LONGEST_LINE), ""), 1):
            limits.check_line(number, len(line))
            if "\0" in line:
                raise DataError(
                    f"Line {number} holds binary data (a zero byte), not text. Check the encoding, "
                    "or save the data again as CSV or .xlsx."
                )
            yield line.removeprefix("\ufeff")
    except LookupError:
        raise DataError(f"{quoted(encoding)} is not a known encoding. Choose another.") from None
    except UnicodeError:
        raise DataError(
            f"The file is not {ENCODINGS.get(encoding, encoding)} text: it is binary, cut off or "
            "in another encoding. Choose another encoding, or save it again as UTF-8."
        ) from None


def take_opening(lines: Iterator[str]) -> list[str]:
    """Take the first lines, of which there is always one."""
    opening, size = [], 0
    for line in lines:
        opening.append(line)
        if (size := size + len(line)) > OPENING_CHARACTERS:
            break
    return opening or [""]
