"""LIBSVM's sparse text: a label, then index:value for each feature that is not zero."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data import limits
from svmcore.data.columns import Convention, read_column
from svmcore.data.delimited import WHITE_SPACE, split_plain
from svmcore.data.grid import check_lines, matches
from svmcore.data.table import Note, ReadOptions, Table
from svmcore.errors import DataError
from svmcore.wording import counted, quoted

LABEL = "label"

_VALUE = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_PAIR = rf"\d+:{_VALUE}"
_LINE_START = re.compile(r"\s*(?:[^\s:,;]+\s+(?:qid:\d+\s+)?)?(\d+):[^\s:,;]+(?:\s+\d+:|\s*$)")
_IGNORED = re.compile(r"#.*|\sqid:\d+")
_SAMPLE_LINES = 20


def feature_name(index: int) -> str:
    """The column that holds an index."""
    return f"feature {index}"


def is_libsvm(lines: list[str]) -> bool:
    """Whether the first lines are mostly of this form. A row of zeros is a bare label."""
    sample = [line.partition("#")[0] for line in lines[: 10 * _SAMPLE_LINES]]
    sample = [line for line in sample if line.strip()][:_SAMPLE_LINES]
    paired = sum(bool(_LINE_START.match(line)) for line in sample)
    bare = sum(bool(re.fullmatch(_VALUE, line.strip())) for line in sample)
    return 2 * paired > len(sample) - bare and paired > 0


def read_libsvm(blocks: Iterable[list[str]], encoding: str) -> Table:
    """The label column, if the file has labels, and then every feature up to the last one used."""
    parts, labels, row_lines, skipped, edited = [], [], [], [], []
    first_line, rows, lowest, highest = 1, 0, 1, 0
    for block in blocks:
        lines = np.arange(first_line, first_line + len(block))
        first_line += len(block)
        check_lines(first_line)
        bare = [_IGNORED.sub("", s) if "#" in s or "q" in s else s for s in block]
        used = np.array([bool(line.strip()) for line in bare])
        skipped.append(lines[~used])
        edited.append(lines[used & [a is not b for a, b in zip(bare, block, strict=True)]])
        if not used.any():
            continue
        tokens = split_plain(bare, WHITE_SPACE).filter(used)
        label, sizes, indices, values = _parse(tokens, lines[used])
        rows += len(tokens)
        lowest, highest = indices.min(initial=lowest), indices.max(initial=highest)
        width = int(highest - lowest) + 1
        limits.check_size(rows, width, rows * width)
        parts.append((sizes, indices, values))
        labels.append(label)
        row_lines.append(lines[used])

    matrix = np.zeros((rows, highest - lowest + 1))
    row = 0
    while parts:
        sizes, indices, values = parts.pop(0)
        matrix[row + np.repeat(np.arange(len(sizes)), sizes), indices - lowest] = values
        row += len(sizes)
    names = [feature_name(index) for index in range(lowest, highest + 1)]
    frame = pd.DataFrame(matrix, columns=names, copy=False)

    lines = np.concatenate(row_lines)
    notes = []
    if (empty := np.concatenate(skipped)).size:
        notes.append(Note.at(empty, f"Skipped {counted(len(empty), 'empty or comment line')}"))
    if (cut := np.concatenate(edited)).size:
        notes.append(Note.at(cut, f"Ignored a comment or qid in {counted(len(cut), 'row')}"))
    text = pa.concat_arrays(labels)
    if not matches(text, "").all():
        column = read_column(text, lines, LABEL, Convention(".", chosen=True, doubtful=False))
        numbers = column.numbers
        frame.insert(0, LABEL, pd.array(column.text, "str") if numbers is None else numbers)
        notes += column.notes
    return Table(frame, tuple(notes), lines, ReadOptions(encoding=encoding), "libsvm")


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
