"""Chooses what a document is checked against, runs each script once, and shares out the results."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pinpress.files import digest
from pinpress.gathering.caching import NoStore, open_store
from pinpress.model.documents import Document
from pinpress.model.problems import Location, Problem
from pinpress.model.runs import OWN_CODE, Project, Ran, Run, RunResult, Script, Sources
from pinpress.privacy.paths import Paths
from pinpress.run.faults import faults
from pinpress.run.runner import Runner

Named = tuple[Mapping[str, Script], Sequence[Problem]]  # by claim name; those that weren't found


class Runs(NamedTuple):
    sources: Mapping[str, Sources] = {}  # by document
    ran: tuple[Ran, ...] = ()
    cached: tuple[str, ...] = ()
    results: tuple[RunResult, ...] = ()


class OwnCells(NamedTuple):
    """At most one is given."""

    script: Script | None
    saved: Run | None


def own_cells(document: Document, *, run: bool) -> OwnCells:
    """For a post and a loose document alike: its cells run if they are asked to and are Python.
    Otherwise what it has saved stands in for them."""
    if run and document.language == "python":
        return OwnCells(document.needs.own, None)
    return OwnCells(None, saved_run(document))


def saved_run(document: Document, label: str = OWN_CODE, root: str = "") -> Run | None:
    """The outputs that a notebook holds, as if its cells had just given them in `root`."""
    if (script := document.needs.own) is None:
        return None
    cells = tuple(cell.saved for cell in document.cells)
    result = RunResult(cells=cells, digest=digest(script.source, repr(cells)), saved=True)
    return Run(script._replace(label=label), Paths(root).in_result(result))


def run_scripts(
    runner: Runner,
    project: Project,
    named: Mapping[str, Named],
    meanwhile: Callable[[], None] | None = None,
    store: str = "runs",
) -> Runs:
    # A script that several posts share gets the longest of their time limits.
    wanted = (s for found, _ in named.values() for s in found.values())
    scripts = {s.id: s for s in sorted(wanted, key=lambda s: s.timeout or project.timeout)}
    cache = open_store(Path(project.root), store) if runner.loads_pickles else NoStore()
    results, running, ran, unrun = runner.results(project, cache, scripts.values(), meanwhile)
    failed = faults([Run(scripts[id], result) for id, result in results.items()])
    usable = {id: result for id, result in (results | running).items() if id not in failed}
    sources = {
        path: Sources(
            {name: Run(s, result) for name, s in found.items() if (result := usable.get(s.id))},
            (
                *problems,
                *(failed[s.id] for s in found.values() if s.id in failed),
                *(_not_run(path, s) for s in found.values() if s.id in unrun),
            ),
            any(s.id in running for s in found.values()),
        )
        for path, (found, problems) in named.items()
    }
    cached = sorted({scripts[id].name for id in results} - {r.script for r in ran})
    return Runs(
        sources, tuple(ran), tuple(cached), (*results.values(), *filter(None, running.values()))
    )


def _not_run(path: str, script: Script) -> Problem:
    code = "its cells" if script.document else script.path
    return Location(path).warning(
        "skipped-file",
        f"no code was run, so its numbers were not checked against {code}",
        "if you trust the code, run the command without --no-run",
    )
