"""The one step from a snapshot of format 1, 2 or 3 to today's. No check knows of those formats."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from pinpress.checks.comparing.numbers import Numbers
from pinpress.checks.comparing.pairing import likeness, pair_up
from pinpress.checks.explaining.readings import scaled
from pinpress.checks.findings import Findings
from pinpress.checks.prose.blocks import Block, Blocks
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.rereading.pending import Pending
from pinpress.checks.written import Written, read_written
from pinpress.english.cues import RANKED
from pinpress.facts.index import Facts
from pinpress.model.documents import Document
from pinpress.model.facts import Place
from pinpress.model.snapshots import Explanation, Operand, Reading, Reread, Snapshot, Tie
from pinpress.numbers.agreement import agrees, kept_digits, quietly
from pinpress.numbers.prose import read_prose
from pinpress.snapshots.old_formats import OldSnapshot, Reread3, Tie2, Tie3
from pinpress.store import Memo
from pinpress.upgrades.format1 import Format1
from pinpress.upgrades.old_outputs import in_full
from pinpress.upgrades.old_results import OldResults

_WORDS = 240  # characters that format 3 knew a passage by


@quietly()
def upgraded(old: OldSnapshot, document: Document, facts: Facts, memo: Memo) -> Snapshot:
    written = read_written(document, facts, memo, Findings(document.source))
    numbers = Numbers(document, facts, written)
    outputs, ties_2, excused = old.outputs, old.ties_2, set()
    if old.format == 1:
        first = Format1(old, document, numbers.look, written)
        outputs, ties_2, excused = first.outputs(), first.ties(), first.excused()
    if old.format < 3:
        outputs = in_full(outputs, facts, document.rules.tolerance)
    known = [(tie.text, tie.context) for tie in old._replace(ties_1=(), ties_2=ties_2).ties]
    pairs = pair_up(written.unclaimed, known, lambda mention: mention.context)
    owners = {pair.tie: mention for mention, pair in pairs.items()}
    ties_3 = old.ties_3 or [_with_values(t, owners.get(n), numbers) for n, t in enumerate(ties_2)]
    results = OldResults(outputs, old.columns, document, facts, numbers.ties)
    ties = [_tie(tie, owners.get(n), numbers, results) for n, tie in enumerate(ties_3)]
    untied = (m for m in written.unclaimed if m not in pairs or ties[pairs[m].tie] is None)
    excused = {
        m for m in untied if m in excused or _needed_no_tie(m, document, written, numbers, known)
    }
    lapsed = [m for n, m in owners.items() if _has_lapsed(ties_3[n], m, numbers)]
    return Snapshot(
        outputs,
        tuple(filter(None, ties)),
        results.as_they_were(list(filter(None, ties))),
        tuple(_rereads(old.rereads, lapsed, document)),
        old.document,
        excused=frozenset(mention.start for mention in excused),
    )


def _needed_no_tie(
    mention: Mention,
    document: Document,
    written: Written,
    numbers: Numbers,
    known: list[tuple[str, str]],
) -> bool:
    """It passed as exempt or given, in a sum, as a step or a repeat, or where nothing is strict."""
    if mention.exempt or mention in written.listed_given or mention in written.sums.offers:
        return True
    if written.sums.repeated(mention) or (mention.bound and not mention.bound.asserted):
        return True
    outcome = numbers.look.outcome(mention)
    if document.rules.mode != "strict":
        return not (outcome.fault or (outcome.is_sure and document.rules.mode == "loose"))
    worked = any(source.operation or source.reading.complement for source in outcome.sources)
    repeated = outcome.sources and any(text == mention.key for text, _ in known)
    return bool(worked or repeated) and not outcome.fault


def _tie(old: Tie3, mention: Mention | None, numbers: Numbers, results: OldResults) -> Tie | None:
    """Format 3 also kept what a number only might mean. While that is there, it has to hold too."""
    if old.kind == "watched":
        return None
    if old.kind == "given":
        return Tie("given", old.text, old.context)
    there = [other for other in old.others if numbers.ties.follow(other)]
    sources = (*old.meant, *there) if old.meant else old.others
    lost = not all(map(numbers.ties.follow, old.meant or old.others))
    if mention and lost and old.text == mention.key and results.is_unchanged(sources):
        # Some outputs are read better today, and so their values have other names.
        outcome = numbers.look.outcome(mention)
        if outcome.sources and not outcome.fault:
            return numbers.ties.record(mention, outcome.account, outcome.sources)
    if old.kind == "limit":
        sources = tuple(s._replace(reading=s.reading._replace(limit=True)) for s in sources)
    output = "" if results.has_the_same_words(sources) else "changed"
    kind = "traced" if old.kind == "limit" else old.kind
    return Tie(kind, old.text, old.context, sources, output=output)


def _has_lapsed(old: Tie3, mention: Mention, numbers: Numbers) -> bool:
    """Format 3 watched what might explain a number that is exempt or given."""
    if old.kind not in ("watched", "given") or old.text != mention.key or mention.bound:
        return False
    return not all(now and now.now.gives(mention) for now in map(numbers.ties.follow, old.others))


def _rereads(
    pending: tuple[Reread3, ...], lapsed: list[Mention], document: Document
) -> Iterator[Reread]:
    if not (pending or lapsed):
        return
    blocks = Blocks(document)
    entries, by_words = (
        Pending(blocks.all),
        {block.text[:_WORDS]: block for block in blocks.all[::-1]},
    )
    for words, reason, changes in pending:
        if block := by_words.get(words) or _most_alike(words, by_words):
            yield entries.entry(block, reason, changes, minor=False)
    for mention in lapsed:
        reason = f"{mention.number.text} is not checked, and what may have explained it has moved"
        yield entries.entry(blocks.at(mention.start), reason, "", minor=False)


def _most_alike(words: str, blocks: Mapping[str, Block]) -> Block | None:
    """None if the passage was deleted, or written anew."""
    best = max(blocks, key=lambda other: likeness(words, other), default="")
    return blocks[best] if best and likeness(words, best) >= 0.5 else None


def _with_values(old: Tie2, mention: Mention | None, numbers: Numbers) -> Tie3:
    found = tuple(_explanation(*place, old, mention, numbers) for place in old.places)
    if old.kind == "limit" or (old.kind == "traced" and not _is_in_doubt(found, mention, numbers)):
        return Tie3(old.kind, old.text, old.context, found)
    return Tie3("given" if old.kind == "given" else "unsure", old.text, old.context, (), found)


def _explanation(
    place: Place, reading: Reading, old: Tie2, mention: Mention | None, numbers: Numbers
) -> Explanation:
    """Formats 1 and 2 kept no values. Where the result has moved, the prose says what it was."""
    number = None if old.kind == "limit" else next(iter(read_prose(old.text)), None)
    if mention and number:
        number = number._replace(hedged=mention.number.hedged)
    followed = numbers.ties.follow(Explanation("", (Operand(place, Decimal(0)),), reading))
    now = followed.now if followed else None
    unit = now.fact.unit if now else ""
    if mention and mention.unit and unit:
        unit = mention.unit
    if now and (number is None or (agrees(now.value, number) and unit == now.fact.unit)):
        value = kept_digits(numbers.look.facts.precise(now.fact)[0])
        return Explanation("", (Operand(place, value, unit),), reading)
    value = scaled(number.value if number else Decimal(0), 1 / reading.scale)
    value = -value if reading.negated else value
    return Explanation(
        "", (Operand(place, 1 - value if reading.complement else value, unit),), reading
    )


def _is_in_doubt(found: tuple[Explanation, ...], mention: Mention | None, numbers: Numbers) -> bool:
    """Those formats kept no ranks, so a row that is picked by its rank can't be followed."""
    moved = [
        f.now for f in map(numbers.ties.follow, found) if f and mention and not f.now.gives(mention)
    ]
    if not (mention and moved):
        return False
    ranked = any(
        o.rank for s in numbers.ties.record(mention, "traced", moved).sources for o in s.operands
    )
    return ranked or bool(RANKED.search(mention.clause))
