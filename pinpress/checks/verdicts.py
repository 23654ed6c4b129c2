"""Gives every number in a post its account, and the post its verdict."""

from collections.abc import Collection
from decimal import Decimal

from pinpress.checks.claims import Claims
from pinpress.checks.evidence import Evidence
from pinpress.checks.mentions import Findings, Mention
from pinpress.checks.sums.checker import Sums
from pinpress.checks.sums.sides import TooLarge
from pinpress.checks.tracing import Tracer
from pinpress.model.accounts import Snapshot, Tie, Verdict, snapshot_path
from pinpress.model.documents import Document, Passage
from pinpress.model.problems import COMMAND, Location, each_once
from pinpress.numbers.reading import read_numbers
from pinpress.snapshots.comparing import diff, same_output, vanished_values
from pinpress.store import Memo


def check_document(
    document: Document,
    evidence: Evidence,
    snapshot: Snapshot | None,
    memo: Memo,
    *,
    complete: bool = True,
    retie: Collection[int] = (),
) -> Verdict:
    """Unless the evidence is `complete`, what would only echo a failed script is not reported."""
    findings = Findings(document.source)
    claims = Claims(evidence.runs, memo, findings, failed=not complete)
    sums = Sums()
    given = _given(document, findings)
    mentions: list[Mention] = []
    traceable: list[Mention] = []
    for passage in document.passages:
        found = {
            number.digits[0]: Mention(number, passage) for number in read_numbers(passage.text)
        }
        _check_sums(passage, found, sums, findings)
        inside: dict[int, list[Mention]] = {claim.at: [] for claim in passage.claims}
        for start, mention in found.items() if inside else ():
            if claim := passage.claim_at(start):
                inside[claim.at].append(mention)
        for claim in passage.claims:
            claims.check(claim, passage, inside[claim.at])
        for mention in found.values():
            number = mention.number
            if mention.account not in ("bound", "given"):
                if (
                    passage.math
                    and number.whole
                    and not mention.in_sum
                    and passage.in_math(number.start)
                ):
                    continue
                _settle_plainly(mention, given, sums)
                traceable.append(mention)
            mentions.append(mention)

    pinned, suspects = None, []
    if complete and (evidence.runs or snapshot):
        tracer = Tracer(evidence, snapshot, findings)
        ties = tracer.trace(traceable, retie)
        if evidence.runs:
            pinned = _compare(document, evidence, snapshot, ties, findings)
            for mention in traceable if document.rules.mode != "lenient" else ():
                if mention.account is None:
                    tracer.unaccounted(mention)
        if snapshot and pinned and pinned.outputs != snapshot.outputs:
            vanished = vanished_values(snapshot.outputs, pinned.outputs)
            for mention in mentions:
                if mention.account in ("exempt", "given") and not mention.number.notation:
                    equal = (
                        not mention.number.whole or abs(v) == abs(mention.number.value)
                        for v, _ in vanished.matching(mention.number)
                    )
                    suspects += [mention] * any(equal)
    return Verdict(
        each_once(findings.problems),
        tuple(mention.as_account(document.source) for mention in mentions),
        claims.statements,
        pinned,
        tuple(findings.edits),
        frozenset(findings.fixable),
        tuple(mention.as_account(document.source) for mention in suspects),
        snapshot,
    )


def _given(document: Document, findings: Findings) -> set[tuple[Decimal, bool]]:
    given = set()
    for entry in document.rules.given:
        numbers = read_numbers(entry)
        given |= {(number.value, number.percent) for number in numbers if not number.notation}
        if not numbers:
            message = f"`{entry}` under `given` is no number"
            findings.problems.append(
                document.rules.given_at.problem(
                    "bad-input", message, "list numbers as the prose writes them, like [0.5, 75%]"
                )
            )
    return given


def _check_sums(
    passage: Passage, found: dict[int, Mention], sums: Sums, findings: Findings
) -> None:
    def where(start: int, end: int) -> Location:
        return findings.source.at(passage.offsets[start], passage.offsets[end - 1] + 1)

    allow = "or, if it is meant so, write [the whole sum](=given)"
    try:
        for step, text, fault, value in sums.check(passage):
            for token in (*step.left.leaves(), *step.right.leaves()):
                assert token.number
                mention = found[token.number.digits[0]]
                if not mention.in_sum:
                    mention.in_sum = True
                    mention.settle(
                        "worked", text if len(text) < 120 else f"{text[:60]} … {text[-50:]}"
                    )
            if fault:
                problem = where(*step.right_span).problem(
                    "arithmetic",
                    fault,
                    f"correct this step and those after it; {allow}",
                    label=value,
                )
                findings.problems.append(problem)
    except TooLarge as error:
        reason, start = error.args
        claim = passage.claim_at(start)
        if not (claim and claim.expression == "given"):
            findings.problems.append(
                where(start, start + 1).problem(
                    "bad-input", f"this arithmetic {reason}", f"put it in `inline code`; {allow}"
                )
            )


def _settle_plainly(mention: Mention, given: set[tuple[Decimal, bool]], sums: Sums) -> None:
    """The accounts that need no script. A tie may yet outrank them."""
    number = mention.number
    if not number.notation and (number.value, number.percent) in given:
        mention.settle("given", "listed under given")
    elif mention.in_sum:
        return
    elif mention.exempt:
        mention.settle("exempt", mention.exempt.reason)
    elif result := sums.mentioned(number, mention.start):
        mention.settle("worked", result[1], result[0])


def _compare(
    document: Document,
    evidence: Evidence,
    snapshot: Snapshot | None,
    ties: tuple[Tie, ...],
    findings: Findings,
) -> Snapshot:
    """Reports how the output differs from the snapshot, and returns the snapshot to pin."""
    path = document.source.path
    where = next(iter(document.needs.files), ("", Location(path)))[1]
    if document.needs.own:
        where = document.needs.own.locate(document.needs.own.path, 1)
    pin = f"run `{COMMAND} pin`"
    if snapshot is None:
        message = f"the post has scripts but no snapshot, {snapshot_path(path)}"
        findings.problems.append(
            where.problem("unpinned", message, f"{pin}, and commit the snapshot")
        )
        return Snapshot(evidence.outputs, ties)
    old = {name: evidence.steady(lines) for name, lines in snapshot.outputs.items()}
    # Where only noise differs the old text stays, so pinning elsewhere changes nothing.
    new = {
        name: old[name] if name in old and same_output(old[name], lines) else lines
        for name, lines in evidence.outputs.items()
    }
    if changed := [name for name in {**old, **new} if old.get(name) != new.get(name)]:
        for call in document.calls[::-1]:
            if changed[0].startswith(f"{call.name} {call.script}"):
                where = call.where
        findings.problems.append(
            where.problem(
                "output-changed",
                f"the output differs from the snapshot, {snapshot_path(path)}",
                f"if the change is meant, reread the post and {pin};"
                " list lines that always vary under `volatile:`",
                detail=diff(old, new),
            )
        )
    return Snapshot(new, ties)
