"""Executes scripts on a Dask cluster whose workers share no disk with the site."""

import os
import re
import sys
import tempfile
import threading
from collections.abc import Mapping
from concurrent.futures import CancelledError
from dataclasses import replace
from pathlib import Path
from typing import Any

from pinpress import __version__
from pinpress.files import digest
from pinpress.model.outputs import Output
from pinpress.model.problems import UsageError
from pinpress.model.runs import Failure, Input, RunResult
from pinpress.run import packages
from pinpress.run.environment import installed_versions, script_environment
from pinpress.run.executor import Job
from pinpress.run.local import LocalExecutor
from pinpress.run.probes import Prober, site_files

_WAIT_FOR_A_WORKER = 30


class ClusterExecutor:
    def __init__(self, address: str, environment: Mapping[str, str]) -> None:
        try:
            import distributed
        except ImportError:
            raise UsageError(
                '--scheduler needs Dask: from the pinpress folder, pip install ".[dask]"'
            ) from None
        self._dask: Any = distributed
        try:
            self._client = self._dask.Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"no Dask scheduler answers at {address}: {error}") from None
        self._environment = environment
        self._sent: dict[str, Any] = {}
        self._lock = threading.Lock()
        self.width = max(1, sum(self._client.nthreads().values()))

    def execute(self, job: Job) -> RunResult:
        prober = Prober(job.project, self._environment)
        paths = [
            p
            for p in site_files(job.root, job.project.output)
            if os.path.isfile(os.path.join(job.root, p))
        ]
        code = job.script.source + "".join(
            Path(job.root, p).read_text("utf-8", "replace")
            for p in paths
            if p.startswith(job.project.code) and p.endswith(".py")
        )
        # Only what the code mentions leaves this machine: a shell and a .env are full of secrets.
        words = set(re.findall(r"[\w.]+", code))
        variables = {name: value for name, value in self._environment.items() if name in words}
        hidden = {
            p
            for p in paths
            if os.path.basename(p).startswith(".") and os.path.basename(p) not in words
        }
        assumed = {kind: prober.state(kind, "") for kind in ("site", "prose", "environ", "root")}
        files = {
            p: self._send(job.root, p, prober.state("file", p)) for p in paths if p not in hidden
        }
        try:
            result = self._wait(
                self._client.submit(_run_remotely, job, files, variables, __version__, pure=False)
            )
        except (Exception, CancelledError) as error:
            message = f"the cluster could not run the script: {type(error).__name__}: {error}"
            return RunResult(
                failure=Failure(
                    message, "check the workers' logs, and that they have this pinpress"
                )
            )
        if result.failure:
            return result
        # What a package read of the worker's own setup is taken to be as it is here.
        inputs = tuple(
            i._replace(state=assumed.get(i.kind) or prober.state(i.kind, i.name))
            if i.kind in assumed or not i.own or i.name == "."
            else i
            for i in result.inputs
        )
        if difference := _difference(result, prober.changed(inputs)):
            help = (
                "give the workers the same Python and packages,"
                " and keep what scripts read in the site"
            )
            return RunResult(failure=Failure(f"the worker's {difference}", help))
        return replace(result, inputs=inputs)

    def close(self) -> None:
        self._client.close()

    def _send(self, root: str, path: str, state: str) -> Any:
        """As a task and not scattered data, so that the scheduler can replace a lost copy."""
        with self._lock:
            if state not in self._sent:
                data = Path(root, path).read_bytes()
                self._sent[state] = self._client.submit(
                    bytes, data, key=f"pinpress-file-{digest(data)}"
                )
            return self._sent[state]

    def _wait(self, future: Any) -> RunResult:
        alone = 0
        while alone < _WAIT_FOR_A_WORKER:
            try:
                result: RunResult = future.result(timeout=1)
                return result
            except TimeoutError:
                alone = 0 if self._client.nthreads() else alone + 1
        raise TimeoutError(f"it has had no worker for {_WAIT_FOR_A_WORKER} s")


def _difference(result: RunResult, changed: Input | None) -> str:
    """Why the result may not be the one that this machine would get."""
    here = dict(packages.versions((name for name, _ in result.packages), installed_versions()))
    for name, version in result.packages:
        if here.get(name) != version:
            return f"{name} is {version}, and this machine's is {here.get(name, 'not installed')}"
    if not result.python.startswith("{}.{}.".format(*sys.version_info)):
        return f"Python is {result.python}, and this machine's is {sys.version.split()[0]}"
    if changed and (
        changed.kind == "env" or os.path.isabs(changed.name) or changed.name not in result.writes
    ):
        return f"{changed.name} differs from this machine's"
    return ""


def _run_remotely(
    job: Job, files: dict[str, bytes], variables: dict[str, str], version: str
) -> RunResult:
    from distributed import get_worker

    if version != __version__:
        raise RuntimeError(f"the worker has pinpress {__version__}, not {version}")
    worker: Any = get_worker()
    key = worker.get_current_task()
    executor = LocalExecutor(1, script_environment() | variables)
    done = threading.Event()

    def stop_if_abandoned() -> None:
        while not done.wait(0.2):
            if getattr(worker.state.tasks.get(key), "state", "cancelled") == "cancelled":
                executor.close()

    threading.Thread(target=stop_if_abandoned, daemon=True).start()
    with tempfile.TemporaryDirectory(prefix="pinpress-site-", ignore_cleanup_errors=True) as folder:
        root = Path(folder).resolve()
        for path, data in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(data)
        try:
            result = executor.execute(
                job._replace(
                    project=job.project._replace(root=str(root)),
                    fresh=True,
                    installed=installed_versions(),
                )
            )
        finally:
            done.set()
            executor.close()

    def here(output: Output) -> Output:
        text = output.text.replace(str(root), job.root)
        return output._replace(forms={**output.forms, "text/plain": text})

    return replace(result, cells=tuple(tuple(map(here, cell)) for cell in result.cells))
