"""Reads old versions of files through the `git` program. Nothing in the repository is written."""

import os
import subprocess
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple

from pinpress import limits
from pinpress.files import relative_path

# No lock is taken, and a partial clone fetches nothing.
_QUIETLY = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_LITERAL_PATHSPECS": "1"}
# A hook is told where the repository is in terms of its own folder.
_OF_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")


class Commit(NamedTuple):
    id: str
    date: str
    time: int
    path: str = ""  # the file's name in it

    def __str__(self) -> str:
        return f"{self.id[:7]} ({self.date})"


def _environment() -> dict[str, str]:
    return {k: v for k, v in os.environ.items() if k not in _OF_A_HOOK} | _QUIETLY


def _git(folder: Path, *arguments: str) -> str | None:
    """None if git fails, or there is none."""
    with suppress(OSError):
        done = subprocess.run(
            ["git", *arguments], cwd=folder, env=_environment(), capture_output=True
        )
        return os.fsdecode(done.stdout) if done.returncode == 0 or done.stdout else None
    return None


def repository_of(folder: Path) -> Path | None:
    """The nearest, so that a submodule's files have their own history."""
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)


class Repository:
    def __init__(self, top: Path) -> None:
        self.top = top
        self._renames: dict[Commit, dict[str, str]] = {}
        self._readers: dict[str, subprocess.Popen[bytes]] = {}

    def path_of(self, file: Path) -> str:
        return relative_path(file, self.top)

    @cached_property
    def is_shallow(self) -> bool:
        return (_git(self.top, "rev-parse", "--is-shallow-repository") or "").strip() == "true"

    def commit(self, revision: str) -> Commit | None:
        return next(iter(self._log("-1", "--end-of-options", f"{revision}^{{commit}}", "--")), None)

    def changes(self, path: str, most: int) -> list[Commit]:
        """The last commits that changed a file, through its renames."""
        return self._log(f"-{most}", "--follow", "--name-only", "HEAD", "--", path)

    def name_in(self, commit: Commit, path: str) -> str:
        """What the file was called then. A rename that is only staged counts too."""
        if commit not in self._renames:
            renames = ("--cached", "-z", "-M", "--name-status", "--diff-filter=R", commit.id)
            fields = (_git(self.top, "diff", *renames) or "").split("\0")
            self._renames[commit] = dict(zip(fields[2::3], fields[1::3], strict=False))
        return self._renames[commit].get(path, path)

    def _log(self, *arguments: str) -> list[Commit]:
        log = _git(
            self.top, "log", "-z", "--no-show-signature", "--format=%x01%H %cs %ct", *arguments
        )
        found = []
        for entry in (log or "").split("\x01")[1:]:
            head, _, names = entry.partition("\0")
            id, date, time = head.split()
            found.append(Commit(id, date, int(time), names.removeprefix("\n").partition("\0")[0]))
        return found

    def blob(self, commit: Commit, path: str) -> str | None:
        """The id of a file's content in a commit. None if it is missing, or too large."""
        header, _ = self._ask("--batch-check", f"{commit.id}:{path}")
        return header[0] if header and int(header[2]) <= limits.NOTEBOOK_BYTES else None

    def read(self, blob: str) -> bytes:
        header, answers = self._ask("--batch", blob)
        return answers.read(int(header[2]) + 1)[:-1] if header else b""

    def _ask(self, mode: str, name: str) -> tuple[list[str] | None, IO[bytes]]:
        """All versions come through one process, and their ids through another."""
        if mode not in self._readers:
            self._readers[mode] = subprocess.Popen(
                ["git", "cat-file", mode],
                cwd=self.top,
                env=_environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        questions, answers, header = self._readers[mode].stdin, self._readers[mode].stdout, []
        assert questions and answers
        with suppress(OSError):
            if "\n" not in name:
                questions.write(os.fsencode(f"{name}\n"))
                questions.flush()
                header = answers.readline().decode(errors="replace").split()
        return (header if len(header) == 3 and header[1] == "blob" else None), answers

    def close(self) -> None:
        while self._readers:
            with suppress(OSError):
                self._readers.popitem()[1].communicate()
