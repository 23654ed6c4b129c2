"""The command line."""

import argparse
import atexit
import gc
import os
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from pinpress import __version__
from pinpress.commands.console import Console
from pinpress.files import StrPath
from pinpress.model.problems import SiteError, UsageError
from pinpress.report import command
from pinpress.run.runner import Runner
from pinpress.site.building import run_site
from pinpress.site.workspace import open_site, site_root

_DEFAULTS = {
    "jobs": None,
    "scheduler": None,
    "fresh": False,
    "json": False,
    "url": None,
    "posts": (),
    "downloads": False,
}


def main(argv: Sequence[str] | None = None, *, site: StrPath = ".") -> int:
    """Run a command and return its exit status. `site` is where `--site` points by default."""
    options = argparse.Namespace(**{**_DEFAULTS, "site": site, **vars(_parser().parse_args(argv))})
    console = Console(Path(getattr(options, "folder", options.site)).resolve(), json=options.json)
    runner = Runner(
        options.jobs, options.scheduler, options.fresh, options.command == "serve", console
    )
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)  # a build makes many small objects and hardly any cycles
    atexit.register(gc.freeze)  # nor is there any need to look for them on the way out
    try:
        with closing(runner):
            return int(not _dispatch(options, runner, console))
    except SiteError as error:
        console.problems(error.problems)
        return 1
    except UsageError as error:
        console.usage_error(str(error))
        return 2
    except KeyboardInterrupt:
        console.say("interrupted")
        return 130
    except BrokenPipeError:  # as in `pinpress explain a | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    finally:
        gc.set_threshold(*thresholds)


def _dispatch(options: argparse.Namespace, runner: Runner, console: Console) -> bool:
    started = time.perf_counter()
    match options.command or "build":
        case "build" | "check" as name:
            result = run_site(
                options.site,
                runner,
                names=options.posts,
                publishing=name == "build",
                downloads=options.downloads,
                numbers=options.json,
                url=options.url,
            )
            console.result(
                result, "built" if name == "build" else "checked", time.perf_counter() - started
            )
            return result.ok
        case "explain":
            result = run_site(options.site, runner, names=options.posts)
            console.explanation(result)
            return result.ok
        case "serve":
            from pinpress.commands.serve import serve

            serve(site_root(options.site), runner, console, options.port)
            return True
        case "init" | "new":
            _start(options, console)
            return True
    return _review(options, runner, console)


def _review(options: argparse.Namespace, runner: Runner, console: Console) -> bool:

    from pinpress.commands import reviews

    with open_site(options.site, runner) as workspace:
        if options.command == "pin":
            found = reviews.pin(workspace, options.posts, options.retie)
        elif options.command == "fix":
            found = reviews.fix(workspace, options.posts, dry_run=options.dry_run)
        else:
            found = reviews.audit(workspace, options.posts)
    console.problems(workspace.problems)
    if options.command == "fix":
        console.fixed(found, dry_run=options.dry_run)
    else:
        (console.pinned if options.command == "pin" else console.audited)(found)
    return not workspace.problems and not any(review.problems for review in found)


def _start(options: argparse.Namespace, console: Console) -> None:
    from pinpress.commands.scaffold import init_site, new_post

    if options.command == "new":
        root = site_root(options.site)
        path = new_post(root, " ".join(options.title))
        console.say(
            f"created {path}\n`{command(root)} serve` shows it;"
            " take out `draft: true` to publish it"
        )
        return
    created, kept = init_site(Path(options.folder).resolve())
    for path in sorted(created + kept):
        console.say(f"{'created' if path in created else 'kept your'} {Path(options.folder, path)}")
    console.say(f"next: in {options.folder}, run `python build.py serve`")


def _positive(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError("give a whole number above 0")
    return int(text)


def _file_line(text: str) -> tuple[str, int]:
    file, _, line = text.rpartition(":")
    if not (file and line.isdecimal()):
        raise argparse.ArgumentTypeError("give FILE:LINE, like posts/ridge.md:88")
    return file, int(line)


def _parser() -> argparse.ArgumentParser:
    # With no defaults here, an option may stand before the command or after it.
    anywhere, running, reporting, building = (
        argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
        for _ in range(4)
    )
    anywhere.add_argument("--site", metavar="DIR", help="the site's folder")
    running.add_argument(
        "--jobs",
        "-j",
        type=_positive,
        metavar="N",
        help="scripts to run at once (default: one a core)",
    )
    running.add_argument(
        "--scheduler", metavar="ADDRESS", help="run the scripts on this Dask cluster"
    )
    running.add_argument(
        "--fresh", action="store_true", help="ignore the cache, and start each script anew"
    )
    reporting.add_argument(
        "--json", action="store_true", help="print the problems and numbers as JSON"
    )
    building.add_argument("--url", help="the site's address, in place of the one in site.toml")
    parser = argparse.ArgumentParser(
        prog="pinpress",
        description="Build a blog whose numbers are checked against its code.",
        parents=[anywhere, running, reporting, building],
    )
    parser.add_argument("--version", action="version", version=f"pinpress {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def add(
        name: str, help: str, *parents: argparse.ArgumentParser, posts: int | str | None = None
    ) -> argparse.ArgumentParser:
        subparser = commands.add_parser(
            name, help=help, description=help, parents=[anywhere, *parents]
        )
        if posts:
            subparser.add_argument(
                "posts", nargs=posts, metavar="POST", help="a post's name or path"
            )
        return subparser

    add("build", "run, check, render and publish (the default)", running, reporting, building)
    check = add("check", "run and check, and publish nothing", running, reporting, posts="*")
    check.add_argument(
        "--downloads", action="store_true", help="also unpack each post's zip and run it"
    )
    pin = add("pin", "accept today's outputs into the snapshots", running, posts="*")
    pin.add_argument(
        "--retie",
        type=_file_line,
        action="append",
        default=[],
        metavar="FILE:LINE",
        help="trace this line's numbers afresh",
    )
    fix = add("fix", "rewrite drifted numbers in the Markdown", running, posts="*")
    fix.add_argument("--dry-run", action="store_true", help="show the diff and change nothing")
    add("explain", "list every number of a post with its account", running, posts=1)
    add(
        "audit",
        "change each number in memory, and list the changes that no check catches",
        running,
        posts="*",
    )
    serve = add("serve", "preview on localhost, rebuilt on save", running)
    serve.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes any free one")
    add("init", "start a site").add_argument("folder", metavar="DIR")
    add("new", "start a post").add_argument("title", nargs="+", metavar="TITLE")
    return parser
