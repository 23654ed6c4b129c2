"""Gives scripts the results that they last had, and runs them only on the author's command."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, nullcontext
from pathlib import Path
from threading import Event

from pinpress.files import CACHE
from pinpress.gathering.caching import NoStore, locked, open_store, refusals_as_problems
from pinpress.model.runs import Progress, Project, Ran, Run, RunResult, Script
from pinpress.run.cache import RunCache
from pinpress.run.environment import installed_versions, script_environment
from pinpress.run.probes import Prober, describe
from pinpress.run.runner import Answers, Runner
from pinpress.store import Store

# An editor seldom has the variables of the shell in which the author builds.
_OF_THE_ENVIRONMENT = ("env", "environ")
_OF_A_PATH = ("file", "wrote", "link", "time", "times", "list", "sizes")
_OF_ANY_FILE = ("site", "prose", "others", "git")
_MOST_WATCHED = 500  # of one script's files


class LastResults(Runner):
    """It runs nothing, and reads only the entries of the cache that this user wrote.

    `store` is the cache's folder for such documents. `recent` has what was run from the editor,
    since a failure is never cached. `saved` gives what the document holds of its cells' outputs.
    """

    def __init__(
        self, store: str, recent: Mapping[str, Run], saved: Callable[[], Run | None] = lambda: None
    ) -> None:
        super().__init__(runs_code=False, loads_pickles=False)
        self._name, self._recent, self._saved = store, recent, saved
        self.project: Project | None = None
        self.scripts: list[Script] = []
        self.out_of_date: list[str] = []  # each reason, as a sentence
        self.watched: set[str] = {f"{CACHE}/{store}"}
        self.reads_more = False  # than the files that are watched

    def store(self, root: Path) -> Store:
        """Opening a document makes no folder."""
        exists = (root / CACHE / self._name).is_dir()
        return open_store(root, self._name).only_own() if exists else NoStore()

    def results(
        self,
        project: Project,
        store: Store,
        scripts: Iterable[Script],
        meanwhile: Callable[[], None] | None,
    ) -> Answers:
        self.project, self.scripts = project, list(scripts)
        store, prober = self.store(Path(project.root)), Prober(project, script_environment())
        found, unrun = {}, {}
        for script in self.scripts:
            result, reason = self._best(script, store, prober)
            self.out_of_date += [reason] if reason else []
            if result is None:
                unrun[script.id] = reason
                continue
            found[script.id] = result
            read = [i.name for i in result.inputs if i.own and i.kind in _OF_A_PATH]
            self.watched.update(read[:_MOST_WATCHED])
            is_unseen = any(i.kind in _OF_ANY_FILE for i in result.inputs)
            self.reads_more |= is_unseen or len(read) > _MOST_WATCHED
        return Answers(found, {}, [], unrun)

    def _best(self, script: Script, store: Store, prober: Prober) -> tuple[RunResult | None, str]:
        """The result that stands, or else the newest that fits its cells and why it doesn't."""
        name, older = "this document's code" if script.document else script.path, []
        for change, result in self._known(script, store):
            inputs = tuple(i for i in result.inputs if i.kind not in _OF_THE_ENVIRONMENT)
            if not change and (changed := prober.changed(inputs)):
                change = describe(changed)
            if not change:
                return result, ""
            if result.failure is None:
                older.append((result, change))
        if older and len(older[0][0].cells) == len(script.cells):
            result, change = older[0]
            since = "it last ran" if change == "the code" else f"{name} last ran"
            what = name if change == "the code" else change
            return result, f"the results are out of date: {what} has changed since {since}"
        why = "has changed since it last ran" if older else "has not been run here"
        if script.document and (saved := self._saved()) and any(saved.result.cells):
            return saved.result, f"the saved outputs may be out of date: {name} {why}"
        return None, f"the numbers are not checked against results: {name} {why}"

    def _known(self, script: Script, store: Store) -> Iterator[tuple[str, RunResult]]:
        """Its results, the newest first, each with what has changed apart from its inputs."""
        cache = RunCache(store, installed_versions(), {})
        code, packages, *_ = cache.keys(script)
        for entry in store.get(script.id) or ():
            changes = {"the code": entry.keys[0] != code, "a package": entry.keys[1] != packages}
            yield next((what for what in changes if changes[what]), ""), pickle.loads(entry.result)
        if recent := self._recent.get(script.id):
            yield "" if cache.keys(recent.script)[0] == code else "the code", recent.result

    def run(self, progress: Progress, stop: Event) -> tuple[dict[str, Run], list[Ran]]:
        """Runs those of its scripts that a command would. Cells run as they were typed."""
        assert self.project
        root, runner = Path(self.project.root), Runner(lasting=True, progress=progress, patience=0)
        lock = locked(root, progress) if self.project.prose else nullcontext()
        with refusals_as_problems(root), lock, closing(runner):
            store = open_store(root, self._name).only_own()
            answers = runner.results(self.project, store, self.scripts, None)
            ran, runner.catching_up = answers.ran, True
            while runner.busy and not stop.wait(0.05):
                if runner.has_news:
                    answers = runner.results(self.project, store, self.scripts, None)
                    ran += answers.ran
        done = (script for script in self.scripts if script.id in answers.results)
        return {script.id: Run(script, answers.results[script.id]) for script in done}, ran
