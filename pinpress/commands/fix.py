"""`fix`: rewrites the numbers that have drifted, where the new value is certain."""

from pinpress.commands.pin import SETTLED_BY_PIN
from pinpress.documents.editing import edits_as_diff, write_edits
from pinpress.gathering.subjects import Subject
from pinpress.model.accounts import Report
from pinpress.model.problems import SiteError, errors


def fix(subject: Subject, *, dry_run: bool) -> Report:
    verdict = subject.verdict()
    problems = errors(p for p in verdict.problems if p.code != "reread")
    rereads = tuple(problem for problem in verdict.problems if problem.code == "reread")
    left = tuple(p for p in problems if p.code not in SETTLED_BY_PIN and p not in verdict.fixable)
    changes = edits_as_diff(subject.document.source, verdict.edits) if verdict.edits else ""
    try:
        if changes and not dry_run:
            write_edits(subject.root, subject.document.source, subject.data, verdict.edits)
    except SiteError as error:
        return Report(subject.path, (*error.problems, *left))
    needs_pin = any(p.code in SETTLED_BY_PIN for p in problems) or bool(
        changes and subject.snapshot
    )
    return Report(subject.path, left, changes, rereads, needs_pin, minor=verdict.minor)
