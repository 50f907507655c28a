"""From bytes to lines of text, a block at a time."""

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
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
    "euc_jp": "Japanese (EUC-JP)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "latin-1": "Latin-1",
}
# A table has too few words to tell many encodings apart, so the guess is among the commonest.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_GUESSED = ("ascii", *_UNICODE, "cp1252", "cp932", "cp1251")

# Large enough for Arrow to work in bulk, and small enough that a block's copies do not matter.
_BLOCK_CHARACTERS = 1 << 18
# A hundred characters for each column that is allowed.
_LONGEST_LINE = 100 * max(limits.MAX_COLUMNS, 10_000)


def guess_encoding(data: bytes) -> str:
    """One of ENCODINGS, or DataError if the bytes are not text."""
    guess = chardet.detect(
        data, max_bytes=len(data), include_encodings=_GUESSED, compat_names=False
    )
    if guess["encoding"] is None:
        raise DataError(
            f"This is a binary file ({guess['mime_type']}), not a table. Unpack it if it is an "
            "archive, or save the data as CSV or .xlsx."
        )
    return "utf-8" if guess["encoding"] in ("ascii", "utf-8-sig") else guess["encoding"]


def line_blocks(data: bytes, encoding: str) -> Iterator[list[str]]:
    """The file's lines without their line ends, in blocks. The whole text is never held."""
    first_line = 1
    try:
        stream = io.TextIOWrapper(io.BytesIO(data), encoding)
        while text := stream.read(_BLOCK_CHARACTERS):
            rest = stream.readline(_LONGEST_LINE)
            text = (text + rest).removesuffix("\n")
            lines = (text.removeprefix("\ufeff") if first_line == 1 else text).split("\n")
            if "\0" in text:
                line = first_line + text.count("\n", 0, text.index("\0"))
                raise DataError(
                    f"Line {line} holds binary data (a zero byte), not text. Check the encoding, "
                    "or save the data again as CSV or .xlsx."
                )
            first_line += len(lines)
            if len(rest) == _LONGEST_LINE:
                raise DataError(
                    f"Line {first_line - 1} is over {_LONGEST_LINE:,} characters long. "
                    f"A table has one row on each line, and up to {limits.MAX_COLUMNS:,} columns."
                )
            yield lines
    except LookupError:
        raise DataError(f"{quoted(encoding)} is not a known encoding. Choose another.") from None
    except UnicodeError:
        raise DataError(
            f"The file is not {ENCODINGS.get(encoding, encoding)} text: it is binary, cut off or "
            "in another encoding. Unpack it if it is an archive, choose another encoding, or save "
            "it again as UTF-8."
        ) from None
