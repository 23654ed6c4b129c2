"""A document, with all that it is checked against."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from pinpress.checks.evidence import Evidence
from pinpress.checks.verdicts import check_document
from pinpress.model.accounts import Snapshot, Verdict, snapshot_path
from pinpress.model.documents import Document
from pinpress.model.problems import SiteError, unless_ignored
from pinpress.model.runs import Sources
from pinpress.snapshots.reading import read_snapshot
from pinpress.store import Memo


class Subject:
    """`data` is the file as it was read, which `fix` needs in order to write it back."""

    def __init__(
        self,
        root: Path,
        data: bytes,
        document: Document,
        sources: Sources,
        memo: Memo | None = None,
    ) -> None:
        self.root = root
        self.data = data
        self.document = document
        self.path = document.path
        self.snapshot: Snapshot | None = None
        self._memo = memo or Memo()
        self._problems = list(sources.problems)
        self._evidence = Evidence(document, sources.runs)
        try:
            self.snapshot = read_snapshot(root, snapshot_path(self.path))
        except SiteError as error:
            self._problems += error.problems

    def verdict(self, changed: Document | None = None, retie: Collection[int] = ()) -> Verdict:
        """Of the document, or of a `changed` copy of it."""
        document = changed or self.document
        verdict = check_document(
            document,
            self._evidence,
            self.snapshot,
            self._memo,
            complete=not self._problems,
            retie=retie,
        )
        found = (*document.problems, *self._problems, *verdict.problems)
        return replace(verdict, problems=unless_ignored(found, document.rules.ignore))
