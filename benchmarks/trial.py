"""A trial: a Quarto post whose prose says how each result is computed, so truth needs no labels.

Its cells may read `variant`: 0 is the post as written, and each later one is a rerun.

    «expression|format»         a number, as in «rmse["ridge"]|.1f» or «share|.0%»
    «expression|format|step»    one rounded loosely, to a multiple of the step
    ⟦words¦expression⟧          words that are true while the expression is

Each paragraph, list item or table row stands on one line.
"""

import contextlib
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

VARIANTS = (1, 2, 3)
FOLDERS = {name: Path(__file__).with_name("trials") / name for name in ("tuned_on", "unseen")}
CELL = re.compile(r"^```\{python\}\n(.*?)^```$", re.M | re.S)
NUMBER = re.compile(r"(?:(?<![\w%)])[-+−])?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?%?")
_HEDGE = re.compile(r"(?i)(?:about|around|roughly|nearly|almost|approximately|≈|~)\W*\Z")
_MARK = re.compile(r"«(.+?)\|([,+.\w%]*)(?:\|([\d.]+))?»|⟦(.+?)¦(.+?)⟧")
_READ_VARIANT = '```{python}\n#| include: false\nvariant = len(open("variant.txt").read())\n```\n\n'

Spot = tuple[int, int]  # a line from 0, and which of its numbers


@dataclass(frozen=True)
class Mark:
    expression: str
    words: str = ""  # only a statement in words has them
    format: str = ""
    step: float = 0
    hedged: bool = False

    def text(self, value: float) -> str:
        if self.words:
            return self.words
        shown = round(value / self.step) * self.step if self.step else value
        return format(round(shown) if self.format.endswith("d") else float(shown), self.format)

    def holds(self, text: str, value: float) -> bool:
        digits = text.replace(",", "").replace("−", "-")
        scale = 100 if self.format.endswith("%") else 1
        mantissa, _, power = digits.rstrip("%").partition("e")
        unit = 10.0 ** (int(power or 0) - len(mantissa.partition(".")[2])) / scale
        room = max(unit, self.step) / 2
        if self.hedged and re.fullmatch(r"[-+]?\d+0", mantissa):  # "about 300" is true of 320
            room = max(room, abs(value) / 10)
        return bool(abs(float(digits.rstrip("%")) / scale - value) <= room * 1.000001)


class Trial:
    def __init__(self, path: Path) -> None:
        self.name, self.source = path.stem, path.read_text(encoding="utf-8")
        self._between = _MARK.sub("\0", self.source).split("\0")
        self.marks = [
            Mark(m[1] or m[5], m[4] or "", m[2] or "", float(m[3] or 0), bool(_HEDGE.search(lead)))
            for m, lead in zip(_MARK.finditer(self.source), self._between, strict=False)
        ]

    def values(self, variant: int) -> list[float]:
        names: dict[str, object] = {"variant": variant, "display": print}
        with contextlib.redirect_stdout(io.StringIO()):
            for code in CELL.findall(self.source):
                exec(code, names)
        return [eval(mark.expression, names) for mark in self.marks]

    def texts(self, variant: int) -> list[str]:
        """What a careful author would write for each mark."""
        return [m.text(value) for m, value in zip(self.marks, self.values(variant), strict=True)]

    def post(self, texts: Sequence[str]) -> tuple[str, list[Spot]]:
        """With the spot of each mark. It reads its variant from a file."""
        filled = [*(f"\0{text}" for text in texts), ""]
        marked = "".join(a + b for a, b in zip(self._between, filled, strict=True))
        start = marked.index("```{python}")
        marked = marked[:start] + _READ_VARIANT + marked[start:]
        leads = (marked[: found.start()].replace("\0", "") for found in re.finditer("\0", marked))
        spots = [
            (lead.count("\n"), len(NUMBER.findall(lead.rpartition("\n")[2]))) for lead in leads
        ]
        return marked.replace("\0", ""), spots
