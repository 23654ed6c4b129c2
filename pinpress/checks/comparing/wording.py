"""Words what the checks find: a number's source, each outcome, and the reason to reread."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pinpress.checks.comparing.changes import Change
from pinpress.checks.comparing.guards import obstacle, written
from pinpress.checks.comparing.rereading import Event, Reason
from pinpress.checks.explaining.candidates import Candidate
from pinpress.checks.explaining.explainer import Judgement
from pinpress.checks.explaining.readings import as_read
from pinpress.checks.prose.mentions import Mention, Offer
from pinpress.english.bounds import bound_of
from pinpress.english.words import stem
from pinpress.facts.exhibits import exhibit
from pinpress.facts.index import Facts
from pinpress.model.documents import Mode
from pinpress.model.facts import Fact
from pinpress.model.problems import COMMAND, Location, Problem, WarningCode, count, shell_word
from pinpress.model.snapshots import Reread
from pinpress.numbers.agreement import brief, rewrite
from pinpress.numbers.reading import read_numbers

_STEPS = {
    "sum": "{0} + {1}",
    "difference": "{0} − {1}",
    "ratio": "{0} / {1}",
    "change": "{0} / {1} − 1",
    "share": "{0} / ({0} + {1})",
}
_EVENTS = {
    Event.ORDER: "the order of {0} and {1} has changed",
    Event.SIGN: "{0} has changed sign",
    Event.ROLE: "{subject}",
    Event.CAME: "there is a new row, {subject}",
    Event.WENT: "a row is gone, {subject}",
    Event.UNEXPLAINED: "{subject} is not checked, and what may have explained it has moved",
    Event.BOUND: "{0} has crossed {subject}",
    Event.VERY_FAR: "{0} has moved by more than a quarter",
    Event.FAR: "{0} has moved by more than a tenth",
    Event.REPLACED: "the output that it rests on is another now",
    Event.MOVED: "{0} has moved, and not all that is said of it is checked",
}
PIN = f"run `{COMMAND} pin`"


def short_name(fact: Fact) -> str:
    name = re.sub(r"^(?:prints|shows|literal) ?|^rows: ", "", fact.key).strip("# ")
    return name or next(iter(fact.headings), "") or "the value"


def source(candidate: Candidate) -> str:
    """A printed line may hold several values, so the one that is meant is named."""
    if candidate.operation:
        names = _STEPS[candidate.operation].format(*map(short_name, candidate.facts))
        return f"{_working(candidate)}, which is {names}"
    fact, name = candidate.fact, candidate.fact.key.removeprefix("prints ")
    several = fact.kind == "printed" and name != "#" and len(read_numbers(fact.quote)) > 1
    named = f"{fact.quote}, as “{name}”" if several else fact.quote
    return f"1 − x, where x is from {named}" if candidate.reading.complement else named


def _working(step: Candidate) -> str:
    values = (
        f"{brief(f.value.scaleb(2 * f.percent))}{'%' * f.percent} {f.unit.strip('%')}".strip()
        for f in step.facts
    )
    return _STEPS[step.operation].format(*(f"({v})" if v[0] == "-" else v for v in values))


def offer(mention: Mention, found: Judgement, facts: Facts) -> Offer:
    """The account of a number that something explains."""
    best = found.candidates[0]
    because = reasons(best, mention)
    if found.kind == "unsure":
        others = len(found.rivals) - (not found.meant)
        more = f", and {count(others, 'other')}" if others else ""
        return Offer("unsure", f"perhaps {source(best)}{more}", reasons=because)
    if best.operation:
        return Offer(
            "worked",
            _working(best),
            best.value,
            reasons=f"{source(best).partition(', which is ')[2]}; {because}",
            exhibits=tuple(exhibit(facts, fact) for fact in best.facts if fact.origin.script),
        )
    # The variable behind a printed number has more digits to show.
    held = (c for c in found.meant if c.fact.kind == "variable" and not mention.number.whole)
    exact = next(held, best)
    # A cell that the reader can see says more than the variable behind it.
    cells = (c for c in found.meant if c.fact.kind == "table" and c.reading == exact.reading)
    named = next(cells, exact).fact
    words, worked = named.quote, exact.is_worked(mention.number)
    if exact.reading.complement:
        words = f"1 − x, where x is from {words}"
    elif worked and exact.reading.scale != 1:
        words = f"{words}, on another scale"
    value, shown = facts.precise(exact.fact)[0], exhibit(facts, named)
    return Offer("worked" if worked else "traced", words, value, shown.origin, because, (shown,))


def reasons(candidate: Candidate, mention: Mention) -> str:
    """For `explain`."""
    signals = candidate.signals
    spelled = {stem(word): word for word in re.findall(r"\w+(?:\.\d+)?", mention.context)}
    labels = frozenset[str]().union(*(fact.words for fact in candidate.facts))
    shared = " ".join(
        spelled.get(w, w) for w in sorted(labels.intersection(mention.sentence.weights))
    )
    parts = [
        count(mention.digits, "digit"),
        f"shares “{shared}”" if shared else "shares no label",
        ("a word announces it" if candidate.is_derived else "words in its code")
        * bool(signals.wording),
        "stands beside it" * (signals.nearness > 0.62 and not candidate.operation),
        "among many values" if signals.rivals > 2 else "",
        "nothing announces this reading" * (signals.stretch >= 1 and not candidate.is_derived),
    ]
    vetoed = f"; but {candidate.veto}" if candidate.veto else ""
    return f"{', '.join(filter(None, parts))}; score {candidate.score:.1f}{vetoed}"


def _listed(mention: Mention, title: str, candidates: Sequence[Candidate]) -> str:
    lines = (f"  {_shown(c, mention)}  {source(c)}" for c in candidates)
    return "\n".join([title, *dict.fromkeys(lines)])


def _shown(candidate: Candidate, mention: Mention) -> str:
    percent = mention.number.percent
    return brief(candidate.value.scaleb(2 * percent)) + "%" * percent


def _retie(where: Location) -> str:
    return f"run `{COMMAND} pin --retie {shell_word(str(where))}`"


def way_out(change: Change, where: Location) -> str:
    if change.recalled:
        return f"; if it is right as it stands, write [{change.mention.number.text}](=given)"
    return (
        f", or choose in `{COMMAND} review`;"
        f" if it is right and means another value, {_retie(where)}"
    )


def recalled(change: Change) -> str:
    what = "it held" if change.bound else f"it gave {change.tie.text}"
    return f"{what} {change.tie.note}"


def drift(change: Change, candidates: Sequence[Candidate], where: Location) -> Problem:
    """One that is left for a person."""
    mention, text = change.mention, change.mention.number.text
    if change.is_gone or all(map(change.holds, change.candidates)):
        lost = next(n.was for n in (*change.meant, *change.rivals) if n.candidate is None)
        what = "the place it came from" if change.is_gone else "a value that it may quote"
        place, now = lost.operands[0].place, change.afresh.candidates[:1]
        return where.problem(
            "drift",
            f"the prose says {text}, and {what} is gone",
            f"if it was only renamed, {_retie(where)}; otherwise correct the number or bind it",
            label=f"was: {place.script} {place.key}",
            detail=f"now: {source(now[0])}"
            if now and change.afresh.kind in ("sure", "unsure")
            else "",
        )
    pairs = zip(change.candidates, candidates, strict=True)
    shown, several = next(c for tied, c in pairs if not change.holds(tied)), len(candidates) > 1
    problem = where.problem(
        "drift",
        f"the prose says {text}, the code gives {written(change, shown).text}",
        f"{obstacle(change)}, so correct it by hand{way_out(change, where)}",
        label=f"{source(shown)} = {brief(shown.value, mention.number)}",
        detail=_listed(mention, "the candidates are now", candidates) if several else "",
    )
    if several and (change.is_unsure or change.meant_holds):
        message = f"the prose says {text}, and a value that it may quote has moved"
        return replace(problem, message=message, label="")
    return problem


def false_bound(mention: Mention, subject: Candidate, where: Location) -> Problem:
    bound, number = bound_of(mention.sentence), mention.number
    return where.problem(
        "false-claim",
        f"the prose says {bound.relation if bound else ''} {number.text},"
        f" the code gives {_shown(subject, mention)}",
        f"reword the sentence; if the bound is about something else, write [{number.text}](=given)",
        label=subject.fact.quote,
    )


def sum_edited(change: Change, where: Location) -> Problem:
    return where.problem(
        "unpinned",
        f"{change.mention.number.text} stands where {change.tie.text} was tied,"
        " and no script gives it",
        f"restore it; or, if the sum no longer quotes a result, {PIN}",
    )


def unpinned(mention: Mention, account: Offer, where: Location) -> Problem:
    message = f"{mention.number.text} is not tied to its source yet"
    help = f"if that is where it comes from, {PIN}"
    return where.problem("unpinned", message, help, label=account.source)


def mismatch(
    mention: Mention, found: Judgement, where: Location, mode: Mode, facts: Facts
) -> Problem:
    best, number = found.meant[0], mention.number
    gives = rewrite(as_read(number, best.reading), mention.passage.text, best.value).text
    message = f"the prose says {number.text}, the code gives {gives}"
    if found.kind == "truncated":
        message += (
            f": {brief(best.value.scaleb(2 * number.percent), number)} was cut, and not rounded"
        )
    help = _how_to_account(mention, [c.fact for c in found.meant], mode, facts)
    problem = where.problem(
        "unaccounted", message, help, label=source(best) if best.operation else best.fact.quote
    )
    if mode == "strict":
        return problem
    code: WarningCode = "truncated" if found.kind == "truncated" else "mismatch"
    return replace(problem, code=code, warning=(mode, code) != ("loose", "mismatch"))


def unaccounted(mention: Mention, where: Location, mode: Mode, facts: Facts) -> Problem:
    number = mention.number
    if number.form == "comma":
        message = f"{number.text} has a decimal comma, or is two numbers"
        help = f"write {number.text.replace(',', '.')}, or put a space after the comma"
        return where.problem("unaccounted", message, help)
    lines = [f"  {brief(v, number)}  {fact.quote}" for v, fact in facts.visible.nearest(number, 3)]
    return where.problem(
        "unaccounted",
        f"nothing explains {number.text}"
        if mode == "loose"
        else f"{number.text} is not a number that the post's scripts give",
        _how_to_account(mention, [], mode, facts),
        detail="\n".join(["the nearest values are", *lines]) if lines else "",
    )


def slip(mention: Mention, nearest: Fact, where: Location) -> Problem:
    text = mention.number.text
    return where.warning(
        "unaccounted",
        f"nothing explains {text}; the nearest value in the output above is {brief(nearest.value)}",
        f"correct it; if it means something else, write [{text}](=given)",
        label=nearest.quote,
    )


def stray_row(where: Location) -> Problem:
    return where.warning(
        "unaccounted",
        "this row matches none in the results that the rest of its table comes from",
        "name it as the results do; if it is from elsewhere, mark its numbers like [0.5](=given)",
    )


def _how_to_account(mention: Mention, meant: Sequence[Fact], mode: Mode, facts: Facts) -> str:
    text, size = mention.number.text, abs(mention.number.value)
    if mode != "strict":
        return (
            f"correct it; if it means something else, write [{text}](=given),"
            f" or say so in `{COMMAND} review`"
        )
    nearest = facts.visible.nearest(mention.number, 3)
    near = [fact for value, fact in nearest if abs(abs(value) - size) <= size / 20]
    held = (fact.quote for fact in (*meant, *near) if fact.kind == "variable")
    expression = next(held, f"{next(iter(facts.runs), 'script')}.variable")
    return (
        f"correct it; or bind it, like [{text}](={expression});"
        f" or, if it is no result, write [{text}](=given)"
    )


def reread(words: str, reason: Reason) -> Reread:
    names = [move.name for move in reason.moves]
    message = _EVENTS[reason.event].format(*names, subject=reason.subject)
    return Reread(words, message, ", ".join(map(str, reason.moves)))


def reread_problem(pending: Reread, where: Location, *, strict: bool, recalled: bool) -> Problem:
    help = f"correct it if need be; then `{COMMAND} review`, or `{COMMAND} pin --confirm`"
    if recalled:  # there is no snapshot to confirm it in
        help, strict = (
            "correct it if need be; this lasts until the new results are committed",
            False,
        )
    shown = {"label": pending.changes} if where.width else {"detail": pending.changes}
    return replace(where.problem("reread", pending.reason, help, **shown), warning=not strict)
