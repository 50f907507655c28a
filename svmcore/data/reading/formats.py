"""Which format a file is in, by its content. One that is not read is refused by its name."""

import re
import zipfile
from contextlib import suppress
from itertools import islice

import pyarrow as pa

from svmcore.data.cells import Format
from svmcore.data.reading.libsvm import is_libsvm
from svmcore.errors import DataError

_ZIP = b"PK\x03\x04"
# Listing a zip archive takes memory for each part, and no workbook has so many.
_MOST_PARTS = 20_000
# An OpenDocument file names its kind within this many bytes.
_ZIP_START = 100
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_UNPACK = "Unpack it, and open the table inside."
_EXPORT = "Save the data as CSV or .xlsx."

# How each format's bytes start. A signature of plain letters needs a byte that no table has.
_READ: dict[Format, bytes] = {
    "workbook": rb"PK\x03\x04.*(?:xl/workbook\.xml|mimetypeapplication/[\w.]+\.spreadsheet)"
    rb"|\xd0\xcf\x11\xe0.*(?:W\0o\0r\0k\0b|B)\0o\0o\0k\0\0\0",
    "parquet": rb"PAR1[\0-\x08\x15]",
    "matlab": rb".{124}(?:\0\x01IM|\x01\0MI)",
}
_ARCHIVES = {
    "a zip archive": rb"PK(?:\x03\x04|\x05\x06)",
    "a gzip archive": rb"\x1f\x8b",
    "a bzip2 archive": rb"BZh\d1AY&SY",
    "an xz archive": rb"\xfd7zXZ\0",
    "a Zstandard archive": rb"\x28\xb5\x2f\xfd",
    "a Unix .Z archive": rb"\x1f\x9d",
    "a 7-Zip archive": rb"7z\xbc\xaf",
    "a RAR archive": rb"Rar!\x1a",
    "a tar archive": rb".{257}ustar(?:\0|  \0)",
}
_OTHER_BINARY = {
    "a Word document": rb"PK\x03\x04.*word/document\.xml",
    "a PowerPoint presentation": rb"PK\x03\x04.*ppt/presentation\.xml",
    "an Excel binary workbook (.xlsb)": rb"PK\x03\x04.*xl/workbook\.bin",
    "an Apple Numbers or Pages document": rb"PK\x03\x04.*Index/Document\.iwa",
    "an OpenDocument text or presentation": rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis",
    "a NumPy file (.npy or .npz)": rb"\x93NUMPY|PK\x03\x04.{26}\w+\.npy",
    "a workbook with a password, or an old Office file other than .xls": _OLD_OFFICE,
    "a PDF document": rb"%PDF-\d",
    "a PNG image": rb"\x89PNG",
    "a JPEG image": rb"\xff\xd8\xff",
    "a GIF image": rb"GIF8[79]a",
    "a TIFF image": rb"II\*\0|MM\0\*",
    "a MATLAB 7.3 file (HDF5; one saved with -v7 is read)": rb"MATLAB 7\.3 MAT",
    "an HDF5 file": rb"\x89HDF",
    "a NetCDF file": rb"CDF[\x01\x02\x05]",
    "a Feather or Arrow file": rb"ARROW1\0|FEA1.*FEA1\Z",
    "an SQLite database": rb"SQLite format 3\0",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "an R data file": rb"RD[AX][23]\n|X\n\0\0\0[\x02\x03]",
    "an SPSS file": rb"\$FL[23]@",
    "a Stata file": rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01\0",
    "a SAS file": rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}",
}
_ORANGE_TYPE = r"(?:[cdst]|continuous|discrete|string|time)"
_ORANGE_KIND = rf"(?:{_ORANGE_TYPE}|[^\t\n ]+ [^\t\n]+)"  # a type, or else a list of values
_ORANGE_FLAG = r"(?:class|meta|ignore|weight|[mi])"
_OTHER_TEXT = {
    "JSON data": r'\s*(?:\[\s*)*(?:\{\s*(?:"[^"]*"\s*:|\}|$)|\[\s*(?:\[|\]\s*\Z|\Z))'
    r"|\s*\[(?:\s*\n|[^\n\]]*\]\s*\Z)",
    "HTML or XML": r"(?i)\s*<(?:\?xml|!doctype|!--|html|head|meta|table|svg)",
    "rich text (RTF)": r"\{\\rtf",
    # Below the names come a line of types and a line of flags, or else the names carry them.
    "a table in Orange's format": rf".*\t.*\n(?=(?:.*\t)?{_ORANGE_TYPE}[\t\n])"
    rf"(?>{_ORANGE_KIND}\t)+{_ORANGE_KIND}\n(?:{_ORANGE_FLAG}?\t)+{_ORANGE_FLAG}?\n"
    r"|(?:.*[\t,])?[cmi][CDST]#\w",
    "a Matrix Market file": r"%%MatrixMarket",
    "Octave's text format": r"(?:#.*\n)*# name: .*\n# type: ",
    "a SYLK spreadsheet": r"ID;P.*\n[A-Z]{1,2};[A-Z]",
    "a DIF spreadsheet": r"TABLE\n0,1\n",
    "an SQL script": r"(?i)(?:(?:--|/\*).*\n|\n)*(?:create table|insert into|drop table|pragma) ",
}
# The start of a text that is searched for those signs.
_OPENING_CHARACTERS = 20_000
_ARFF = re.compile(r"\s*@(?:relation|attribute)\s", re.IGNORECASE)


def binary_format(data: bytes | memoryview) -> Format | None:
    """The binary format that these bytes are read as, or None if they may be text."""
    if parts := zip_parts(data):
        # Only the names count, or a workbook inside an archive would pass for the file itself.
        data = bytes(data[:_ZIP_START]) + " ".join(part.filename for part in parts).encode()
    for format, signature in _READ.items():
        if re.match(signature, data, re.DOTALL):
            return format
    # Many documents are zip archives inside, so those come first.
    for signatures, advice in ((_OTHER_BINARY, _EXPORT), (_ARCHIVES, _UNPACK)):
        for name, signature in signatures.items():
            if re.match(signature, data, re.DOTALL):
                raise DataError(f"This is {name}, which cannot be read. {advice}")
    return None


def zip_parts(data: bytes | memoryview) -> list[zipfile.ZipInfo]:
    """What a zip archive says that it holds. Any other file, or a damaged one, has no parts."""
    if data[: len(_ZIP)] != _ZIP:
        return []
    if any(islice(re.finditer(rb"PK\x01\x02", data), _MOST_PARTS, None)):
        raise DataError(f"This is a zip archive of over {_MOST_PARTS:,} files. {_UNPACK}")
    with suppress(Exception), zipfile.ZipFile(pa.BufferReader(data)) as archive:
        return archive.infolist()
    return []


def text_format(opening: list[str]) -> Format:
    """The format of a text that starts with these lines."""
    start = "".join(opening)[:_OPENING_CHARACTERS]
    for name, signature in _OTHER_TEXT.items():
        if re.match(signature, start):
            raise DataError(f"This is {name}, which cannot be read. {_EXPORT}")
    first = next((line for line in opening if line.strip()[:1] not in ("", "%", "#")), "")
    if _ARFF.match(first):
        return "arff"
    return "libsvm" if is_libsvm(opening) else "text"
