"""The commands and their options."""

import argparse
import re
import sys
from collections.abc import Sequence

from pinpress import __version__
from pinpress.files import StrPath
from pinpress.model.problems import Location

_DEFAULTS = {
    "jobs": None,
    "scheduler": None,
    "fresh": False,
    "json": False,
    "url": None,
    "posts": (),
    "downloads": False,
    "install": False,
    "strict": False,
    "all_warnings": False,
    "retie": (),
    "against": (),
    "run": False,
    "since": "",
    "no_history": False,
    "no_run": False,
    "min_checked": 0,
    "changed": False,
}


def parse_arguments(argv: Sequence[str] | None, site: StrPath) -> argparse.Namespace:
    if not (sys.argv[1:] if argv is None else argv):  # the usual call, which needs no parser
        return argparse.Namespace(**_DEFAULTS, site=site, command=None)
    parser = _parser()
    parsed, rest = parser.parse_known_args(argv)
    if rest and (not hasattr(parsed, "posts") or any(word[:1] == "-" for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    options = argparse.Namespace(**{**_DEFAULTS, "site": site, **vars(parsed)})
    if options.command == "review" and options.port is not None and not options.web:
        parser.error("--port needs --web")
    options.posts = [*options.posts, *rest]  # paths may stand between the options
    return options


def _percentage(text: str) -> float:
    if not (re.fullmatch(r"\d{1,3}(\.\d+)?%?", text) and float(text.rstrip("%")) <= 100):
        raise argparse.ArgumentTypeError("give a percentage from 0 to 100")
    return float(text.rstrip("%"))


def _positive(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError("give a whole number above 0")
    return int(text)


def _file_line(text: str) -> Location:
    if not (found := re.fullmatch(r"(.+?)(?::cell ?(\d{1,9}))?:(\d{1,9})(?::(\d{1,9}))?", text)):
        raise argparse.ArgumentTypeError(
            'give FILE:LINE, like posts/ridge.md:88 or "a.ipynb:cell 12:3"'
        )
    return Location(found[1], int(found[3]), int(found[4] or 0), cell=int(found[2] or 0))


def _parser() -> argparse.ArgumentParser:
    # With no defaults here, an option may stand before the command or after it.
    anywhere, running, reporting, building, past = (
        argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
        for _ in range(5)
    )
    anywhere.add_argument("--site", metavar="DIR", help="the site's folder")
    anywhere.add_argument(
        "--all-warnings", action="store_true", help="list each of many warnings of one kind"
    )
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
    reporting.add_argument("--strict", action="store_true", help="fail on warnings too")
    building.add_argument("--url", help="the site's address, in place of the one in site.toml")
    either = past.add_mutually_exclusive_group()
    either.add_argument("--since", metavar="REV", help="compare with this one git revision")
    either.add_argument("--no-history", action="store_true", help="don't look at the git history")
    parser = argparse.ArgumentParser(
        prog="pinpress",
        description=(
            "Check the numbers in notebooks and Markdown against their code, and publish a blog."
        ),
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
                "posts",
                nargs=posts,
                metavar="PATH",
                help="a post's name, a document, or a folder of documents",
            )
            subparser.add_argument(
                "--against",
                action="append",
                default=[],
                metavar="FILE",
                help="a script to run, or a file, folder or pattern of results",
            )
            code = subparser.add_mutually_exclusive_group()
            code.add_argument(
                "--no-run",
                action="store_true",
                help="run no code and load no pickle, whatever is pinned or listed",
            )
            code.add_argument(
                "--run",
                action="store_true",
                help="run a document's cells, and don't use its saved outputs",
            )
        return subparser

    add("build", "run, check, render and publish (the default)", running, reporting, building)
    check = add("check", "run and check, and publish nothing", running, reporting, past, posts="*")
    check.add_argument(
        "--downloads", action="store_true", help="also unpack each post's zip and run it"
    )
    check.add_argument(
        "--install",
        action="store_true",
        help="run each zip in a new environment made from its requirements",
    )
    check.add_argument(
        "--min-checked",
        type=_percentage,
        default=0,
        metavar="PERCENT",
        help="fail each document in which a smaller share of the results was compared",
    )
    check.add_argument(
        "--changed",
        action="store_true",
        help="the paths are files that have changed: check the documents that they bear on",
    )
    pin = add("pin", "accept today's outputs into the snapshots", running, posts="*")
    pin.add_argument(
        "--accept", action="store_true", help="record the unaccounted numbers as given"
    )
    pin.add_argument(
        "--retie",
        type=_file_line,
        action="append",
        default=[],
        metavar="FILE:LINE[:COLUMN]",
        help="explain afresh this number, or those of this line whose ties have failed",
    )
    pin.add_argument(
        "--confirm", action="store_true", help="say that you have reread the passages listed"
    )
    fix = add("fix", "rewrite drifted numbers in their documents", running, past, posts="*")
    fix.add_argument("--dry-run", action="store_true", help="show the diff and change nothing")
    review = add("review", "go through the passages that need a person", running, posts="*")
    review.add_argument(
        "--all", action="store_true", help="also ask about unsure numbers that still hold"
    )
    review.add_argument("--web", action="store_true", help="in the browser")
    review.add_argument("--port", type=int, help="for --web (default: any free one)")
    add("explain", "list every number of a document with its account", running, past, posts="+")
    add(
        "audit",
        "change each number in memory, and list the changes that no check catches",
        running,
        posts="*",
    )
    freeze = add("freeze", "store posts' results, so that they build without running", running)
    freeze.add_argument("posts", nargs="+", metavar="POST", help="a post's name or path")
    freeze.add_argument("--thaw", action="store_true", help="remove the stored results")
    lacking = add("addresses", "list the old site's addresses that the built one lacks")
    lacking.add_argument("old", metavar="OLD", help="its sitemap.xml, or its output folder")
    serve = add("serve", "preview on localhost, rebuilt on save", running)
    serve.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes any free one")
    lsp = add("lsp", "a language server for editors, on standard input and output")
    lsp.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)  # clients add it
    add("init", "start a site").add_argument("folder", metavar="DIR")
    new = add("new", "start a post")
    new.add_argument("title", nargs="+", metavar="TITLE")
    new.add_argument("--notebook", action="store_true", help="as a Jupyter notebook")
    return parser
