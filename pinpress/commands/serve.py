"""`serve`: builds a preview on every save, and again whenever a script has ended."""

import threading
import time
from contextlib import suppress
from pathlib import Path

from pinpress.commands.console import Console
from pinpress.commands.preview_server import PreviewServer
from pinpress.commands.watching import Watcher
from pinpress.gathering.caching import locked
from pinpress.model.problems import SiteError, UsageError
from pinpress.model.runs import Progress
from pinpress.run.runner import Runner
from pinpress.site.previewing import preview

_PATIENCE = 0.1  # seconds that a page waits for the scripts that a save starts
_MOST_NAMED = 4  # of the scripts that wait


def serve(root: Path, runner: Runner, console: Console, port: int) -> None:
    try:
        server = PreviewServer(port)
    except (OSError, OverflowError) as error:
        raise UsageError(
            f"port {port} can't be used ({error}); choose another with --port"
        ) from None
    watcher, runner.patience = Watcher(root), _PATIENCE
    listener = threading.Thread(target=server.serve_forever, daemon=True)
    with server, suppress(KeyboardInterrupt):
        started = time.perf_counter()
        while True:
            _wait_for_other_commands(root, console, server)
            site = preview(root, runner, server.site)
            watcher.follow(site)
            server.show(root, site, _busy_with(console, runner))
            if not runner.busy:
                console.result(site.result, "previewed", time.perf_counter() - started)
            if listener.ident is None:
                listener.start()
                console.say(f"serving http://127.0.0.1:{server.server_port}/ (Ctrl-C stops)")
            while not ((saved := watcher.changed()) or runner.has_news):
                server.show_running(_busy_with(console, runner))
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
