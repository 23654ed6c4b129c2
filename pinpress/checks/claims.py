"""Checks `[text](=expression)`."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from pinpress.checks.mentions import Findings, Mention
from pinpress.model.documents import OPAQUE, Claim, Passage
from pinpress.model.problems import count
from pinpress.model.runs import Run
from pinpress.numbers.agreement import agrees, brief
from pinpress.numbers.reading import read_numbers
from pinpress.store import Memo

Value = Decimal | bool | str


class Claims:
    def __init__(
        self, runs: Mapping[str, Run], memo: Memo, findings: Findings, failed: bool
    ) -> None:
        self._runs = runs
        self._memo = memo
        self._findings = findings
        self._failed = failed
        self.statements: dict[int, str] = {}

    def check(self, claim: Claim, passage: Passage, inside: Sequence[Mention]) -> None:
        """Settles the account of each number that the claim binds."""
        if claim.expression == "given":
            for mention in inside:
                mention.settle("given", "marked as given")
            return
        where = self._findings.source.at(claim.at, claim.until)
        values, error = self._evaluate(claim.expression)
        text = " ".join(passage.text[claim.start : claim.end].split())
        quantities = [mention for mention in inside if not mention.number.notation]
        if len(quantities) != len(values):
            # Whole numbers in math count only if the claim needs them.
            quantities = [
                m for m in quantities if not (m.number.whole and passage.in_math(m.number.start))
            ]

        if values and all(isinstance(value, bool) for value in values):
            self._statement(claim, text, all(values), inside)
            return
        if len(values) == 1 and isinstance(values[0], str):
            if values[0] == text:
                self._statement(claim, text, True, [])
            elif len(quantities) == len(numbers := read_numbers(values[0])) > 0:
                self._bind(claim, quantities, [number.value for number in numbers])
                return
            elif OPAQUE in text:
                error = (
                    "the claim's text is code, which can't be compared",
                    f'write ={claim.expression} == "…"',
                )
            else:
                message = f"the prose says “{text}”, the code gives “{values[0][:200]}”"
                self._findings.problems.append(
                    where.problem("false-claim", message, "correct the words")
                )
        elif not error:
            decimals = [value for value in values if isinstance(value, Decimal)]
            if decimals and len(decimals) == len(values) == len(quantities):
                self._bind(claim, quantities, decimals)
                return
            given = ", ".join(
                brief(v) if isinstance(v, Decimal) else repr(v) for v in values[:6]
            ) + ", …" * (len(values) > 6)
            error = (
                f"the text has {count(len(quantities), 'number')},"
                f" and the expression gives {count(len(values), 'value')}: {given}",
                "give one value for each number, in order;"
                " to check words, make the expression true or false",
            )
        if error and not self._failed:  # where a script failed, that is the problem
            self._findings.problems.append(where.problem("bad-claim", *error))
        for mention in inside:
            mention.settle("bound", claim.expression)

    def _statement(self, claim: Claim, text: str, holds: bool, inside: Sequence[Mention]) -> None:
        if holds:
            self.statements[claim.at] = claim.expression
        else:
            where = self._findings.source.at(claim.at, claim.until)
            self._findings.problems.append(
                where.problem(
                    "false-claim",
                    f"“{text}” does not hold",
                    "reword the claim to say what the code finds",
                    label=f"{claim.expression} is false",
                )
            )
        # "[above 0.4](=s.loss > 0.4)" checks its 0.4; any other number needs an account of its own.
        literals = {
            abs(number.value)
            for number in read_numbers(re.sub(r"\[[^\]]*\]", "", claim.expression))
        }
        for mention in inside:
            if not mention.number.notation and abs(mention.number.value) in literals:
                mention.settle("bound", claim.expression)

    def _bind(self, claim: Claim, mentions: Sequence[Mention], values: Sequence[Decimal]) -> None:
        origins = [part.strip() for part in re.split(r",(?![^\[(]*[\])])", claim.expression)]
        if len(origins) != len(values):
            origins = [
                claim.expression if len(values) == 1 else f"({claim.expression})[{n}]"
                for n in range(len(values))
            ]
        for mention, value, origin in zip(mentions, values, origins, strict=True):
            mention.settle("bound", origin, value)
            if not agrees(value, mention.number):
                self._findings.drift(mention, value, origin)

    def _evaluate(self, expression: str) -> tuple[tuple[Value, ...], tuple[str, str] | None]:
        def compute() -> tuple[tuple[Value, ...], tuple[str, str] | None]:
            from pinpress.checks.expressions import evaluate
            from pinpress.checks.operations import ClaimError

            try:
                return evaluate(
                    expression, {name: run.result for name, run in self._runs.items()}
                ), None
            except ClaimError as error:
                return (), (error.args[0], error.args[1])

        results = (f"{name} {run.result.digest}" for name, run in self._runs.items())
        return self._memo.get(("claim", expression, *results), compute)
