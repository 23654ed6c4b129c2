"""Does with a post's zip what a reader would: unpack it in an empty folder and run each script."""

import io
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

from pinpress.model.runs import Project, RunResult, Script
from pinpress.run.executor import Job
from pinpress.run.runner import Runner


def replay(
    runner: Runner, wanted: Sequence[tuple[bytes, Script]], timeout: float
) -> list[RunResult]:
    with tempfile.TemporaryDirectory(
        prefix="pinpress-download-", ignore_cleanup_errors=True
    ) as folder:
        jobs = []
        for number, (archive, script) in enumerate(wanted):
            root = Path(folder, str(number)).resolve()
            zipfile.ZipFile(io.BytesIO(archive)).extractall(root)
            jobs.append(Job(Project(str(root), timeout), script, plain=not script.notebook))
        return runner.execute(jobs)
