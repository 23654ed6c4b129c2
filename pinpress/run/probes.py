"""Says what state an input is in now. A script's result stands while all its inputs are as found.

file     a path: its content, or that it is a folder, or absent
list     the names in a folder
sizes    the names in a folder and their sizes
module   FOLDER/NAME NAME…: what importing those names would find in that folder
env      one environment variable
environ  all of them
site     every file of the site but the prose: assumed where reads can't be seen
prose    the posts, pages and snapshots
root     where the site stands, for a script that prints it
"""

import os
import stat
from collections.abc import Iterator, Mapping

from pinpress.files import digest, file_digest
from pinpress.model.runs import Input, Project

FOLDER, SPECIAL, ABSENT = "folder", "special", ""
_PROSE = (".md", ".markdown", ".qmd", ".ipynb", ".pins")
_IMPORTABLE = ("", ".py", ".pyc", ".so", ".pyd")


def is_prose(project: Project, path: str) -> bool:
    within = not project.prose or path.partition("/")[0] in project.prose
    return within and (path.endswith(_PROSE) or "/." in path)


def site_files(root: str, output: str) -> Iterator[str]:
    """Every file that a script could plausibly read, in a fixed order."""
    seen = set()
    for folder, folders, files in os.walk(root, followlinks=True):
        prefix = os.path.relpath(folder, root).replace(os.sep, "/") + "/"
        prefix = "" if prefix == "./" else prefix
        real = os.path.realpath(folder)
        if real in seen or prefix == output + "/" or (prefix and "pyvenv.cfg" in files):
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(
            name
            for name in folders
            if name not in ("__pycache__", "node_modules", ".git") and (prefix or name[0] != ".")
        )
        yield from (prefix + name for name in sorted(files))


class Prober:
    """Remembers its answers, so make a new one whenever files may have changed."""

    def __init__(self, project: Project, environment: Mapping[str, str]) -> None:
        self._project = project
        self._root = project.root
        self._environment = environment
        self._states: dict[tuple[str, str], str] = {}
        self._modules: dict[str, dict[str, str]] = {}

    def changed(self, inputs: tuple[Input, ...]) -> Input | None:
        return next((i for i in inputs if self.state(i.kind, i.name) != i.state), None)

    def state(self, kind: str, name: str) -> str:
        if (kind, name) not in self._states:
            self._states[kind, name] = self._probe(kind, name)
        return self._states[kind, name]

    def _probe(self, kind: str, name: str) -> str:
        match kind:
            case "module":
                folder, _, modules = name.rpartition("/")
                found = self._importable(folder)
                return "".join(found[module] for module in modules.split() if module in found)
            case "env":
                return digest(self._environment[name]) if name in self._environment else ABSENT
            case "environ":
                return digest(*sorted(f"{key}={value}" for key, value in self._environment.items()))
            case "site" | "prose":
                paths = (
                    p
                    for p in site_files(self._root, self._project.output)
                    if is_prose(self._project, p) == (kind == "prose")
                )
                return digest(*(f"{path} {self.state('file', path)}" for path in paths))
            case "root":
                return digest(self._root)
        path = os.path.join(self._root, name)
        try:
            if kind == "file":
                mode = os.stat(path).st_mode
                if stat.S_ISREG(mode):
                    return file_digest(path) or SPECIAL
                return FOLDER if stat.S_ISDIR(mode) else SPECIAL
            entries = (entry for entry in list(os.scandir(path)) if entry.name != "__pycache__")
            sized = kind == "sizes"
            return digest(
                *sorted(f"{e.name} {e.is_dir() or (sized and e.stat().st_size)}" for e in entries)
            )
        except (OSError, ValueError):
            return ABSENT

    def _importable(self, folder: str) -> dict[str, str]:
        if folder not in self._modules:
            found = self._modules[folder] = {}
            path = os.path.join(self._root, folder)
            for name in sorted(os.listdir(path)) if os.path.isdir(path) else ():
                if os.path.splitext(name)[1] in _IMPORTABLE:
                    module = name.partition(".")[0]
                    found[module] = f"{found.get(module, '')} {name}"
        return self._modules[folder]
