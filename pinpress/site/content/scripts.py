"""Finds the scripts that a post names."""

import re
import sys
from functools import cached_property
from pathlib import Path

from pinpress.documents.text import confine, read_source, walk
from pinpress.model.documents import Needs
from pinpress.model.problems import Location, Problem, SiteError, did_you_mean
from pinpress.model.runs import OWN_CODE, Script, claim_name
from pinpress.site import folders
from pinpress.site.content.addresses import post_name


def _own_path(script: Script) -> str:
    """`run` fences run as if they stood among the scripts, so that they can import helpers."""
    if script.notebook:
        return script.path
    stem = post_name(script.document).rpartition("/")[2]
    # A script called random.py or numpy.py would import itself in the reader's download.
    imported = re.search(rf"^\s*(from|import)\b.*\b{re.escape(stem)}\b", script.source, re.M)
    taken = imported or stem in sys.stdlib_module_names
    return f"{folders.CODE}/{stem}{'_post' if taken else ''}.py"


class Scripts:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._read: dict[str, Script] = {}

    @cached_property
    def paths(self) -> list[str]:
        return [path for path in walk(self._root, folders.CODE, []) if path.endswith(".py")]

    def of(self, post: str, needs: Needs) -> tuple[dict[str, Script], list[Problem]]:
        """A post's scripts by claim name."""
        found: dict[str, Script] = {}
        problems: list[Problem] = []
        if embedded := needs.own:
            embedded = embedded._replace(path=_own_path(embedded))
            while embedded.path in self.paths:
                embedded = embedded._replace(path=embedded.path.removesuffix(".py") + "_post.py")
            found[OWN_CODE] = embedded
        wanted = [(f"{folders.CODE}/{label}", where) for label, where in needs.files]
        taken = {*found, *(claim_name(path) for path, _ in wanted)}
        for name in needs.names:
            if name not in taken:
                paths = [path for path in self.paths if claim_name(path) == name]
                top = [path for path in paths if path.count("/") == 1]
                wanted += [(path, Location(post)) for path in top or paths]
        for path, where in wanted:
            try:
                script = self._load(path, where)._replace(timeout=needs.timeout)
                other = found.setdefault(claim_name(path), script)
                if other != script:
                    first = "the post's `run` fences" if other.document else other.path
                    raise where.refuse(
                        f"{first} and {path} are both `{claim_name(path)}` in claims",
                        "rename one of the scripts",
                    )
            except SiteError as error:
                problems += error.problems
        return found, problems

    def _load(self, path: str, where: Location) -> Script:
        if path not in self._read:
            confine(self._root, path, where)
            if not (self._root / path).is_file():
                names = [known.partition("/")[2] for known in self.paths]
                raise where.refuse(
                    f"there is no script {path}",
                    did_you_mean(path.partition("/")[2], names, "create it, or correct the name"),
                )
            if not path.endswith(".py"):
                raise where.refuse(f"{path} is not a Python script", "name a .py file")
            self._read[path] = Script(
                path, read_source(self._root, path).text, path.partition("/")[2]
            )
        return self._read[path]
