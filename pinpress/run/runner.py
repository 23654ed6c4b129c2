"""Gets a result for every script: from the cache where it can, in parallel where it can't."""

import os
import pickle
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from pinpress.files import digest
from pinpress.model.runs import Input, Progress, Project, Ran, RunResult, Script
from pinpress.run.cache import RunCache
from pinpress.run.environment import installed_versions, script_environment
from pinpress.run.executor import Executor, Job, Ticket
from pinpress.run.held import Held
from pinpress.run.probes import ABSENT, FOLDER, Prober
from pinpress.store import Store

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor


class _Flight(NamedTuple):
    """A script that is running, or waiting for its turn."""

    script: Script
    keys: tuple[str, ...]
    ticket: Ticket
    outcome: "Future[tuple[RunResult, Ran | None]]"
    spare: bool  # it went past the others


class Answers(NamedTuple):
    """By each script's id. One that is still `running` has what it last showed, if anything."""

    results: dict[str, RunResult]
    running: dict[str, RunResult | None]
    ran: list[Ran]
    unrun: dict[str, str]  # why each would have had to run, where none may


@dataclass
class Runner:
    """Close it after use. A `lasting` one is for previews: it holds its workers between calls, and
    resumes scripts from their slow cells. With `patience` it waits only so many seconds, and lets
    scripts run on from one call into the next.

    Unless it `runs_code`, it only gives what is in the cache. Unless it `loads_pickles`, no cache
    is read at all, of runs or of anything else. `--no-run` turns both off."""

    jobs: int | None = None
    scheduler: str | None = None
    fresh: bool = False
    lasting: bool = False
    progress: Progress = field(default_factory=Progress)
    patience: float | None = None
    runs_code: bool = True
    loads_pickles: bool = True
    catching_up: bool = False  # a script has ended, and nothing was saved since the last call
    _executor: Executor | None = None
    _pool: "ThreadPoolExecutor | None" = None
    _spare: "ThreadPoolExecutor | None" = None
    _flights: dict[str, _Flight] = field(default_factory=dict)
    _held: Held = field(default_factory=Held)
    _pauses: str = ""

    @property
    def busy(self) -> bool:
        return bool(self._flights)

    @property
    def has_news(self) -> bool:
        return any(flight.outcome.done() for flight in self._flights.values())

    @property
    def waiting(self) -> list[str]:
        """The names of the scripts whose turn has not come, the latest first."""
        flights = reversed(self._flights.values())
        return [f.script.name for f in flights if not (f.outcome.running() or f.outcome.done())]

    def results(
        self,
        project: Project,
        store: Store,
        scripts: Iterable[Script],
        meanwhile: Callable[[], None] | None,
    ) -> Answers:
        """`meanwhile` is called in a thread while scripts run."""
        environment, installed = script_environment(), installed_versions()
        cache, prober = RunCache(store, installed, environment), Prober(project, environment)
        self._held.saves += not self.catching_up
        landed = self._landed(list(self._flights))
        wanted = {script.id: script for script in scripts}
        found = {id: self._find(script, cache, prober) for id, script in wanted.items()}
        reasons = {id: reason for id, reason in found.items() if isinstance(reason, str)}
        if not self.runs_code:
            cached = {id: result for id, result in found.items() if not isinstance(result, str)}
            return Answers(cached, {}, [], reasons)
        self._stop_obsolete({id: wanted[id] for id in reasons}, cache, prober)
        jobs = [
            (Job(project, wanted[id], self.fresh, installed=installed), reason)
            for id, reason in reasons.items()
            if id not in self._flights
        ]
        quick = self._launch(jobs, cache, meanwhile) if jobs else {}
        results = {id: result for id, result in found.items() if not isinstance(result, str)}
        results |= {id: result for id, (result, _) in quick.items()}
        for id, result in results.items() if self.lasting else ():
            self._held.shown(wanted[id], result)
        if not self._flights:
            self.progress.all_finished()
        running = {id: self._held.stand_in(wanted[id]) for id in wanted if id not in results}
        ran = sorted(ran for _, ran in (*landed.values(), *quick.values()) if ran)
        return Answers(results, running, ran, {})

    def execute(self, jobs: Sequence[Job]) -> list[RunResult]:
        """Run these on this machine, past the cache."""
        with closing(Runner(self.jobs)) as local:
            executor, pool = local._started()
            return list(pool.map(lambda job: executor.execute(job, Ticket()), jobs))

    def close(self) -> None:
        while self._flights:
            self._flights.popitem()[1].ticket.stop()
        if self._executor and self._pool:
            pools = list(filter(None, (self._pool, self._spare)))
            for pool in pools:
                pool.shutdown(wait=False, cancel_futures=True)
            self._executor.close()
            for pool in pools:
                pool.shutdown()
        if self._pauses:
            import shutil

            shutil.rmtree(self._pauses, ignore_errors=True)
        self._executor, self._pool, self._spare, self._pauses = None, None, None, ""

    def _find(self, script: Script, cache: RunCache, prober: Prober) -> RunResult | str:
        """The result that stands, or the reason to run."""
        found = "--fresh" if self.fresh else cache.find(script, prober)
        if isinstance(found, str) and self.lasting:
            held = self._held.find(script, cache.keys(script), None if self.fresh else prober)
            return held or found
        return found

    def _stop_obsolete(self, wanted: Mapping[str, Script], cache: RunCache, prober: Prober) -> None:
        """One whose edit lies below its running cell goes on, and is handed the new cells."""
        for id, flight in list(self._flights.items()):
            script, ticket = wanted.get(id), flight.ticket
            keys = cache.keys(script) if script else ()
            if not script or keys[1:] != flight.keys[1:] or prober.changed(_only_read(ticket)):
                self._flights.pop(id).ticket.stop()
            elif keys != flight.keys:
                from pinpress.run.pauses import hand_over

                self._flights[id] = flight._replace(script=script, keys=keys)
                if not (self._pauses and hand_over(ticket.scratch, flight.script, script)):
                    self._flights.pop(id).ticket.stop()

    def _launch(
        self, jobs: Sequence[tuple[Job, str]], cache: RunCache, meanwhile: Callable[[], None] | None
    ) -> dict[str, tuple[RunResult, Ran | None]]:
        """Returns what ends in time."""
        from concurrent.futures import ThreadPoolExecutor, wait

        (executor, pool), aside = self._started(), ThreadPoolExecutor(1)
        are_many, outcomes = len(jobs) > 2 * executor.width, list["Future[Any]"]()
        warm, workers = self.lasting or are_many, executor.width if are_many else 1
        # The few scripts that a save starts go past those that run, unless `--jobs` sets a limit.
        if not self.jobs and len(jobs) <= executor.width < len(jobs) + len(self._flights):
            in_spare = sum(
                flight.spare and not flight.outcome.done() for flight in self._flights.values()
            )
            if in_spare + len(jobs) <= executor.width:
                pool = self._spare = self._spare or ThreadPoolExecutor(executor.width)
        try:
            for job, reason in jobs:
                script, ticket, saves = job.script, Ticket(), self._held.saves
                job = job._replace(warm=warm, workers=workers)
                run = partial(self._run, executor, job, ticket, reason, cache)
                outcomes.append(pool.submit(run, saves))
                self._flights[script.id] = _Flight(
                    script, cache.keys(script), ticket, outcomes[-1], pool is self._spare
                )
            # Not in this thread: Ctrl-C within an import can leave the import lock held for good.
            if meanwhile and self.patience is None:
                outcomes.append(aside.submit(_soon, meanwhile))
            # In short waits, since Windows lets no Ctrl-C into a long one.
            while wait(outcomes, self.patience or 0.1).not_done and self.patience is None:
                pass
            return self._landed([job.script.id for job, _ in jobs])
        except BaseException:
            self.progress.all_finished()
            raise
        finally:
            if not self.lasting:  # no thread may be left, since later stages fork
                self.close()
            aside.shutdown()

    def _landed(self, ids: Sequence[str]) -> dict[str, tuple[RunResult, Ran | None]]:
        done = [id for id in ids if self._flights[id].outcome.done()]
        return {id: self._flights.pop(id).outcome.result() for id in done}

    def _run(
        self, executor: Executor, job: Job, ticket: Ticket, reason: str, cache: RunCache, saves: int
    ) -> tuple[RunResult, Ran | None]:
        environment = script_environment()
        if self._pauses and job.script.cell_ends:
            from pinpress.run.pauses import find_pause

            key, remark = find_pause(self._pauses, job.script, Prober(job.project, environment))
            job = job._replace(pauses=self._pauses, resume=key)
            reason += f"; {remark}" if remark else ""
        self.progress.started(job.script.name, reason)
        start = time.perf_counter()
        result = RunResult() if ticket.stopped else executor.execute(job, ticket)
        script = ticket.script or job.script
        if ticket.stopped:
            self.progress.stopped(script.name)
            return result, None
        ran = Ran(script.name, reason, time.perf_counter() - start, result.failure is not None)
        result = replace(result, digest=digest(script.source, pickle.dumps(result)))
        if self.lasting:
            self._held.keep(script, cache.keys(script), result, saves)
        if result.failure is not None:
            if self.fresh:
                cache.forget(script)
        elif not (result.resumed or Prober(job.project, environment).changed(result.inputs)):
            cache.keep(script, result)
        self.progress.finished(ran)
        return result, ran

    def _started(self) -> tuple[Executor, "ThreadPoolExecutor"]:
        if self._executor is None or self._pool is None:
            from concurrent.futures import ThreadPoolExecutor

            self._executor = self._start_executor()
            self._pool = ThreadPoolExecutor(self._executor.width)
            if self.lasting and not (self.scheduler or self.fresh):
                import tempfile

                # A paused run reads from the name whose process it must not outlive.
                self._pauses = tempfile.mkdtemp(prefix=f"pinpress-{os.getpid()}-")
        return self._executor, self._pool

    def _start_executor(self) -> Executor:
        if self.scheduler:
            from pinpress.run.cluster import ClusterExecutor

            return ClusterExecutor(self.scheduler, script_environment())
        from pinpress.run.local import LocalExecutor

        return LocalExecutor(self.jobs, script_environment())


def _soon(work: Callable[[], None]) -> None:
    time.sleep(0.01)  # the other threads start their workers first
    work()


def _only_read(ticket: Ticket) -> tuple[Input, ...]:
    """The files that a running script has read, and can't have changed itself."""
    from pinpress.run.log import read_log

    if ticket.scratch is None:
        return ()
    inputs, notes = read_log(ticket.scratch)
    own = notes["write"] | notes["database"]
    read = (i for i in inputs if i.kind == "file" and i.state not in (ABSENT, FOLDER))
    return tuple(i for i in read if i.own and i.name not in own)
