"""A document and its script's printed output, checked in memory with no process."""

import contextlib
import io
import pickle
import textwrap
from dataclasses import replace

import pytest

from pinpress.checks.answering import apply_answers
from pinpress.checks.verdicts import Check
from pinpress.documents.editing import edited
from pinpress.documents.reading import read_document
from pinpress.facts.index import Facts
from pinpress.model.outputs import Output
from pinpress.model.problems import errors
from pinpress.model.runs import Run, RunResult, Script
from pinpress.snapshots.reading import parse_snapshot
from pinpress.snapshots.writing import format_snapshot
from pinpress.store import Memo


def prints(*lines):
    return "\n".join(f"print({line!r})" for line in lines)


def table(header, **rows):
    return prints(f"{header:>24}", *(f"{name:<12}{value:>12}" for name, value in rows.items()))


class Desk:
    """What `check`, `pin`, `fix` and `review` would do. `rules` are those of its site."""

    def __init__(self, prose, code, **rules):
        self.prose, self.code, self.snapshot, self.rules = prose, code, None, rules

    def check(self):
        document = read_document("a.md", self.prose.encode(), "strict")
        document = replace(document, rules=replace(document.rules, **self.rules))
        code, names = textwrap.dedent(self.code), {}
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(code, names)
        small = {k: (("", v),) for k, v in names.items() if isinstance(v, int | float)}
        variables = {name: pickle.dumps(leaves[0][1]) for name, leaves in small.items()}
        cells = ((Output.printed(printed.getvalue()),),)
        result = RunResult(cells=cells, variables=variables, small=small)
        facts = Facts(document, {"s": Run(Script("s.py", code, "s.py"), result)})
        return Check(document, facts, self.snapshot, Memo(), pinning=True)

    def verdict(self):
        return self.check().verdict

    def question(self, text):
        [question] = [q for q in self.verdict().questions if q.text == text]
        return question

    def answer(self, *answers):
        edits, snapshot = apply_answers(self.check(), answers)
        self.prose = edited("a.md", self.prose.encode(), edits).decode()
        return self._keep(snapshot)

    def _keep(self, snapshot):
        """As its file would."""
        source = replace(read_document("a.md", b"").source, text=format_snapshot(snapshot))
        self.snapshot = parse_snapshot(source)
        return self

    def problems(self):
        found = errors(self.verdict().problems)
        return [p for p in found if p.code not in ("unpinned", "output-changed")]

    def codes(self):
        return [problem.code for problem in self.problems()]

    def accounts(self):
        return [account.account for account in self.verdict().accounts]

    def rereads(self):
        return [problem for problem in self.verdict().problems if problem.code == "reread"]

    def pin(self, *, confirm=False):
        assert [problem for problem in self.problems() if problem.code != "reread"] == []
        snapshot = self.verdict().snapshot
        return self._keep(replace(snapshot, rereads=(), changes=()) if confirm else snapshot)

    def change(self, code=None, prose=None):
        self.code, self.prose = code or self.code, prose or self.prose
        return self

    def fix(self):
        self.prose = edited("a.md", self.prose.encode(), self.verdict().edits).decode()
        return self.prose


@pytest.fixture(scope="session")
def desk():
    return Desk
