"""Works a document's sums, and offers an account for each number that is part of one."""

from collections.abc import Sequence

from pinpress.checks.findings import Findings
from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.checks.sums.judging import Sums
from pinpress.checks.sums.sides import TooLarge
from pinpress.checks.sums.steps import Step
from pinpress.facts.index import Facts
from pinpress.model.documents import Passage
from pinpress.model.problems import Location

_ALLOW = "or, if it is meant so, write [the whole sum](=given)"


class SumAccounts:
    def __init__(self, findings: Findings, facts: Facts, *, lint: bool) -> None:
        self._findings = findings
        self._lint = lint
        self._sums = Sums(lambda number: [abs(v) for v, _ in facts.visible.matching(number)])
        self.offers: dict[Mention, Offer] = {}
        self.passed_over: dict[Mention, str] = {}  # with the name of the guard
        self.all_hold = True

    def check(self, passage: Passage, mentions: Sequence[Mention]) -> None:
        def where(start: int, end: int) -> Location:
            return self._findings.source.at(passage.offsets[start], passage.offsets[end - 1] + 1)

        by_start = {mention.number.digits[0]: mention for mention in mentions}
        try:
            for step, text, fault, shown, result, guard, corrected in self._sums.check(passage):
                if fault and self._lint and not _states_a_result(step):
                    fault, guard = "", "no result is stated"
                source = text if len(text) < 120 else f"{text[:60]} … {text[-50:]}"
                for token in (*step.left.leaves(), *step.right.leaves()):
                    assert token.number
                    mention = by_start[token.number.digits[0]]
                    if guard:
                        self.passed_over[mention] = guard
                    elif mention not in self.offers:
                        gives = step.right.bare and token.start >= step.right_span[0]
                        self.offers[mention] = Offer("worked", source, result if gives else None)
                if fault:
                    self.all_hold = False
                    help = f"correct this step and those after it; {_ALLOW}"
                    wrong = where(*step.right_span).problem("arithmetic", fault, help, label=shown)
                    self._findings.problems.append(wrong)
                    self._findings.wrong_sums[wrong] = corrected
        except TooLarge as error:
            reason, start = error.args
            claim = passage.claim_at(start)
            if not self._lint and not (claim and claim.expression == "given"):
                help = f"put it in `inline code`; {_ALLOW}"
                self._findings.problems.append(
                    where(start, start + 1).problem("bad-input", f"this arithmetic {reason}", help)
                )

    def repeated(self, mention: Mention) -> Offer | None:
        """For a later mention of a sum's result."""
        found = self._sums.mentioned(mention.number, mention.start)
        return Offer("worked", found[1], found[0]) if found else None


def _states_a_result(step: Step) -> bool:
    """A lint can't know that `3 < 2` or `2^7 = 5^3` is not there as an example."""
    return step.relation.text in "=≈" and (step.left.bare or step.right.bare)
