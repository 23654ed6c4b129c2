"""Proves each post's zip, by running it and comparing what it prints with what the post shows."""

from pinpress.checks.changes import diff
from pinpress.checks.evidence import Evidence
from pinpress.pipeline.posts import Posts
from pinpress.pipeline.workspace import Workspace
from pinpress.render.blocks import script_address
from pinpress.run.replay import replay


def prove_downloads(workspace: Workspace, posts: Posts) -> list[str]:
    """Adds to the posts' problems, and returns notes on what was and wasn't proved."""
    trials = []
    for path, gathered in posts.gathered.items():
        sheet, post = posts.sheet(path), workspace.read(path)
        if sheet.download and not gathered.problems:
            for run in gathered.runs.values():
                if script_address(run.script, post) in sheet.download.scripts:
                    trials.append(
                        (
                            path,
                            sheet.download,
                            sheet.files[sheet.download.address],
                            run,
                            Evidence(post, {}).steady,
                        )
                    )
    results = replay(
        workspace.runner,
        [(archive, run.script) for _, _, archive, run, _ in trials],
        workspace.settings.timeout,
    )
    notes, proved = [], 0
    for (path, download, _, (script, expected), steady), result in zip(
        trials, results, strict=True
    ):
        shown, printed = ({script.label: steady(r.stdout.split("\n"))} for r in (expected, result))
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
    return [*notes, f"downloads: {proved} of {len(trials)} scripts print what their posts show"]
