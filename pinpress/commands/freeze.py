"""`freeze`: stores posts' results beside them, or with --thaw removes them."""

from collections.abc import Sequence

from pinpress.files import StrPath
from pinpress.gathering.subjects import Subject
from pinpress.model.accounts import Report
from pinpress.model.problems import SiteError, errors
from pinpress.run.runner import Runner
from pinpress.site.freezing.folder import Folder
from pinpress.site.freezing.freezer import content_of
from pinpress.site.subjects import post_subjects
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
        reports = []
        for path in workspace.select(names):
            folder = Folder(workspace.root, path)
            if path in workspace.frozen:
                folder.remove()
            done = (
                f"removed {folder.path}/" if path in workspace.frozen else f"{path} is not frozen"
            )
            reports.append(Report(path, changes=done))
        return reports
