"""Turns a post that has just run into a frozen folder's content, and proves that it will do."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from itertools import chain
from typing import Any, NamedTuple

from pinpress.checks.findings import Findings
from pinpress.checks.written import read_written
from pinpress.files import digest
from pinpress.gathering.subjects import Subject
from pinpress.model.outputs import Output
from pinpress.model.problems import Location, SiteError, errors
from pinpress.model.runs import Run, RunResult, Sources
from pinpress.privacy.secrets import refusals_to_store
from pinpress.run.probes import ABSENT, FOLDER, SPECIAL
from pinpress.site.downloads.files import DownloadFiles, find_download_files
from pinpress.site.freezing.encoding import (
    Files,
    decode_file,
    encode_file,
    encode_result,
    encode_value,
)
from pinpress.site.freezing.folder import INDEX, file_name, frozen_folder
from pinpress.site.freezing.keeping import held_back, pruned, used_facts
from pinpress.site.freezing.loading import code_digest, content_digest, runs_in
from pinpress.site.html.charts import NoStill, still
from pinpress.site.html.pictures import as_png, picture_in
from pinpress.site.workspace import Workspace
from pinpress.store import Memo


class Content(NamedTuple):
    results: dict[str, Any]
    files: Files


def claim_values(subject: Subject) -> Mapping[str, Any]:
    document = subject.document
    claims = read_written(document, subject.facts, Memo(), Findings(document.source)).claims
    sources = (
        s for tie in (subject.snapshot.ties if subject.snapshot else ()) for s in tie.sources
    )
    for place in (operand.place for source in sources for operand in source.operands):
        if not place.script:  # an expression that the author gave as an answer
            claims.value_of(place.key)
    return claims.answers


def content_of(workspace: Workspace, subject: Subject) -> Content:
    """The least with which every number is checked as it is now."""
    runs = {name: run for name, run in subject.facts.runs.items() if not run.result.saved}
    download = find_download_files(workspace.root, workspace.settings, runs.values())
    sparing = bool(download.private or download.elsewhere)
    snapshots = filter(None, (subject.snapshot, subject.verdict(pinning=True).snapshot))
    used = used_facts(subject.facts, snapshots, meant_only=sparing)
    least = {
        name: pruned(run, subject.document, used, sparing=sparing) for name, run in runs.items()
    }
    choices = [least] if sparing else [least, {name: run.result for name, run in runs.items()}]
    expected = _findings(subject)
    for results in choices:
        content = _content(workspace, subject, runs, results, download, sparing=sparing)
        differing = _findings(_as_frozen(subject, runs, content)) ^ expected
        if not differing:
            _refuse_secrets(subject, content)
            return content
    raise SiteError(
        min(where for where, _ in differing).problem(
            "frozen",
            "checking this takes values that may be private, so the post was not frozen",
            "print the value, or bind the number with a claim, which keeps that value alone",
        )
    )


def _refuse_secrets(subject: Subject, content: Content) -> None:
    folder = frozen_folder(subject.path)
    files = {
        f"{folder}/{name}": decode_file(name, content.files.__getitem__) for name in content.files
    }
    files[f"{folder}/{INDEX}"] = json.dumps(content.results).encode()
    if problems := refusals_to_store(files, subject.document, subject.facts.runs):
        raise SiteError(*problems)


def _findings(subject: Subject) -> set[tuple[Location, tuple[str, ...]]]:
    verdict = subject.verdict()
    numbers = {
        (a.where, (a.account, a.value, a.source if a.origin else "")) for a in verdict.accounts
    }
    return numbers | {(problem.where, (problem.code,)) for problem in errors(verdict.problems)}


def _as_frozen(subject: Subject, runs: Mapping[str, Run], content: Content) -> Subject:
    scripts = {name: run.script for name, run in runs.items()}
    index = json.loads(json.dumps(content.results))
    thawed = runs_in(index, "", scripts, content.files.__getitem__)
    sources = Sources({**subject.facts.runs, **thawed})
    return Subject(subject.root, subject.data, subject.document, sources)


def _content(
    workspace: Workspace,
    subject: Subject,
    runs: Mapping[str, Run],
    results: Mapping[str, RunResult],
    download: DownloadFiles,
    *,
    sparing: bool,
) -> Content:
    files: Files = {}
    own = {run.script.path for run in runs.values()}  # a build has these at hand
    copies = {path: data for path, data in download.packed.items() if path not in own}
    interactive = subject.document.interactive
    scripts = {
        name: {
            "code": code_digest(run.script),
            "read": dict(_files_read(workspace, run, download)),
            "held back": held_back(run.result, results[name]) if sparing else [],
            **encode_result(results[name] if interactive else _with_stills(results[name]), files),
        }
        for name, run in runs.items()
    }
    index = {
        "computed": date.today().isoformat(),
        "scripts": scripts,
        "claims": {text: encode_value(answer) for text, answer in claim_values(subject).items()},
        "cards": _card(results.values(), files),
        "download": {
            "files": {path: encode_file(data, files) for path, data in copies.items()},
            "private": sorted(download.private),
            "elsewhere": sorted(download.elsewhere),
        },
    }
    return Content(index, files)


def _card(results: Iterable[RunResult], files: Files) -> dict[str, str]:
    """The first drawing as a PNG, which would take most of a frozen post's time to make again."""
    for result in results:
        shown = (output for cell in result.cells for output in cell)
        drawings = (
            picture_in(o.forms, {}) for o in shown if "<svg" in o.forms.get("image/svg+xml", "")
        )
        for svg in chain((f.svg for f in result.figures), (d.data for d in drawings if d)):
            if png := as_png(svg):
                files[name := file_name("card", png, "png")] = png
                return {digest(svg): name}
    return {}


def _files_read(
    workspace: Workspace, run: Run, download: DownloadFiles
) -> Iterator[tuple[str, str]]:
    inputs = [found for found in run.result.inputs if found.own]
    read = {i.name for i in inputs if i.kind == "file" and i.state not in (ABSENT, FOLDER, SPECIAL)}
    if any(found.kind == "site" for found in inputs):  # its reads can't be seen
        read |= {*download.packed, *download.private}
    for path in sorted(read - {run.script.path, run.script.document, *run.result.writes}):
        if not os.path.isabs(path) and (state := content_digest(workspace.root / path)):
            yield path, state


def _with_stills(result: RunResult) -> RunResult:
    """A chart's picture takes a package to draw, and its specification holds its data."""

    def drawn(output: Output) -> Output:
        forms = output.forms
        other = "text/markdown" in forms or "<table" in forms.get("text/html", "")
        if other or not output.is_chart:
            return output
        if images := {kind: form for kind, form in forms.items() if kind.startswith("image/")}:
            return output._replace(forms=images)
        try:
            return output._replace(forms={"image/svg+xml": still(forms, Memo())})
        except NoStill:
            return output

    return replace(result, cells=tuple(tuple(map(drawn, cell)) for cell in result.cells))
