"""A document, with all that it is checked against."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from pinpress.checks.verdicts import check_document
from pinpress.facts.index import Facts
from pinpress.model.accounts import Snapshot, Verdict, snapshot_path
from pinpress.model.documents import Document
from pinpress.model.problems import COMMAND, Problem, SiteError, unless_ignored
from pinpress.model.runs import Sources
from pinpress.run.faults import notices
from pinpress.snapshots.reading import read_snapshot
from pinpress.store import Memo


class Subject:
    """`data` is the file as it was read, which `fix` needs in order to write it back.
    `arguments` are what a command in a help line needs in order to reach this document."""

    def __init__(
        self,
        root: Path,
        data: bytes,
        document: Document,
        sources: Sources,
        memo: Memo | None = None,
        arguments: str = "",
    ) -> None:
        self.root = root
        self.data = data
        self.document = document
        self.path = document.path
        self.snapshot: Snapshot | None = None
        self.arguments = arguments
        self._memo = memo or Memo()
        self._problems = list(sources.problems)
        quiet = [n for n, cell in enumerate(document.cells) if cell.options.get("warning") is False]
        self._warnings = [
            warning
            for name, run in sources.runs.items()
            for warning in notices(run, quiet if name == "post" else ())
        ]
        self._facts = Facts(document, sources.runs)
        try:
            self.snapshot = read_snapshot(root, snapshot_path(self.path))
        except SiteError as error:
            self._problems += error.problems

    def verdict(
        self, changed: Document | None = None, *, pinning: bool = False, retie: Collection[str] = ()
    ) -> Verdict:
        """Of the document, or of a `changed` copy of it."""
        document = changed or self.document
        verdict = check_document(
            document,
            self._facts,
            self.snapshot,
            self._memo,
            complete=not self._problems,
            pinning=pinning,
            retie=retie,
        )
        found = (*document.problems, *self._problems, *self._warnings, *verdict.problems)
        return replace(
            verdict,
            problems=unless_ignored(map(self._as_typed, found), document.rules.ignore),
            fixable=frozenset(map(self._as_typed, verdict.fixable)),
        )

    def _as_typed(self, problem: Problem) -> Problem:
        if not self.arguments:
            return problem
        named = re.compile(rf"{re.escape(COMMAND)} (?:fix|pin|review)\b")
        return replace(
            problem, help=named.sub(lambda found: f"{found[0]} {self.arguments}", problem.help)
        )
