"""Executes scripts on a Dask cluster whose workers share no disk with the site."""

import itertools
import os
import re
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from pathlib import Path
from typing import Any

from pinpress import __version__
from pinpress.files import digest, real_path, replace_file
from pinpress.model.outputs import Output
from pinpress.model.problems import UsageError
from pinpress.model.runs import Failure, Input, RunResult
from pinpress.run import packages
from pinpress.run.environment import installed_versions, script_environment
from pinpress.run.executor import Job, Ticket
from pinpress.run.local import LocalExecutor
from pinpress.run.probes import Prober, empty_folders, site_files

_WAIT_FOR_A_WORKER = 30
_Outcome = tuple[RunResult, dict[str, bytes]]  # with the files of the site that it wrote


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

    def execute(self, job: Job, ticket: Ticket) -> RunResult:
        prober = Prober(job.project, self._environment)
        paths, modules, variables = self._may_leave(job)
        assumed = {kind: prober.state(kind, "") for kind in ("site", "prose", "root", "git")}
        sent = {*modules, *(p for p in paths if os.path.basename(p) in job.script.source)}
        folders = list(empty_folders(job.root, job.project.output))
        try:
            for attempt in itertools.count():
                files = {
                    p: self._send(job.root, p, prober.state("file", p)) for p in paths if p in sent
                }
                task = job._replace(withheld=frozenset(paths) - sent)
                future = self._client.submit(
                    _run_remotely, task, files, folders, variables, __version__, pure=False
                )
                result, written = self._wait(future, ticket)
                if not (lacking := _lacking(result.inputs, task.withheld, attempt)):
                    break
                sent |= lacking
        except (Exception, CancelledError) as error:
            message = f"the cluster could not run the script: {type(error).__name__}: {error}"
            return RunResult(
                failure=Failure(
                    message, "check the workers' logs, and that they have this pinpress"
                )
            )
        for path, data in written.items():
            if real_path(Path(job.root), path):
                Path(job.root, path).parent.mkdir(parents=True, exist_ok=True)
                replace_file(Path(job.root, path), data)
        prober = Prober(job.project, self._environment)
        if result.failure:
            return result
        # What a package read of the worker's own setup is taken to be as it is here.
        inputs = tuple(
            i._replace(state=assumed.get(i.kind) or prober.state(i.kind, i.name))
            if i.kind in (*assumed, "others", "environ", "time", "times", "link")
            or not i.own
            or i.name == "."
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

    def _may_leave(self, job: Job) -> tuple[list[str], list[str], dict[str, str]]:
        """The files that may be sent, the modules among them, and the variables."""
        paths = [
            p
            for p in site_files(job.root, job.project.output)
            if os.path.isfile(os.path.join(job.root, p))
        ]
        modules = [
            p
            for p in paths
            if p.endswith(".py")
            and p.startswith((job.project.code, os.path.dirname(job.script.path)))
        ]
        code = job.script.source + "".join(
            Path(job.root, p).read_text("utf-8", "replace") for p in modules
        )
        # Only what the code mentions leaves this machine: a shell and a .env are full of secrets.
        words = set(re.findall(r"[\w.]+", code))
        variables = {name: value for name, value in self._environment.items() if name in words}
        paths = [p for p in paths if all(n in words for n in p.split("/") if n.startswith("."))]
        return paths, modules, variables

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

    def _wait(self, future: Any, ticket: Ticket) -> _Outcome:
        alone = 0
        while alone < _WAIT_FOR_A_WORKER:
            if ticket.stopped:
                future.cancel()
            try:
                outcome: _Outcome = future.result(timeout=1)
                return outcome
            except TimeoutError:
                alone = 0 if self._client.nthreads() else alone + 1
        raise TimeoutError(f"it has had no worker for {_WAIT_FOR_A_WORKER} s")


def _lacking(inputs: Sequence[Input], withheld: frozenset[str], attempt: int) -> set[str]:
    """What to send for the next try. One that keeps asking gets whole folders, and then all."""
    asked = {found.name for found in inputs} & withheld
    if any(found.kind in ("site", "sizes") for found in inputs) or (asked and attempt > 4):
        return set(withheld)
    folders = {os.path.dirname(path) for path in asked} if attempt > 1 else ()
    return asked | {path for path in withheld if os.path.dirname(path) in folders}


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
    job: Job, files: dict[str, bytes], folders: list[str], variables: dict[str, str], version: str
) -> _Outcome:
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
        for name in folders:
            (root / name).mkdir(parents=True, exist_ok=True)
        # An empty file stands for each one that was not sent, so that listings are whole.
        for path, data in (dict.fromkeys(job.withheld, b"") | files).items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(data)
        try:
            result = executor.execute(
                job._replace(
                    project=job.project._replace(root=str(root)),
                    fresh=True,
                    installed=installed_versions(),
                ),
                Ticket(),
            )
            ours = (p for p in result.writes if not (os.path.isabs(p) or result.failure))
            written = {p: (root / p).read_bytes() for p in ours if (root / p).is_file()}
        finally:
            done.set()
            executor.close()

    def here(output: Output) -> Output:
        text = output.text.replace(str(root), job.root)
        return output._replace(forms={**output.forms, "text/plain": text}) if text else output

    return replace(result, cells=tuple(tuple(map(here, cell)) for cell in result.cells)), written
