"""A derivation as an answer key that plain pdflatex compiles."""

import re
import unicodedata
from collections.abc import Iterable

from svmcore.theory.derivation.document import (
    NUMBERS_TITLE,
    Block,
    Formula,
    Name,
    Run,
    Section,
    Table,
    Text,
)

MAX_COLUMNS = 6  # besides the first; a wider table continues below

# \fallback gives a character a stand-in only where LaTeX has no glyph for it.
_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\usepackage[utf8]{inputenc}
\usepackage{lmodern,amsmath,array,booktabs}
\usepackage[a4paper,margin=22mm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\renewcommand{\arraystretch}{1.1}
\raggedright
\newcommand{\formula}[1]{\nopagebreak{\centering\setlength{\lineskip}{6pt}$#1$\par}}
\newcommand{\codepoint}[1]{{\scriptsize[U+#1]}\allowbreak}
\newcommand{\fallback}[3]{\ifdefined\DeclareUnicodeCharacter
  \ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{#3}\fi\fi}"""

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
_STAND_INS = {
    "−": r"\ensuremath{-}",
    **{chr(0x2080 + digit): rf"\textsubscript{{{digit}}}" for digit in range(10)},
}


def to_latex(sections: Iterable[Section], title: str) -> str:
    """`title` names the data, and may be the user's text."""
    lines = [rf"{{\LARGE\bfseries SVM answer key\par}}{{\large {_runs([Name(title)])}\par}}"]
    for section in sections:
        lines += [rf"\section*{{{section.title}}}", *map(_block, section.argument)]
        lines += [rf"\subsubsection*{{{NUMBERS_TITLE}}}", *map(_block, section.numbers)]
    body = "\n\n".join(lines)
    fallbacks = [_fallback(mark) for mark in sorted(set(body)) if not mark.isascii()]
    return "\n".join([_PREAMBLE, *fallbacks, r"\begin{document}", body, r"\end{document}", ""])


def _fallback(mark: str) -> str:
    code = f"{ord(mark):04X}"
    stand_in = _STAND_INS.get(mark, rf"\codepoint{{{code}}}")
    return rf"\fallback{{{mark}}}{{{code}}}{{{stand_in}}}"


def _block(block: Block) -> str:
    match block:
        case Text():
            return _runs(block.runs)
        case Formula():
            return rf"\formula{{{block.tex}}}"
        case Table():
            return "\n\n".join(map(_table, block.slices(MAX_COLUMNS)))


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
        else re.sub(r"\*\*(.+?)\*\*", r"\\textbf{\1}", run)
        for run in runs
    )


def _literal(name: str) -> str:
    return "".join(
        _ESCAPES.get(mark, mark) if mark.isprintable() else rf"\codepoint{{{ord(mark):04X}}}"
        for mark in unicodedata.normalize("NFC", name)
    )
