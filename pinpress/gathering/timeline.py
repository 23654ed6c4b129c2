"""What became of each file of a repository, from one reading of its latest commits."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pinpress import limits
from pinpress.gathering.git import Change, Commit, Repository


class Version(NamedTuple):
    """A file's content, and the commit that brought it."""

    commit: Commit
    path: str
    blob: str
    earlier: str  # the content that it replaced, if any
    earlier_path: str


class Timeline:
    """`is_cut_short` if there are more commits than were read, and `has_gaps` if git failed."""

    def __init__(self, repository: Repository) -> None:
        gaps, commits = repository.gaps, repository.commits(limits.COMMITS + 1)
        self.is_cut_short = len(commits) > limits.COMMITS
        self.commits = {commit.id: commit for commit in commits}
        self._age = {commit.id: n for n, commit in enumerate(commits)}
        self._by_path: dict[str, list[Change]] = defaultdict(list)
        self._removed: dict[str, list[Change]] = defaultdict(list)
        for change in repository.changes(commits[: limits.COMMITS]):
            (self._by_path[change.path] if change.new else self._removed[change.commit.id]).append(
                change
            )
        self.has_gaps = repository.gaps > gaps

    def age(self, commit: Commit) -> int:
        """How many commits are later."""
        return self._age[commit.id]

    def versions(self, path: str) -> list[Version]:
        """The latest first, through its moves."""
        found: list[Version] = []
        names = {path: -1}  # each name that it had, and the age of the commit that took it away
        waiting = [path]
        while waiting:
            name = waiting.pop()
            for change in self._by_path.get(name, ()):
                if self.age(change.commit) <= names[name]:
                    continue
                source = change if change.old else self._moved_from(change) or change
                found.append(Version(change.commit, name, change.new, source.old, source.path))
                if source.path not in names:
                    names[source.path] = self.age(change.commit)
                    waiting.append(source.path)
        return sorted(found, key=lambda version: self.age(version.commit))

    def _moved_from(self, added: Change) -> Change | None:
        """The one file that the commit removed with its content, or else with its name."""
        removed, name = self._removed.get(added.commit.id, ()), posixpath.basename(added.path)
        return _only(removed, lambda gone: gone.old == added.new) or _only(
            removed, lambda gone: posixpath.basename(gone.path) == name
        )


def _only(changes: Sequence[Change], fits: Callable[[Change], bool]) -> Change | None:
    found = list(filter(fits, changes))
    return found[0] if len(found) == 1 else None
