"""What KaTeX and MathJax accept and math-core doesn't, in terms that it does."""

import re
from collections.abc import Callable
from itertools import zip_longest
from typing import NamedTuple

from pinpress.patterns import regex

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"  # braces, four deep
_NUMBERED = r"\\begin\{(?:equation|align|gather|multline)\*?\}"
_INNERMOST = regex(
    rf"(?s)\\begin\{{(?:(?!\\begin).)*?\\end\{{[\w*]+\}}|\\(?:substack|displaylines)\s*{_GROUP}"
)
_DEFINITION = regex(
    r"\\(?P<how>(?:re)?newcommand|providecommand|DeclareMathOperator|g?def)(?P<star>\*?)\s*"
    r"\{?\s*(?P<name>\\(?:[A-Za-z]+|.))\s*\}?\s*(?:\[(?P<count>\d)\]|(?P<marks>(?:#\d)*))\s*"
    rf"(?P<default>\[[^\]]*\])?\s*(?P<body>{_GROUP})"
)

MACROS = {
    **dict.fromkeys(("mbox", "hbox"), r"\text{#1}"),
    **dict.fromkeys(("mathclap", "mathllap", "mathrlap", "lefteqn", "ensuremath", "smash"), "{#1}"),
    **dict.fromkeys(("hfill", "protect", "allowbreak"), ""),
    **dict.fromkeys(
        "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge".split(), ""
    ),
    "pmb": r"\boldsymbol{#1}",
    "mathbbm": r"\mathbb{#1}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "cancelto": r"\cancel{#2}^{#1}",
    "colorbox": r"\textcolor{#1}{\boxed{\text{#2}}}",
    "mathds": r"\mathbb{#1}",
    "displaylines": r"\begin{gathered}#1\end{gathered}",
    # From the physics package.
    **{name: rf"\operatorname{{{name}}}" for name in ("tr", "Tr")},
    **dict.fromkeys(("vb", "vectorbold"), r"\mathbf{#1}"),
    "abs": r"\left|#1\right|",
    "norm": r"\left\|#1\right\|",
    "dd": r"\mathrm{d}",
}


def _text(found: re.Match[str]) -> str:
    """Math within text comes out of it, and what has no meaning in text is escaped."""
    parts = re.split(r"(?<!\\)\$", found[2][1:-1])
    if len(parts) % 2 == 0:
        parts = [r"\$".join(parts)]
    words = (re.sub(r"\\?([_%&]|#(?!\d))", r"\\\1{}", part) for part in parts[::2])
    pairs = zip_longest(words, parts[1::2], fillvalue="")
    pieces = [(f"{found[1]}{{{text}}}" if text else "") + math for text, math in pairs]
    return pieces[0] if len(pieces) == 1 and pieces[0] else f"{{{''.join(pieces)}}}"


def _colour(found: re.Match[str]) -> str:
    digits = found[2] if len(found[2]) == 6 else "".join(digit * 2 for digit in found[2])
    return rf"\{found[1]}[HTML]{{{digits}}}"


def _two_columns(found: re.Match[str]) -> str:
    rows = re.sub(r"&((?:[^&\\]|\\[^\\])*)&", r"&\1", found[2])
    return rf"\begin{{align{found[1]}}}{rows}\end{{align{found[1]}}}"


# Each is a pattern, what it becomes, and an example.
REWRITES: tuple[tuple[str, str | Callable[[re.Match[str]], str], str], ...] = (
    (r"\\require\{\w+\}", "", r"\require{cancel} x"),
    (r"\\(\\\{[^{}]*)\\(\\\})", r"\1\2", r"\\{0, 1\\}"),  # escaped once more, for GitHub
    (r"(?<=\d)%", r"\\%", "5% + 1"),
    (r"\\(?=\s*\Z|[\n\t])", r"\\ ", "a\\\nb"),
    (
        r"\\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?|\\(?:newline|cr)(?![A-Za-z])",
        r"\\\\",
        r"a \\[2pt] b \newline c",
    ),
    (r"\\colorbox\{#\w+\}", r"\\fbox", r"\colorbox{#eee}{a}"),
    (r"\\((?:text)?color)\{#([0-9A-Fa-f]{6}|[0-9A-Fa-f]{3})\}", _colour, r"\color{#f00} x"),
    (r"\\(?:colorbox\{\w+\}|fbox)\{\$([^$]*)\$\}", r"\\boxed{\1}", r"\colorbox{red}{$x^2$}"),
    (rf"(\\(?:text(?:rm|bf|it|tt|sf)?|[mh]box))\s*({_GROUP})", _text, r"\text{if $x>0$, a_b}"),
    (r"\\operatorname\*?(?=\{\\[A-Za-z]+\{)", r"\\mathop", r"\operatorname{\mathsf{SWAP}}"),
    (r"\{split\}", "{aligned}", r"\begin{split} a &= b \end{split}"),
    (
        r"\{align(ed)?at(\*?)\}(?:\{\d\})?",
        r"{align\1\2}",
        r"\begin{alignat}{2} a &= b \end{alignat}",
    ),
    (r"\{flalign", "{align", r"\begin{flalign} a &= b \end{flalign}"),
    (
        r"(?s)\\begin\{eqnarray(\*?)\}(.*?)\\end\{eqnarray\*?\}",
        _two_columns,
        r"\begin{eqnarray} a &=& b \end{eqnarray}",
    ),
    (
        r"(?s)\\begin\{smallmatrix\}(.*?)\\end\{smallmatrix\}",
        r"{\\scriptstyle\\begin{matrix}\1\\end{matrix}}",
        r"\begin{smallmatrix} a \end{smallmatrix}",
    ),
)
_COMPILED = [(regex(pattern), replacement) for pattern, replacement, _ in REWRITES]


def rewritten(latex: str) -> str:
    for pattern, replacement in _COMPILED:
        latex = pattern.sub(replacement, latex)
    return latex


class Definition(NamedTuple):
    start: int
    name: str
    latex: str


def split_definitions(latex: str) -> tuple[list[Definition], str]:
    r"""Each macro as a `\def`, which may replace any other, and the formula without them."""
    definitions = []
    for found in _DEFINITION.finditer(latex):
        body, name = rewritten(found["body"]), found["name"]
        marks = found["marks"] or "".join(f"#{n + 1}" for n in range(int(found["count"] or 0)))
        if found["how"] == "DeclareMathOperator":
            named = re.fullmatch(r"\{(?:[\w -]|\\[,;! ])*\}", body)
            body = (
                rf"{{\operatorname{found['star']}{body}}}"
                if named
                else rf"{{\mathop{{\mathrm{body}}}}}"
            )
        kept = found["default"] or found["how"] == "providecommand"
        definitions.append(
            Definition(found.start(), name, found[0] if kept else rf"\def{name}{marks}{body}")
        )
    return definitions, _DEFINITION.sub(lambda found: " " * len(found[0]), latex)


def laid_out(latex: str) -> str:
    """A displayed formula, with its lines, tags and labels where amsmath would have them."""
    latex = latex.strip()
    marks = rf"\\(?:tag\*?|label)\s*{_GROUP}"
    whole = re.fullmatch(
        r"(?s)\\begin\{(\w+)(\*?)\}(.*)\\end\{\1\2\}", re.sub(marks, "", latex).strip()
    )
    name, star = whole.group(1, 2) if whole else ("", "")
    if name in ("aligned", "gathered") and len(re.findall(r"\\tag", latex)) > 1:
        return latex.replace(f"{{{name}}}", f"{{{name[:-2]}*}}")
    if name in ("align", "gather", "multline") and (
        not star or "\\tag" in latex or "\\label" not in latex
    ):
        inner, end, outside = latex.rpartition(rf"\end{{{name}{star}}}")
        return inner + outside + end
    if not whole and re.search(_NUMBERED, latex):
        return latex
    found, body = re.findall(marks, latex), re.sub(marks, "", latex)
    if whole and name in ("equation", "align", "gather", "multline"):
        body = whole[3]
    outer = _outside_environments(body)
    if "&" in outer or re.search(r"\\\\\s*\S", outer):
        lines = "aligned" if "&" in outer else "gathered"
        if not whole and len(re.findall(r"\\tag", latex)) > 1:
            return rf"\begin{{{lines[:-2]}*}}{latex}\end{{{lines[:-2]}*}}"
        body = rf"\begin{{{lines}}}{body}\end{{{lines}}}"
    numbered = found or (name == "equation" and not star)
    return rf"\begin{{equation}}{body}{''.join(found)}\end{{equation}}" if numbered else body


def _outside_environments(latex: str) -> str:
    """What is left of a formula without the parts that have rows and columns of their own."""
    latex, removed = re.sub(r"(\\\\)|\\[&{}]", r"\1", latex), 1
    while removed:
        latex, removed = _INNERMOST.subn("", latex)
    return latex
