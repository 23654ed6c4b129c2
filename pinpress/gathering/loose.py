"""Opens documents that belong to no site. Nothing is written unless a script has to run."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from pinpress.checks.recalling import Recall
from pinpress.documents.backticks import with_numbers_in_backticks
from pinpress.documents.reading import document_bytes, format_of, is_notebook_file, read_document
from pinpress.facts.index import Facts
from pinpress.files import digest, file_digest
from pinpress.gathering.caching import refusals_as_problems, user_store
from pinpress.gathering.choosing import Pinned, ResultFiles, Wanted
from pinpress.gathering.finding import project_settings
from pinpress.gathering.history import History
from pinpress.gathering.looking_back import UNREADABLE
from pinpress.gathering.pins_files import pins_file
from pinpress.gathering.sources import Runs, own_cells, run_scripts, saved_run
from pinpress.gathering.subjects import Subject
from pinpress.model.accounts import Verdict
from pinpress.model.documents import Document
from pinpress.model.nodes import FenceNode, Node
from pinpress.model.problems import COMMAND, Location, Problem, SiteError, errors, shell_word
from pinpress.model.runs import OWN_CODE, Project, Run, Script, Sources, claim_name
from pinpress.model.snapshots import Snapshot
from pinpress.run.environment import installed_versions
from pinpress.run.runner import Runner


class Loose:
    """`wanted` has each document's path, and what is asked for it. If it `looks_back`, one with
    no snapshot is compared with its saved outputs, or its `history`. One whose files were found
    always gets its sources from history. `against` has, by document,
    the paths that it was checked against."""

    def __init__(
        self,
        root: Path,
        runner: Runner,
        wanted: Mapping[str, Wanted],
        *,
        files: ResultFiles,
        run: bool,
        arguments: Callable[[str], str],
        history: History | None = None,
        looks_back: bool = False,
    ) -> None:
        self._root = root
        self._runner = runner
        self._wanted = wanted
        self._run = run
        self._arguments = arguments
        self._history, self._looks_back = history, looks_back
        self._settings = project_settings(root)
        self._files = files
        self._pinned: dict[str, Pinned] = {}
        self.against: dict[str, tuple[str, ...]] = {}
        self.unreadable: dict[str, tuple[Problem, ...]] = {}
        self.runs = Runs()

    def verdicts(self) -> dict[str, Verdict]:
        found = {}
        for subject in self.subjects():
            found[subject.path] = subject.verdict()
            self._runner.progress.checked(subject.path)
        return found

    def remembered_verdicts(self) -> dict[str, Verdict]:
        """For one saved notebook, whose verdict follows from a few files and so can be kept."""
        [path], store = self._wanted, user_store("verdicts")
        place, state = digest(str(self._root), path), self._state(path)
        if state and not self._runner.fresh and (known := store.get(place)) and known[0] == state:
            self._runner.progress.checked(path)
            if self._history:
                self._history.notes |= known[2]
            return {path: known[1]}
        if self._files.pinned(path).against:
            return {}  # it follows from other files too, so it is left to `verdicts`
        notes = self._history.notes if self._history else set()
        of_others = set(notes)
        notes.clear()
        found = self.verdicts()
        if found and UNREADABLE not in notes and state and state == self._state(path):
            store.put(place, (state, found[path], set(notes)))
        notes |= of_others
        return found

    def _state(self, path: str) -> str | None:
        """Names all that a saved notebook's verdict follows from, if that can be known."""
        pins = self._root / pins_file(self._root, path)
        past = self._history.moment(path) if self._history and not pins.exists() else ""
        asked = repr((self._settings, self._looks_back, self._arguments(path), pins.name, past))
        with suppress(SiteError):
            data, snapshot = document_bytes(self._root, path), file_digest(pins) or ""
            return None if past is None else digest(asked, installed_versions(), data, snapshot)
        return None

    def subjects(self) -> Iterator[Subject]:
        """One at a time where nothing runs, since a folder of notebooks may not fit in memory."""
        waiting, named = {}, {}
        for path, wanted in self._wanted.items():
            try:
                data = document_bytes(self._root, path)
                pinned = self._pinned[path] = self._files.pinned(path)
                document = self._read(path, data)
                scripts, saved = self._sources(document, wanted, pinned)
            except SiteError as error:
                self.unreadable[path] = error.problems
                continue
            every = (*scripts.values(), *(run.script for run in saved.values()))
            self.against[path] = tuple(script.id for script in every)
            if wanted.only_if and wanted.only_if.isdisjoint(self.against[path]):
                continue
            if scripts:
                waiting[path], named[path] = (data, document, saved), (scripts, ())
            else:
                yield from self._subject(data, document, Sources(saved))
        if named:
            with refusals_as_problems(self._root):
                self.runs = run_scripts(
                    self._runner, Project(str(self._root)), named, store="loose-runs"
                )
        for path, (data, document, saved) in waiting.items():
            runs, problems, _ = self.runs.sources[path]
            yield from self._subject(data, document, Sources({**runs, **saved}, problems))

    def _read(self, path: str, data: bytes) -> Document:
        """What only a page would show wrongly is no concern of a lint."""
        document = read_document(path, data).under(**self._settings)
        document = document if self._pinned[path].is_old else with_numbers_in_backticks(document)
        return replace(document, problems=errors(document.problems))

    def _sources(
        self, document: Document, wanted: Wanted, pinned: Pinned
    ) -> tuple[dict[str, Script], dict[str, Run]]:
        own = own_cells(document, run=self._runs_cells(document))
        scripts = {OWN_CODE: own.script} if own.script else {}
        saved = {OWN_CODE: own.saved} if own.saved and document.source.holds_outputs else {}
        for source in self._files.of(document, wanted, pinned, has_outputs=bool(scripts or saved)):
            path = source.path if isinstance(source, Script) else source.script.path
            name = claim_name(path)
            while name in scripts or name in saved:
                name += f"_{format_of(path)}"
            if isinstance(source, Script):
                scripts[name] = source
            else:
                saved[name] = source
        return scripts, saved

    def _runs_cells(self, document: Document) -> bool:
        """A format that saves no outputs has nothing else to hold its snapshot's ties to."""
        if self._run or not document.cells or is_notebook_file(document.path):
            return self._run
        return (self._root / pins_file(self._root, document.path)).is_file()

    def _subject(self, data: bytes, document: Document, sources: Sources) -> Iterator[Subject]:
        path = document.path
        problems = list(document.problems)
        if document.needs.own and OWN_CODE not in sources.runs and not sources.problems:
            problems.append(
                document.needs.own.locate(path, 1).warning(
                    "skipped-file",
                    "it holds no saved outputs, so its numbers were not checked against its cells",
                    f"run `{COMMAND} check {shell_word(path)} --run`",
                )
            )
        if not sources.runs and (chunk := _chunk_of_another_language(document)):
            problems.append(
                document.source.at(chunk.start).warning(
                    "skipped-file",
                    "pinpress can't run this language, so no number was checked against its code",
                    "have the code save its results as CSV or JSON, and commit them",
                )
            )
        document = replace(document, problems=tuple(problems))
        subject = Subject(
            self._root,
            data,
            document,
            sources,
            None,
            self._arguments(path),
            partial(self._read, path),
        )
        is_known = sources.problems or self._pinned[path].against
        if refusal := None if is_known else _out_of_reach(subject, sources):
            self.unreadable[path] = (refusal,)
            return
        if (self._looks_back or subject.facts.found) and not (subject.snapshot or sources.problems):
            before = self._before(subject)
            if before and not self._looks_back:  # a first pin must not take a stale number's word
                before = Snapshot({}, before.ties, recalled=True)
            subject.recalled = before
        yield subject

    def _before(self, subject: Subject) -> Snapshot | None:
        document, facts = subject.document, subject.facts
        ran = OWN_CODE in facts.runs and not facts.runs[OWN_CODE].result.saved
        if ran and (saved := saved_run(document, root=str(self._root))) and any(saved.result.cells):
            recall = Recall(document, facts)
            recall.take_whole(
                document, Facts(document, {**facts.runs, OWN_CODE: saved}), "in the saved outputs"
            )
            return recall.before
        return self._history.before(subject.data, document, facts) if self._history else None


def _chunk_of_another_language(document: Document) -> Node | None:
    if format_of(document.path) not in ("qmd", "rmd"):
        return None
    fences = (n for n in document.tree.walk() if isinstance(n, FenceNode) and n.kind == "fence")
    return next((f for f in fences if re.match(r"\{(?:r|julia|ojs)[\s,}]", f.info, re.I)), None)


def _out_of_reach(subject: Subject, sources: Sources) -> Problem | None:
    """A snapshot that this command has too little to check, and must not overwrite."""
    snapshot, where = subject.snapshot, Location(subject.pins)
    if snapshot and snapshot.outputs:
        return where.warning(
            "skipped-file",
            f"{subject.path} is a post of another site, so it was not checked",
            "run the command in that site's folder, or name the folder with --site",
        )
    labels = {run.script.label for run in sources.runs.values()}
    named = {run.script.label for run in sources.runs.values() if not run.result.found}
    explanations = (e for tie in (snapshot.ties if snapshot else ()) for e in tie.sources)
    tied = {operand.place.script for e in explanations for operand in e.operands}
    if lacking := sorted(tied - labels - {OWN_CODE, ""}) if named <= {OWN_CODE} else []:
        folder = posixpath.dirname(subject.path)
        flags = " ".join(
            f"--against {shell_word(posixpath.normpath(posixpath.join(folder, n)))}"
            for n in lacking
        )
        return where.problem(
            "bad-input",
            f"the snapshot has numbers from {', '.join(lacking)}, which this command was not given",
            f"add {flags}, or list it under [tool.pinpress.documents] in pyproject.toml",
        )
    return None
