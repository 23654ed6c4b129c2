"""Gets a result for every script: from the cache where it can, in parallel where it can't."""

import os
import pickle
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from pinpress.files import digest
from pinpress.model.runs import Input, Progress, Project, Ran, RunResult, Script
from pinpress.run.cache import RunCache
from pinpress.run.environment import installed_versions, script_environment
from pinpress.run.executor import Executor, Job, Ticket
from pinpress.run.probes import ABSENT, FOLDER, Prober
from pinpress.store import Store

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor


class Superseded(Exception):
    """The wait for scripts was given up, since the site has changed. They are still running."""


class _Flight(NamedTuple):
    """A script that is running, or waiting for its turn."""

    keys: tuple[str, ...]
    ticket: Ticket
    outcome: "Future[tuple[RunResult, Ran]]"


@dataclass
class Runner:
    """Close it after use. A `lasting` one is for previews: it holds its workers between calls, lets
    scripts run on from one call into the next, and resumes them from their slow cells."""

    jobs: int | None = None
    scheduler: str | None = None
    fresh: bool = False
    lasting: bool = False
    progress: Progress = field(default_factory=Progress)
    superseded: Callable[[], bool] = bool  # asked again and again while scripts run
    _executor: Executor | None = None
    _pool: "ThreadPoolExecutor | None" = None
    _flights: dict[str, _Flight] = field(default_factory=dict)
    _resumed: dict[str, tuple[tuple[str, ...], RunResult]] = field(default_factory=dict)
    _pauses: str = ""

    def results(
        self,
        project: Project,
        store: Store,
        scripts: Iterable[Script],
        meanwhile: Callable[[], None] | None,
    ) -> tuple[dict[str, RunResult], list[Ran]]:
        """`meanwhile` is called once scripts have started, if they leave a core free."""
        environment, installed = script_environment(), installed_versions()
        cache = RunCache(store, installed, environment)
        prober = Prober(project, environment)
        results: dict[str, RunResult] = {}
        pending: list[tuple[Script, str]] = []
        for script in scripts:
            found = "--fresh" if self.fresh else self._find(script, cache, prober)
            if isinstance(found, str):
                pending.append((script, found))
            else:
                results[script.id] = found
        self._stop_obsolete({script.id: cache.keys(script) for script, _ in pending}, prober)
        if not pending:
            return results, []
        adopted, (executor, pool) = set(self._flights), self._started()
        warm = self.lasting or len(pending) > 2 * executor.width
        for script, reason in pending:
            if script.id not in adopted:
                job, ticket = Job(project, script, self.fresh, warm, installed), Ticket()
                outcome = pool.submit(self._run, executor, job, ticket, reason, cache)
                self._flights[script.id] = _Flight(cache.keys(script), ticket, outcome)
        # Not in this thread: Ctrl-C within an import can leave the import lock held for good.
        aside = (
            [pool.submit(_soon, meanwhile)] if meanwhile and len(pending) < executor.width else []
        )
        done = self._wait(aside)
        results |= {name: result for name, (result, _) in done.items()}
        ran = [ran for _, ran in done.values()]
        prober = Prober(project, environment)
        if outrun := [
            s for s, _ in pending if s.id in adopted and prober.changed(_not_its_own(results[s.id]))
        ]:
            again, more = self.results(project, store, outrun, None)
            results, ran = results | again, ran + more
        return results, sorted(ran)

    def execute(self, jobs: Sequence[Job]) -> list[RunResult]:
        """Run these on this machine, past the cache."""
        with closing(Runner(self.jobs)) as local:
            executor, pool = local._started()
            return list(pool.map(lambda job: executor.execute(job, Ticket()), jobs))

    def close(self) -> None:
        self._stop_obsolete({}, None)
        if self._executor and self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._executor.close()
            self._pool.shutdown()
        if self._pauses:
            import shutil

            shutil.rmtree(self._pauses, ignore_errors=True)
        self._executor, self._pool, self._pauses = None, None, ""

    def _find(self, script: Script, cache: RunCache, prober: Prober) -> RunResult | str:
        found = cache.find(script, prober)
        keys, resumed = self._resumed.get(script.id, ((), RunResult()))
        if (
            isinstance(found, str)
            and keys == cache.keys(script)
            and not prober.changed(resumed.inputs)
        ):
            return resumed
        return found

    def _stop_obsolete(self, wanted: Mapping[str, tuple[str, ...]], prober: Prober | None) -> None:
        for name, (keys, ticket, _) in list(self._flights.items()):
            if wanted.get(name) != keys or (prober and prober.changed(_only_read(ticket))):
                self._flights.pop(name).ticket.stop()

    def _run(
        self, executor: Executor, job: Job, ticket: Ticket, reason: str, cache: RunCache
    ) -> tuple[RunResult, Ran]:
        script, environment = job.script, script_environment()
        if self._pauses and len(script.cell_ends) > 1:
            from pinpress.run.pauses import find_pause

            key, remark = find_pause(self._pauses, script, Prober(job.project, environment))
            job = job._replace(pauses=self._pauses, resume=key)
            reason += f"; {remark}" if remark else ""
        self.progress.started(script.name, reason)
        start = time.perf_counter()
        result = RunResult() if ticket.stopped else executor.execute(job, ticket)
        ran = Ran(script.name, reason, time.perf_counter() - start, result.failure is not None)
        if ticket.stopped:
            self.progress.stopped(script.name)
            return result, ran
        result = replace(result, digest=digest(script.source, pickle.dumps(result)))
        if result.failure is not None:
            if self.fresh:
                cache.forget(script)
        elif result.resumed:
            self._resumed[script.id] = cache.keys(script), result
        elif not Prober(job.project, environment).changed(result.inputs):
            cache.keep(script, result)
        self.progress.finished(ran)
        return result, ran

    def _wait(self, aside: list["Future[Any]"]) -> dict[str, tuple[RunResult, Ran]]:
        from concurrent.futures import wait

        try:
            outcomes = [flight.outcome for flight in self._flights.values()]
            while wait([*outcomes, *aside], 0.03).not_done:
                if self.superseded():
                    raise Superseded
            flights, self._flights = self._flights, {}
            return {name: flight.outcome.result() for name, flight in flights.items()}
        finally:
            self.progress.all_finished()
            if not self.lasting:  # no thread may be left, since later stages fork
                self.close()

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


def _not_its_own(result: RunResult) -> tuple[Input, ...]:
    return tuple(found for found in result.inputs if found.name not in result.writes)


def _only_read(ticket: Ticket) -> tuple[Input, ...]:
    """The files that a running script has read, and can't have changed itself."""
    from pinpress.run.log import read_log

    if ticket.scratch is None:
        return ()
    inputs, notes = read_log(ticket.scratch)
    own = notes["write"] | notes["database"]
    read = (i for i in inputs if i.kind == "file" and i.state not in (ABSENT, FOLDER))
    return tuple(i for i in read if i.own and i.name not in own)
