"""The commands that look closely at a post's numbers: pin, fix and audit."""

from collections.abc import Callable, Iterator, Sequence

from pinpress.checks.audit import audit_document
from pinpress.documents.editing import edits_as_diff, write_edits
from pinpress.files import StrPath
from pinpress.model.accounts import Review, Snapshot, Verdict, snapshot_path
from pinpress.model.documents import Document
from pinpress.model.problems import SiteError, UsageError
from pinpress.site.checking import post_subjects
from pinpress.site.workspace import Workspace
from pinpress.snapshots.comparing import diff
from pinpress.snapshots.writing import write_snapshot

_PIN_SETTLES = ("unpinned", "output-changed")


def pin(
    workspace: Workspace, names: Sequence[StrPath], retie: Sequence[tuple[str, int]]
) -> list[Review]:
    lines = [(workspace.select([file])[0], line) for file, line in retie]
    reviews: list[Review] = []
    opened = list(_open(workspace, names, reviews, also=[path for path, _ in lines]))
    verdicts = [
        judge(post, {line for path, line in lines if path == post.source.path})
        for post, _, judge in opened
    ]
    numbered = {
        (account.file, account.line) for verdict in verdicts for account in verdict.accounts
    }
    for path, line in lines:
        if (path, line) not in numbered and not any(review.path == path for review in reviews):
            raise UsageError(f"--retie: line {line} of {path} has no number")
    for (post, _, _), verdict in zip(opened, verdicts, strict=True):
        path = post.source.path
        if refused := tuple(p for p in verdict.problems if p.code not in _PIN_SETTLES):
            reviews.append(Review(path, refused, suspects=verdict.suspects))
        elif verdict.snapshot != verdict.pinned:
            write_snapshot(workspace.root / snapshot_path(path), verdict.snapshot)
            reviews.append(
                Review(path, (), _describe(verdict.pinned, verdict.snapshot), verdict.suspects)
            )
    return reviews


def fix(workspace: Workspace, names: Sequence[StrPath], *, dry_run: bool) -> list[Review]:
    reviews: list[Review] = []
    for post, data, judge in _open(workspace, names, reviews):
        path, verdict = post.source.path, judge(post)
        left = tuple(
            p for p in verdict.problems if p.code not in _PIN_SETTLES and p not in verdict.fixable
        )
        try:
            changes = edits_as_diff(post.source, verdict.edits) if verdict.edits else ""
            if changes and not dry_run:
                write_edits(workspace.root, path, data, verdict.edits)
            reviews.append(
                Review(
                    path,
                    left,
                    changes,
                    needs_pin=any(p.code in _PIN_SETTLES for p in verdict.problems),
                )
            )
        except SiteError as error:
            reviews.append(Review(path, (*error.problems, *left)))
    return reviews


def audit(workspace: Workspace, names: Sequence[StrPath]) -> list[Review]:
    reviews: list[Review] = []
    for post, _, judge in _open(workspace, names, reviews):
        problems = judge(post).problems  # with one, every change would seem to be caught
        reviews.append(
            Review(
                post.source.path,
                problems,
                trials=() if problems else tuple(audit_document(post, judge)),
            )
        )
    return reviews


def _open(
    workspace: Workspace, names: Sequence[StrPath], failed: list[Review], also: Sequence[str] = ()
) -> Iterator[tuple[Document, bytes, Callable[..., Verdict]]]:
    named = [*workspace.select(names), *also]
    subjects, unreadable = post_subjects(workspace, named, all_posts=not names)
    failed += [Review(*item) for item in unreadable.items()]
    return ((subject.document, subject.data, subject.verdict) for subject in subjects)


def _describe(old: Snapshot | None, new: Snapshot | None) -> str:
    if new is None:
        return "removed, since the post has no scripts"
    before, after = ({(tie.text, tie.places) for tie in s.ties} if s else set() for s in (old, new))
    ties = [
        (word, sorted({text for text, _ in found}))
        for word, found in (("untied", before - after), ("tied", after - before))
    ]
    lines = [
        diff(old.outputs if old else {}, new.outputs),
        *(f"{word}: {', '.join(texts)}" for word, texts in ties if texts),
    ]
    return "\n".join(filter(None, lines)) or "the words around its numbers changed"
