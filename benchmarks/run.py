"""Times pinpress and its peers on the same sites, and prints the table of docs/performance.md."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from peers import version_of
from timing import Bench, in_turns


def row(
    work: str,
    ours: float,
    peer: str,
    theirs: float,
    target: float,
    *,
    slower: bool = False,
    also: tuple[str, bool] = ("", True),
) -> None:
    ratio = ours / theirs if slower else theirs / ours
    met = (ratio <= target if slower else ratio >= target) and also[1]
    wanted = f"at most {target:g}×" if slower else f"{target:g}× faster"
    print(
        f"| {work} | {ours:.2f} s | {peer} {theirs:.2f} s | {ratio:.2f}×"
        f" | {wanted}{also[0]} | {'met' if met else '**missed**'} |",
        flush=True,
    )


def scripts(work: Path, repeats: int, quarto: bool) -> None:
    ours, mkdocs = (Bench(work, tool, 20, size=2000, code=True) for tool in ("pinpress", "mkdocs"))
    cold, their_cold = in_turns(repeats, ours.from_nothing, mkdocs.from_nothing)
    prose, their_prose = in_turns(repeats, ours.after_prose_edit, mkdocs.after_prose_edit)
    script, their_script = in_turns(repeats, ours.after_script_edit, mkdocs.after_script_edit)
    with ours.serving() as trial:
        [served] = in_turns(repeats, trial)
    title = "20 posts with code and a plot, from nothing"
    row(title, cold, "MkDocs", their_cold, 1)
    prose_peer = script_peer = "MkDocs"
    if quarto:
        slow = Bench(work, "quarto", 20, size=2000, code=True)
        row(title, cold, "Quarto", slow.from_nothing(), 40)
        their_prose, prose_peer = min((their_prose, "MkDocs"), (slow.after_prose_edit(), "Quarto"))
        their_script, script_peer = min(
            (their_script, "MkDocs"), (slow.after_script_edit(), "Quarto")
        )
    quick = ", under 0.5 s", prose < 0.5
    row("the same, after a prose edit", prose, prose_peer, their_prose, 10, also=quick)
    row("the same, after one script's edit", script, script_peer, their_script, 2.5)
    row("the same, under `serve`", served, script_peer, their_script, 6)


def prose(work: Path, repeats: int) -> None:
    ours, pelican, hugo = (Bench(work, tool, 1000) for tool in ("pinpress", "pelican", "hugo"))
    cold, their_cold = in_turns(repeats, ours.from_nothing, pelican.from_nothing)
    edited, full = in_turns(repeats, ours.after_prose_edit, hugo.from_nothing)
    memory = f", under 300 MB (took {ours.megabytes:.0f})", ours.megabytes < 300
    row("1,000 prose posts of 5 kB, from nothing", cold, "Pelican", their_cold, 2, also=memory)
    row("the same, after one edit", edited, "Hugo, full build", full, 2)
    many = Bench(work, "pinpress", 10_000).from_nothing()
    row("10,000 posts", many, "1,000 posts", cold, 12, slower=True)
    long, usual = in_turns(
        repeats, *(Bench(work, "pinpress", 100, size).from_nothing for size in (50_000, 5000))
    )
    row("100 posts of 50 kB", long, "of 5 kB", usual, 12, slower=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--work",
        type=Path,
        default=Path(tempfile.gettempdir(), "pinpress-benchmark"),
        help="where the peers and sites go",
    )
    parser.add_argument("--repeats", type=int, default=5, choices=range(1, 7))
    parser.add_argument("--only", choices=["scripts", "prose"])
    parser.add_argument("--no-quarto", action="store_true")
    options = parser.parse_args()
    folder = options.work.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    tools = ["mkdocs", "quarto"][: 2 - options.no_quarto] * (options.only != "prose") + [
        "pelican",
        "hugo",
    ] * (options.only != "scripts")
    print(
        f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}",
        *(f"{tool} {version_of(folder, tool)}" for tool in tools),
        sep="; ",
    )
    print("\n| work | pinpress | compared with | ratio | target | |\n|---|--:|---|--:|---|---|")
    if options.only != "prose":
        scripts(folder, options.repeats, not options.no_quarto)
    if options.only != "scripts":
        prose(folder, options.repeats)
