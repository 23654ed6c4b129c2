"""`audit`: lists the changes to a document's numbers that no check would catch."""

from pinpress.checks.audit import audit_document
from pinpress.gathering.subjects import Subject
from pinpress.model.accounts import Report
from pinpress.model.problems import errors


def audit(subject: Subject) -> Report:
    if problems := errors(subject.verdict().problems):  # then every change would seem to be caught
        return Report(subject.path, problems)
    trials, swaps = audit_document(subject.document, subject.facts, subject.verdict)
    return Report(subject.path, trials=trials, swaps=swaps)
