"""A quick look at an old notebook, which says whether a number is worth reading all of it for."""

import json
from bisect import bisect_left
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from pinpress import limits
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.recalling import NEAR
from pinpress.files import digest
from pinpress.numbers.agreement import reach
from pinpress.patterns import regex

_NUMBER = regex(r"\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d{1,3})?")
# The more values an output has, the more digits it takes to be sure of one.
_MOST_VALUES = {2: 40, 3: 200, 4: 2000}


class Glance(NamedTuple):
    outputs: list[tuple[str, list[float]]]  # by code cell: a digest, and its values' sorted sizes
    above: dict[str, set[int]]  # by number in the prose: the code cells that it stands under

    @property
    def digests(self) -> set[str]:
        return {name for name, _ in self.outputs}

    def may_explain(self, mention: Mention, tried: Collection[str]) -> bool:
        """By an output near it, leaving out those that a later version has shown too."""
        digits, most = _NUMBER.search(mention.number.text), _MOST_VALUES[min(mention.digits, 4)]
        cells = {n + step for n in self.above.get(digits[0] if digits else "", ()) for step in NEAR}
        near = (self.outputs[n] for n in cells if 0 <= n < len(self.outputs))
        size, slack = abs(float(mention.number.value)), float(reach(mention.number)) * 1.001
        return any(
            _has_one_between(values, (size - slack) * scale, (size + slack) * scale)
            for name, values in near
            if name not in tried and len(values) <= most
            for scale in ((1, 100) if mention.number.percent else (1,))
        )


def _has_one_between(values: list[float], low: float, high: float) -> bool:
    at = bisect_left(values, low)
    return at < len(values) and values[at] <= high


def glance_at(notebook: bytes) -> Glance:
    """Of a damaged one, what comes before the damage."""
    glance = Glance([], {})
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        for cell in json.loads(notebook)["cells"]:
            source = "".join(cell["source"])
            if cell["cell_type"] != "code":
                for number in _NUMBER.findall(source):
                    glance.above.setdefault(number, set()).add(len(glance.outputs) - 1)
            elif source.strip():
                outputs = cell.get("outputs", ())
                texts = (o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)
                text = "".join(map("".join, texts))[: limits.OUTPUT_CHARS]
                sizes = sorted(float(n.replace(",", "")) for n in set(_NUMBER.findall(text)))
                glance.outputs.append((digest(text), sizes))
    return glance
