"""Does with a post's zip what a reader would: unpack it in an empty folder and run each script."""

import io
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

from pinpress.model.runs import Failure, Project, RunResult, Script
from pinpress.run.executor import Job
from pinpress.run.installing import install
from pinpress.run.runner import Runner


def replay(
    runner: Runner, wanted: Sequence[tuple[bytes, Script]], timeout: float, *, installing: bool
) -> list[RunResult]:
    """When `installing`, with no other packages than its `requirements.txt` lists."""
    with tempfile.TemporaryDirectory(
        prefix="pinpress-download-", ignore_cleanup_errors=True
    ) as folder:
        pythons: dict[bytes, str | Failure] = {}
        jobs: list[Job | Failure] = []
        for number, (archive, script) in enumerate(wanted):
            root = Path(folder, str(number)).resolve()
            zipfile.ZipFile(io.BytesIO(archive)).extractall(root)
            listed = (root / "requirements.txt").read_bytes()
            if installing and listed not in pythons:
                pythons[listed] = install(root / "requirements.txt", Path(folder, f"env{number}"))
            python = pythons.get(listed, "")
            job = Job(Project(str(root), timeout), script, installing, plain=not script.notebook)
            jobs.append(job._replace(python=python) if isinstance(python, str) else python)
        results = iter(runner.execute([job for job in jobs if isinstance(job, Job)]))
        return [next(results) if isinstance(job, Job) else RunResult(failure=job) for job in jobs]
