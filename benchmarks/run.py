"""Times pinpress and its peers on the same sites, and prints the table of docs/performance.md."""

import argparse
import os
import platform
import tempfile
from argparse import Namespace
from pathlib import Path

from peers import version_of
from timing import Bench, in_turns
from waiting import changed_table, figure_memory, resumed_and_whole


def row(work: str, ours: float, peer: str, theirs: float, unit: str = "s") -> None:
    more, less = ("slower", "faster") if unit == "s" else ("as much", "less")
    ratio = f"{ours / theirs:.1f}× {more}" if ours > theirs else f"{theirs / ours:.1f}× {less}"
    digits = 2 if unit == "s" else 0
    times = f"{ours:.{digits}f} {unit} | {peer} {theirs:.{digits}f} {unit}"
    print(f"| {work} | {times} | {ratio} |", flush=True)


def scripts(work: Path, options: Namespace) -> None:
    ours, mkdocs = (Bench(work, tool, 20, 2000, "code") for tool in ("pinpress", "mkdocs"))
    repeats = options.repeats
    cold, their_cold = in_turns(repeats, ours.from_nothing, mkdocs.from_nothing)
    prose, their_prose = in_turns(repeats, ours.after_prose_edit, mkdocs.after_prose_edit)
    script, their_script = in_turns(repeats, ours.after_script_edit, mkdocs.after_script_edit)
    with ours.serving() as trial:
        [served] = in_turns(repeats, trial)
    title = "20 posts with code and a plot, from nothing"
    row(title, cold, "MkDocs", their_cold)
    prose_peer = script_peer = "MkDocs"
    if not options.no_quarto:
        slow = Bench(work, "quarto", 20, 2000, "code")
        row(title, cold, "Quarto", slow.from_nothing())
        their_prose, prose_peer = min((their_prose, "MkDocs"), (slow.after_prose_edit(), "Quarto"))
        their_script, script_peer = min(
            (their_script, "MkDocs"), (slow.after_script_edit(), "Quarto")
        )
    row("the same, after a prose edit", prose, prose_peer, their_prose)
    row("the same, after one script's edit", script, script_peer, their_script)
    row("the same, under `serve`", served, script_peer, their_script)
    ours.freeze()
    frozen, their_cold = in_turns(repeats, ours.from_nothing, mkdocs.from_nothing)
    row("the same, frozen, in a new clone", frozen, "MkDocs", their_cold)


def notebooks(work: Path, options: Namespace) -> None:
    ours, theirs = (Bench(work, tool, 20, 2000, "notebooks") for tool in ("pinpress", "nbconvert"))
    title = "20 notebooks with code and a plot, from nothing"
    cold, their_cold = in_turns(min(options.repeats, 3), ours.from_nothing, theirs.from_nothing)
    row(title, cold, "nbconvert", their_cold)
    if not options.no_quarto:
        row(title, cold, "Quarto", Bench(work, "quarto", 20, 2000, "notebooks").from_nothing())


def prose(work: Path, options: Namespace) -> None:
    ours, pelican, hugo = (Bench(work, tool, 1000) for tool in ("pinpress", "pelican", "hugo"))
    cold, their_cold = in_turns(options.repeats, ours.from_nothing, pelican.from_nothing)
    edited, full = in_turns(options.repeats, ours.after_prose_edit, hugo.from_nothing)
    row("1,000 prose posts of 5 kB, from nothing", cold, "Pelican", their_cold)
    row("the same, in memory", ours.megabytes, "Pelican", pelican.megabytes, "MB")
    row("the same, after one edit", edited, "Hugo, full build", full)
    row("10,000 posts", Bench(work, "pinpress", 10_000).from_nothing(), "1,000 posts", cold)
    sized = (Bench(work, "pinpress", 100, size).from_nothing for size in (50_000, 5000))
    long, usual = in_turns(options.repeats, *sized)
    row("100 posts of 50 kB", long, "of 5 kB", usual)


def waiting(work: Path, options: Namespace) -> None:
    resumed, whole = resumed_and_whole(work, options.repeats)
    row("`serve`, after an edit below a cell of 20 s", resumed, "a whole run", whole)
    large, small = (changed_table(work, rows) for rows in (1000, 100))
    row("`pin` on 5,000 tied numbers, all changed", large, "on 500", small)
    ours, plain = figure_memory(work)
    row("40 large figures, in memory", ours, "plain Python", plain, "MB")


PARTS = {
    scripts: ("mkdocs", "quarto"),
    notebooks: ("nbconvert", "quarto"),
    prose: ("pelican", "hugo"),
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
    parser.add_argument("--repeats", type=int, default=5, choices=range(1, 7))
    parser.add_argument("--only", choices=[part.__name__ for part in PARTS])
    parser.add_argument("--no-quarto", action="store_true")
    options = parser.parse_args()
    work = options.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    parts = [part for part in PARTS if options.only in (None, part.__name__)]
    tools = {tool for part in parts for tool in PARTS[part]}
    tools -= {"quarto"} if options.no_quarto else set()
    print(
        f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}",
        *(f"{tool} {version_of(work, tool)}" for tool in sorted(tools)),
        sep="; ",
    )
    print("\n| work | pinpress | compared with | pinpress is |\n|---|--:|---|--:|")
    for part in parts:
        part(work, options)


if __name__ == "__main__":
    main()
