"""Evaluates a document's claims, and offers an account for each number that one binds."""

import ast
import re
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal

from pinpress.checks.claims.blanks import blanks_in, report_blank
from pinpress.checks.findings import Findings
from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.english.numerals import read_words, rewrite_in_words
from pinpress.facts.exhibits import where_set
from pinpress.facts.index import Facts
from pinpress.model.accounts import Statement
from pinpress.model.documents import OPAQUE, Claim, Passage
from pinpress.model.facts import Exhibit, Fact, Origin
from pinpress.model.problems import COMMAND, count
from pinpress.model.runs import OWN_CODE
from pinpress.numbers.agreement import agrees, brief, in_full, rewrite
from pinpress.numbers.reading import read_numbers
from pinpress.patterns import regex
from pinpress.store import Memo

Value = Decimal | bool | str
Answer = tuple[tuple[Value, ...], tuple[str, str] | None]  # or an error, with its help line
_OPERAND = regex(r"(?<![\w.])(\w+)\.(\w+)(?:\.\w++(?:\(\)|(?!\())|\[[^\[\]]*\])*")
_MOST_OPERANDS = 6
_NOT_FROZEN = (
    "the post was frozen without this claim's value",
    f"run `{COMMAND} freeze` on the post again, or write the number plainly",
)
_NOTHING_TO_FILL_IN = (
    "the expression is true or false, which fills in nothing",
    "write the words that it checks",
)


class Claims:
    def __init__(
        self,
        facts: Facts,
        memo: Memo,
        findings: Findings,
        in_sums: Collection[Mention],
        *,
        failed: bool,
    ) -> None:
        self._facts = facts
        self._runs = facts.runs
        self._in_sums = in_sums
        self._memo = memo
        self._findings = findings
        self._failed = failed
        self.offers: dict[Mention, Offer] = {}
        self.facts: dict[Mention, Fact] = {}  # the value of each bound number
        self.in_words: list[Mention] = []  # bound numbers like "four", which only a claim has
        self._values: dict[str, Fact] = {}
        self.statements: dict[int, Statement] = {}
        self.answers: dict[str, Answer] = {}  # by expression

    def check(self, claim: Claim, passage: Passage, inside: Sequence[Mention]) -> None:
        """Offers an account for each number that the claim binds."""
        if claim.expression == "given":
            self.offers |= dict.fromkeys(inside, Offer("given", "marked as given"))
            return
        where, own = self._findings.source.at(claim.at, claim.until), self._runs.get(OWN_CODE)
        if own and own.result.saved and re.search(r"\bpost\.", self._in_full(claim.expression)):
            message = (
                "this claim reads a variable, and saved outputs hold none, so it is not checked"
            )
            help = "run the cells, or write the number plainly"
            self._findings.problems.append(where.warning("unsupported", message, help))
            return
        values, error = self._evaluate(claim.expression)
        text = " ".join(passage.text[claim.start : claim.end].split())
        if text == "?" and len(values) == 1 and isinstance(values[0], str):
            report_blank(blanks_in(claim, passage)[0], values[0], self._findings)
            return
        if values and all(isinstance(value, bool) for value in values):
            if text != "?":
                self._statement(claim, text, all(values), inside)
                return
            error = _NOTHING_TO_FILL_IN
        numbers = [] if error else _as_numbers(values, text)
        quantities = _quantities(inside, passage, len(values))
        if numbers and not isinstance(values[0], str):
            quantities = _with_blanks_and_words(quantities, claim, passage, len(numbers))
        if numbers and len(numbers) == len(quantities):
            self._bind(claim, quantities, numbers)
            return
        if len(values) == 1 and isinstance(values[0], str):
            error = self._check_words(claim, text, values[0]) or error
        else:
            error = error or _miscount(len(quantities), values)
        if error and not self._failed:  # where a script failed, that is the problem
            self._findings.problems.append(where.problem("bad-claim", *error))
        self.offers |= dict.fromkeys(inside, Offer("bound", claim.expression))

    def _check_words(self, claim: Claim, text: str, value: str) -> tuple[str, str] | None:
        """Returns why they can't be compared, if so."""
        if value == text:
            self._statement(claim, text, True, [])
            self.statements[claim.at] = self.statements[claim.at]._replace(word=value)
        elif OPAQUE in text:
            help = f'write ={claim.expression} == "…"'
            return "the claim's text is code, which can't be compared", help
        else:
            where = self._findings.source.at(claim.at, claim.until)
            message = f"the prose says “{text}”, the code gives “{value[:200]}”"
            self._findings.problems.append(
                where.problem("false-claim", message, "correct the words")
            )
        return None

    def _statement(self, claim: Claim, text: str, holds: bool, inside: Sequence[Mention]) -> None:
        if holds:
            offer, compared = self._offer(claim.expression, None), self._compared(claim.expression)
            self.statements[claim.at] = Statement(
                claim.expression, offer.origin, compared, offer.exhibits
            )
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
                self.offers[mention] = self._offer(claim.expression, None)

    def _compared(self, expression: str) -> str:
        """A comparison with its sides as values. Empty unless each side is one number."""
        tree = ast.parse(expression, mode="eval").body
        if not isinstance(tree, ast.Compare):
            return ""
        sides = []
        for side in (tree.left, *tree.comparators):
            values, _ = self._evaluate(ast.unparse(side))
            if len(values) != 1 or not isinstance(values[0], Decimal):
                return ""
            sides.append(ast.Name(brief(values[0])))
        return ast.unparse(ast.Compare(sides[0], tree.ops, [*sides[1:]]))

    def _bind(self, claim: Claim, mentions: Sequence[Mention], values: Sequence[Decimal]) -> None:
        origins = [part.strip() for part in re.split(r",(?![^\[(]*[\])])", claim.expression)]
        if len(origins) != len(values):
            origins = [
                claim.expression if len(values) == 1 else f"({claim.expression})[{n}]"
                for n in range(len(values))
            ]
        for mention, value, origin in zip(mentions, values, origins, strict=True):
            if mention.number.text == "?":
                report_blank(mention, value, self._findings)
                continue
            self.in_words += [mention] if mention.number.form == "words" else []
            self.offers[mention] = self._offer(origin, value)
            made = self.offers[mention].origin or Origin("", "code")
            self.facts[mention] = Fact(
                value, "claim", made, origin, origin, (), unit=mention.unit.strip("%")
            )
            if not agrees(value, mention.number):
                write = rewrite_in_words if mention.number.form == "words" else rewrite
                self._findings.drift(
                    mention,
                    write(mention.number, mention.passage.text, value),
                    value,
                    origin,
                    "it is part of a sum" if mention in self._in_sums else "",
                )

    def value_of(self, expression: str) -> Fact | None:
        """Of an expression that the author gave as an answer. None unless it is one number."""
        values, _ = self._evaluate(expression)
        if len(values) != 1 or not isinstance(values[0], Decimal):
            return None
        if expression not in self._values:
            made = self._offer(expression, values[0]).origin or Origin("", "code")
            self._values[expression] = Fact(values[0], "claim", made, expression, expression, ())
        return self._values[expression]

    def why_no_value(self, expression: str) -> str:
        if any(run.result.saved and not run.result.variables for run in self._runs.values()):
            return "saved outputs hold no variables, so an expression has nothing to read"
        values, error = self._evaluate(expression)
        return "; ".join(error or _miscount(1, values)[:1])

    def _offer(self, expression: str, value: Decimal | None) -> Offer:
        exhibits = self._exhibits(expression)
        origin = exhibits[0].origin if exhibits else None
        return Offer("bound", expression, value, origin, exhibits=exhibits)

    def _exhibits(self, expression: str) -> tuple[Exhibit, ...]:
        """Each value that it reads of a script, and where that is set."""
        named = _OPERAND.finditer(self._in_full(expression))
        found = [(m[0], m[1], m[2]) for m in named if m[1] in self._runs]
        operands, exhibits = list(dict.fromkeys(found))[:_MOST_OPERANDS], []
        for text, script, variable in operands:
            values = self._evaluate(text)[0] if len(operands) > 1 else ()
            one = values[0] if len(values) == 1 else None
            origin = where_set(self._facts, self._runs[script].script.label, variable, text)
            exhibits.append(Exhibit(origin, text, in_full(one) if isinstance(one, Decimal) else ""))
        return tuple(exhibits)

    def _in_full(self, expression: str) -> str:
        """With `post.` before each name that is no script's and no function's."""
        if OWN_CODE not in self._runs:
            return expression
        try:
            nodes = list(ast.walk(ast.parse(expression, mode="eval")))
        except (SyntaxError, ValueError, RecursionError, MemoryError):  # evaluating reports it
            return expression
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        owners = {node.value for node in nodes if isinstance(node, ast.Attribute)}
        names = (node for node in nodes if isinstance(node, ast.Name) and node not in called)
        own = [
            (n.lineno - 1, n.col_offset) for n in names if n not in owners or n.id not in self._runs
        ]
        lines = expression.encode().split(b"\n")  # `ast` counts columns in bytes
        for line, column in sorted(own, reverse=True):
            lines[line] = lines[line][:column] + b"post." + lines[line][column:]
        return b"\n".join(lines).decode()

    def _as_frozen(self, expression: str, kept: Mapping[str, Answer]) -> Answer:
        """Adding or dropping `post.` makes no new claim."""
        if expression in kept:
            return kept[expression]
        wanted = self._in_full(expression)
        alike = (a for text, a in kept.items() if not a[1] and self._in_full(text) == wanted)
        return next(alike, ((), _NOT_FROZEN))

    def _evaluate(self, expression: str) -> Answer:
        def compute() -> Answer:
            for frozen in filter(None, (run.result.frozen for run in self._runs.values())):
                return self._as_frozen(expression, frozen.claims)
            from pinpress.checks.claims.expressions import evaluate
            from pinpress.checks.claims.operations import ClaimError

            try:
                return evaluate(
                    expression, {name: run.result for name, run in self._runs.items()}
                ), None
            except ClaimError as error:
                return (), (error.args[0], error.args[1])

        results = (f"{name} {run.result.digest}" for name, run in self._runs.items())
        self.answers[expression] = self._memo.get(("claim", expression, *results), compute)
        return self.answers[expression]


def _quantities(inside: Sequence[Mention], passage: Passage, wanted: int) -> list[Mention]:
    """Whole numbers in math count only if the claim needs them."""
    found = [mention for mention in inside if not mention.number.notation]
    if len(found) == wanted:
        return found
    return [m for m in found if not (m.number.whole and passage.in_math(m.number.start))]


def _with_blanks_and_words(
    digits: Sequence[Mention], claim: Claim, passage: Passage, wanted: int
) -> list[Mention]:
    """These too count only if the claim needs them: "one run in 12" may take one value."""
    found = list(digits)
    if len(found) < wanted:
        found += blanks_in(claim, passage)
    if len(found) < wanted:
        found += (Mention(n, passage) for n in read_words(passage.text, claim.start, claim.end))
    return sorted(found, key=lambda mention: mention.number.start)


def _as_numbers(values: Sequence[object], text: str) -> list[Decimal]:
    """Its values if all are numbers, or those in a string that isn't the very text."""
    if len(values) == 1 and isinstance(values[0], str):
        return [number.value for number in read_numbers(values[0])] if values[0] != text else []
    decimals = [value for value in values if isinstance(value, Decimal)]
    return decimals if len(decimals) == len(values) else []


def _miscount(numbers: int, values: Sequence[object]) -> tuple[str, str]:
    given = ", ".join(brief(v) if isinstance(v, Decimal) else repr(v) for v in values[:6])
    return (
        f"the text has {count(numbers, 'number')}, and the expression gives"
        f" {count(len(values), 'value')}: {given}{', …' * (len(values) > 6)}",
        "give one value for each number, in order;"
        " to check words, make the expression true or false",
    )
