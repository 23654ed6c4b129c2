"""`pin`: accepts today's outputs and ties into the snapshots."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from pinpress.gathering.subjects import Subject
from pinpress.model.accounts import Report, Verdict
from pinpress.model.problems import Location, Problem, SiteError, UsageError, count, errors
from pinpress.model.questions import Given, Question
from pinpress.model.snapshots import Snapshot
from pinpress.snapshots.comparing import diff, same_output
from pinpress.snapshots.writing import format_snapshot

SETTLED_BY_PIN = ("unpinned", "output-changed")
_GROUPS = {"saved the source of": ("traced", "worked", "bound"), "accepted as given": ("given",)}


def pin(
    subjects: Sequence[Subject], retie: Collection[Location], *, accept: bool, confirm: bool
) -> list[Report]:
    verdicts = [subject.verdict(pinning=True, retie=retie) for subject in subjects]
    numbered = {a.where.row for verdict in verdicts for a in verdict.accounts} if retie else set()
    for place in retie:
        if place.row not in numbered and any(place.file == s.path for s in subjects):
            raise UsageError(f"--retie: {place.row} has no number")
    pairs = zip(subjects, verdicts, strict=True)
    reports = (_pin(*pair, retie, accept=accept, confirm=confirm) for pair in pairs)
    return list(filter(None, reports))


def _refused(verdict: Verdict, accepted: Collection[Question]) -> tuple[Problem, ...]:
    places = {question.where for question in accepted}
    return tuple(
        problem
        for problem in errors(verdict.problems)
        if problem.code not in (*SETTLED_BY_PIN, "reread")
        and not (problem.code in ("unaccounted", "unsure") and problem.where in places)
    )


def _pin(
    subject: Subject, verdict: Verdict, retie: Collection[Location], *, accept: bool, confirm: bool
) -> Report | None:
    """This alone decides whether a document is fit to be pinned."""
    accepted = [q for q in verdict.questions if accept and q.acceptable and verdict.snapshot]
    rereads = tuple(problem for problem in verdict.problems if problem.code == "reread")
    if refused := _refused(verdict, accepted):
        return Report(subject.path, refused)
    old, new = subject.snapshot, verdict.snapshot
    if accepted:
        answers = [Given(question.span.start) for question in accepted]
        new = subject.consider(answers, pinning=True, retie=retie).snapshot
    if new:
        new = _without_confirmed(new, everything=confirm, minor=bool(verdict.minor))
    lines = [f"upgraded from format {subject.old_format}"] if subject.old_format else []
    is_new = old is None and subject.document.rules.mode == "loose"
    lines += _left_open(verdict, accepted, every=is_new) if new else []
    lines += [f"confirmed {count(len(rereads), 'passage')}"] if confirm and rereads else []
    if not (lines or rereads) and _is_the_same(old, new, subject.document.rules.tolerance):
        return None
    try:
        subject.save(new)
    except SiteError as error:
        return Report(subject.path, error.problems)
    changes = "\n".join([*lines, *_describe(old, new)]) or "brought up to date"
    left, minor = ((), 0) if confirm else (rereads, verdict.minor)
    return Report(subject.path, (), changes, left, minor=minor)


def _without_confirmed(snapshot: Snapshot, *, everything: bool, minor: bool) -> Snapshot:
    """The `minor` passages are not kept where they stop nothing."""
    kept = tuple(r for r in snapshot.rereads if not (everything or (minor and r.minor)))
    if kept:
        return replace(snapshot, rereads=kept)
    ties = tuple(tie._replace(was="") for tie in snapshot.ties)
    return replace(snapshot, ties=ties, rereads=(), changes=())


def _left_open(verdict: Verdict, accepted: Collection[Question], *, every: bool) -> list[str]:
    """The numbers that are pinned though nobody has said what they are. A document of no site
    gets no warning for most of them until it is pinned, so then `every` one is listed."""
    warned = {p.where: p.code for p in verdict.problems if p.code in ("unsure", "unaccounted")}
    return [
        f"{q.where}: {'unsure: ' * (warned.get(q.where) == 'unsure')}{q.message}"
        for q in verdict.questions
        if (every or q.where in warned) and q not in accepted
    ]


def _is_the_same(old: Snapshot | None, new: Snapshot | None, tolerance: float) -> bool:
    """Noise is no reason to write a file, and a snapshot of nothing is not worth one."""
    if old is None or new is None:
        return old is None and not (new and (new.outputs or new.ties or any(new.results)))
    ties = ([tie._replace(sources=()) for tie in snapshot.ties] for snapshot in (old, new))
    before, after = (format_snapshot(snapshot).split("\n") for snapshot in (old, new))
    return next(ties) == next(ties) and same_output(before, after, tolerance)


def _describe(old: Snapshot | None, new: Snapshot | None) -> list[str]:
    if new is None:
        return ["removed, since there is nothing to check it against"]
    before, after = (
        {(t.kind, t.text, *(o.place for e in t.sources[:1] for o in e.operands)) for t in s.ties}
        if s
        else set()
        for s in (old, new)
    )
    groups = {
        "forgot the source of": {text for _, text, *_ in before - after}
        - {text for _, text, *_ in after},
        **{
            word: {text for kind, text, *_ in after - before if kind in kinds}
            for word, kinds in _GROUPS.items()
        },
    }
    lines = (
        f"{word}: {', '.join(sorted(map(str, texts)))}" for word, texts in groups.items() if texts
    )
    return list(filter(None, [diff(old.outputs if old else {}, new.outputs), *lines]))
