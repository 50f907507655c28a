"""A derivation as a web page that prints: one file, with MathML and no script."""

import re
from collections.abc import Iterable
from functools import cache
from html import escape

from latex2mathml.converter import convert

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

MAX_COLUMNS = 9  # besides the first; a wider table continues below

_BREAK = r"\allowbreak "
_NAMESPACE = ' xmlns="http://www.w3.org/1998/Math/MathML" display="inline"'  # HTML needs neither
_STYLE = """
body { font: 11pt/1.45 Georgia, serif; max-width: 46em; margin: 2em auto; padding: 0 1em; }
h1 { font-size: 1.6em; } h2 { font-size: 1.2em; margin-top: 1.6em; } h3 { font-size: 1em; }
h1, h2, h3, p:has(+ .formula), p:has(+ table) { break-after: avoid; }
article + article { break-before: page; }
@media screen { article + article { border-top: 1px solid #bbb; margin-top: 3em; } }
p, td, h1 { overflow-wrap: anywhere; }
.formula { text-align: center; } .formula math { margin: 0.25em 0; }
table { border-collapse: collapse; margin: 0.8em auto; break-inside: avoid; }
th, td { padding: 0.15em 0.7em; text-align: left; } th { border-bottom: 1px solid; }
mi[mathvariant=bold] { font-weight: bold; text-transform: none; }
@page { margin: 18mm; }
pre { white-space: pre-wrap; font-size: 0.8em; } svg { display: block; margin: 1em auto; }
"""


def to_html(sections: Iterable[Section], title: str) -> str:
    """The answer key. `title` names the data, and may be the user's text."""
    html = Html()
    parts = ["<h1>SVM answer key</h1>", html.blocks([Text((Name(title),))])]
    for section in sections:
        parts += [f"<h2>{section.title}</h2>", html.blocks(section.argument)]
        parts += [f"<h3>{NUMBERS_TITLE}</h3>", html.blocks(section.numbers)]
    return web_page("SVM answer key", ["\n".join(parts)])


def web_page(title: str, articles: Iterable[str]) -> str:
    """Each article starts a new sheet of paper."""
    body = "\n".join(f"<article>{article}</article>" for article in articles)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head>\n<body>{body}</body></html>\n"
    )


class Html:
    """Writes blocks. It remembers each formula, since a set of keys repeats most of them."""

    def __init__(self) -> None:
        self._math = cache(_mathml)

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "\n".join(map(self._block, blocks))

    def _block(self, block: Block) -> str:
        match block:
            case Text():
                return f"<p>{self._runs(block.runs)}</p>"
            case Formula():
                # A browser breaks no line inside MathML, so each piece is a formula of its own.
                whole = re.sub(r"\\(left|right)(?=[()])", "", (_BREAK + "{}").join(block.parts))
                pieces = (self._math(rf"\displaystyle {piece}") for piece in whole.split(_BREAK))
                return f'<p class="formula">{" ".join(pieces)}</p>'
            case Table():
                return "\n".join(map(self._table, block.slices(MAX_COLUMNS)))
            case Code():
                return f"<pre>{escape(block.source)}</pre>"
            case Detail():
                return f"<h3>{block.title}</h3>\n{self.blocks(block.blocks)}"

    def _table(self, table: Table) -> str:
        def line(cells: Iterable[Run], tag: str = "td") -> str:
            return f"<tr>{''.join(f'<{tag}>{self._runs([cell])}</{tag}>' for cell in cells)}</tr>"

        rows = "".join(map(line, zip(*table.columns.values(), strict=True)))
        return f'<table aria-label="{table.title}">{line(table.columns, "th")}{rows}</table>'

    def _runs(self, runs: Iterable[Run]) -> str:
        return "".join(
            f"<bdi>{escape(str(run))}</bdi>" if isinstance(run, Name) else self._prose(run)
            for run in runs
        )

    def _prose(self, run: str) -> str:
        pieces = enumerate(run.split("$"))  # words and mathematics in turn
        written = (self._math(piece) if place % 2 else escape(piece) for place, piece in pieces)
        return re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", "".join(written))


def _mathml(tex: str) -> str:
    tex = tex.replace(_BREAK, "").replace(r"\tfrac12", r"\tfrac{1}{2}")
    written = convert(tex).replace(_NAMESPACE, "")
    # After a bracket, a comma or "=", a minus is a number's sign and takes no space.
    return re.sub(
        r"(&#x000(?:28|2C|3D);</mo>(?:<mspace[^>]*>)?<mo)(?=>&#x02212;)",
        r'\1 form="prefix"',
        written,
    )
