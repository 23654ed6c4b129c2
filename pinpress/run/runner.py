"""Gets a result for every script: from the cache where it can, in parallel where it can't."""

import pickle
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from pinpress.files import digest
from pinpress.model.runs import Progress, Project, Ran, RunResult, Script
from pinpress.run.cache import RunCache
from pinpress.run.environment import installed_versions, script_environment
from pinpress.run.executor import Executor, Job
from pinpress.run.probes import Prober
from pinpress.store import Store

T = TypeVar("T")


@dataclass
class Runner:
    """Holds its workers between calls, which is what makes `serve` quick. Close it after use."""

    jobs: int | None = None
    scheduler: str | None = None
    fresh: bool = False
    lasting: bool = False
    progress: Progress = field(default_factory=Progress)
    _executor: Executor | None = None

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
        ran: list[Ran] = []
        for script in scripts:
            found = "--fresh" if self.fresh else cache.find(script, prober)
            if isinstance(found, str):
                pending.append((script, found))
            else:
                results[script.id] = found
        progress = self.progress

        def run(executor: Executor, task: tuple[Script, str]) -> RunResult:
            script, reason = task
            progress.started(script.name, reason)
            start = time.perf_counter()
            warm = self.lasting or len(pending) > 2 * executor.width
            result = executor.execute(Job(project, script, self.fresh, warm, installed))
            if self._executor is not executor:  # closed under it, by Ctrl-C
                return result
            result = replace(result, digest=digest(script.source, pickle.dumps(result)))
            if result.failure is not None:
                if self.fresh:
                    cache.forget(script)
            elif not Prober(project, environment).changed(result.inputs):
                cache.keep(script, result)
            ran.append(
                Ran(script.name, reason, time.perf_counter() - start, result.failure is not None)
            )
            progress.finished(ran[-1])
            return result

        try:
            fresh = self._in_parallel(run, pending, meanwhile)
        finally:
            progress.all_finished()
        results.update(zip((script.id for script, _ in pending), fresh, strict=True))
        return results, sorted(ran)

    def execute(self, jobs: Sequence[Job]) -> list[RunResult]:
        """Run these on this machine, past the cache."""
        local = Runner(self.jobs)
        try:
            return local._in_parallel(lambda executor, job: executor.execute(job), jobs)
        finally:
            local.close()

    def close(self) -> None:
        if self._executor is not None:
            executor, self._executor = self._executor, None
            executor.close()

    def _in_parallel(
        self,
        work: Callable[[Executor, T], RunResult],
        tasks: Sequence[T],
        meanwhile: Callable[[], None] | None = None,
    ) -> list[RunResult]:
        if not tasks:
            return []
        from concurrent.futures import ThreadPoolExecutor

        executor = self._executor = self._executor or self._start_executor()
        with ThreadPoolExecutor(executor.width) as pool:
            try:
                results = pool.map(lambda task: work(executor, task), tasks)
                if meanwhile and len(tasks) < executor.width:
                    time.sleep(0.01)  # let the threads start their workers first
                    meanwhile()
                return list(results)
            except BaseException:
                pool.shutdown(wait=False, cancel_futures=True)
                self.close()
                raise

    def _start_executor(self) -> Executor:
        if self.scheduler:
            from pinpress.run.cluster import ClusterExecutor

            return ClusterExecutor(self.scheduler, script_environment())
        from pinpress.run.local import LocalExecutor

        return LocalExecutor(self.jobs, script_environment())
