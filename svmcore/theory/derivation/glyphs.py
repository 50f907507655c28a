"""How LaTeX prints the characters of users' names that its default fonts lack.

Greek and Cyrillic can come from the mathematics and AMS fonts, which every installation has.
Other scripts need a font: pdflatex takes Japanese, Chinese and Korean from the CJK package, and
xelatex and lualatex take any script from the first of FONTS that has it. Only with no such font is
a code point printed.
"""

import unicodedata

FONTS = (
    *("DejaVu Serif", "FreeSerif", "Noto Serif CJK JP", "Arial Unicode MS", "Arial"),
    *("HaranoAjiMincho-Regular.otf", "FandolSong-Regular.otf", "Yu Gothic", "Malgun Gothic"),
)
# Each of the CJK package's font families holds the characters of one national encoding.
CJK_FAMILIES = {"shift_jis": "min", "gb2312": "gbsn", "big5": "bsmi", "iso2022_kr": "mj"}

_MACROS = r"""% \standin{character}{its code}{what to print if no font has it}
\newcommand{\codepoint}[1]{{\scriptsize[U+#1]}}
\newcommand{\cyrillic}[1]{{\font\amscyr=wncyr10 at 1em \amscyr#1}}
\ifpdftex
  \newcommand{\standin}[3]{\ifcsname u8:\detokenize{#1}\endcsname\else
    \DeclareUnicodeCharacter{#2}{#3}\fi}
  \IfFileExists{CJKutf8.sty}{\usepackage{CJKutf8}}{}
  \newcommand{\cjk}[3]{\IfFileExists{c70#1.fd}
    {\begin{CJK}{UTF8}{#1}\Unicode{"#2}{"#3}\end{CJK}}{\codepoint{#2#3}}}
\else
  \newcommand{\cjk}[3]{\codepoint{#2#3}}
  \ExplSyntaxOn
  \clist_new:N \g_key_fonts
  \clist_map_inline:nn {FONTS} {\IfFontExistsTF{#1}{\clist_gput_right:Nn \g_key_fonts {#1}}{}}
  \cs_new_protected:Npn \key_glyph:nn #1#2 {{
    \clist_map_inline:Nn \g_key_fonts {\iffontchar\font"#1\relax\else\fontspec{##1}\fi}
    \iffontchar\font"#1\relax\symbol{"#1}\else#2\fi}}
  \newcommand{\standin}[3]{
    \char_set_catcode_active:n {"#2} \cs_new_protected:cpn {key_#2} {\key_glyph:nn {#2}{#3}}
    \char_set_active_eq:nc {"#2} {key_#2}}
  \ExplSyntaxOff
\fi""".replace("FONTS", ",".join(FONTS).replace(" ", "~"))

# Unicode's names for Greek letters are TeX's, bar these. TeX has none for those that look Latin.
_GREEK = {"λ": r"\lambda", "Λ": r"\Lambda", "ς": r"\varsigma", "ε": r"\varepsilon", "φ": r"\varphi"}
_GREEK |= dict(zip("οΑΒΕΖΗΙΚΜΝΟΡΤΧ", "oABEZHIKMNOPTX", strict=True))
_ACCENTS = {"\u0301": r"\acute", "\u0308": r"\ddot", "\u0300": r"\grave", "\u0342": r"\tilde"}
# The AMS font's letters, in runs from these places. It builds a few more with an accent.
_CYRILLIC_RUNS = {0: "ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁѴѲЅЯюжйёѵѳѕя", 94: "ЬЪ", 126: "ьъ"}
_CYRILLIC_RUNS |= {65: "АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ", 97: "абцдефгхијклмнопчрстувщшыз"}
_CYRILLIC = {
    letter: rf"\char{place}"
    for start, letters in _CYRILLIC_RUNS.items()
    for place, letter in enumerate(letters, start)
}
_CYRILLIC |= {"Ї": r"\accent32\char4", "ї": r"\accent32\char61"}
_CYRILLIC |= {"Ў": r"\accent64\char85", "ў": r"\accent64\char117"}
_SIGNS = {"−": r"\ensuremath{-}"}
_SIGNS |= {chr(0x2080 + digit): rf"\textsubscript{{{digit}}}" for digit in range(10)}


def stand_ins(body: str) -> list[str]:
    """Lines for the preamble of a document with this body."""
    marks = sorted(mark for mark in set(body) if not mark.isascii())
    return [_MACROS, *(rf"\standin{{{m}}}{{{ord(m):04X}}}{{{_stand_in(m)}}}" for m in marks)]


def _stand_in(mark: str) -> str:
    code = f"{ord(mark):04X}"
    if written := _SIGNS.get(mark) or _greek(mark):
        return written
    if mark in _CYRILLIC:
        return rf"\cyrillic{{{_CYRILLIC[mark]}}}"
    for encoding, family in CJK_FAMILIES.items():
        if unicodedata.east_asian_width(mark) in "WF" and mark.encode(encoding, "ignore"):
            return rf"\cjk{{{family}}}{{{code[:-2]}}}{{{code[-2:]}}}"
    return rf"\codepoint{{{code}}}"


def _greek(mark: str) -> str | None:
    letter, *accents = list(unicodedata.normalize("NFD", mark))
    if not ("α" <= letter <= "ω" or "Α" <= letter <= "Ρ" or "Σ" <= letter <= "Ω"):
        return None
    name = unicodedata.name(letter).split()[-1]
    written = _GREEK.get(letter, f"\\{name.title() if letter.isupper() else name.lower()}")
    for accent in accents:
        written = f"{_ACCENTS.get(accent, '')}{{{written}}}"
    return rf"\ensuremath{{\mathrm{{{written}}}}}"
