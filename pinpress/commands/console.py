"""Prints what each command has to say."""

import io
import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pinpress.commands.summary import coverage_lines, to_do
from pinpress.model.accounts import CHECKED, KINDS, Account, Kind, Report
from pinpress.model.problems import Problem, count, each_once, errors, shell_word
from pinpress.model.results import Result
from pinpress.model.runs import Progress, Ran
from pinpress.privacy.secrets import Secrets
from pinpress.report import (
    annotation,
    as_json,
    command,
    format_problems,
    grouped,
    job_summary,
    plain,
    together,
)

if TYPE_CHECKING:
    from pinpress.commands.asking import Asker

_ASKED_IN_REVIEW = ("drift", "unaccounted", "unsure", "reread")


def totals_line(totals: Mapping[Kind, int]) -> str:
    kinds = (kind for kind in KINDS if kind != "unsure" or totals.get(kind))
    parts = ", ".join(f"{totals.get(kind, 0):,} {kind}" for kind in kinds)
    return f"{count(sum(totals.values()), 'number')}: {parts}"


class Console(Progress):
    """With `json`, standard output carries the one object, and all else goes to standard error."""

    def __init__(self, root: Path, *, json: bool = False, all_warnings: bool = False) -> None:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # A pipe on Windows would get the system's code page, which has no − or →.
                stream.reconfigure(
                    encoding="utf-8" if sys.platform == "win32" else None, errors="replace"
                )
        self._root = root
        self._secrets = Secrets.of_this_process()
        self._json, self._all_warnings = json, all_warnings
        self._out = sys.stderr if json else sys.stdout
        self._terminal = (
            self._out.isatty() and os.environ.get("TERM") != "dumb" and "CI" not in os.environ
        )
        self._documents, self._last_said = 0, time.monotonic()
        self._live: Any = None
        self._tasks: dict[str, Any] = {}
        self._lock = threading.Lock()
        self._running = Counter[str]()
        self._reasons: dict[str, str] = {}

    @property
    def running(self) -> list[str]:
        with self._lock:
            return [f"{script} ({self._reasons[script]})" for script in +self._running]

    def say(self, text: str) -> None:
        print(plain(self._secrets.masked(text)), file=self._out, flush=True)

    def usage_error(self, message: str) -> None:
        print(f"pinpress: error: {plain(message)}", file=sys.stderr)

    def waiting(self) -> None:
        self.say("waiting for another pinpress command to finish here")

    def started(self, script: str, reason: str) -> None:
        with self._lock:
            self._running[script] += 1
            self._reasons[script] = reason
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
            if script in self._tasks:
                self._live.remove_task(self._tasks[script])
            self._tasks[script] = self._live.add_task(plain(f"{script} ({reason})"))

    def finished(self, ran: Ran) -> None:
        outcome = ": failed" if ran.failed else ""
        self._ended(ran.script, f"ran {ran.script} in {ran.seconds:.1f} s ({ran.reason}){outcome}")

    def stopped(self, script: str) -> None:
        self._ended(script, "")

    def _ended(self, script: str, line: str) -> None:
        with self._lock:
            self._running[script] -= 1
            if self._live and script in self._tasks and not self._running[script]:
                self._live.remove_task(self._tasks.pop(script))
            if line and self._live:
                self._live.console.print(plain(line), markup=False, highlight=False, emoji=False)
            elif line:
                self.say(line)

    def all_finished(self) -> None:
        with self._lock:
            if self._live is not None:
                self._live.stop()
            self._live, self._tasks = None, {}

    def checking(self, documents: int) -> None:
        self._documents, self._last_said = documents, time.monotonic()

    def checked(self, path: str) -> None:
        """On standard error, and only once the check has turned out to be long."""
        if time.monotonic() - self._last_said > (1 if self._terminal else 10):
            self._last_said = time.monotonic()
            line = f"checking {count(self._documents, 'document')}: {plain(path)[-60:]}"
            print(
                f"\x1b[K{line}\r" if self._terminal else f"{line}\n",
                end="",
                file=sys.stderr,
                flush=True,
            )

    def problems(self, problems: Sequence[Problem]) -> None:
        if problems:
            colour = self._terminal and not os.environ.get("NO_COLOR")
            shown = problems if self._all_warnings else grouped(problems)
            print(
                format_problems(self._root, shown, colour=colour),
                end="\n\n",
                file=self._out,
                flush=True,
            )
        if os.environ.get("GITHUB_ACTIONS") == "true":
            for problem in problems:
                self.say(annotation(self._root, problem))

    def result(self, result: Result, verb: str, seconds: float) -> None:
        if self._terminal and self._documents:
            print("\x1b[K", end="", file=sys.stderr, flush=True)  # the line of progress
        if self._json:
            print(as_json(result))
        else:
            self.problems(each_once([*result.problems, *result.warnings]))
        if (file := os.environ.get("GITHUB_STEP_SUMMARY")) and (result.problems or result.warnings):
            with suppress(OSError), open(file, "a", encoding="utf-8", errors="replace") as summary:
                summary.write(
                    job_summary(self._root, each_once([*result.problems, *result.warnings]))
                )
        for line in coverage_lines(result.coverage):
            self.say(line)
        for note in result.notes:
            self.say(note)
        warned = f", {count(len(result.warnings), 'warning')}" if result.warnings else ""
        if not result.ok:
            self._failed(result, warned, is_a_build=verb == "built")
        else:
            work = [f"{count(len(result.ran), 'script')} ran", f"{len(result.cached)} cached"]
            work = work if result.ran or result.cached else []
            work += [f"{count(len(result.written), 'file')} written"] if verb == "built" else []
            details = f": {', '.join(work)}" if work else ""
            self.say(f"{verb} {_what(result)} in {seconds:.1f} s{details}{warned}")
        if result.posts:
            self.say(totals_line(result.totals))

    def _failed(self, result: Result, warned: str, *, is_a_build: bool) -> None:
        found, outcome = errors(result.problems), "; nothing was published" * is_a_build
        if not found:
            warnings = count(len(result.warnings), "warning")
            self.say(f"to do: mend {warnings}, since --strict allows none{outcome}")
            return
        self.say(to_do(found))
        if is_a_build and any(problem.code in _ASKED_IN_REVIEW for problem in found):
            self.say(f"to go through them in the browser, run `{self._command('review', '--web')}`")
        self.say(f"{count(len(found), 'problem')}{warned}{outcome}")

    def explanation(self, result: Result) -> None:
        self.problems(each_once([*result.problems, *result.warnings]))
        self._accounts(
            (
                n,
                n.source
                + (f" = {n.value}" if n.value else "")
                + (f"  [{n.reasons}]" if n.reasons else ""),
            )
            for n in result.numbers
        )
        self.say(totals_line(result.totals))

    def pinned(self, reports: Sequence[Report], arguments: str) -> None:
        self._left(reports)
        for report in reports:
            if report.problems:
                self.say(f"refused {report.path}: {count(len(report.problems), 'problem')}")
            else:
                lines = (f"  | {line}" for line in report.changes.split("\n"))
                self.say("\n".join([f"pinned {report.path}", *lines]))
        if not reports:
            self.say("nothing to pin")
        self._to_reread(reports, arguments)

    def changed(self, reports: Sequence[Report], verb: str, arguments: str) -> None:
        """After `fix` or `review`. `arguments` are those that the next command needs."""
        changed = [report for report in reports if report.changes]
        for report in changed:
            self.say(report.changes + "\n")
        left = self._left(reports)
        done = f"{verb} {count(len(changed), 'file')}" if changed else "nothing was rewritten"
        self.say(done + (f"; {count(left, 'problem')} left for you" if left else ""))
        self._to_reread(reports, arguments)
        if verb != "would fix" and any(report.needs_pin for report in reports):
            self.say(f"when the prose is right, run `{self._command('pin', arguments)}`")

    def frozen(self, reports: Sequence[Report]) -> None:
        self._left(reports)
        for report in reports:
            self.say(report.changes or f"{report.path} was not frozen")
            if report.needs_pin:
                check = self._command("check", shell_word(report.path))
                self.say(f"it does not pass its checks yet: `{check}` says why")

    def addresses(self, lacking: Sequence[str], total: int, new: Mapping[str, str]) -> None:
        for address in lacking:
            self.say(address)
        self.say(f"the site lacks {len(lacking):,} of the {total:,} old addresses")
        for file, address in new.items():
            self.say(f"new: {address} ({file})")
        if new:
            self.say(
                f"the old site did not have {count(len(new), 'post')} that this one publishes;"
                " put `draft: true` in any that it was hiding"
            )

    def passed_over(self, drafts: Sequence[str], name: str) -> None:
        if drafts:
            example = self._command(name, shell_word(drafts[0]))
            self.say(f"{count(len(drafts), 'draft')} left out; name one to reach it: `{example}`")

    def asker(self) -> "Asker":
        from pinpress.commands.asking import Asker

        return Asker(self.say, colour=self._terminal and not os.environ.get("NO_COLOR"))

    def _to_reread(self, reports: Sequence[Report], arguments: str) -> None:
        rereads = [problem for report in reports for problem in report.rereads]
        for report in reports:
            minor = [problem for problem in report.rereads if problem.minor]
            for problem in report.rereads:
                if not problem.minor:
                    self.say(f"{problem.where.row}: reread: {problem.message}")
            if minor:
                self.say(f"{report.path}: reread: {together(minor).message}")
            if report.minor:
                others = count(report.minor, "other passage")
                self.say(f"{report.path}: {others} may speak of results that have changed")
        if rereads:
            review, pin = (self._command(name, arguments) for name in ("review", "pin"))
            self.say(
                f"{count(len(rereads), 'passage')} to reread: run `{review}`, or `{pin} --confirm`"
            )

    def _command(self, name: str, arguments: str) -> str:
        return f"{command(self._root)} {name} {arguments}".rstrip()

    def audited(self, reports: Sequence[Report]) -> None:
        if self._left(reports):
            self.say("posts with problems were not audited")
        trials = [trial for report in reports for trial in report.trials]
        swaps = [swap for report in reports for swap in report.swaps]
        self._accounts(
            [
                *(
                    (number, f"would publish as {' or '.join(missed)}")
                    for number, missed in trials
                    if missed
                ),
                *((a, f"could be swapped with {b.text}") for a, b, caught in swaps if not caught),
            ]
        )
        tried = Counter(trial.number.account for trial in trials)
        caught = Counter(trial.number.account for trial in trials if not trial.missed)
        for kind in KINDS:
            self.say(f"{kind:>11}: {caught[kind]} of {tried[kind]} caught")
        self.say(f"{'swaps':>11}: {sum(swap.caught for swap in swaps)} of {len(swaps)} caught")
        checked = sum(tried[kind] for kind in CHECKED)
        share = f" ({checked / len(trials):.0%})" if trials else ""
        self.say(
            f"{checked} of {count(len(trials), 'number')} are checked{share};"
            f" a change is caught in {sum(caught[k] for k in CHECKED)} of those"
        )

    def _left(self, reports: Sequence[Report]) -> int:
        problems = each_once(problem for report in reports for problem in report.problems)
        self.problems(problems)
        if errors(problems):
            self.say(to_do([*problems, *(p for report in reports for p in report.rereads)]))
        return len(errors(problems))

    def _accounts(self, remarks: Iterable[tuple[Account, str]]) -> None:
        rows = [(str(n.where), n.text, n.account, remark) for n, remark in remarks]
        place, text = (max((len(row[column]) for row in rows), default=0) for column in (0, 1))
        for row in rows:
            self.say(
                f"{row[0]:<{place}}  {row[1]:>{min(text, 14)}}  {row[2]:<11}  {row[3]}".rstrip()
            )


def _what(result: Result) -> str:
    posts = len(result.posts) - result.pages - result.documents
    counts = {"post": posts, "page": result.pages, "document": result.documents}
    return " and ".join(
        count(n, noun)
        for noun, n in counts.items()
        if n or (noun == "post" and not result.documents)
    )
