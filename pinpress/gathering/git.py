"""Reads a repository through the `git` program, in a way that none of the user's settings changes.
Nothing in it is written."""

import os
import subprocess
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple

from pinpress import limits
from pinpress.files import relative_path

# No lock is taken, a partial clone fetches nothing, and a path is no pattern.
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_GLOB_PATHSPECS": "0",
    "GIT_NOGLOB_PATHSPECS": "0",
    "GIT_ICASE_PATHSPECS": "0",
    "LC_ALL": "C",
}
# A hook is told where the repository is in terms of its own folder.
_OF_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_SETTINGS = (
    "color.ui=never",
    "core.fsmonitor=false",  # which would name a program to run
    "diff.renameLimit=1000",
    "i18n.logOutputEncoding=UTF-8",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
    "protocol.allow=never",  # an older git has no other way to keep from fetching
)
_GIT = ("git", *(word for setting in _SETTINGS for word in ("-c", setting)))
_MOST_ARGUMENTS = 100
_IN_ITS_OWN_ORDER = f"-O{os.devnull}"  # and not by `diff.orderFile`, which may be missing


class Commit(NamedTuple):
    id: str
    date: str
    time: int
    parent: str = ""  # the first
    path: str = ""  # the file's name in it

    def __str__(self) -> str:
        return f"{self.id[:7]} ({self.date})"


class Change(NamedTuple):
    """Of one file, from a commit's first parent to the commit. A missing file has no content."""

    commit: Commit
    path: str
    old: str  # the id of its content
    new: str


def _environment() -> dict[str, str]:
    return {k: v for k, v in os.environ.items() if k not in _OF_A_HOOK} | _ENVIRONMENT


def repository_of(folder: Path) -> Path | None:
    """The nearest, so that a submodule's files have their own history."""
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)


class Repository:
    """`gaps` counts the times that git could not give what was asked for."""

    def __init__(self, top: Path) -> None:
        self.top = top
        self.gaps = 0
        self._renames: dict[Commit, dict[str, str]] = {}
        self._readers: dict[str, subprocess.Popen[bytes]] = {}

    def path_of(self, file: Path) -> str:
        return relative_path(file, self.top)

    def _run(self, *arguments: str, given: str = "") -> subprocess.CompletedProcess[bytes]:
        try:
            return subprocess.run(
                [*_GIT, *arguments],
                cwd=self.top,
                env=_environment(),
                input=given.encode(),
                capture_output=True,
            )
        except OSError:
            return subprocess.CompletedProcess(arguments, 127, b"", b"it is not installed")

    def _output(self, *arguments: str, given: str = "") -> str:
        """As much as git gave."""
        done = self._run(*arguments, given=given)
        self.gaps += bool(done.returncode)
        return os.fsdecode(done.stdout)

    @cached_property
    def _greeting(self) -> subprocess.CompletedProcess[bytes]:
        return self._run("rev-parse", "--is-shallow-repository")

    @property
    def refusal(self) -> str:
        """Why git reads nothing here, as in a folder of another user's. Empty if it does."""
        if not self._greeting.returncode:
            return ""
        reason = self._greeting.stderr.decode(errors="replace").strip().partition("\n")[0]
        return reason.removeprefix("fatal: ") or "it failed"

    @property
    def is_shallow(self) -> bool:
        return self._greeting.stdout.strip() == b"true"

    def files(self) -> list[str]:
        """Those that are tracked, or staged to be."""
        return list(dict.fromkeys(self._output("ls-files", "-z").split("\0")[:-1]))

    def commit(self, revision: str) -> Commit | None:
        named = ("-1", "--end-of-options", f"{revision}^{{commit}}", "--")
        return next(iter(_commits(os.fsdecode(self._run(*_LOG, *named).stdout))), None)

    def commits(self, most: int) -> list[Commit]:
        """The latest first, and none before its children."""
        return _commits(self._output(*_LOG, f"-{most}", "--date-order", "HEAD", "--"))

    def versions(self, path: str, most: int) -> list[Commit]:
        """The last commits that changed a file, through its renames."""
        named = (f"-{most}", "--follow", "--name-only", _IN_ITS_OWN_ORDER, "HEAD", "--", path)
        return _commits(self._output(*_LOG, *named))

    def changes(self, commits: Sequence[Commit]) -> list[Change]:
        """All that these commits did. No file's content is read for it."""
        given = "".join(f"{commit.id} {commit.parent}".strip() + "\n" for commit in commits)
        output = self._output("diff-tree", "--stdin", "-r", "-z", "--root", given=given)
        by_id, fields, found = {c.id: c for c in commits}, iter(output.split("\0")), []
        for field in fields:
            if not field.startswith(":"):
                commit = by_id.get(field)
            elif commit and (path := next(fields, "")):
                old, new = (blob if blob.strip("0") else "" for blob in field.split()[2:4])
                found.append(Change(commit, path, old, new))
        return found

    def name_in(self, commit: Commit, path: str) -> str:
        """What the file was called then. A rename that is only staged counts too."""
        if commit not in self._renames:
            renames = ("--cached", "-z", "-M", "--name-status", "--diff-filter=R", commit.id)
            fields = self._output("diff-index", *renames).split("\0")
            self._renames[commit] = dict(zip(fields[2::3], fields[1::3], strict=False))
        return self._renames[commit].get(path, path)

    def blob(self, commit: str, path: str) -> str | None:
        """The id of a file's content in a commit. None if it is missing, or can't be read."""
        header, _ = self._ask("--batch-check", f"{commit}:{path}")
        if header and int(header[2]) <= limits.NOTEBOOK_BYTES:
            return header[0]
        listed = self._output("ls-tree", "-z", commit, "--", path)
        self.gaps += bool(listed)
        return None

    def blobs(self, commit: str, paths: Collection[str]) -> dict[str, str]:
        """The same for many files, of which some may be missing."""
        if len(paths := set(paths)) < 3:  # which takes no new process
            return {path: blob for path in paths if (blob := self.blob(commit, path))}
        named = sorted(paths) if len(paths) <= _MOST_ARGUMENTS else ()
        entries = self._output("ls-tree", "-r", "-z", commit, "--", *named).split("\0")[:-1]
        parted = (entry.partition("\t") for entry in entries)
        return {path: head.rpartition(" ")[2] for head, _, path in parted if path in paths}

    def uncommitted(self, paths: Collection[str]) -> dict[str, str]:
        """Those that may have changed since the last commit, with their content in it."""
        fields = self._output("diff-index", "-z", "--ignore-submodules", "HEAD", "--").split("\0")
        old = {path: head.split()[2] for head, path in zip(fields[::2], fields[1::2], strict=False)}
        return {path: old[path] for path in paths if old.get(path, "").strip("0")}

    def read(self, blob: str, limit: int = limits.NOTEBOOK_BYTES) -> bytes:
        """Empty if it is missing or too large."""
        header, _ = self._ask("--batch-check", blob)
        if header and int(header[2]) <= limit:
            header, answers = self._ask("--batch", blob)
            if header:
                return answers.read(int(header[2]) + 1)[:-1]
        self.gaps += 1
        return b""

    def _ask(self, mode: str, name: str) -> tuple[list[str] | None, IO[bytes]]:
        """All versions come through one process, and their ids through another."""
        if mode not in self._readers:
            self._readers[mode] = subprocess.Popen(
                [*_GIT, "cat-file", mode],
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
        if not header:  # it ends at content that a partial clone lacks
            with suppress(OSError):
                self._readers.pop(mode).communicate()
        return (header if len(header) == 3 and header[1] == "blob" else None), answers

    def close(self) -> None:
        while self._readers:
            with suppress(OSError):
                self._readers.popitem()[1].communicate()


_LOG = ("log", "-z", "--no-notes", "--format=%x01%H %cs %ct %P")


def _commits(log: str) -> list[Commit]:
    found = []
    for entry in log.split("\x01")[1:]:
        head, _, names = entry.partition("\0")
        id, date, time, *parents = head.split()
        path = names.removeprefix("\n").partition("\0")[0]
        found.append(Commit(id, date, int(time), parents[0] if parents else "", path))
    return found


class Repositories:
    """Those that one command has opened."""

    def __init__(self) -> None:
        self._opened: dict[Path, Repository] = {}

    def holding(self, folder: Path) -> Repository | None:
        top = repository_of(folder)
        return self._opened.setdefault(top, Repository(top)) if top else None

    def close(self) -> None:
        for repository in self._opened.values():
            repository.close()
