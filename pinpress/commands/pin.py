"""`pin`: accepts today's outputs and ties into the snapshots."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from pinpress.gathering.subjects import Subject
from pinpress.model.accounts import Question, Report, Verdict
from pinpress.model.problems import Location, Problem, SiteError, UsageError, count, errors
from pinpress.model.snapshots import Snapshot, Tie
from pinpress.snapshots.comparing import diff, same_output
from pinpress.snapshots.writing import format_snapshot

SETTLED_BY_PIN = ("unpinned", "output-changed")
_GROUPS = {
    "tied": ("traced", "worked", "limit"),
    "unsure": ("unsure",),
    "accepted as given": ("given",),
}


def pin(
    subjects: Sequence[Subject], retie: Collection[Location], *, accept: bool, confirm: bool
) -> list[Report]:
    verdicts = [subject.verdict(pinning=True, retie=retie) for subject in subjects]
    numbered = {a.where.row for verdict in verdicts for a in verdict.accounts} if retie else set()
    for place in retie:
        if place.row not in numbered and any(place.file == s.path for s in subjects):
            raise UsageError(f"--retie: {place.row} has no number")
    pairs = zip(subjects, verdicts, strict=True)
    return [report for pair in pairs if (report := _pin(*pair, accept=accept, confirm=confirm))]


def _refused(verdict: Verdict, accepted: Collection[Location]) -> tuple[Problem, ...]:
    return tuple(
        problem
        for problem in errors(verdict.problems)
        if problem.code not in (*SETTLED_BY_PIN, "reread")
        and not (problem.code == "unaccounted" and problem.where in accepted)
    )


def _unexplained(subject: Subject, verdict: Verdict) -> list[str]:
    """In a document of no site they stop nothing, so they are listed."""
    questions = verdict.questions if subject.document.rules.mode == "loose" else ()
    return [f"{q.where}: nothing explains {_text(subject, q)}" for q in questions if q.acceptable]


def _pin(subject: Subject, verdict: Verdict, *, accept: bool, confirm: bool) -> Report | None:
    """This alone decides whether a document is fit to be pinned."""
    accepted = {q.where: q.given for q in verdict.questions if accept and q.acceptable}
    rereads = tuple(problem for problem in verdict.problems if problem.code == "reread")
    if refused := _refused(verdict, accepted):
        return Report(subject.path, refused)
    old, new = subject.snapshot, verdict.snapshot and with_ties(verdict, accepted)
    if new and confirm:
        new = replace(new, rereads=())
    lines = [f"upgraded from format {subject.old_format}"] if subject.old_format else []
    lines += _unexplained(subject, verdict) if new and not accept else []
    lines += [f"confirmed {count(len(rereads), 'passage')}"] if confirm and rereads else []
    if lines or rereads or not _is_the_same(old, new, subject.document.rules.tolerance):
        try:
            subject.save(new)
        except SiteError as error:
            return Report(subject.path, error.problems)
        changes = "\n".join([*lines, *_describe(old, new)]) or "brought up to date"
        return Report(subject.path, (), changes, () if confirm else rereads)
    return None


def _text(subject: Subject, question: Question) -> str:
    return subject.document.source.text[question.span.start : question.span.stop]


def with_ties(verdict: Verdict, decided: Mapping[Location, Tie | None]) -> Snapshot:
    assert verdict.snapshot
    ties = {**verdict.ties, **decided}
    ordered = (ties[where] for where in sorted(ties, key=lambda w: (w.cell, w)))
    return replace(verdict.snapshot, ties=tuple(filter(None, ordered)))


def _is_the_same(old: Snapshot | None, new: Snapshot | None, tolerance: float) -> bool:
    """Noise is no reason to write a file, and a snapshot of nothing is not worth one."""
    if old is None or new is None:
        return old is None and not (new and (new.outputs or new.ties or new.columns))
    before, after = (format_snapshot(replace(s, ties=())).split("\n") for s in (old, new))
    ties = ([(t.kind, t.text, t.context, t.named) for t in s.ties] for s in (old, new))
    before += format_snapshot(Snapshot({}, old.ties)).split("\n")
    after += format_snapshot(Snapshot({}, new.ties)).split("\n")
    return next(ties) == next(ties) and same_output(before, after, tolerance)


def _describe(old: Snapshot | None, new: Snapshot | None) -> list[str]:
    if new is None:
        return ["removed, since there is nothing to check it against"]
    before, after = (
        {(t.kind, t.text, *(o.place for e in t.meant for o in e.operands)) for t in s.ties}
        if s
        else set()
        for s in (old, new)
    )
    groups = {
        "untied": {text for kind, text, *_ in before - after if kind != "watched"},
        **{
            word: {t for kind, t, *_ in after - before if kind in kinds}
            for word, kinds in _GROUPS.items()
        },
    }
    lines = (
        f"{word}: {', '.join(sorted(map(str, texts)))}" for word, texts in groups.items() if texts
    )
    return list(filter(None, [diff(old.outputs if old else {}, new.outputs), *lines]))
