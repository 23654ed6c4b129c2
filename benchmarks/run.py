"""Times pinpress and its peers on the same sites, and prints the table of docs/performance.md."""

import argparse
import os
import platform
import re
import tempfile
from argparse import Namespace
from pathlib import Path

from peers import command, version_of
from timing import Bench, in_turns, timed
from tracing import HALVES
from waiting import changed_table, figure_memory, pending_rereads, resumed_and_whole

TABLE = ["| work | pinpress | compared with | pinpress is | aim |", "|---|--:|---|--:|--:|"]


def row(
    work: str, ours: float, peer: str, theirs: float, aim: float | None = None, unit: str = "s"
) -> None:
    """`aim` is how many times faster pinpress is meant to be. A figure in bold misses it."""
    more, less = ("slower", "faster") if unit == "s" else ("as much", "less")
    ratio = f"{ours / theirs:.1f}× {more}" if ours > theirs else f"{theirs / ours:.1f}× {less}"
    ratio = f"**{ratio}**" if aim and theirs / ours < aim else ratio
    wanted = "" if not aim else "level" if aim == 1 else f"{aim:g}×"
    digits = (2 if ours >= 0.1 else 3) if unit == "s" else 0
    times = f"{ours:.{digits}f} {unit} | {peer} {theirs:.{min(digits, 2)}f} {unit}"
    TABLE.append(f"| {work} | {times} | {ratio} | {wanted} |")
    print(TABLE[-1], flush=True)


def scripts(work: Path, options: Namespace) -> None:
    ours, mkdocs = (Bench(work, tool, 20, 2000, "code") for tool in ("pinpress", "mkdocs"))
    repeats = options.repeats
    cold, their_cold = in_turns(repeats, ours.from_nothing, mkdocs.from_nothing)
    prose, their_prose = in_turns(repeats, ours.after_prose_edit, mkdocs.after_prose_edit)
    script, their_script = in_turns(repeats, ours.after_script_edit, mkdocs.after_script_edit)
    with ours.serving() as trials:
        served_prose, served_script = in_turns(repeats, *trials)
    title = "20 posts with code and a plot, from nothing"
    row(title, cold, "MkDocs", their_cold, 1.2)
    prose_peer = script_peer = "MkDocs"
    if not options.no_quarto:
        slow = Bench(work, "quarto", 20, 2000, "code")
        row(title, cold, "Quarto", slow.from_nothing())
        their_prose, prose_peer = min((their_prose, "MkDocs"), (slow.after_prose_edit(), "Quarto"))
        their_script, script_peer = min(
            (their_script, "MkDocs"), (slow.after_script_edit(), "Quarto")
        )
    row("the same, after a prose edit", prose, prose_peer, their_prose, 12)
    row(
        "that edit under `serve`, from the save to the page",
        served_prose,
        prose_peer,
        their_prose,
        25,
    )
    row("the same, after one script's edit", script, script_peer, their_script, 2.5)
    row(
        "that edit under `serve`, from the save to the figure",
        served_script,
        script_peer,
        their_script,
    )
    ours.freeze()
    frozen, their_cold = in_turns(repeats, ours.from_nothing, mkdocs.from_nothing)
    row("the same, frozen, in a new clone", frozen, "MkDocs", their_cold, 5)


def notebooks(work: Path, options: Namespace) -> None:
    ours, theirs = (Bench(work, tool, 20, 2000, "notebooks") for tool in ("pinpress", "nbconvert"))
    title = "20 notebooks with code and a plot, from nothing"
    cold, their_cold = in_turns(options.repeats, ours.from_nothing, theirs.from_nothing)
    row(title, cold, "nbconvert", their_cold, 6)
    if not options.no_quarto:
        row(title, cold, "Quarto", Bench(work, "quarto", 20, 2000, "notebooks").from_nothing())


def prose(work: Path, options: Namespace) -> None:
    ours, pelican, hugo = (Bench(work, tool, 1000) for tool in ("pinpress", "pelican", "hugo"))
    cold, their_cold = in_turns(options.repeats, ours.from_nothing, pelican.from_nothing)
    edited, full = in_turns(options.repeats, ours.after_prose_edit, hugo.from_nothing)
    row("1,000 prose posts of 5 kB, from nothing", cold, "Pelican", their_cold, 1.5)
    row("the same, in memory", ours.megabytes, "Pelican", pelican.megabytes, 1, "MB")
    row("the same, after one edit", edited, "Hugo, full build", full, 2.5)
    row("10,000 posts", Bench(work, "pinpress", 10_000).from_nothing(), "1,000 posts", cold)
    sized = (Bench(work, "pinpress", 100, size).from_nothing for size in (50_000, 5000))
    long, usual = in_turns(options.repeats, *sized)
    row("100 posts of 50 kB", long, "of 5 kB", usual)


def waiting(work: Path, options: Namespace) -> None:
    resumed, whole = resumed_and_whole(work, options.repeats)
    row("`serve`, after an edit below a cell of 20 s", resumed, "a whole run", whole)
    large, small = (changed_table(work, rows) for rows in (1000, 100))
    row("`pin` on 5,000 pinned numbers, all changed", large, "on 500", small)
    large, small = (pending_rereads(work, passages) for passages in (3000, 300))
    row("`check` with 3,000 passages to reread", large, "with 300", small)
    ours, plain = figure_memory(work)
    row("40 large figures, in memory", ours, "plain Python", plain, unit="MB")


def lint(work: Path, options: Namespace) -> None:
    if not options.notebooks:
        return
    folders = (options.notebooks / folder for half in HALVES.values() for folder in half)
    files = sorted(str(file.resolve()) for f in folders for file in f.rglob("*.ipynb"))
    check = [*command(work, "pinpress"), "check", "--no-history", *files]
    convert = [
        *command(work, "nbconvert"),
        "--to",
        "markdown",
        "--output-dir",
        str(work / "md"),
        *files,
    ]

    def ours() -> float:
        with tempfile.TemporaryDirectory() as cache:
            uncached = ["env", f"XDG_CACHE_HOME={cache}", *check]
            return timed(uncached, options.notebooks, statuses=(0, 1))[0]

    times = in_turns(options.repeats, ours, lambda: timed(convert, work)[0])
    row(
        f"`check` on {len(files)} saved notebooks, with no history",
        times[0],
        "nbconvert",
        times[1],
        1,
    )


PARTS = {
    scripts: ("mkdocs", "quarto"),
    notebooks: ("nbconvert", "quarto"),
    prose: ("pelican", "hugo"),
    lint: ("nbconvert",),
    waiting: (),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--work",
        type=Path,
        default=Path(tempfile.gettempdir(), "pinpress-benchmark"),
        help="where the peers and sites go",
    )
    parser.add_argument("--repeats", type=int, default=3, choices=range(1, 7))
    parser.add_argument(
        "--notebooks", type=Path, help="for the lint: the folder that benchmarks/tracing.py takes"
    )
    parser.add_argument("--only", nargs="+", choices=[part.__name__ for part in PARTS])
    parser.add_argument("--no-quarto", action="store_true")
    parser.add_argument("--into", type=Path, help="a page whose first table this replaces")
    options = parser.parse_args()
    # pip compiles the peers as it installs them. Here the runs that set a site up do the same.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    work = options.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    parts = [part for part in PARTS if not options.only or part.__name__ in options.only]
    tools = {tool for part in parts for tool in PARTS[part]}
    tools -= {"quarto"} if options.no_quarto else set()
    versions = "".join(f", {tool} {version_of(work, tool)}" for tool in sorted(tools))
    machine = f"{os.cpu_count()} cores ({platform.machine()})"
    method = f"Measured on {machine} with Python {platform.python_version()}{versions}."
    method += f" Each median is of {options.repeats} runs."
    print(method, "", *TABLE, sep="\n")
    for part in parts:
        part(work, options)
    if options.into:
        measured, page = "\n".join([*TABLE, "", method]), options.into.read_text("utf-8")
        page = re.sub(r"(?ms)^\| work .*?^Measured on [^\n]*", lambda _: measured, page, count=1)
        options.into.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
