"""The values of inline expressions, where they stand in plain text or in a formula."""

import re

from pinpress.documents.inline import as_written, filled
from pinpress.model.nodes import CellNode, Node
from pinpress.model.runs import Run
from pinpress.patterns import regex

_NUMBER = regex(r"([-+−]?)(\$?)(\d[\d,]*\.?\d*|\.\d+)(?:[eE]\+?(-?)0*(\d+))?( ?%)?")


class InlineValues:
    """An expression that has no value, since its cells have not run, stays as it was written."""

    def __init__(self, run: Run | None) -> None:
        self._run = run

    def plain(self, node: Node) -> str:
        """What a node says, without markup."""
        return node.plain(self._piece)

    def within(self, node: Node, text: str) -> str:
        """One of the node's own texts, like its address."""
        return filled(text, node.inline, self._text)

    def latex(self, formula: Node) -> str:
        return filled(formula.text, formula.inline, self._latex)

    def are_known(self, node: Node) -> bool:
        return all(self._value(cell) is not None for cell in node.inline)

    def _piece(self, node: Node) -> str:
        return (
            self._text(node)
            if isinstance(node, CellNode) and node.kind == "inline-cell"
            else self.within(node, node.text)
        )

    def _value(self, cell: CellNode) -> str | None:
        return self._run.result.inline_text(cell.cell) if self._run else None

    def _text(self, cell: CellNode) -> str:
        value = self._value(cell)
        return as_written(cell) if value is None else value

    def _latex(self, cell: CellNode) -> str:
        """A number is set as one. Any other value is LaTeX, as `sympy.latex` gives it."""
        value = self._text(cell).strip()
        if number := _NUMBER.fullmatch(value):
            sign, dollar, digits, minus, power, percent = number.groups("")
            value = sign + r"\$" * len(dollar) + digits.replace(",", "{,}")
            value += (rf"\times 10^{{{minus}{power}}}" if power else "") + r"\%" * bool(percent)
        value = re.sub(r"(?s)\A(\$\$?)(.*)\1\Z", r"\2", value)
        value = re.sub(r"(?<!\\)%", r"\\%", value)  # or the rest of its line would be a comment
        # In braces all of 10 is an exponent. The rows of a matrix can't stand in any.
        return value if re.search(r"&|\\\\", value) else f"{{{value}}}"
