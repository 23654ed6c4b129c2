"""Gathers what there is to ask the author, passage by passage."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from pinpress.checks.comparing.guards import most_precise
from pinpress.checks.explaining.candidates import Candidate
from pinpress.checks.explaining.readings import closest_way
from pinpress.checks.explaining.sameness import same_quantity
from pinpress.checks.picking import picked, retyped
from pinpress.checks.prose.blocks import Block
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.wording import described, exhibits_of
from pinpress.model.problems import Problem
from pinpress.model.questions import AnswerError, Choice, Doubt, Pick, Question, Retype, Rewritten
from pinpress.numbers.agreement import quietly

if TYPE_CHECKING:
    from pinpress.checks.verdicts import Check

_MOST_CHOICES = 9


def doubts_of(check: "Check") -> tuple[Doubt, ...]:
    source, blocks, pending = check.document.source, check.passages.blocks, check.passages.to_reread
    said = (p for p in check.findings.problems if p.code not in ("unpinned", "reread"))
    problems = {(p.cell, p.line, p.column, p.file): p for p in said}
    asked: dict[Block, list[Question]] = defaultdict(list)
    rewritten: dict[Block, list[Rewritten]] = defaultdict(list)
    for mention, offer in check.offers.items():
        at = mention.where(source)
        problem = problems.get((at.cell or None, at.line, at.column, at.file))
        if problem or offer.account in ("unsure", "unaccounted"):
            asked[blocks.at(mention.start)].append(_question(check, mention, problem))
        if old := check.rewritten_from(mention):
            mended = Rewritten(range(mention.start, mention.end), old, mention.number.text)
            rewritten[blocks.at(mention.start)].append(mended)
    found = []
    for block in blocks.all:
        if block in asked or block in pending or block in rewritten:
            doubt = Doubt(source.at(block.span.start), block.span, tuple(asked.get(block, ())))
            if reread := pending.get(block):
                doubt = doubt._replace(
                    reason=reread.reason, changes=reread.changes, minor=reread.minor
                )
            found.append(doubt._replace(rewritten=tuple(rewritten.get(block, ()))))
    return tuple(found)


def _question(check: "Check", mention: Mention, problem: Problem | None) -> Question:
    outcome, text = check.outcomes.get(mention), mention.number.text
    mend = check.findings.mends.get(problem) if problem else None
    unsure = check.offers[mention].account == "unsure"
    doubt = "may match its source only by chance" if unsure else "has no source"
    acceptable = bool(
        outcome and not outcome.fault and (not problem or problem.code != "arithmetic")
    )
    confirmed = check.document.rules.numbers == "confirmed"
    choices = choices_for(check, mention) if outcome else ()
    if outcome and problem in check.findings.wrong_sums:
        choices = _for_a_sum(check, mention, choices, check.findings.wrong_sums[problem])
    return Question(
        mention.where(check.document.source),
        range(mention.start, mention.end),
        text,
        problem.message if problem else f"{text} {doubt}",
        choices,
        mend.text if mend else "",
        pressing=problem is not None,
        acceptable=acceptable and mention.number.form != "comma" and (confirmed or not unsure),
        in_a_claim=outcome is None,
        keeps_its_cell=_keeps_its_cell(check, mention),
    )


def _for_a_sum(
    check: "Check", mention: Mention, choices: Sequence[Choice], result: str
) -> tuple[Choice, ...]:
    """Any other value would leave the sum wrong."""
    kept = [choice for choice in choices if choice.agrees or choice.text == result]
    if result and all(choice.text != result for choice in kept):
        with suppress(AnswerError):
            retyped(check, mention, result)
            kept.insert(
                0, Choice(result, "what the sum gives", Retype(mention.start, result), False)
            )
    return tuple(kept)


def _keeps_its_cell(check: "Check", mention: Mention) -> bool:
    outcome, tie = check.outcomes.get(mention), check.numbers.tie_of(mention)
    if not (outcome and tie and mention.passage.headers and outcome.fault == "drift"):
        return False
    is_plain = not any(source.is_derived or source.value < 0 for source in outcome.sources)
    is_unedited = tie.text == mention.key and tie.sentence in ("", mention.wording)
    return is_plain and is_unedited and tie.kind != "unsure"


@quietly()
def choices_for(check: "Check", mention: Mention) -> tuple[Choice, ...]:
    """What it was tied to comes first. No two are the same quantity."""
    outcome = check.outcomes[mention]
    tied: Sequence[Candidate] = outcome.sources if outcome.fault or outcome.is_sure else ()
    if tied and outcome.account != "unsure":
        tied = [most_precise(outcome.sources)]
    is_plain = outcome.mendable or _keeps_its_cell(check, mention)
    others = () if is_plain else check.numbers.look.choices(mention)
    kept: list[Candidate] = []
    for candidate in (*(_rescaled(check, mention, source) for source in tied), *others):
        if not any(_is_the_same(check, mention, candidate, other) for other in kept):
            kept.append(candidate)
    if (tie := check.numbers.tie_of(mention)) and tie.text != mention.key:  # the author typed it
        kept.sort(key=lambda candidate: not candidate.gives(mention))
    kept = [check.numbers.ties.by_its_rank(mention, candidate) for candidate in kept]
    return tuple(filter(None, (_choice(check, mention, candidate) for candidate in kept)))[
        :_MOST_CHOICES
    ]


def _rescaled(check: "Check", mention: Mention, source: Candidate) -> Candidate:
    """A share that is now printed as 93.7 is offered as 93.7%, and not as 9370%."""
    way = closest_way(mention, source.fact)
    if source.operation or source.reading.complement or not (mention.number.percent and way):
        return source
    reading = source.reading._replace(scale=way.reading.scale)
    return check.numbers.ties.worked(source.operation, source.facts, reading)


def _is_the_same(check: "Check", mention: Mention, one: Candidate, other: Candidate) -> bool:
    alike = (one.operation, one.reading.complement) == (other.operation, other.reading.complement)
    held = ([check.facts.holder_of(fact) for fact in each.facts] for each in (one, other))
    is_one = alike and all(map(check.facts.are_one, *held))
    return is_one or (alike and same_quantity(one, other, mention, check.facts))


def _choice(check: "Check", mention: Mention, candidate: Candidate) -> Choice | None:
    try:
        source, text, edits = picked(check, mention, candidate)
    except AnswerError:
        return None
    places = tuple(map(check.facts.place, source.facts))
    answer = Pick(mention.start, places, source.operation, source.reading)
    words = described(source, check.facts)
    if source.reading.negated != candidate.reading.negated and check.numbers.tie_of(mention):
        words += "; it has changed sign, so mend words like “more” or “up” too"
    return Choice(text, words, answer, not edits, exhibits_of(source, check.facts))
