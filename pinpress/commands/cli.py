"""The command line."""

import argparse
import atexit
import gc
import json
import os
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from pinpress.commands.arguments import parse_arguments
from pinpress.commands.console import Console
from pinpress.files import StrPath
from pinpress.garbage import seldom_collected
from pinpress.model.accounts import Report
from pinpress.model.problems import SiteError, UsageError, errors
from pinpress.report import command
from pinpress.run.runner import Runner
from pinpress.site.folders import is_site, project_root, site_root

if TYPE_CHECKING:
    from pinpress.targets import Targets


def main(argv: Sequence[str] | None = None, *, site: StrPath = ".") -> int:
    """Run a command and return its exit status. `site` is where `--site` points by default."""
    options = parse_arguments(argv, site)
    root = project_root(getattr(options, "folder", options.site))
    console = Console(root, json=options.json, all_warnings=options.all_warnings)
    runner = Runner(
        options.jobs, options.scheduler, options.fresh, options.command == "serve", console
    )
    runner.runs_code = runner.loads_pickles = not options.no_run
    atexit.register(_leave_garbage)
    try:
        with seldom_collected(), closing(runner):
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


def _leave_garbage() -> None:
    """Looking for cycles on the way out only takes time, but mmdr would call them leaks."""
    if "mmdr" not in sys.modules:
        gc.freeze()


def _usual_command(root: Path) -> str:
    """In a project with documents and no site, there is only checking to do."""
    if is_site(root):
        return "build"
    from pinpress.gathering.finding import mentions_documents

    return "check" if mentions_documents(root) else "build"


def _dispatch(options: argparse.Namespace, runner: Runner, console: Console) -> bool:
    started = time.perf_counter()
    name = options.command or _usual_command(project_root(options.site))
    if name == "build":
        from pinpress.site.building import run_site

        result = run_site(
            options.site,
            runner,
            publishing=True,
            numbers=options.json,
            url=options.url,
            strict=options.strict,
        )
        console.result(result, "built", time.perf_counter() - started)
        return result.ok
    if name == "serve":
        from pinpress.commands.serve import serve

        serve(site_root(options.site), runner, console, options.port)
        return True
    if name == "lsp":
        from pinpress.lsp.starting import start

        start()
    if name in ("init", "new"):
        _start(options, console)
        return True
    if name == "addresses":
        from pinpress.commands.addresses import compare_addresses

        compared = compare_addresses(site_root(options.site), Path(options.old), runner)
        console.addresses(*compared)
        return not compared.lacking
    if name == "freeze":
        from pinpress.commands.freeze import freeze, thaw

        reports = (thaw if options.thaw else freeze)(options.site, runner, options.posts)
        console.frozen(reports)
        return not any(report.problems for report in reports)
    from pinpress.targets import Past, Targets

    past = Past(
        name in ("check", "fix", "explain", "review"),
        not options.no_history,
        options.since,
        name == "pin",
    )
    targets = Targets(
        options.site, options.posts, options.against, options.run, past, changed=options.changed
    )
    if name == "review" and options.web:
        from pinpress.commands.serve import review_in_browser

        return review_in_browser(
            targets, runner, console, options.port or 0, everything=options.all
        )
    if name not in ("check", "explain"):
        return _look_closely(options, targets, runner, console)
    numbers = options.json or name == "explain"
    result = targets.check(
        runner,
        strict=options.strict,
        downloads=options.downloads,
        install=options.install,
        numbers=numbers,
        min_checked=options.min_checked,
    )
    if name == "explain":
        console.explanation(result)
    else:
        console.result(result, "checked", time.perf_counter() - started)
    return result.ok


def _look_closely(
    options: argparse.Namespace, targets: "Targets", runner: Runner, console: Console
) -> bool:
    from pinpress.commands import audit, fix, pin, review

    retie = [targets.reach(place) for place in options.retie]
    writes = options.command != "audit" and not getattr(options, "dry_run", False)
    with targets.subjects(runner, writes=writes) as (subjects, unreadable):
        reports = [Report(path, problems) for path, problems in unreadable.items()]
        arguments = targets.arguments_for(subjects)
        if options.command == "pin":
            reports += pin.pin(subjects, retie, accept=options.accept, confirm=options.confirm)
            console.pinned(reports, arguments)
        elif options.command == "fix":
            reports += [fix.fix(subject, dry_run=options.dry_run) for subject in subjects]
            console.changed(reports, "would fix" if options.dry_run else "fixed", arguments)
        elif options.command == "review":
            reports += review.review(subjects, console.asker(), everything=options.all)
            console.changed(reports, "reviewed", arguments)
        else:
            reports += map(audit.audit, subjects)
            console.audited(reports)
        console.passed_over(targets.drafts, options.command)
    for note in sorted(targets.notes):
        console.say(note)
    return not any(errors(report.problems) for report in reports)


def _start(options: argparse.Namespace, console: Console) -> None:
    from pinpress.commands.scaffold import init_site, new_post
    from pinpress.site.config.settings_file import read_settings

    if options.command == "new":
        root = site_root(options.site)
        path = new_post(root, " ".join(options.title), notebook=options.notebook)
        if options.notebook and "ipynb" not in (formats := read_settings(root).formats):
            console.say(f"put this line in site.toml: formats = {json.dumps([*formats, 'ipynb'])}")
        console.say(
            f"created {path}\n`{command(root)} serve` shows it;"
            " take out `draft: true` to publish it"
        )
        return
    created, kept = init_site(Path(options.folder).resolve())
    for path in sorted(created + kept):
        console.say(f"{'created' if path in created else 'kept your'} {Path(options.folder, path)}")
    console.say(f"next: in {options.folder}, run `python build.py serve`")
