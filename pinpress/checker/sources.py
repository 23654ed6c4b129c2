"""Runs the scripts that documents name, each once, and hands each document its own results."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pinpress.checker.caching import open_store
from pinpress.model.problems import Problem
from pinpress.model.runs import Project, Ran, Run, RunResult, Script, Sources
from pinpress.run.faults import faults
from pinpress.run.runner import Runner

Named = tuple[Mapping[str, Script], Sequence[Problem]]  # by claim name; those that weren't found


class Runs(NamedTuple):
    sources: Mapping[str, Sources] = {}  # by document
    ran: tuple[Ran, ...] = ()
    cached: tuple[str, ...] = ()
    results: tuple[RunResult, ...] = ()


def run_scripts(
    runner: Runner,
    project: Project,
    named: Mapping[str, Named],
    meanwhile: Callable[[], None] | None = None,
    store: str = "runs",
) -> Runs:
    scripts = {s.id: s for found, _ in named.values() for s in found.values()}
    cache = open_store(Path(project.root), store)
    results, ran = runner.results(project, cache, scripts.values(), meanwhile)
    failed = faults([Run(script, results[id]) for id, script in scripts.items()])
    sources = {
        path: Sources(
            {name: Run(s, results[s.id]) for name, s in found.items() if s.id not in failed},
            (*problems, *(failed[s.id] for s in found.values() if s.id in failed)),
        )
        for path, (found, problems) in named.items()
    }
    cached = sorted({script.name for script in scripts.values()} - {r.script for r in ran})
    return Runs(sources, tuple(ran), tuple(cached), tuple(results.values()))
