"""A quick look at an old notebook, which says whether a number is worth reading all of it for."""

import json
from collections.abc import Collection
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from pinpress import limits
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.recalling import NEAR
from pinpress.files import digest
from pinpress.numbers.agreement import Values, reach
from pinpress.numbers.prose import read_prose
from pinpress.numbers.reading import EXACT, read_numbers

# The more values an output has, the more digits it takes to be sure of one.
_MOST_VALUES = {2: 40, 3: 200, 4: 2000}


class Glance(NamedTuple):
    outputs: list[tuple[str, str]]  # by code cell: a digest, and its text
    above: dict[str, set[int]]  # by the digits of a number in the prose: the cells it stands under

    @property
    def digests(self) -> set[str]:
        return {name for name, _ in self.outputs}

    def may_explain(self, mention: Mention, tried: Collection[str]) -> bool:
        """By an output near it, leaving out those that a later version has shown too."""
        number, most = mention.number, _MOST_VALUES[min(mention.digits, 4)]
        under = self.above.get(mention.passage.text[slice(*number.digits)], ())
        cells = {n + step for n in under for step in NEAR}
        near = (self.outputs[n] for n in cells if 0 <= n < len(self.outputs))
        size, slack = number.value.copy_abs(), reach(number)
        low, high = EXACT.subtract(size, slack), EXACT.add(size, slack)
        return any(
            values.between(low.scaleb(power, EXACT), high.scaleb(power, EXACT))
            for values in (_values_in(text) for name, text in near if name not in tried)
            if len(values) <= most
            for power in ((0, 2) if number.percent else (0,))
        )


@lru_cache(maxsize=256)
def _values_in(output: str) -> Values[None]:
    """As their digits stand, so 93% is 93."""
    numbers = (number for number in read_numbers(output) if not number.notation)
    sizes: set[Decimal] = {n.value.copy_abs().scaleb(2 * n.percent, EXACT) for n in numbers}
    return Values((size, None) for size in sizes)


@lru_cache(maxsize=4096)  # most cells are the same from one version to the next
def _digits_in(markdown: str) -> set[str]:
    text = markdown.replace("_", " ")  # it marks emphasis, and is no part of a name
    return {text[slice(*number.digits)] for number in read_prose(text)}


def glance_at(notebook: bytes) -> Glance:
    """Of a damaged one, what comes before the damage."""
    glance = Glance([], {})
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        for cell in json.loads(notebook)["cells"]:
            source = "".join(cell["source"])
            if cell["cell_type"] != "code":
                for digits in _digits_in(source):
                    glance.above.setdefault(digits, set()).add(len(glance.outputs) - 1)
            elif source.strip():
                outputs = cell.get("outputs", ())
                texts = (o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)
                text = "\n".join(map("".join, texts))[: limits.OUTPUT_CHARS]
                glance.outputs.append((digest(text), text))
    return glance
