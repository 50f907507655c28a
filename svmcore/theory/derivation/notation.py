"""Numbers, vectors and sums in the TeX that both KaTeX and pdflatex read."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from svmcore.wording import number

Number = Fraction | float

MAX_NUMERATOR = 99_999
MAX_DENOMINATOR = 999  # past this, a fraction says less than its decimal
GIVEN_DIGITS = 7  # enough for half the product of two coordinates such as 4.25
MAX_COORDINATES = 4  # of a row; more would not fit in a table on a phone
MAX_WEIGHTS = 30  # of w, and terms of the model, which may run over several lines
MAX_SIMPLIFIED = 100  # the largest whole factor that is looked for under a root

HALF_NORM = r"\tfrac12 \|\mathbf w\|^2"
AGREEMENT = r"y_i f(\mathbf x_i)"
BALANCE = r"\sum_i \alpha_i y_i = 0"


def tex(value: Number, digits: int = 4) -> str:
    """A fraction if the value is exact and short, and otherwise a rounded decimal."""
    if is_short(value):
        top, under = value.as_integer_ratio()
        return str(top) if under == 1 else rf"{'-' * (top < 0)}\frac{{{abs(top)}}}{{{under}}}"
    plain = number(float(value), digits).replace("−", "-").replace(",", "{,}")
    mantissa, _, exponent = plain.partition("e")
    return rf"{mantissa}{{\times}}10^{{{exponent}}}" if exponent else plain.replace("∞", r"\infty")


def given(value: Number, digits: int = 4) -> str:
    """A value from the data. A short decimal stays as the user wrote it."""
    if float(f"{float(value):.{GIVEN_DIGITS}g}") == float(value):
        return tex(float(value), GIVEN_DIGITS)
    return tex(value, digits)


def is_short(value: Number) -> bool:
    return (
        isinstance(value, Fraction)
        and abs(value.numerator) <= MAX_NUMERATOR
        and value.denominator <= MAX_DENOMINATOR
    )


def root(square: Number) -> str:
    """√square, with its decimal where it is a surd."""
    if not is_short(square):
        return tex(math.sqrt(square))
    whole = Fraction(*map(math.isqrt, square.as_integer_ratio()))
    if whole**2 == square:
        return tex(whole)
    return rf"\sqrt{{{tex(square)}}} \approx {tex(math.sqrt(square))}"


def times_root(factor: Number, square: Number) -> str:
    """factor × √square: a surd in its simplest form if both are exact, and otherwise a decimal."""
    if not (is_short(factor) and is_short(square)):
        return tex(factor * math.sqrt(square))
    top, under = square.as_integer_ratio()
    whole = max(n for n in range(1, MAX_SIMPLIFIED + 1) if top * under % n**2 == 0)
    factor, rest = factor * Fraction(whole, under), top * under // whole**2
    if rest == 1 or not factor:
        return tex(factor)
    return signed_sum([(tex(factor), rf"\sqrt{{{rest}}}")])[0].replace("- ", "-")


def bracketed(written: str) -> str:
    """Safe to put after a minus sign."""
    return rf"\left({written}\right)" if written.startswith("-") else written


def vector(entries: Sequence[str], length: int) -> str:
    """The first entries of a vector of `length`."""
    if length == 1:
        return entries[0]
    shown = [*entries, *[r"\dots"] * (length > len(entries))]
    inside = r",\,\allowbreak ".join(shown)
    return rf"\left({inside}\right)" if r"\frac" in inside else f"({inside})"


def alpha_of(row: object) -> str:
    return sub(r"\alpha", row)


def x_of(row: object) -> str:
    return rf"\mathbf {sub('x', row)}"


def sub(symbol: str, *indexes: object) -> str:
    return f"{symbol}_{{{','.join(map(str, indexes))}}}"


def signed_sum(terms: Iterable[tuple[str, str]], more: bool = False) -> list[str]:
    """A formula's parts for Σ coefficient × symbol. `more` says that terms were left out."""
    parts = []
    for coefficient, symbol in terms:
        size = coefficient.removeprefix("-")
        if size != "0":
            term = symbol if size == "1" and symbol else rf"{size}\,{symbol}".removesuffix(r"\,")
            parts.append(f"{'+' if size == coefficient else '-'} {term}")
    parts += [r"+ \cdots"] * more
    return [parts[0].removeprefix("+ "), *parts[1:]] if parts else ["0"]


def equals(left: str, parts: Sequence[str]) -> list[str]:
    """`left` = a sum, with no break straight after the sign."""
    return [f"{left} = {parts[0]}".strip(), *parts[1:]]


def listed(items: Sequence[str]) -> list[str]:
    """A formula's parts for several statements in a row."""
    return [*(rf"{item},\quad" for item in items[:-1]), *items[-1:]]


def cells(values: Iterable[Number]) -> list[str]:
    """A table's column. A stacked fraction would be tiny there."""
    return [f"${value if is_short(value) else tex(value)}$" for value in values]
