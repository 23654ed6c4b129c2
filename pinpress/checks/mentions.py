"""A number in a post, on its way to an account."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from pinpress.checks.exemptions import Exemption, exemption
from pinpress.model.accounts import Account, Edit, Kind
from pinpress.model.documents import Passage, Source
from pinpress.model.problems import COMMAND, Location, Problem
from pinpress.numbers.agreement import Rewrite, brief, rewrite
from pinpress.numbers.reading import Number


@dataclass(eq=False)
class Mention:
    number: Number
    passage: Passage
    account: Kind | None = None
    source: str = ""
    value: str = ""
    in_sum: bool = False

    @cached_property
    def exempt(self) -> Exemption | None:
        return exemption(self.number, self.passage)

    @property
    def surely_no_result(self) -> bool:
        return self.account == "given" or (self.exempt is not None and self.exempt.sure)

    @property
    def start(self) -> int:
        return self.passage.offsets[self.number.start]

    @property
    def end(self) -> int:
        return self.passage.offsets[self.number.end - 1] + 1

    @property
    def key(self) -> str:
        """The number as a tie knows it, so that `-` to `−` is no edit."""
        text = "".join(self.number.text.replace("−", "-").replace("–", "-").split())
        return re.sub("%|percent", "", text) + "%" * self.number.percent

    def context(self) -> str:
        text, number = self.passage.text, self.number
        before, after = (
            text[max(number.start - 100, 0) : number.start],
            text[number.end : number.end + 80],
        )
        if self.passage.kind == "pre":
            before, after = before.rpartition("\n")[2], after.partition("\n")[0]
        # Other numbers are blanked, because `fix` changes them.
        left, right = (re.findall(r"[^\W\d]+|\d[\d.,]*", part) for part in (before, after))
        words = [*left[-4:], "@", *right[:3]]
        return " ".join("#" if word[0].isdigit() else word for word in words)

    def where(self, source: Source) -> Location:
        return source.at(self.start, self.end)

    def settle(self, account: Kind, source: str, value: Decimal | None = None) -> None:
        self.account, self.source = account, source
        self.value = "" if value is None else _in_full(value)

    def as_account(self, source: Source) -> Account:
        file, line, column, *_ = self.where(source)
        account = self.account or "unaccounted"
        return Account(
            file,
            line,
            column,
            self.number.text,
            account,
            self.source,
            self.value,
            self.start,
            self.end,
        )


def _in_full(value: Decimal) -> str:
    """Twelve digits: all that a reader could want, and none of a machine's noise."""
    if value.is_finite() and value == value.to_integral_value() and value.adjusted() < 30:
        return format(value, "zf").partition(".")[0]
    return format(float(value), ".12g")


class Findings:
    """The problems of one post, with the edits that would mend some of them."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.problems: list[Problem] = []
        self.edits: list[Edit] = []
        self.fixable: set[Problem] = set()

    def drift(
        self, mention: Mention, value: Decimal, origin: str, obstacle: str = "", way_out: str = ""
    ) -> None:
        number = mention.number
        rewritten = rewrite(number, mention.passage.text, value)
        edits = self._edits(mention, rewritten)
        if mention.in_sum:
            obstacle = "it is part of a sum"
        obstacle = (
            obstacle or rewritten.obstacle or ("" if edits else "markup runs through the number")
        )
        help = f"run `{COMMAND} fix`, then reread the sentence"
        problem = mention.where(self.source).problem(
            "drift",
            f"the prose says {number.text}, the code gives {rewritten.text}",
            f"{obstacle}, so correct it by hand{way_out}" if obstacle else help,
            label=f"{origin} = {brief(value, number)}",
        )
        self.problems.append(problem)
        if not obstacle:
            self.edits += edits
            self.fixable.add(problem)

    def _edits(self, mention: Mention, rewritten: Rewrite) -> list[Edit]:
        edits = []
        for start, end, new in rewritten.changes:
            old, at = mention.passage.text[start:end], mention.passage.offsets[start]
            if mention.passage.in_math(start) and not self.source.text.startswith(old, at):
                old, new = old.replace(",", "{,}"), new.replace(",", "{,}")
            if not self.source.text.startswith(old, at):
                return []
            if mention.passage.in_math(start) and self.source.text[at - 1] == "^" and len(new) > 1:
                new = f"{{{new}}}"
            if old != new:
                edits.append(Edit(self.source.at(at), old, new))
        return edits
