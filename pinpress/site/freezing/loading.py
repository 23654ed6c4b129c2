"""Gives a frozen post its results, if its code and the files that it read are as they were."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pinpress import limits
from pinpress.files import digest, file_digest
from pinpress.gathering.sources import Named
from pinpress.model.problems import COMMAND, Location, Problem, SiteError, shell_word
from pinpress.model.runs import Frozen, Input, Run, Script, Sources
from pinpress.privacy.paths import Paths
from pinpress.site.config.settings import Settings
from pinpress.site.freezing.encoding import Read, decode_file, decode_result, decode_value
from pinpress.site.freezing.folder import Folder


def code_digest(script: Script) -> str:
    return digest(script.source, repr((script.cell_ends, script.modes)))


def content_digest(file: Path) -> str | None:
    """The same for a text whatever line ends git has given it. None if there is no such file."""
    if not file.is_file():
        return None
    if file.stat().st_size > limits.DOWNLOAD_BYTES:
        return file_digest(file)
    data = file.read_bytes()
    return digest(data if b"\0" in data else data.replace(b"\r\n", b"\n"))


def frozen_sources(root: Path, settings: Settings, post: str, named: Named) -> Sources:
    (scripts, problems), folder = named, Folder(root, post)
    try:
        index, seal = folder.index()
        problems = [*problems, *_changes(root, post, scripts, index)]
        if problems:
            return Sources({}, tuple(problems))
        # What has been made private since is never read, so that its copy can be deleted.
        copies = index["download"]["files"]
        private = {path for path in copies if settings.is_private(path)}
        if kept := sorted(path for path in private if folder.has(copies[path])):
            where = Location(f"{folder.path}/{copies[kept[0]]}")
            message = f"this is a copy of {kept[0]}, which is private now"
            return Sources({}, (where.problem("frozen", message, "delete the copy"),))
        runs = runs_in(index, seal, scripts, folder.read, frozenset(private))
        paths = Paths(str(root))  # an earlier release froze whole paths
        return Sources({name: Run(s, paths.in_result(r)) for name, (s, r) in runs.items()})
    except SiteError as error:
        return Sources({}, error.problems)


def runs_in(
    index: dict[str, Any],
    seal: str,
    scripts: Mapping[str, Script],
    read: Read,
    private: frozenset[str] = frozenset(),
) -> dict[str, Run]:
    download = index["download"]
    frozen = Frozen(
        computed=index["computed"],
        claims={text: decode_value(answer) for text, answer in index["claims"].items()},
        packed={p: decode_file(n, read) for p, n in download["files"].items() if p not in private},
        private=private.union(download["private"]),
        elsewhere=frozenset(download["elsewhere"]),
        cards={drawing: read(name) for drawing, name in index.get("cards", {}).items()},
    )
    runs = {}
    for name, script in scripts.items():
        stored = index["scripts"][name]
        result = replace(
            decode_result(stored, read),
            inputs=tuple(Input("file", path, state) for path, state in stored["read"].items()),
            digest=digest(seal, name, *sorted(private)),
            frozen=frozen._replace(held_back=frozenset(stored["held back"])),
        )
        runs[name] = Run(script, result)
    return runs


def _changes(
    root: Path, post: str, scripts: Mapping[str, Script], index: dict[str, Any]
) -> Iterator[Problem]:
    freeze = f"{COMMAND} freeze {shell_word(post)}"
    help = f"undo the change, or run `{freeze}`; with --thaw, the post runs at every build again"
    for name, script in scripts.items():
        stored, where = index["scripts"].get(name), script.locate(script.path, 1)
        if stored is None:
            yield Location(post).problem("frozen", f"{post} was frozen without {script.name}", help)
        elif stored["code"] != code_digest(script):
            yield where.problem("frozen", f"this code has changed since {post} was frozen", help)
        else:
            for path, state in stored["read"].items():
                if content_digest(root / path) not in (None, state):
                    message = f"{path}, which this code read, has changed since {post} was frozen"
                    yield where.problem("frozen", message, help)
