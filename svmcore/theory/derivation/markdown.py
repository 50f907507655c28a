"""A derivation as Markdown with $…$ mathematics, for the page and for notebooks."""

import re
from collections.abc import Callable, Iterable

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
    unbroken,
)

Literal = Callable[[str], str]  # keeps the user's text literal in one dialect of Markdown

MAX_COLUMNS = 10  # besides the first; a wider table continues below
# Wrapped lines of mathematics would touch, so tall parts carry some space above and below.
_STRUT = r"\rule[-0.95em]{0pt}{2.5em}"
_TALL = (r"\frac", r"\sum")
_MATH = re.compile(r"\$([^$]+)\$([.,]?)")  # with the stop that could be left on a line of its own


def code_span(name: str) -> str:
    """Literal in any Markdown: neither its markup nor MathJax looks inside a code span."""
    fence = "`" * (1 + max(map(len, re.findall("`+", name)), default=0))
    return f"{fence} {name} {fence}"


def to_markdown(sections: Iterable[Section], literal: Literal = code_span) -> str:
    """The whole derivation. Each detail is folded, where the reader supports HTML."""
    parts = []
    for section in sections:
        parts += [f"### {section.title}", *(block_markdown(b, literal) for b in section.argument)]
        parts += [f"#### {NUMBERS_TITLE}", *(block_markdown(b, literal) for b in section.numbers)]
    return "\n\n".join(parts)


def block_markdown(block: Block, literal: Literal = code_span) -> str:
    match block:
        case Text():
            return runs_markdown(block.runs, literal)
        case Formula():
            # Inline mathematics wraps on a narrow screen, where a display would be cut off.
            parts = (part + _STRUT * any(t in part for t in _TALL) for part in block.parts)
            return f"${Formula(tuple(parts)).tex}$"
        case Table():
            return "\n\n".join(_table(table, literal) for table in block.slices(MAX_COLUMNS))
        case Code():
            return f"```python\n{block.source}```"
        case Detail():
            inner = (block_markdown(part, literal) for part in block.blocks)
            return "\n\n".join([f"<details><summary>{block.title}</summary>", *inner, "</details>"])


def runs_markdown(runs: Iterable[Run], literal: Literal = code_span) -> str:
    def whole(math: re.Match[str]) -> str:
        return f"${unbroken(math[1] + math[2])}$"

    return "".join(
        literal(str(run)) if isinstance(run, Name) else _MATH.sub(whole, run) for run in runs
    )


def _table(table: Table, literal: Literal) -> str:
    def line(cells: Iterable[Run]) -> str:
        written = (runs_markdown([cell], literal).replace("|", r"\|") for cell in cells)
        return f"| {' | '.join(written)} |"

    rows = zip(*table.columns.values(), strict=True)
    return "\n".join([line(table.columns), "|---" * len(table.columns) + "|", *map(line, rows)])
