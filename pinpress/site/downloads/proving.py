"""Proves each post's zip, by running it and comparing what it prints with what the post shows."""

import re

from pinpress.facts.noise import steady
from pinpress.run.replay import replay
from pinpress.site.content.withholding import private_cells
from pinpress.site.downloads.zips import expected_text
from pinpress.site.html.blocks import script_address
from pinpress.site.incremental import Posts
from pinpress.site.workspace import Workspace
from pinpress.snapshots.comparing import diff


def prove_downloads(workspace: Workspace, posts: Posts, *, installing: bool) -> list[str]:
    """Adds to the posts' problems, and returns notes on what was and wasn't proved."""
    trials, incomplete = [], []
    for path, sources in posts.runs.sources.items():
        rendered, post = posts.rendered(path), workspace.read(path)
        if rendered.download and not sources.problems:
            for run in sources.runs.values():
                # A saved notebook lists no packages, and a frozen post's may not be installed.
                known = not (run.result.saved if installing else run.result.frozen)
                if script_address(run.script, post) not in rendered.download.scripts:
                    continue
                if run.script.document and private_cells(post.document):
                    incomplete.append(run.script.name)
                elif known:
                    trials.append(
                        (
                            path,
                            rendered.download,
                            rendered.files[rendered.download.address],
                            run,
                            [re.compile(pattern) for pattern in post.document.rules.volatile],
                        )
                    )
    results = replay(
        workspace.runner,
        [(archive, run.script) for _, _, archive, run, _ in trials],
        workspace.settings.timeout,
        installing=installing,
    )
    notes, proved = [f"not proved: {name} has private cells" for name in incomplete], 0
    for (path, download, _, (script, expected), volatile), result in zip(
        trials, results, strict=True
    ):
        shown, printed = (
            {script.label: steady(expected_text(script, r).split("\n"), volatile)}
            for r in (expected, result)
        )
        difference = diff(shown, printed)
        if not (result.failure or difference):
            proved += 1
        elif download.private:
            notes.append(
                f"not proved: {script.name} needs private files ({', '.join(download.missing)})"
            )
        else:
            lacks = f"the zip lacks {', '.join(download.missing)}; " if download.missing else ""
            posts.problems[path].append(
                script.locate(script.path, 1).problem(
                    "script-failed" if result.failure else "output-changed",
                    f"unpacked from {download.address},"
                    f" the script {'fails' if result.failure else 'prints something else'}",
                    f"{lacks}keep what it reads in code/ or data/, and seed its randomness",
                    detail=f"{result.failure.message}\n{result.failure.stderr}".strip()
                    if result.failure
                    else difference,
                )
            )
    where = ", each with only its own requirements" if installing else ""
    total = len(trials) + len(incomplete)
    return [*notes, f"downloads: {proved} of {total} scripts print what their posts show{where}"]
