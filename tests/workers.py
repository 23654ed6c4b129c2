"""Keeps scripts' workers from one test to the next, as `serve` does from one save to the next.

Starting Python and importing pandas would take most of a small test's time. A worker is bound to
a site's folder, so these tests take turns in one. Each script still gets a process of its own.
"""

from contextlib import contextmanager
from functools import partial
from unittest.mock import patch

from pinpress.run.environment import core_count
from pinpress.run.local import LocalExecutor


class _Kept:
    """An executor that leaves its workers running. Each kind of project has its own."""

    def __init__(self, executors, width, environment):
        self._executors, self._environment = executors, environment
        self.width = width or core_count()

    def execute(self, job, ticket):
        key = job.project, *sorted(self._environment.items())
        new = LocalExecutor(self.width, self._environment)
        return self._executors.setdefault(key, new).execute(job, ticket)

    def close(self):
        pass


class Workers:
    def __init__(self, root):
        self._root, self._executors = root, {}

    @contextmanager
    def lent(self, afterwards):
        """Gives an empty folder, whose files end up in `afterwards`."""
        self._root.mkdir(exist_ok=True)
        with patch("pinpress.run.local.LocalExecutor", partial(_Kept, self._executors)):
            yield self._root
        afterwards.mkdir()
        for path in list(self._root.iterdir()):
            path.rename(afterwards / path.name)

    def close(self):
        for executor in self._executors.values():
            executor.close()
