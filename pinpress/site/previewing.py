"""The site with its drafts, in memory, rendered as far as its problems allow."""

from collections.abc import Mapping
from typing import NamedTuple

from pinpress.files import StrPath
from pinpress.model.problems import SiteError, each_once, errors
from pinpress.model.results import Result
from pinpress.model.runs import Sources
from pinpress.run.runner import Runner
from pinpress.site.building import prepare, result_of
from pinpress.site.layout.rendered import Outline
from pinpress.site.output.artifacts import Artifact
from pinpress.site.workspace import Workspace, open_site


class Material(NamedTuple):
    """What the pages were made from."""

    workspace: Workspace
    entries: Mapping[str, Outline]
    sources: Mapping[str, Sources]


class Preview(NamedTuple):
    result: Result
    files: Mapping[str, Artifact] = {}
    sources: Mapping[str, str] = {}  # of each file
    output: str = ""
    url: str = ""
    written: frozenset[str] = frozenset()  # by scripts, which must not set off another build
    read: frozenset[str] = frozenset()
    listed: frozenset[str] = frozenset()
    material: Material | None = None


def preview(site: StrPath, runner: Runner, before: Preview) -> Preview:
    try:
        with open_site(site, runner) as workspace:
            posts, assembly = prepare(workspace, [], drafts=True)
            result = result_of(workspace, posts, numbers=False, strict=False)
            files, sources = {}, {}
            # What a problem keeps from being made stays as it was, while its source is there.
            for path, source in before.sources.items() if not result.ok else ():
                if (workspace.root / source).exists() if source else errors(workspace.problems):
                    files[path], sources[path] = before.files[path], source
            for path, artifact in assembly.artifacts.items():
                same = path in before.files and before.files[path].digest == artifact.digest
                files[path] = before.files[path] if same else Artifact.of(path, artifact.load())
                sources[path] = assembly.source_of(path)
            runs = posts.runs.results
            written = frozenset(path for run in runs for path in run.writes)
            read, listed = (
                frozenset(i.name for run in runs for i in run.inputs if i.own and i.kind in kinds)
                for kinds in (("file",), ("list", "sizes"))
            )
            return Preview(
                result,
                files,
                sources,
                workspace.settings.output,
                workspace.settings.url,
                written,
                read,
                listed,
                Material(workspace, posts.entries, posts.runs.sources),
            )
    except SiteError as error:
        return before._replace(result=Result(each_once(error.problems)))
