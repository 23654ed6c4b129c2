"""`pin`: accepts today's outputs and ties into the snapshots."""

from collections.abc import Collection, Mapping, Sequence

from pinpress.checker.subjects import Subject
from pinpress.model.accounts import Report, Snapshot, Tie, Verdict, snapshot_path
from pinpress.model.problems import Location, UsageError, errors
from pinpress.snapshots.comparing import diff
from pinpress.snapshots.writing import write_snapshot

SETTLED_BY_PIN = ("unpinned", "output-changed")


def pin(subjects: Sequence[Subject], retie: Collection[str], *, accept: bool) -> list[Report]:
    """This alone decides whether a document is fit to be pinned."""
    verdicts = [subject.verdict(pinning=True, retie=retie) for subject in subjects]
    numbered = (
        {account.where.row for verdict in verdicts for account in verdict.accounts}
        if retie
        else set()
    )
    if unknown := [
        row
        for row in retie
        if row not in numbered and any(row.startswith(s.path) for s in subjects)
    ]:
        raise UsageError(f"--retie: {unknown[0]} has no number")
    reports = []
    for subject, verdict in zip(subjects, verdicts, strict=True):
        accepted = {q.where: q.given for q in verdict.questions if accept and q.acceptable}
        refused = tuple(
            problem
            for problem in errors(verdict.problems)
            if problem.code not in SETTLED_BY_PIN
            and not (problem.code == "unaccounted" and problem.where in accepted)
        )
        snapshot = verdict.snapshot and with_ties(verdict, accepted, verdict.snapshot.outputs)
        if refused:
            reports.append(Report(subject.path, refused, suspects=verdict.suspects))
        elif snapshot != subject.snapshot and (subject.snapshot or _worth_a_file(snapshot)):
            write_snapshot(subject.root / snapshot_path(subject.path), snapshot)
            reports.append(
                Report(subject.path, (), _describe(subject.snapshot, snapshot), verdict.suspects)
            )
    return reports


def with_ties(
    verdict: Verdict, decided: Mapping[Location, Tie], outputs: Mapping[str, tuple[str, ...]]
) -> Snapshot:
    ties = {**verdict.ties, **decided}
    return Snapshot(
        outputs, tuple(ties[where] for where in sorted(ties, key=lambda w: (w.cell, w)))
    )


def _worth_a_file(snapshot: Snapshot | None) -> bool:
    return bool(snapshot and (snapshot.outputs or snapshot.ties))


def _describe(old: Snapshot | None, new: Snapshot | None) -> str:
    if new is None:
        return "removed, since there is nothing to check it against"
    before, after = (
        {(t.kind, t.text, t.places) for t in s.ties} if s else set() for s in (old, new)
    )
    groups = {
        "untied": {text for _, text, _ in before - after},
        "tied": {text for kind, text, _ in after - before if kind in ("traced", "limit")},
        "unsure": {text for kind, text, _ in after - before if kind == "unsure"},
        "accepted as given": {text for kind, text, _ in after - before if kind == "given"},
    }
    lines = [
        "upgraded from format 1" if old and old.old_ties is not None else "",
        diff(old.outputs if old else {}, new.outputs),
        *(f"{word}: {', '.join(sorted(texts))}" for word, texts in groups.items() if texts),
    ]
    return "\n".join(filter(None, lines)) or "the words around its numbers changed"
