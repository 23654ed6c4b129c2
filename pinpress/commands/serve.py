"""`serve` and `review --web`: a preview after every save, and whenever a script has ended."""

import sys
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pinpress.commands.console import Console
from pinpress.commands.preview_server import PreviewServer
from pinpress.commands.watching import Watcher
from pinpress.commands.web.desk import Desk
from pinpress.commands.web.loose import LooseDocuments
from pinpress.commands.web.posts import Posts
from pinpress.gathering.caching import locked
from pinpress.model.problems import SiteError, UsageError
from pinpress.model.runs import Progress
from pinpress.run.runner import Runner
from pinpress.site.previewing import preview
from pinpress.site.workspace import open_site
from pinpress.targets import Targets

_PATIENCE = 0.1  # seconds that a page waits for the scripts that a save starts
_POLL_SECONDS = 0.2  # between two looks at documents of no site
_LEAST_PAUSE, _MOST_PAUSE = 0.5, 3.0  # seconds after an answer, until the next preview
_BREATH, _TURN_SECONDS = 0.02, 0.0003
_MOST_NAMED = 4  # of the scripts that wait


def serve(root: Path, runner: Runner, console: Console, port: int) -> None:
    with _listening(port, Desk(root, Posts())) as server, suppress(KeyboardInterrupt):
        for _ in _previews(server, runner, console, reports=True):
            if not server.is_open:
                console.say(f"serving {server.open()}/ (Ctrl-C stops)")


def review_in_browser(
    targets: Targets, runner: Runner, console: Console, port: int, *, everything: bool
) -> bool:
    """Until the author finishes. False if they leave a problem."""
    has_posts = targets.whole_site or bool(targets.posts)
    if has_posts and not runner.runs_code:
        raise UsageError("--no-run can't go with --web on a site, whose pages need its code")
    if has_posts:
        with open_site(targets.root, runner) as workspace:
            workspace.select(targets.posts)  # which refuses a name that no post has
    posts = Posts(targets.posts, has_drafts=False) if has_posts else None
    # These wait for their scripts, while a site's run on behind its pages.
    own = Runner(runner.jobs, runner.scheduler, runner.fresh, progress=console)
    own.runs_code, own.loads_pickles = runner.runs_code, runner.loads_pickles
    loose = LooseDocuments(targets, own) if targets.loose else None
    desk = Desk(targets.root, posts, loose, can_finish=True, everything=everything)
    runner.lasting = True
    with _listening(port, desk) as server, suppress(KeyboardInterrupt):
        for _ in _previews(server, runner, console, reports=False):
            if not (server.is_open or runner.busy):
                address = server.open() + desk.first_address() + "#review"
                console.say(f"reviewing at {address} (Finish on the page, or Ctrl-C, ends it)")
                if sys.stdout.isatty():
                    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    runner.close()
    return _say_what_is_left(targets, console, desk)


def _say_what_is_left(targets: Targets, console: Console, desk: Desk) -> bool:
    left = [listed for listed in desk.listed() if not listed.is_done]
    for listed in left:
        console.say(f"{listed.path}: {listed.in_words()}")
    if not left:
        console.say("nothing is left to review")
    for note in sorted(targets.notes):
        console.say(note)
    return not desk.has_problems()


def _listening(port: int, desk: Desk) -> PreviewServer:
    # An answer waits this long at each of its reads and writes, while a preview is being built.
    sys.setswitchinterval(_TURN_SECONDS)
    try:
        return PreviewServer(port, desk)
    except (OSError, OverflowError) as error:
        raise UsageError(
            f"port {port} can't be used ({error}); choose another with --port"
        ) from None


def _previews(
    server: PreviewServer, runner: Runner, console: Console, *, reports: bool
) -> Iterator[None]:
    """Shows one after each save and each script's end, and a last one when the author finishes."""
    desk, root, loose = server.desk, server.desk.root, server.desk.loose
    watcher, runner.patience = Watcher(root) if desk.posts else None, _PATIENCE
    started, is_stale, site = time.perf_counter(), True, server.site
    while True:
        is_the_last, begun = desk.finished.is_set(), time.thread_time()
        if watcher:
            _wait_for_other_commands(root, console, server)
            site = preview(root, runner, server.site)
            watcher.follow(site)
        if loose and is_stale:
            loose.hold()
            server.show_running("reading the documents and their results")
            loose.read()
        server.show(site, _busy_with(console, runner))
        if reports and not runner.busy:
            console.result(site.result, "previewed", time.perf_counter() - started)
        if is_the_last:
            return
        took = time.thread_time() - begun
        yield
        saved = is_stale = False
        while not (saved or is_stale or runner.has_news or desk.finished.is_set()):
            server.show_running(_busy_with(console, runner))
            saved = watcher.changed() if watcher else desk.finished.wait(_POLL_SECONDS)
            is_stale = bool(loose and loose.have_changed())
        # A preview slows the answers that come while it is built, so a slow one waits for a pause.
        pause = min(_LEAST_PAUSE + 2 * took, _MOST_PAUSE)
        while server.is_answering(pause) and not desk.finished.is_set():
            time.sleep(_BREATH)
        runner.catching_up, started = not saved, time.perf_counter() if saved else started


def _busy_with(console: Console, runner: Runner) -> str:
    running, waiting = sorted(console.running), runner.waiting
    if len(waiting) > _MOST_NAMED + 1:
        waiting[_MOST_NAMED:] = [f"and {len(waiting) - _MOST_NAMED} more"]
    parts = {"running": running, "waiting to run:": waiting}
    return "; ".join(f"{words} {', '.join(names)}" for words, names in parts.items() if names)


def _wait_for_other_commands(root: Path, console: Console, server: PreviewServer) -> None:
    """Building waits too, but the page has to say why a save is not shown yet."""

    class Telling(Progress):
        def waiting(self) -> None:
            console.waiting()
            server.show_running("waiting for another pinpress command to finish")

    with suppress(SiteError, OSError), locked(root, Telling()):  # building reports those
        pass
