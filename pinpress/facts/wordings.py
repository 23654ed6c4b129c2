"""The words of each output, apart from its numbers: `winner: ridge`, `converged: True`."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from pinpress.facts.index import Facts
from pinpress.facts.noise import steady
from pinpress.facts.outputs import shown_lines
from pinpress.files import digest
from pinpress.garbage import remembered
from pinpress.model.facts import Origin
from pinpress.model.runs import Run
from pinpress.numbers.units import unit_after
from pinpress.patterns import regex

# An output: its script, and its cell or the name of its table.
Shown = tuple[str, int | str]
# A pace, a version and the number in a name are words. They are not read as results.
_NUMBER = regex(
    r"(?P<word>[^\W\d]\w*(?:-\d[\d.]*\b)?|\d+(?::\d\d)+|\d+(?:\.\d+){2,}|\d{4}-\d\d\b|\d+/\d+/\d+)"
    r"|[-−+]?\.?\d(?:[\d.]|,(?=\d))*(?:e[-+]?\d+)?"
)
_PADDING = regex(r"(?<=[\[(]) | (?=[\])])")
_WORD_AFTER = regex(r"#( ?[^\W\d]+)\b")
_HEADERS = regex(r"\S  +\S| \| ")


def shown_in(origin: Origin) -> Shown:
    """For a variable or a literal, the output of the cell that has it."""
    return origin.script, origin.name if origin.part == "table" else origin.cell


def without_numbers(line: str) -> str:
    return _PADDING.sub("", " ".join(_NUMBER.sub(lambda m: m["word"] or "#", line).split()))


def digest_of(lines: Iterable[str]) -> str:
    """It is the same if rows, columns or a dict's keys have only changed places, or if a value is
    in another unit, as when 900 µs become 1.1 ms."""
    return digest(*sorted(_in_any_order(line) for line in lines if line.strip()))


def _in_any_order(line: str) -> str:
    words = _WORD_AFTER.sub(lambda m: "#" if unit_after(m[1]) else m[0], without_numbers(line))
    if _HEADERS.search(line):
        return " ".join(sorted(words.split()))
    is_a_dict = words.startswith("{") and words.endswith("}") and "{" not in words[1:]
    return ", ".join(sorted(words[1:-1].split(", "))) if is_a_dict else words


class Wordings:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._digest = remembered(self._digest_of)

    @cached_property
    def lines(self) -> dict[Shown, tuple[str, ...]]:
        """Of each output, with its numbers, and with its noise blanked."""
        found: dict[Shown, tuple[str, ...]] = {}
        for run in self._facts.runs.values():
            label, volatile = run.script.label, self._facts.volatile
            for cell, outputs in enumerate(run.result.cells):
                found[label, cell] = steady(shown_lines(outputs), volatile)
            if not (run.script.source or run.result.cells):
                found[label, 0] = steady(_texts_in_a_file(run), volatile)
        return {shown: lines for shown, lines in (found | self._facts.tables).items() if lines}

    def _digest_of(self, shown: Shown) -> str:
        return digest_of(self.lines.get(shown, ()))

    def digest(self, origins: Iterable[Origin]) -> str:
        """Of the words in the outputs that these stand in."""
        return digest(*sorted({self._digest(shown_in(origin)) for origin in origins}))[:8]


def _texts_in_a_file(run: Run) -> Iterator[str]:
    for name, leaves in run.result.small.items():
        for path, leaf in leaves:
            if isinstance(leaf, str | bool):
                steps = re.findall(r"\w+", path)
                yield f"{' '.join([name, *steps])}: {str(leaf)[:200]}"
