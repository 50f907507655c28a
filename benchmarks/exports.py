"""A seeded table of customers as a business would export it, in each format that is read."""

import io
import zipfile
from collections.abc import Callable
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
from scipy.io import savemat

REGIONS = ["North", "South", "East", "West", "Île-de-France", "Overseas, other"]
PLANS = ["basic", "plus", "family", "business"]
GAP_SHARE = 0.05

_OFFICE = "http://schemas.openxmlformats.org"
_RELATION = f"{_OFFICE}/officeDocument/2006/relationships"


def customers(rows: int, seed: int = 0) -> pd.DataFrame:
    """An identifier, a date, six numbers, three categories and a noisy label, with gaps."""
    random = np.random.RandomState(seed)
    frame = pd.DataFrame(
        {
            "customer id": [f"C{number:07d}" for number in random.permutation(rows)],
            "joined": (np.datetime64("2015-01-01") + random.randint(3650, size=rows)).astype(str),
            "age": random.randint(18, 90, rows),
            "income": random.lognormal(10.5, 0.5, rows).round(2),
            "balance": random.normal(1000, 800, rows).round(2),
            "usage": random.gamma(2, 20, rows).round(1),
            "calls": random.poisson(2, rows),
            "rating": random.uniform(1, 5, rows).round(2),
            "region": random.choice(REGIONS, rows),
            "plan": random.choice(PLANS, rows),
            "newsletter": random.choice(["yes", "no"], rows),
        }
    )
    risk = 0.5 * frame["calls"] - frame["rating"] + (frame["plan"] == "basic")
    risk += ((frame["age"] - 50) / 25) ** 2 + random.normal(0, 1, rows)
    for name in ("income", "rating", "region"):
        frame[name] = frame[name].mask(random.rand(rows) < GAP_SHARE)
    return frame.assign(churn=np.where(risk > 0.3, "yes", "no"))


def wide_csv(rows: int, columns: int) -> bytes:
    """Measurements of few samples, as of genes or spectra."""
    random, text = np.random.RandomState(0), io.BytesIO()
    table = np.column_stack([random.randn(rows, columns), np.arange(rows) % 2])
    header = ",".join([*(f"g{index}" for index in range(columns)), "class"])
    np.savetxt(text, table, ["%.3f"] * columns + ["%d"], ",", header=header, comments="")
    return text.getvalue()


def _csv(frame: pd.DataFrame) -> bytes:
    return frame.to_csv(index=False).encode()


def _german_csv(frame: pd.DataFrame) -> bytes:
    """With a title, decimal commas, and amounts such as 1.234,50 €."""
    marks = str.maketrans(",.", ".,")
    amounts = [f"{value:,.2f} €".translate(marks) for value in frame["balance"]]
    text = frame.assign(balance=amounts).to_csv(index=False, sep=";", decimal=",")
    return f"Kunden\n\n{text}".encode("cp1252")


def _xlsx(frame: pd.DataFrame) -> bytes:
    """The fewest parts that make a workbook. A library would take a minute over the largest."""

    def cell(value: object) -> str:
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return "<c/>" if pd.isna(value) else f"<c><v>{value}</v></c>"

    def relation(kind: str, target: str) -> str:
        link = f'<Relationship Id="r" Type="{_RELATION}/{kind}" Target="{target}"/>'
        return f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">{link}</Relationships>'

    rows = [frame.columns, *frame.itertuples(index=False)]
    sheet = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    parts = {
        "_rels/.rels": relation("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": relation("worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{_RELATION}"><sheets>'
        '<sheet name="Customers" sheetId="1" r:id="r"/></sheets></workbook>',
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{sheet}</sheetData></worksheet>",
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return file.getvalue()


def _arff(frame: pd.DataFrame) -> bytes:
    lines = ["@relation customers"]
    for name, column in frame.items():
        kind = "numeric" if column.dtype.kind in "if" else "string"
        if kind == "string" and column.nunique() <= len(REGIONS):
            kind = "{" + ",".join(f"'{value}'" for value in column.dropna().unique()) + "}"
        lines.append(f"@attribute '{name}' {kind}")
    rows = frame.to_csv(index=False, header=False, na_rep="?", quotechar="'")
    return "\n".join([*lines, "@data", rows]).encode()


def _matrix(frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """For the formats that hold only numbers."""
    X = pd.get_dummies(frame.drop(columns=["customer id", "joined", "churn"])).fillna(0)
    return X.to_numpy(float), (frame["churn"] == "yes").to_numpy(float)


def _libsvm(frame: pd.DataFrame) -> bytes:
    X, y = _matrix(frame)
    pairs = (" ".join(f"{at}:{x:g}" for at, x in enumerate(row, 1) if x) for row in X.tolist())
    return "".join(f"{label:g} {row}\n" for label, row in zip(y, pairs, strict=True)).encode()


def _matlab(frame: pd.DataFrame) -> bytes:
    file = io.BytesIO()
    savemat(file, dict(zip("Xy", _matrix(frame), strict=True)))
    return file.getvalue()


FORMATS: dict[str, Callable[[pd.DataFrame], bytes]] = {
    "CSV": _csv,
    "German CSV": _german_csv,
    ".xlsx": _xlsx,
    "Parquet": pd.DataFrame.to_parquet,
    "ARFF": _arff,
    "LIBSVM": _libsvm,
    "MATLAB": _matlab,
}
