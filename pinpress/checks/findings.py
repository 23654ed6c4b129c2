"""What the checks find wrong with one document, and what could mend it."""

from decimal import Decimal
from typing import NamedTuple

from pinpress.checks.prose.mentions import Mention
from pinpress.model.documents import Source
from pinpress.model.problems import COMMAND, Problem
from pinpress.model.questions import Edit
from pinpress.numbers.agreement import Rewrite, brief


class Mend(NamedTuple):
    text: str
    edits: tuple[Edit, ...]


class Findings:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.problems: list[Problem] = []
        self.mends: dict[Problem, Mend] = {}
        self.wrong_sums: dict[Problem, str] = {}  # with the result that each should have, if any

    def drift(
        self,
        mention: Mention,
        new: Rewrite,
        value: Decimal,
        origin: str,
        obstacle: str = "",
    ) -> None:
        """With no `obstacle`, `fix` will write the value."""
        number, edits = mention.number, self.edits_for(mention, new)
        obstacle = obstacle or new.obstacle or ("" if edits else "markup runs through the number")
        help = f"run `{COMMAND} fix`, then reread the sentence"
        problem = mention.where(self.source).problem(
            "drift",
            f"the prose says {number.text}, the code gives {new.text}",
            f"{obstacle}, so correct it by hand" if obstacle else help,
            label=f"{origin} = {brief(value, number)}",
        )
        self.problems.append(problem)
        if not obstacle:
            self.mends[problem] = Mend(new.text, edits)

    def offer_to_mend(self, mention: Mention, new: Rewrite, problem: Problem) -> bool:
        """False, with nothing reported, if it can't be written in the number's place."""
        if edits := self.edits_for(mention, new):
            self.problems.append(problem)
            self.mends[problem] = Mend(new.text, edits)
        return bool(edits)

    def edits_for(self, mention: Mention, rewritten: Rewrite) -> tuple[Edit, ...]:
        """Empty if it can't be written in the number's place."""
        edits, passage, text = [], mention.passage, self.source.text
        for start, end, new in rewritten.changes:
            old, at = passage.text[start:end], passage.offsets[start]
            if passage.in_math(start) and not text.startswith(old, at):
                old, new = (t.replace(",", "{,}").replace("\u2009", r"\,") for t in (old, new))
            if not text.startswith(old, at):
                return ()
            if passage.in_math(start) and text[at - 1] == "^" and len(new) > 1:
                new = f"{{{new}}}"
            if old != new:
                edits.append(Edit(self.source.at(at), old, new))
        return tuple(edits)
