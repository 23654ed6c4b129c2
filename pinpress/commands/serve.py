"""`serve`: builds a preview on every save, and again whenever a script has ended."""

import threading
import time
from contextlib import suppress
from pathlib import Path

from pinpress.commands.console import Console
from pinpress.commands.preview_server import PreviewServer
from pinpress.commands.watching import Watcher
from pinpress.model.problems import UsageError
from pinpress.run.runner import Runner
from pinpress.site.previewing import preview

_PATIENCE = 0.1  # seconds that a page waits for the scripts that a save starts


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
            site = preview(root, runner, server.site)
            watcher.follow(site)
            server.show(root, site, console.running)
            if not runner.busy:
                console.result(site.result, "previewed", time.perf_counter() - started)
            if listener.ident is None:
                listener.start()
                console.say(f"serving http://127.0.0.1:{server.server_port}/ (Ctrl-C stops)")
            while not ((saved := watcher.changed()) or runner.has_news):
                server.show_running(console.running)
            runner.catching_up, started = not saved, time.perf_counter() if saved else started
