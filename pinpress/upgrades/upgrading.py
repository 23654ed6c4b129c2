"""The one step from a snapshot of format 1 or 2 to today's. No check knows of those formats."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from pinpress.checks.comparing import columns
from pinpress.checks.comparing.pairing import pair_up
from pinpress.checks.comparing.ties import Ties
from pinpress.checks.explaining import scoring
from pinpress.checks.explaining.candidates import Candidate
from pinpress.checks.explaining.explainer import Explainer
from pinpress.checks.explaining.readings import Way, scaled
from pinpress.checks.findings import Findings
from pinpress.checks.prose.mentions import Mention
from pinpress.checks.verdicts import explain
from pinpress.checks.written import Written, read_written
from pinpress.english.cues import ROLE
from pinpress.facts.index import Facts
from pinpress.facts.noise import steady
from pinpress.model.documents import Document
from pinpress.model.facts import Place
from pinpress.model.outputs import Output
from pinpress.model.runs import Run, RunResult, Script, Table
from pinpress.model.snapshots import Column, Explanation, Operand, Reading, Snapshot, Tie
from pinpress.numbers.agreement import agrees, quietly
from pinpress.numbers.prose import read_prose
from pinpress.numbers.reading import Number
from pinpress.snapshots.comparing import same_output
from pinpress.snapshots.old_formats import OldSnapshot, Tie2
from pinpress.store import Memo
from pinpress.upgrades.format1 import Format1
from pinpress.upgrades.old_outputs import in_full


@quietly()
def upgraded(old: OldSnapshot, document: Document, facts: Facts, memo: Memo) -> Snapshot:
    written = read_written(document, facts, memo, Findings(document.source))
    explainer, ties = explain(document, facts, written)
    outputs, old_ties, excused = old.outputs, old.ties_2, set()
    if old.format == 1:
        first = Format1(old, document, explainer, written)
        outputs, old_ties, excused = first.outputs(), first.ties(), first.excused()
    outputs = in_full(outputs, facts, document.rules.tolerance)
    pairs = pair_up(
        written.free, [(tie.text, tie.context) for tie in old_ties], lambda m: m.context
    )
    owners = {pair.tie: mention for mention, pair in pairs.items()}
    excused |= {m for m in written.free if m not in pairs and _needed_no_tie(m, written, explainer)}
    return Snapshot(
        outputs,
        tuple(_tie(tie, owners.get(n), explainer, ties) for n, tie in enumerate(old_ties)),
        _columns(outputs, document, facts),
        excused=frozenset(mention.start for mention in excused),
    )


def _needed_no_tie(mention: Mention, written: Written, explainer: Explainer) -> bool:
    """It passed as exempt or given, in a sum, or one step from its paragraph's numbers."""
    if mention.exempt or mention in written.listed or mention in written.sums.offers:
        return True
    return bool(written.sums.repeated(mention)) or any(
        c.reading.complement or (c.operation and c.signals.labels >= 0.8)
        for c in explainer.candidates(mention)
    )


def _tie(old: Tie2, mention: Mention | None, explainer: Explainer, ties: Ties) -> Tie:
    number = next(iter(read_prose(old.text)), None)
    if mention and number:
        number = number._replace(hedged=mention.number.hedged)
    if mention and _was_renamed(old, mention, explainer, ties):
        return ties.record(mention, "unsure", (), explainer.judge(mention).candidates)
    found = tuple(
        _explanation(*place, None if old.kind == "limit" else number, mention, ties)
        for place in old.places
    )
    if old.kind == "limit" or (
        old.kind == "traced" and not _is_in_doubt(found, mention, explainer, ties)
    ):
        return Tie(old.kind, old.text, old.context, found, (), old.named)
    return Tie("given" if old.kind == "given" else "unsure", old.text, old.context, (), found)


def _was_renamed(old: Tie2, mention: Mention, explainer: Explainer, ties: Ties) -> bool:
    """Some tables are read better today, and so their cells have other names."""
    lost = not all(ties.find(place) for place, _ in old.places)
    cells = (
        c for c in explainer.judge(mention).candidates if c.fact.slot and c.gives(mention.number)
    )
    return lost and old.text == mention.key and any(cells)


def _explanation(
    place: Place, reading: Reading, number: Number | None, mention: Mention | None, ties: Ties
) -> Explanation:
    """Those formats kept no values. Where the fact has moved, the prose says what it was."""
    now = ties.now(Explanation("", (Operand(place, Decimal(0)),), reading)).candidate
    unit = now.fact.unit if now else ""
    if mention and mention.unit and unit:
        unit = mention.unit
    if now and (number is None or (agrees(now.value, number) and unit == now.fact.unit)):
        return Explanation("", (Operand(place, ties.value_of(now.fact), unit),), reading)
    value = scaled(number.value if number else Decimal(0), 1 / reading.scale)
    value = -value if reading.negated else value
    return Explanation(
        "", (Operand(place, 1 - value if reading.complement else value, unit),), reading
    )


def _is_in_doubt(
    found: tuple[Explanation, ...], mention: Mention | None, explainer: Explainer, ties: Ties
) -> bool:
    """They kept no rivals or roles either, so a tie that would have some today becomes unsure."""
    now: list[Candidate] = [c for was in found if (c := ties.now(was).candidate)]
    if not (mention and now):
        return False
    quotes = explainer.quotes
    weighed = max(
        (quotes.weigh(mention, c.fact, Way(c.reading)) for c in now), key=lambda c: c.score
    )
    steps = (c for c in explainer.candidates(mention) if c.operation)
    if explainer.veto(mention, weighed) or any(
        c.score > weighed.score - scoring.AHEAD for c in steps
    ):
        return True
    series = explainer.facts.series_of.get(weighed.fact)
    by_role = ROLE.search(mention.clause) or not quotes.names_row(mention, weighed.fact)
    return bool(series and series.is_a_column and by_role) and not weighed.gives(mention.number)


def _columns(
    outputs: Mapping[str, tuple[str, ...]], document: Document, facts: Facts
) -> tuple[Column, ...]:
    """Read again from the pinned text, where today's differs."""
    runs = {}
    for name, lines in outputs.items():
        kind, _, label = name.partition(" ")
        now, tolerance = facts.outputs.get(name, ()), document.rules.tolerance
        if not lines or same_output(steady(lines, facts.volatile), now, tolerance):
            continue
        result = RunResult(cells=((Output.printed("\n".join(lines)),),))
        if kind == "table":
            label, _, variable = label.rpartition(" ")
            head, *rows = (tuple(cell.strip() for cell in f"{line} ".split("| ")) for line in lines)
            body = tuple(row for row in rows if len(row) == len(head))
            result = RunResult(tables={variable: Table(head, body, 0, tuple(range(len(body))))})
        runs[name] = Run(Script(label, "", label), result)
    then = Facts(replace(document, calls=()), runs)
    return tuple(columns.record(then, series, ()) for series in then.series)
