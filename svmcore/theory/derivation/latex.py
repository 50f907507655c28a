"""A derivation as an answer key that plain pdflatex compiles."""

import re
import unicodedata
from collections.abc import Iterable

from svmcore.theory.derivation.document import (
    NUMBERS_TITLE,
    Block,
    Code,
    Detail,
    Formula,
    Name,
    Run,
    Section,
    Table,
    Text,
)
from svmcore.theory.derivation.glyphs import stand_ins

MAX_COLUMNS = 6  # besides the first; a wider table continues below
MAX_SHORT_COLUMNS = 10  # where all cells are short, so that a textbook's matrix stays whole
SHORT_CELL = len("$-12.5$")
LONGEST_WORD = 14  # this many of the widest letter fill the column of names

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage{iftex,amsmath,array,booktabs}
\ifpdftex\usepackage[T1]{fontenc}\usepackage{lmodern}\else\usepackage{fontspec}\fi
\usepackage[a4paper,margin=22mm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\renewcommand{\arraystretch}{1.1}
\raggedright
\newcommand{\formula}[1]{\nopagebreak{\centering\setlength{\lineskip}{6pt}$#1$\par}}"""

_NAMES = r">{\raggedright\arraybackslash}p{55mm}"  # a column that wraps
_ESCAPES = {
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    # Braces keep these from forming ligatures, or an argument of the command before them.
    **{mark: f"{{{mark}}}" for mark in "-<>,[]*"},
}


def to_latex(sections: Iterable[Section], title: str) -> str:
    """`title` names the data, and may be the user's text."""
    lines = [rf"{{\LARGE\bfseries SVM answer key\par}}{{\large {_runs([Name(title)])}\par}}"]
    for section in sections:
        lines += [rf"\section*{{{section.title}}}", *map(_block, section.argument)]
        lines += [rf"\subsubsection*{{{NUMBERS_TITLE}}}", *map(_block, section.numbers)]
    body = "\n\n".join(lines)
    return "\n".join(
        [_PREAMBLE, *stand_ins(body), r"\begin{document}", body, r"\end{document}", ""]
    )


def _block(block: Block) -> str:
    match block:
        case Text():
            return _runs(block.runs)
        case Formula():
            return rf"\formula{{{block.tex}}}"
        case Table():
            return "\n\n".join(map(_table, block.slices(_columns_that_fit(block))))
        case Code():
            lines = (rf"\hangindent=2em {_escaped(line)}\par" for line in block.source.splitlines())
            return "\n".join([r"{\ttfamily\footnotesize\setlength{\parskip}{0pt}", *lines, "}"])
        case Detail():
            return "\n\n".join([rf"\subsubsection*{{{block.title}}}", *map(_block, block.blocks)])


def _columns_that_fit(table: Table) -> int:
    cells = [cell for column in list(table.columns.values())[1:] for cell in column]
    short = all(isinstance(cell, str) and len(cell) <= SHORT_CELL for cell in cells)
    return MAX_SHORT_COLUMNS if short else MAX_COLUMNS


def _table(table: Table) -> str:
    def line(cells: Iterable[Run]) -> str:
        return " & ".join(_runs([cell]) for cell in cells) + r" \\"

    columns = table.columns.values()
    shapes = "".join(_NAMES if isinstance(cells[0], Name) else "l" for cells in columns)
    return "\n".join(
        [
            rf"\nopagebreak{{\centering\small\begin{{tabular}}{{{shapes}}}",
            rf"\toprule {line(table.columns)} \midrule",
            *map(line, zip(*columns, strict=True)),
            r"\bottomrule \end{tabular}\par}\medskip",
        ]
    )


def _runs(runs: Iterable[Run]) -> str:
    return "".join(
        _literal(str(run))
        if isinstance(run, Name)
        else re.sub(r"\*\*(.+?)\*\*", r"\\textbf{\1}", run.replace("%", r"\%"))
        for run in runs
    )


def _literal(name: str) -> str:
    """A long word may break after any character, or it would run into the next column."""
    words = unicodedata.normalize("NFC", name).split(" ")
    return " ".join(
        r"\allowbreak{}".join(map(_escaped, word))
        if _width(word) > LONGEST_WORD
        else _escaped(word)
        for word in words
    )


def _width(word: str) -> int:
    """In Latin letters. Any other character may come out as wide as a code point."""
    return sum(1 if mark.isascii() else 4 for mark in word)


def _escaped(text: str) -> str:
    return "".join(
        _ESCAPES.get(mark, mark) if mark.isprintable() else rf"\codepoint{{{ord(mark):04X}}}"
        for mark in text
    )
