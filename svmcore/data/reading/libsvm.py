"""LIBSVM's sparse text: a label, then index:value for each feature that is not zero."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data import limits
from svmcore.data.cells import Cells, Note, matches
from svmcore.data.reading.delimited import split_plain
from svmcore.data.reading.grid import WHITE_SPACE
from svmcore.errors import DataError
from svmcore.wording import counted, quoted

LABEL = "label"

_VALUE = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_PAIR = rf"\d+:{_VALUE}"
_LABELS = r"\s*\d+(?:, ?\d+)+"
_LINE_START = re.compile(
    rf"(?:{_LABELS}\s+|\s*(?:[^\s:,;]+\s+)?)(?:qid:\d+\s+)?\d+:[^\s:,;]+(?:\s+\d+:|\s*$)"
)
_IGNORED = re.compile(r"#.*|\sqid:\d+")
# Enough rows to tell this format from a table with a column of times.
_SAMPLE_LINES = 20


def feature_names(first: int, last: int) -> list[str]:
    """The names of features that a file knows only by number."""
    return [f"feature {index}" for index in range(first, last + 1)]


def is_libsvm(lines: list[str]) -> bool:
    """Whether the first lines are mostly of this form. A row of zeros is a bare label."""
    sample = [line.partition("#")[0] for line in lines[: 10 * _SAMPLE_LINES]]
    sample = [line for line in sample if line.strip()][:_SAMPLE_LINES]
    paired = sum(bool(_LINE_START.match(line)) for line in sample)
    bare = sum(bool(re.fullmatch(_VALUE, line.strip())) for line in sample)
    return 2 * paired > len(sample) - bare and paired > 0


def read_libsvm(batches: Iterable[list[str]]) -> Cells:
    """The label column, if the file has labels, and then every feature up to the last one used.

    scikit-learn's reader would not do: it names no line in its errors, and refuses labels that
    are words, rows without a label, and indices out of order.
    """
    parts, labels, row_lines = [], [], []
    skipped, edited = list[int](), list[int]()
    rows, lowest, highest = 0, 1, 0
    for lines, bare in _bare_rows(batches, skipped, edited):
        label, sizes, indices, values = _parse(split_plain(bare, WHITE_SPACE), lines)
        lowest, highest = indices.min(initial=lowest), indices.max(initial=highest)
        parts.append((rows, sizes, indices, values))
        labels.append(label)
        row_lines.append(lines)
        rows, width = rows + len(lines), int(highest - lowest) + 1
        limits.check_size(rows, width, rows * width)

    matrix = np.zeros((rows, highest - lowest + 1))
    while parts:
        first, sizes, indices, values = parts.pop()
        matrix[first + np.repeat(np.arange(len(sizes)), sizes), indices - lowest] = values
    frame = pd.DataFrame(matrix, columns=feature_names(lowest, highest), copy=False)
    label = pa.concat_arrays(labels)
    if labelled := not matches(label, "").all():
        frame.insert(0, LABEL, pd.array(label, "str"))

    notes = []
    if skipped:
        notes.append(Note.at(skipped, f"Skipped {counted(len(skipped), 'empty or comment line')}"))
    if edited:
        notes.append(Note.at(edited, f"Ignored a comment or qid in {counted(len(edited), 'row')}"))
    lines = np.concatenate(row_lines)
    return Cells(frame, lines, "libsvm", notes=tuple(notes), label=LABEL if labelled else None)


def _bare_rows(
    batches: Iterable[list[str]], skipped: list[int], edited: list[int]
) -> Iterator[tuple[NDArray[np.int64], list[str]]]:
    """Each batch's lines and bare rows, adding to the lists the lines skipped and edited."""
    numbers = count(1)
    for batch in batches:
        rows = {}
        for line, number in zip(batch, numbers, strict=False):
            bare = _IGNORED.sub("", line) if "#" in line or "q" in line else line
            if not bare.strip():
                skipped.append(number)
                continue
            if "," in bare and re.match(_LABELS, bare):
                raise DataError(
                    f"This is LIBSVM text whose rows have several labels, as on line {number}. "
                    "A row can be in only one class, so keep one label in each."
                )
            if bare != line:
                edited.append(number)
            rows[number] = bare
        if rows:
            yield np.array(list(rows)), list(rows.values())


def _parse(
    tokens: pa.ListArray, lines: NDArray[np.int64]
) -> tuple[pa.Array, NDArray[np.int64], NDArray[np.int32], NDArray[np.float64]]:
    """Each row's label and number of pairs, then all the indices and all the values."""
    flat, bounds = tokens.flatten(), tokens.offsets.to_numpy()
    first = flat.take(bounds[:-1])
    labelled = ~matches(first, ".*:.*")
    is_pair = np.ones(len(flat), dtype=bool)
    is_pair[bounds[:-1][labelled]] = False
    pairs, sizes = flat.filter(is_pair), np.diff(bounds) - labelled
    owners = np.repeat(np.arange(len(sizes)), sizes)

    def refuse(wrong: NDArray[np.bool_], why: str) -> None:
        if wrong.any():
            at = int(wrong.argmax())
            raise DataError(f"Line {lines[owners[at]]} has {quoted(pairs[at].as_py())}, {why}")

    refuse(~matches(pairs, _PAIR), "where LIBSVM text needs index:value. Correct that line.")
    numbers = pc.split_pattern(pairs, ":").flatten().cast(pa.float64()).to_numpy()
    refuse(
        numbers[::2] > limits.MAX_COLUMNS,
        f"and the limit is {limits.MAX_COLUMNS:,} columns. Keep fewer features.",
    )
    indices = numbers[::2].astype(np.int32)
    places = owners * (limits.MAX_COLUMNS + 1) + indices
    if (np.diff(places) <= 0).any():
        repeated = np.ones(len(places), dtype=bool)
        repeated[np.unique(places, return_index=True)[1]] = False
        refuse(repeated, "a second value for that index. Keep one of them.")
    return pc.if_else(labelled, first, ""), sizes, indices, numbers[1::2].copy()
