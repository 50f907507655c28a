"""Small files in the binary formats, made in memory."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.io

# One sheet, saved by LibreOffice Calc 7.4 in the German and the French locale.
LIBREOFFICE = Path(__file__).with_name("libreoffice")


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def workbook(hidden=(), merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    return written(book.save)


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            how = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            archive.writestr(name, content, how)
    return file.getvalue()


def parquet(columns, **options):
    return written(lambda file: pq.write_table(pa.table(columns), file, **options))


def matlab(compress=False, **variables):
    return written(lambda file: scipy.io.savemat(file, variables, do_compression=compress))
