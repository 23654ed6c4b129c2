"""`check --fresh`: runs the frozen posts after all, and reports what differs."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from pinpress.gathering.subjects import Subject
from pinpress.model.problems import COMMAND, Location, shell_word
from pinpress.model.runs import Frozen
from pinpress.site.content.subjects import run_posts
from pinpress.site.freezing.freezer import claim_values
from pinpress.site.incremental import Posts
from pinpress.site.workspace import Workspace
from pinpress.snapshots.comparing import diff, same_output


def rerun_frozen(workspace: Workspace, posts: Posts) -> None:
    sound = (path for path, sources in posts.runs.sources.items() if not sources.problems)
    needs = {path: posts.entries[path].needs for path in sound if path in workspace.frozen}
    today = run_posts(workspace, needs, thawed=True)
    posts.runs = posts.runs._replace(ran=posts.runs.ran + today.ran)
    for path, sources in today.sources.items():
        if sources.problems:
            posts.problems[path] += sources.problems
            continue
        post = workspace.read(path)
        then, now = (
            Subject(workspace.root, b"", post.document, post.with_saved(found))
            for found in (posts.runs.sources[path], sources)
        )
        old, new = _results(then, then), _results(now, then)
        tolerance = post.document.rules.tolerance
        changed = [name for name in old if not same_output(old[name], new.get(name, ()), tolerance)]
        if changed:
            posts.problems[path].append(
                Location(path).problem(
                    "frozen",
                    "run today, its code gives other results than those that are frozen",
                    f"to publish today's, run `{COMMAND} freeze {shell_word(path)}`",
                    detail=diff(*({n: part.get(n, ()) for n in changed} for part in (old, new))),
                )
            )


def _results(subject: Subject, frozen: Subject) -> dict[str, tuple[str, ...]]:
    """As lines: its outputs, and those of its values that are frozen."""
    kept = {(f.origin.script, f.key) for f in frozen.facts.all if f.kind == "variable"}
    values = (f for f in subject.facts.all if (f.origin.script, f.key) in kept)
    stored = next(run.result.frozen for run in frozen.facts.runs.values() if run.result.frozen)
    return {
        **subject.facts.outputs,
        "claims": _claim_lines(claim_values(subject), stored),
        "variables": tuple(sorted(f"{fact.quote} = {fact.value}" for fact in values)),
    }


def _claim_lines(answers: Mapping[str, Any], frozen: Frozen) -> tuple[str, ...]:
    def text(value: object) -> str:
        return str(value) if isinstance(value, Decimal) else repr(value)

    known = ((claim, values) for claim, (values, _) in answers.items() if claim in frozen.claims)
    return tuple(f"{claim} = {', '.join(map(text, values))}" for claim, values in known)
