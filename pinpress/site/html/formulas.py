"""Turns a post's LaTeX into MathML."""

import itertools
import re
from html import escape
from itertools import accumulate

from pinpress import limits
from pinpress.model.documents import Source
from pinpress.model.nodes import MathNode, Node
from pinpress.model.problems import Problem
from pinpress.patterns import regex
from pinpress.site.html.inline import InlineValues
from pinpress.site.html.latex_lines import displays_of, stacked
from pinpress.site.html.latex_rewrites import MACROS, laid_out, rewritten, split_definitions
from pinpress.site.html.references import References
from pinpress.site.html.urls import printable

# MathML Core allows these on any element, and the HTML validator only on some. CSS restores them.
_STYLED = regex(r"<(?!math|mstyle)\w+ [^>]*?(?:displaystyle|scriptlevel)=[^>]*>")
_FITS_A_PHONE = 24  # symbols
_TOO_LARGE = (
    f"the formula is over the limit of {limits.MATH_CHARS:,} characters or {limits.NESTING} levels"
)


_LABEL = regex(r"\\label\s*\{([^{}]*)\}")
_REFERENCE = regex(r"\\(eqref|ref)\s*\{([^{}]*)\}")


class Formulas:
    """One for each post, so that equation numbers and macros run through it."""

    def __init__(self, source: Source, references: References, values: InlineValues) -> None:
        from math_core import LatexToMathML

        self._source = source
        self._references = references
        self._values = values
        self._reported: set[str] = set()
        self._converter = LatexToMathML(
            fancy_error=False,
            global_group=True,
            xml_namespace=True,
            allow_unreliable_rendering=True,
            macros=MACROS,
        )
        self.problems: list[Problem] = []

    def html(self, node: MathNode) -> str:
        """One that can't be converted is shown as it was typed."""
        latex = self._values.latex(node)
        try:
            if len(latex) > limits.MATH_CHARS:
                raise ValueError(_TOO_LARGE)
            if self._values.are_known(node):
                return self.convert(self._define(node, latex), node, display=node.display)
        except ValueError as error:
            self._report(node, str(error))
        return escape(printable(self._source.text[node.start : node.end]))

    def convert(self, latex: str, node: Node, *, display: bool) -> str:
        """Raises ValueError."""
        latex += rf"\label{{{label}}}" if (label := node.label) else ""
        labels, cited = _LABEL.findall(latex), _REFERENCE.findall(latex)
        order, cited_order = itertools.count(), itertools.count()
        latex = _LABEL.sub(lambda _: rf"\label{{L{next(order)}}}" if display else "", latex)
        latex = _REFERENCE.sub(lambda _: rf"\text{{REF{next(cited_order)}X}}", latex)
        if not latex.strip():
            return ""
        latex = rewritten(latex)
        pieces = map(laid_out, displays_of(latex)) if display else [stacked(latex)]
        mathml = _STYLED.sub(_as_data, "".join(self._mathml(piece, display) for piece in pieces))
        for n, label in enumerate(labels):
            if found := re.search(rf'(?s) id="L{n}"[^>]*>(.*?)</mtd>', mathml):
                self._references.define(label, "equation", re.sub(r"<[^>]*>|[()]", "", found[1]))
                mathml = mathml.replace(f' id="L{n}"', f' id="{escape(label)}"')
        for n, (style, label) in enumerate(cited):
            mathml = mathml.replace(f"REF{n}X", self._references.link(label, style, node))
        if display:
            return f'<span class="formula" tabindex="0">{mathml}</span>'
        if len(re.sub(r"<[^>]*>", "", mathml)) > _FITS_A_PHONE:  # a browser never wraps MathML
            return f'<span class="long-math" tabindex="0">{mathml}</span>'
        return mathml

    def _mathml(self, latex: str, display: bool) -> str:
        from math_core import LatexError

        # The converter recurses in native code, where too much depth is a crash.
        steps = re.findall(
            r"\\left|\\right|\\begin|\\end|\\[a-zA-Z]+(?=\s*\\)|\\.|[{}^_]|[^\\{}\s^_]+", latex
        )
        depth = max(accumulate(map(_depth, steps)), default=0)
        if depth > limits.NESTING or re.search(r"(?:\\[a-zA-Z]+\s*|[_^]){200}", latex):
            raise ValueError(_TOO_LARGE)
        try:
            return self._converter.convert_with_global_state(latex, displaystyle=display)
        except LatexError as error:
            raise ValueError(re.sub(r"^\d+: ", "", str(error)).strip().removesuffix(".")) from None

    def _define(self, node: Node, formula: str) -> str:
        """Each macro by itself, so that a bad one takes no other with it. Returns the rest."""
        definitions, rest = split_definitions(formula)
        for start, name, latex in definitions:
            try:
                self._mathml(latex, False)
            except ValueError as error:
                self._report(node, f"{name} can't be defined: {error}", start)
                self._reported.add(f'Unknown command "{name}"')
        return rest

    def _report(self, node: Node, message: str, start: int = 0) -> None:
        """An unknown command is reported once, since one definition mends every use."""
        if message in self._reported:
            return
        named = re.match(r'Unknown (?:command|environment) "(.*)"', message)
        if named:
            self._reported.add(message)
            found = re.compile(re.escape(named[1]) + "(?![A-Za-z])").search(node.text, start)
            start = found.start() if found else start
        at = node.offsets[min(start, len(node.text) - 1)] if node.text else node.start
        word = next(re.finditer(r"\\?[A-Za-z]*", self._source.text[at : at + 30]))
        where = self._source.at(at, at + max(1, word.end()))
        help = (
            "split it"
            if message == _TOO_LARGE
            else r"correct the LaTeX; for a dollar sign, write \$"
        )
        if named and named[1][0] == "\\":
            help = rf"correct it, or define it above: $\newcommand{{{named[1]}}}{{…}}$"
        if isinstance(node, MathNode) and node.doubtful:
            self.problems.append(
                where.warning(
                    "unsupported", f"this stays text, since as math it fails: {message}", help
                )
            )
        else:
            self.problems.append(where.problem("bad-math", message, help))


def _as_data(tag: re.Match[str]) -> str:
    names = "scriptlevel" if tag[0].startswith("<mtable") else "displaystyle|scriptlevel"
    return re.sub(f" ({names})=", r" data-\1=", tag[0])


def _depth(step: str) -> int:
    return (step in ("{", r"\left", r"\begin")) - (step in ("}", r"\right", r"\end"))
