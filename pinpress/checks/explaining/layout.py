"""Where a document shows its results, and which of them a passage stands beside."""

from bisect import bisect_right
from collections import defaultdict
from functools import cached_property

from pinpress.facts.index import Facts
from pinpress.model.documents import Document
from pinpress.model.facts import Fact
from pinpress.model.nodes import CallNode, CellNode
from pinpress.model.runs import OWN_CODE

_BY_DISTANCE = (1.0, 0.65, 0.5, 0.4, 0.3, 0.25, 0.2, 0.15, 0.1)  # in cells
_HALVING = 2500  # characters of prose
ELSEWHERE = 0.6  # a script or a file that the document doesn't show at this point


class Layout:
    def __init__(self, document: Document, facts: Facts) -> None:
        self._document, self._facts = document, facts
        self._starts = [cell.lines[0] for cell in document.cells]
        self._ends = [cell.lines[-1] for cell in document.cells]

    def cell_before(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def nearness(self, offset: int, fact: Fact) -> float:
        """From 0 to 1. Prose follows the output that it quotes, and announces its code."""
        script, _, cell, _, _ = fact.origin
        if script != OWN_CODE or cell >= len(self._starts):
            near = (self.above(offset), self.below(offset)) if self._document.calls else ()
            return 0.8 if any(f and f[0].origin.script == script for f in near) else ELSEWHERE
        last = self.cell_before(offset)
        between = last - cell if cell <= last else cell - last - 1
        edge = self._ends[last] if cell <= last else self._starts[last + 1]
        usual = 1 if (cell <= last) != (fact.kind == "literal") else 0.8
        near_by = _BY_DISTANCE[between] if between < len(_BY_DISTANCE) else 0
        return usual * near_by / (1 + abs(offset - edge) / _HALVING)

    def beside(self, offset: int) -> list[Fact]:
        """The output above it. At the start of a section, that is the one below."""
        return self.above(offset) or self.below(offset)

    def above(self, offset: int) -> list[Fact]:
        at = bisect_right(self._stops, offset, key=lambda stop: stop[0])
        return self._stops[at - 1][1] if at else []

    def below(self, offset: int) -> list[Fact]:
        at = bisect_right(self._stops, offset, key=lambda stop: stop[0])
        return self._stops[at][1] if at < len(self._stops) else []

    def prose_since_output(self, offset: int) -> int:
        """How many characters stand between the output above and this offset."""
        at = bisect_right(self._stops, offset, key=lambda stop: stop[0])
        return offset - self._stops[at - 1][0] if at else offset

    def last_shown(self, offset: int) -> list[Fact]:
        """The nearest output above it, in whichever section."""
        at = bisect_right(self._stops, offset, key=lambda stop: stop[0])
        return next((facts for _, facts in self._stops[:at][::-1] if facts), [])

    @cached_property
    def _stops(self) -> list[tuple[int, list[Fact]]]:
        """Each output that has facts, and each heading, with none."""
        shown: dict[tuple[str, object], list[Fact]] = defaultdict(list)
        for fact in self._facts.all:
            script, part, cell, _, name = fact.origin
            if part == "table":
                shown[script, name].append(fact)
            elif part == "output":
                shown[script, cell if script == OWN_CODE else None].append(fact)
        stops: list[tuple[int, list[Fact]]] = []
        for node in self._document.tree.walk():
            if node.kind == "heading":
                stops.append((node.start, []))
            elif isinstance(node, CallNode) and (call := node.call):
                table = str(call.target) if call.name == "table" else None
                stops += (
                    [(node.end - 1, facts)] if (facts := shown.get((call.script, table))) else []
                )
            elif isinstance(node, CellNode) and node.kind == "code-cell":
                stops += (
                    [(node.end - 1, facts)] if (facts := shown.get((OWN_CODE, node.cell))) else []
                )
        return sorted(stops, key=lambda stop: stop[0])
