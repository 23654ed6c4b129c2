"""Prints what each command has to say."""

import io
import os
import sys
import threading
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pinpress.model.accounts import CHECKED, KINDS, Account, Kind, Review
from pinpress.model.problems import Problem, count, each_once
from pinpress.model.results import Result
from pinpress.model.runs import Progress, Ran
from pinpress.report import annotation, as_json, command, format_problems, plain


def totals_line(totals: Mapping[Kind, int]) -> str:
    return f"{count(sum(totals.values()), 'number')}: " + ", ".join(
        f"{totals.get(kind, 0):,} {kind}" for kind in KINDS
    )


class Console(Progress):
    """With `json`, standard output carries the one object, and all else goes to standard error."""

    def __init__(self, root: Path, *, json: bool = False) -> None:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")
        self._root = root
        self._json = json
        self._out = sys.stderr if json else sys.stdout
        self._terminal = (
            self._out.isatty() and os.environ.get("TERM") != "dumb" and "CI" not in os.environ
        )
        self._live: Any = None
        self._tasks: dict[str, Any] = {}
        self._lock = threading.Lock()

    def say(self, text: str) -> None:
        print(plain(text), file=self._out, flush=True)

    def usage_error(self, message: str) -> None:
        print(f"pinpress: error: {plain(message)}", file=sys.stderr)

    def waiting(self) -> None:
        self.say("waiting for another pinpress command to finish here")

    def started(self, script: str, reason: str) -> None:
        if not self._terminal:
            return
        from rich import console, progress

        with self._lock:
            if self._live is None:
                columns = (
                    progress.SpinnerColumn(),
                    progress.TextColumn("{task.description}", markup=False),
                    progress.TimeElapsedColumn(),
                )
                self._live = progress.Progress(
                    *columns, console=console.Console(file=self._out), transient=True
                )
                self._live.start()
            self._tasks[script] = self._live.add_task(plain(f"{script} ({reason})"))

    def finished(self, ran: Ran) -> None:
        line = f"ran {ran.script} in {ran.seconds:.1f} s ({ran.reason}){': failed' * ran.failed}"
        with self._lock:
            if self._live is None:
                self.say(line)
            else:
                self._live.remove_task(self._tasks.pop(ran.script))
                self._live.console.print(plain(line), markup=False, highlight=False, emoji=False)

    def all_finished(self) -> None:
        if self._live is not None:
            self._live.stop()
            self._live = None

    def problems(self, problems: Sequence[Problem]) -> None:
        if problems:
            colour = self._terminal and not os.environ.get("NO_COLOR")
            print(
                format_problems(self._root, problems, colour=colour),
                end="\n\n",
                file=self._out,
                flush=True,
            )
        if os.environ.get("GITHUB_ACTIONS") == "true":
            for problem in problems:
                self.say(annotation(self._root, problem))

    def result(self, result: Result, verb: str, seconds: float) -> None:
        if self._json:
            print(as_json(result))
        else:
            self.problems(result.problems)
        for note in result.notes:
            self.say(note)
        pages = sum(path.startswith("pages/") for path in result.posts)
        posts = count(len(result.posts) - pages, "post") + f" and {count(pages, 'page')}" * bool(
            pages
        )
        work = [f"{count(len(result.ran), 'script')} ran", f"{len(result.cached)} cached"] * bool(
            result.ran or result.cached
        )
        if not result.ok:
            self.say(
                count(len(result.problems), "problem")
                + "; nothing was published" * (verb == "built")
            )
        else:
            work += [f"{count(len(result.written), 'file')} written"] * (verb == "built")
            self.say(f"{verb} {posts} in {seconds:.1f} s" + f": {', '.join(work)}" * bool(work))
        if result.posts:
            self.say(totals_line(result.totals))

    def explanation(self, result: Result) -> None:
        self.problems(result.problems)
        self._accounts(
            (number, f"{number.source}{f' = {number.value}' * bool(number.value)}")
            for number in result.numbers
        )
        self.say(totals_line(result.totals))

    def pinned(self, reviews: Sequence[Review]) -> None:
        self._left(reviews)
        for review in reviews:
            if review.problems:
                self.say(f"refused {review.path}: {count(len(review.problems), 'problem')}")
            else:
                self.say(
                    f"pinned {review.path}\n"
                    + "\n".join(f"  | {line}" for line in review.changes.split("\n"))
                )
            for number in review.suspects:
                self.say(
                    f"{number.file}:{number.line}:{number.column}: note:"
                    f" {number.text} is {number.account},"
                    " so not checked, and equals a value that changed"
                )
        if not reviews:
            self.say("nothing to pin (a draft is pinned only by its name)")

    def fixed(self, reviews: Sequence[Review], *, dry_run: bool) -> None:
        changed = [review for review in reviews if review.changes]
        for review in changed:
            self.say(review.changes + "\n")
        left = self._left(reviews)
        done = (
            f"{'would fix' if dry_run else 'fixed'} {count(len(changed), 'post')}"
            if changed
            else "nothing was rewritten"
        )
        self.say(done + f"; {count(left, 'problem')} left for you" * bool(left))
        if not dry_run and any(review.needs_pin for review in reviews):
            self.say(
                f"reread the sentences around the numbers, then run `{command(self._root)} pin`"
            )

    def audited(self, reviews: Sequence[Review]) -> None:
        if self._left(reviews):
            self.say("posts with problems were not audited")
        trials = [trial for review in reviews for trial in review.trials]
        self._accounts(
            (number, f"would publish as {' or '.join(missed)}")
            for number, missed in trials
            if missed
        )
        tried = Counter(trial.number.account for trial in trials)
        caught = Counter(trial.number.account for trial in trials if not trial.missed)
        for kind in KINDS:
            self.say(f"{kind:>11}: {caught[kind]} of {tried[kind]} caught")
        checked = sum(tried[kind] for kind in CHECKED)
        share = f" ({checked / len(trials):.0%})" if trials else ""
        self.say(
            f"{checked} of {count(len(trials), 'number')} are checked{share};"
            f" a change is caught in {sum(caught[k] for k in CHECKED)} of those"
        )

    def _left(self, reviews: Sequence[Review]) -> int:
        problems = each_once(problem for review in reviews for problem in review.problems)
        self.problems(problems)
        return len(problems)

    def _accounts(self, remarks: Iterable[tuple[Account, str]]) -> None:
        rows = [
            (f"{n.file}:{n.line}:{n.column}", n.text, n.account, remark) for n, remark in remarks
        ]
        place, text = (max((len(row[column]) for row in rows), default=0) for column in (0, 1))
        for row in rows:
            self.say(
                f"{row[0]:<{place}}  {row[1]:>{min(text, 14)}}  {row[2]:<11}  {row[3]}".rstrip()
            )
