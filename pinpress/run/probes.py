"""Says what state an input is in now. A script's result stands while all its inputs are as found.

file     a path: its content, or that it is a folder, or absent
wrote    the same, of a file that the script wrote
link     where a symbolic link points
time     when a file was changed, for a script that asks; `times` for all those in a folder
list     the names in a folder
sizes    the names in a folder and their sizes
module   FOLDER/NAME NAME…: what importing those names would find in that folder
env      one environment variable
environ  all of them; for a native `library`, all but those that CI sets anew for each run
package  the content of an installed package, as its own record of hashes has it
git      the commits that the repository's names stand for, and its index
site     every file of the site but the prose: assumed where reads can't be seen
prose    the posts, pages and snapshots
others   the notebooks but for the named one: assumed of a child program
root     where the site stands, for a script that prints it
"""

import os
import re
import stat
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import Path

from pinpress.files import digest, file_digest
from pinpress.model.runs import Input, Project
from pinpress.patterns import regex
from pinpress.run.environment import package_records

FOLDER, SPECIAL, ABSENT = "folder", "special", ""
_PROSE = (".md", ".markdown", ".qmd", ".ipynb", ".pins")
_CELLS = (".ipynb", ".qmd", ".py")
_OF_ONE_CI_RUN = (
    "GITHUB_",
    "ACTIONS_",
    "RUNNER_",
    "CI_",
    "INVOCATION_ID",
    "JOURNAL_STREAM",
    "SYSTEMD_EXEC_PID",
)
_OF_TOOLS = regex(
    r"__pycache__|node_modules|\.(?:git|hg|pinpress|idea|vscode|[nt]ox|hypothesis|quarto|ipynb_checkpoints|\w+_cache)"
)
_OF_AN_EDITOR = regex(r"/\.(?:[^/]*\.(?:sw[a-p]|tmp)|[#~][^/]*|DS_Store)$")
_IMPORTABLE = ("", ".py", ".pyc", ".so", ".pyd")


def is_prose(project: Project, path: str) -> bool:
    within = not project.prose or path.partition("/")[0] in project.prose
    if within and project.prose and path.endswith(".py"):
        from pinpress.documents.reading import has_cells

        return has_cells(Path(project.root, path))
    return within and (path.endswith(_PROSE) or bool(_OF_AN_EDITOR.search(path)))


def site_files(root: str, output: str) -> Iterator[str]:
    """Every file that a script could plausibly read, in a fixed order."""
    return (prefix + name for prefix, files in site_folders(root, output) for name in sorted(files))


def empty_folders(root: str, output: str) -> Iterator[str]:
    return (prefix for prefix, files in site_folders(root, output) if not files)


def site_folders(root: str, output: str) -> Iterator[tuple[str, list[str]]]:
    seen = set()
    for folder, folders, files in os.walk(root, followlinks=True):
        prefix = os.path.relpath(folder, root).replace(os.sep, "/") + "/"
        prefix = "" if prefix == "./" else prefix
        real = os.path.realpath(folder)
        if real in seen or prefix == output + "/" or (prefix and "pyvenv.cfg" in files):
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not _OF_TOOLS.fullmatch(name))
        yield prefix, files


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
        of_the_site: dict[str, Callable[[str], str]] = {
            "module": self._module,
            "env": self._variable,
            "environ": self._variables,
            "package": self._package,
            "git": lambda _: self._git(),
            "root": lambda _: digest(self._root),
            "site": lambda _: self._files(lambda path: not is_prose(self._project, path)),
            "prose": lambda _: self._files(lambda path: is_prose(self._project, path)),
            "others": lambda own: self._files(lambda path: path != own and path.endswith(_CELLS)),
        }
        if kind in of_the_site:
            return of_the_site[kind](name)
        try:
            return _OF_A_PATH[kind](os.path.join(self._root, name))
        except (OSError, ValueError):
            return ABSENT

    def _module(self, name: str) -> str:
        folder, _, modules = name.rpartition("/")
        found = self._importable(folder)
        return "".join(found[module] for module in modules.split() if module in found)

    def _variable(self, name: str) -> str:
        return digest(self._environment[name]) if name in self._environment else ABSENT

    def _variables(self, library: str) -> str:
        keys = (k for k in self._environment if not (library and k.startswith(_OF_ONE_CI_RUN)))
        return digest(*sorted(f"{key}={self._environment[key]}" for key in keys))

    def _files(self, counts: Callable[[str], bool]) -> str:
        paths = filter(counts, site_files(self._root, self._project.output))
        return digest(*(f"{path} {self.state('file', path)}" for path in paths))

    @cached_property
    def _records(self) -> dict[str, str]:
        return {
            re.sub(r"[_.]+", "-", name.partition("-")[0]).lower(): os.path.join(folder, name)
            for folder, name in package_records()
        }

    def _package(self, name: str) -> str:
        try:
            return _content_of(Path(self._records[name], "RECORD").read_bytes())
        except (KeyError, OSError):
            return ABSENT

    def _git(self) -> str:
        import subprocess

        try:
            commands = (["git", "show-ref", "--head"], ["git", "ls-files", "--stage"])
            return digest(
                *(subprocess.run(c, cwd=self._root, capture_output=True).stdout for c in commands)
            )
        except OSError:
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


def _file(path: str) -> str:
    mode = os.stat(path).st_mode
    if path.endswith("-wal") and not os.path.getsize(path):
        return ABSENT  # SQLite makes an empty one in order to read
    if stat.S_ISREG(mode):
        return file_digest(path) or SPECIAL
    return FOLDER if stat.S_ISDIR(mode) else SPECIAL


def _entries(path: str, sized: bool) -> str:
    entries = (entry for entry in list(os.scandir(path)) if entry.name != "__pycache__")
    return digest(
        *sorted(f"{e.name} {e.is_dir() or (sized and e.stat().st_size)}" for e in entries)
    )


_OF_A_PATH: dict[str, Callable[[str], str]] = {
    "file": _file,
    "wrote": _file,
    "link": lambda path: os.readlink(path),
    "time": lambda path: str(os.stat(path).st_mtime_ns),
    "times": lambda path: digest(
        *sorted(f"{e.name} {e.stat().st_mtime_ns}" for e in os.scandir(path))
    ),
    "list": lambda path: _entries(path, False),
    "sizes": lambda path: _entries(path, True),
}


@lru_cache(maxsize=256)
def _content_of(record: bytes) -> str:
    """The rest of a package's record says how and where it was installed."""
    own = (line for line in record.splitlines() if b".dist-info/" not in line and line[:2] != b"..")
    return digest(b"".join(sorted(line for line in own if not line.endswith(b",,"))))


def describe(found: Input) -> str:
    return {
        "list": f"the list of files in {found.name}",
        "sizes": f"the list of files in {found.name}",
        "module": f"the list of modules in {found.name.rpartition('/')[0]}",
        "env": f"${found.name}",
        "environ": "the environment",
        "site": "its reads can't be seen, and a file of the site",
        "prose": "its reads can't be seen, and a post",
        "others": "its reads can't be seen, and another notebook",
        "wrote": f"{found.name}, which it writes,",
        "link": f"the link {found.name}",
        "time": f"the time of {found.name}",
        "times": f"a file's time in {found.name}",
        "package": f"the package {found.name}",
        "git": "the git repository",
        "root": "the site's folder",
    }.get(found.kind, found.name)
