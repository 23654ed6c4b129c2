"""Looks for credentials in every file of the built site, and says where each one came from."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pinpress.documents.reading import is_notebook_file
from pinpress.documents.text import walk
from pinpress.gathering.caching import open_store
from pinpress.model.problems import Location, Problem
from pinpress.privacy.secrets import (
    Secret,
    Secrets,
    ignoring_in,
    is_let_through,
    origin_of,
    place_in,
    refusal,
)
from pinpress.site import folders
from pinpress.site.incremental import Posts
from pinpress.site.output.assembly import Assembly
from pinpress.site.workspace import Workspace

_FOR_THE_SITE = f'ignore = ["secret"] in {folders.SETTINGS}'


class Sighting(NamedTuple):
    address: str
    member: str = ""  # of a zip

    def __str__(self) -> str:
        return f"published in {self.address}" + (f", as {self.member}" if self.member else "")


def refuse_secrets(workspace: Workspace, posts: Posts, assembly: Assembly, *, whole: bool) -> None:
    """Adds to the problems of the posts, and of the site."""
    runs = (run for sources in posts.runs.sources.values() for run in sources.runs.values())
    secrets = Secrets.of_runs(runs)
    for secret, sightings in _scan(workspace, secrets, assembly, whole=whole).items():
        _blame(workspace, posts, assembly, secret, sightings)


def mask_secrets(workspace: Workspace, posts: Posts) -> None:
    """Another problem may quote the output that has one."""
    own = (pair for result in posts.runs.results for pair in result.credentials)
    secrets = Secrets([*Secrets.of_this_process().variables, *own])
    for problems in (workspace.problems, *posts.problems.values()):
        problems[:] = map(secrets.masked_problem, problems)


def _scan(
    workspace: Workspace, secrets: Secrets, assembly: Assembly, *, whole: bool
) -> dict[Secret, list[Sighting]]:
    """A file that was found to be clean is not read again until it changes."""
    store = open_store(workspace.root, "secrets")
    key, known = store.get("clean") or ("", set())
    before: set[str] = known if key == secrets.key else set()
    clean, found = set() if whole else set(before), defaultdict(list)
    here = Secrets.of_this_process()
    for address, artifact in assembly.artifacts.items():
        # A notebook's saved outputs are from no run here, so its code has to say what it read.
        is_notebook = is_notebook_file(address)
        name, held = artifact.digest + here.key * is_notebook, []
        if name not in before:
            data = artifact.load()
            named = [v for v in here.variables if is_notebook and os.fsencode(v[0]) in data]
            sought = Secrets([*secrets.variables, *named]) if named else secrets
            held = list(sought.in_file(address, data))
        for secret, member in held:
            found[secret].append(Sighting(address, member))
        if not held:
            clean.add(name)
    if clean != before:
        store.put("clean", (secrets.key, clean))
    return found


def _blame(
    workspace: Workspace, posts: Posts, assembly: Assembly, secret: Secret, seen: list[Sighting]
) -> None:
    """A list or a feed only repeats what a post, a template or the settings hold."""
    root, by_post = workspace.root, _by_post(posts, seen)
    if _is_in_a_heading(workspace, posts, secret):
        return
    of_the_site = (folders.SETTINGS, *walk(root, folders.TEMPLATES, []))
    found: list[Problem] = []
    if where := _first_place(root, of_the_site, secret):
        found, by_post = [refusal(secret, where, str(seen[0]), _FOR_THE_SITE)], {}
    for path, sightings in by_post.items():
        if path in posts.problems:
            posts.problems[path] += _of_a_post(workspace, posts, assembly, path, secret, sightings)
    for sighting in seen:
        source = assembly.source_of(sighting.address)
        if folders.within(source, folders.STATIC) or not (by_post or found):
            where = _first_place(root, [source], secret) or Location(source or folders.SETTINGS)
            found.append(refusal(secret, where, str(sighting), _FOR_THE_SITE))
    if "secret" not in workspace.settings.ignore:
        workspace.problems += found


def _by_post(posts: Posts, seen: list[Sighting]) -> Mapping[str, list[Sighting]]:
    """Those in a post's page, in its files, and in the files that it links to."""
    found = {}
    for path, entry in posts.entries.items():
        own = {entry.info.address, *(address for address, _ in entry.files)}
        own.update(f"{address}.html" for address, _ in entry.listings)
        links = (link for link in (*entry.links, *entry.output_links) if link.asset)
        own.update(name for link in links for name in (link.address, link.asset))
        if sightings := [sighting for sighting in seen if sighting.address in own]:
            found[path] = sightings
    return found


def _is_in_a_heading(workspace: Workspace, posts: Posts, secret: Secret) -> bool:
    """And is let through there. Other posts' pages may repeat a title or a summary."""
    infos, value = (entry.info for entry in posts.entries.values()), secret.value.lower()
    paths = (info.source for info in infos if value in f"{info.title} {info.summary}".lower())
    return any(is_let_through(secret, workspace.read(path).document) for path in paths)


def _of_a_post(
    workspace: Workspace,
    posts: Posts,
    assembly: Assembly,
    path: str,
    secret: Secret,
    seen: list[Sighting],
) -> list[Problem]:
    post = workspace.read(path)
    if is_let_through(secret, post.document):
        return []
    sources = posts.runs.sources.get(path)
    runs = [*(sources.runs.values() if sources else ()), *filter(None, [post.saved])]
    files = [name for s in seen for name in (s.member, s.address, assembly.source_of(s.address))]
    where = origin_of(secret, post.document, runs) or _first_place(workspace.root, files, secret)
    return [refusal(secret, where or Location(path), str(seen[0]), ignoring_in(post.document))]


def _first_place(root: Path, files: Iterable[str], secret: Secret) -> Location | None:
    for file in dict.fromkeys(files):
        if folders.within(file, *folders.SOURCES) or file == folders.SETTINGS:
            with suppress(OSError, ValueError):
                if where := place_in((root / file).read_text("utf-8", "replace"), file, secret):
                    return where
    return None
