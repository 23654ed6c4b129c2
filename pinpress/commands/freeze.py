"""`freeze`: stores posts' results beside them, or with --thaw removes them."""

from collections.abc import Sequence

from pinpress.files import StrPath
from pinpress.gathering.subjects import Subject
from pinpress.model.accounts import Report
from pinpress.model.problems import Location, SiteError, errors
from pinpress.run.runner import Runner
from pinpress.site.content.subjects import post_subjects
from pinpress.site.freezing.folder import INDEX, Folder
from pinpress.site.freezing.freezer import content_of
from pinpress.site.workspace import Workspace, open_site


def freeze(site: StrPath, runner: Runner, names: Sequence[str]) -> list[Report]:
    with open_site(site, runner) as workspace:
        named = workspace.select(names)
        subjects, unreadable = post_subjects(workspace, named, all_posts=False, thawed=True)
        reports = [Report(path, problems) for path, problems in unreadable.items()]
        return reports + [_freeze(workspace, subject) for subject in subjects]


def _freeze(workspace: Workspace, subject: Subject) -> Report:
    """Its prose may have problems, which are then mended against the frozen results."""
    path, folder = subject.path, Folder(workspace.root, subject.path)
    if failed := errors([*subject.obstacles, *subject.document.problems]):
        return Report(path, failed)
    if all(run.result.saved for run in subject.facts.runs.values()):
        return Report(path, changes=f"{path} runs no code, so there is nothing to freeze")
    try:
        folder.write(*content_of(workspace, subject))
    except SiteError as error:
        return Report(path, error.problems)
    done = f"froze {path}; commit {folder.path}/"
    return Report(path, changes=done, needs_pin=bool(errors(subject.verdict().problems)))


def thaw(site: StrPath, runner: Runner, names: Sequence[str]) -> list[Report]:
    with open_site(site, runner) as workspace:
        return [_thaw(workspace, path) for path in workspace.select(names)]


def _thaw(workspace: Workspace, path: str) -> Report:
    folder = Folder(workspace.root, path)
    if path not in workspace.frozen:
        return Report(path, changes=f"{path} is not frozen")
    kept = folder.remove()
    if INDEX in kept:
        problem = Location(f"{folder.path}/{INDEX}").problem(
            "frozen", "`freeze` did not write this file, so it was left alone", "move it elsewhere"
        )
        return Report(path, (problem,), f"{path} was not thawed")
    if not kept:
        return Report(path, changes=f"removed {folder.path}/")
    others = ", ".join(kept)
    return Report(path, changes=f"thawed {path}; kept your own files in {folder.path}/: {others}")
