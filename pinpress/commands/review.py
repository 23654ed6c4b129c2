"""`review`: asks about each number that needs a person, and records the answers."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from pinpress.checker.subjects import Subject
from pinpress.commands.pin import SETTLED_BY_PIN, with_ties
from pinpress.documents.editing import edits_as_diff, write_edits
from pinpress.model.accounts import Choice, Question, Report, Verdict, snapshot_path
from pinpress.model.problems import Location, count, errors
from pinpress.snapshots.writing import write_snapshot

Answer = Choice | Literal["skip", "quit"]


def review(subjects: Sequence[Subject], ask: Callable[[Question, str], Answer]) -> list[Report]:
    """`ask` gets each question, and how far along it is. Answers given before a quit are kept."""
    verdicts = [subject.verdict(pinning=True) for subject in subjects]
    total = sum(bool(question.message) for verdict in verdicts for question in verdict.questions)
    reports, asked, quit = [], 0, False
    for subject, verdict in zip(subjects, verdicts, strict=True):
        chosen: dict[Location, Choice] = {}
        for question in (q for q in verdict.questions if q.message and not quit):
            asked += 1
            answer = ask(question, f"{asked} of {total}")
            quit = answer == "quit"
            if isinstance(answer, Choice):
                chosen[question.where] = answer
        reports.append(_record(subject, verdict, chosen))
    return reports


def _record(subject: Subject, verdict: Verdict, chosen: Mapping[Location, Choice]) -> Report:
    problems = errors(verdict.problems)
    left = tuple(p for p in problems if p.code not in SETTLED_BY_PIN and p.where not in chosen)
    if not (chosen and verdict.snapshot):
        return Report(subject.path, left, needs_pin=any(p.code in SETTLED_BY_PIN for p in problems))
    edits = [edit for choice in chosen.values() for edit in choice.edits]
    if edits:
        write_edits(subject.root, subject.path, subject.data, edits)
    # A change of output is accepted only by `pin`, which shows it.
    outputs = (subject.snapshot or verdict.snapshot).outputs
    ties = {where: choice.tie for where, choice in chosen.items()}
    write_snapshot(subject.root / snapshot_path(subject.path), with_ties(verdict, ties, outputs))
    changes = [edits_as_diff(subject.document.source, edits)] if edits else []
    changes.append(f"recorded {count(len(chosen), 'answer')} in {snapshot_path(subject.path)}")
    return Report(
        subject.path,
        left,
        "\n".join(changes),
        needs_pin=any(p.code == "output-changed" for p in problems),
    )
