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


_ABOUT = """\
Check the numbers in Markdown and notebooks against their code, and publish a blog.

  start a blog         pinpress init DIR, and there: pinpress serve
  after a rerun        pinpress review --web
  check a repository   pinpress check . --no-run"""
# What `COMMAND --help` says below the command's one line.
_DETAILS = {
    "build": "Only code whose inputs have changed is run. If there is a problem, nothing is"
    " published.",
    "check": "It needs no site: `check .` compares a repository's Markdown and notebooks with the"
    " results in its files and its git history. It exits with 1 if there is a problem.",
    "pin": "The snapshot is a .pins file beside the document; commit it. From then on, a number"
    " whose source changes is a problem. A document with a wrong number is not pinned.",
    "fix": "It rewrites only those that it is sure of, and shows the diff. `review` asks about"
    " the rest.",
    "review": "For a number, pick its source or say that it is given (no result of yours). For a"
    " passage (a paragraph, heading, caption or table) whose results have changed, confirm it or"
    " edit it. Each answer is saved at once.",
    "explain": "A number is checked if it is bound (you named its source), traced (pinpress found"
    " it) or worked (it follows by arithmetic). It is not checked if it is given (you said that it"
    " is no result), exempt (a year or the like), unsure (it may agree by chance) or unaccounted"
    " (nothing gives it).",
    "audit": "It changes and swaps the numbers in memory, and leaves your files alone.",
    "freeze": "Commit the folder NAME.frozen. The post then needs neither its packages nor its"
    " data, and its prose is still checked.",
    "addresses": "Build first. It also lists the posts that the old site did not publish.",
    "serve": "Drafts are shown too, and you can answer questions on the page. Nothing is"
    " published.",
    "lsp": "Your editor starts it. It needs the extra `lsp`.",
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
    anywhere.add_argument("--site", metavar="DIR", help="the site's folder (default: this one)")
    anywhere.add_argument(
        "--all-warnings", action="store_true", help="list every warning, also where many are alike"
    )
    running.add_argument(
        "--jobs",
        "-j",
        type=_positive,
        metavar="N",
        help="scripts to run at once (default: one for each core)",
    )
    running.add_argument(
        "--scheduler", metavar="ADDRESS", help="run the scripts on this Dask cluster"
    )
    running.add_argument(
        "--fresh", action="store_true", help="run every script again, ignoring the cache"
    )
    reporting.add_argument(
        "--json", action="store_true", help="print the problems and numbers as JSON"
    )
    reporting.add_argument("--strict", action="store_true", help="fail on warnings too")
    building.add_argument("--url", help="the site's address, in place of the one in site.toml")
    either = past.add_mutually_exclusive_group()
    either.add_argument(
        "--since", metavar="REV", help="compare with this git revision, not the whole history"
    )
    either.add_argument("--no-history", action="store_true", help="don't look at the git history")
    parser = argparse.ArgumentParser(
        prog="pinpress",
        description=_ABOUT,
        epilog="`pinpress COMMAND --help` says more about a command.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        parents=[anywhere, running, reporting, building],
    )
    parser.add_argument("--version", action="version", version=f"pinpress {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def add(
        name: str, help: str, *parents: argparse.ArgumentParser, posts: int | str | None = None
    ) -> argparse.ArgumentParser:
        description = f"{help[0].upper()}{help[1:]}. {_DETAILS.get(name, '')}"
        subparser = commands.add_parser(
            name, help=help, description=description, parents=[anywhere, *parents]
        )
        if posts:
            subparser.add_argument(
                "posts",
                nargs=posts,
                metavar="PATH",
                help="a post's name, a document, or a folder of documents"
                + (" (default: the site, and what pyproject.toml lists)" if posts == "*" else ""),
            )
            subparser.add_argument(
                "--against",
                action="append",
                default=[],
                metavar="FILE",
                help="take the results from this script, file, folder or pattern; may be repeated",
            )
            code = subparser.add_mutually_exclusive_group()
            code.add_argument(
                "--no-run",
                action="store_true",
                help="run no code and load no pickle, for a repository that you don't trust",
            )
            code.add_argument(
                "--run",
                action="store_true",
                help="run a document's cells, and don't use its saved outputs",
            )
        return subparser

    add("build", "check the posts and write the site (the default)", running, reporting, building)
    check = add(
        "check", "check the numbers, and publish nothing", running, reporting, past, posts="*"
    )
    check.add_argument(
        "--downloads", action="store_true", help="also unpack each post's zip and run it"
    )
    check.add_argument(
        "--install",
        action="store_true",
        help="like --downloads, but in a new environment made from each zip's requirements",
    )
    check.add_argument(
        "--min-checked",
        type=_percentage,
        default=0,
        metavar="PERCENT",
        help="fail a document of no site if under this share of its results was compared",
    )
    check.add_argument(
        "--changed",
        action="store_true",
        help="take the paths as changed files, and check the documents that they affect",
    )
    pin = add("pin", "save the outputs and each number's source in a snapshot", running, posts="*")
    pin.add_argument(
        "--accept",
        action="store_true",
        help="take the numbers that have no sure source as given, so that they are not checked",
    )
    pin.add_argument(
        "--retie",
        type=_file_line,
        action="append",
        default=[],
        metavar="FILE:LINE[:COLUMN]",
        help="look for the source of this line's numbers again, as after a rename",
    )
    pin.add_argument(
        "--confirm",
        action="store_true",
        help="say that you have reread every passage that is waiting",
    )
    fix = add("fix", "correct the numbers whose results have changed", running, past, posts="*")
    fix.add_argument("--dry-run", action="store_true", help="show the diff and change nothing")
    review = add(
        "review", "answer questions about numbers, and reread what changed", running, posts="*"
    )
    review.add_argument(
        "--all",
        action="store_true",
        help="also ask about numbers that stop nothing but have no sure source",
    )
    review.add_argument(
        "--web", action="store_true", help="review in the browser, not the terminal"
    )
    review.add_argument("--port", type=int, help="the port for --web (default: any free one)")
    add("explain", "list every number with its source", running, past, posts="+")
    add(
        "audit",
        "list the wrong numbers that would pass the checks",
        running,
        posts="*",
    )
    freeze = add("freeze", "store posts' results, so that they build without running", running)
    freeze.add_argument("posts", nargs="+", metavar="POST", help="a post's name or path")
    freeze.add_argument("--thaw", action="store_true", help="remove the stored results")
    lacking = add("addresses", "list the old site's addresses that the built one lacks")
    lacking.add_argument("old", metavar="OLD", help="its sitemap.xml, or its output folder")
    serve = add("serve", "preview the site, and follow every save", running)
    serve.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes any free one")
    lsp = add("lsp", "run the language server, on standard input and output")
    lsp.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)  # clients add it
    init = add("init", "start a site, with two example posts")
    init.add_argument("folder", metavar="DIR", help="its folder; no file there is overwritten")
    new = add("new", "start a draft post")
    new.add_argument(
        "title", nargs="+", metavar="TITLE", help="its title, which also names its file"
    )
    new.add_argument("--notebook", action="store_true", help="as a Jupyter notebook")
    return parser
