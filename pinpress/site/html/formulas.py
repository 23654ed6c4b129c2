"""Turns a post's LaTeX into MathML."""

import re
from itertools import accumulate

from pinpress import limits
from pinpress.model.documents import Node, Source
from pinpress.model.problems import SiteError

# MathML Core allows these on any element, and the HTML validator only on some. CSS restores them.
_STYLED = re.compile(r"<(?!math|mstyle)\w+ [^>]*?(?:displaystyle|scriptlevel)=[^>]*>")
_FITS_A_PHONE = 24  # symbols


class Formulas:
    """One for each post, so that equation numbers and `\\newcommand` run through it."""

    def __init__(self, source: Source) -> None:
        from math_core import LatexToMathML

        self._source = source
        self._converter = LatexToMathML(
            fancy_error=False,
            global_group=True,
            xml_namespace=True,
            allow_unreliable_rendering=True,
            macros={"mbox": r"\text{#1}"},
        )

    def html(self, node: Node) -> str:
        from math_core import LatexError

        latex, display = node.text, "display" in node.attrs
        # The converter recurses in native code, where too much depth is a crash.
        steps = re.findall(
            r"\\left|\\right|\\begin|\\end|\\[a-zA-Z]+(?=\s*\\)|\\.|[{}^_]|[^\\{}\s^_]+", latex
        )
        depth = max(accumulate(map(_depth, steps)), default=0)
        if (
            len(latex) > limits.MATH_CHARS
            or depth > limits.NESTING
            or re.search(r"(?:\\[a-zA-Z]+\s*|[_^]){200}", latex)
        ):
            message = (
                f"the formula is over the limit of {limits.MATH_CHARS:,}"
                f" characters or {limits.NESTING} levels"
            )
            raise SiteError(
                self._source.at(node.start, node.start + 1).problem("bad-math", message, "split it")
            )
        # KaTeX and MathJax take a bare \tag, and `split`, so posts written for them have both.
        tagged = "\\tag" in latex and not re.search(
            r"\\begin\{(equation|align|gather|multline)\*?\}", latex
        )
        opening, closing = (r"\begin{equation}", r"\end{equation}") if tagged else ("", "")
        whole = opening + latex.replace("{split}", "{aligned}") + closing
        try:
            mathml = self._converter.convert_with_global_state(whole, displaystyle=display)
        except LatexError as error:
            found = re.match(r"(\d+): (.*)", str(error), re.S)
            index, message = (
                (max(int(found[1]) - len(opening), 0), found[2]) if found else (0, str(error))
            )
            at = node.offsets[min(index, len(latex) - 1)] if latex else node.start
            word = re.match(r"\\?[A-Za-z]*", self._source.text[at : at + 30])
            raise SiteError(
                self._source.at(at, at + max(1, word.end() if word else 1)).problem(
                    "bad-math",
                    message.strip().removesuffix("."),
                    r"correct the LaTeX; for a dollar sign, write \$",
                )
            ) from None
        mathml = _STYLED.sub(_as_data, mathml)
        if display:
            return f'<span class="formula" tabindex="0">{mathml}</span>'
        if len(re.sub(r"<[^>]*>", "", mathml)) > _FITS_A_PHONE:  # a browser never wraps MathML
            return f'<span class="long-math" tabindex="0">{mathml}</span>'
        return mathml


def _as_data(tag: re.Match[str]) -> str:
    names = "scriptlevel" if tag[0].startswith("<mtable") else "displaystyle|scriptlevel"
    return re.sub(f" ({names})=", r" data-\1=", tag[0])


def _depth(step: str) -> int:
    return (step in ("{", r"\left", r"\begin")) - (step in ("}", r"\right", r"\end"))
