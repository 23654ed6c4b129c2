"""`serve`: builds a preview on every save, and stops the runs that the save made obsolete."""

import threading
import time
from contextlib import suppress
from pathlib import Path

from pinpress.commands.console import Console
from pinpress.commands.preview_server import PreviewServer
from pinpress.commands.watching import Watcher
from pinpress.model.problems import UsageError
from pinpress.run.runner import Runner, Superseded
from pinpress.site.building import preview

_SLOW = 0.5  # seconds, after which a page says what is running
_PATIENCE = 10  # seconds of the first build, after which it is served unfinished


def serve(root: Path, runner: Runner, console: Console, port: int) -> None:
    try:
        server = PreviewServer(port)
    except (OSError, OverflowError) as error:
        raise UsageError(
            f"port {port} can't be used ({error}); choose another with --port"
        ) from None
    watcher, opened, started = Watcher(root), time.perf_counter(), 0.0
    listener = threading.Thread(target=server.serve_forever, daemon=True)

    def listen() -> None:
        if listener.ident is None:
            listener.start()
            console.say(f"serving http://127.0.0.1:{server.server_port}/ (Ctrl-C stops)")

    def superseded() -> bool:
        if time.perf_counter() - started > _SLOW:
            server.show_running(console.running)
        if time.perf_counter() - opened > _PATIENCE:
            listen()
        return watcher.changed()

    runner.superseded = superseded
    with server, suppress(KeyboardInterrupt):
        while True:
            started = time.perf_counter()
            with suppress(Superseded):
                site = preview(root, runner, server.site)
                watcher.follow(site)
                server.show(root, site)
                console.result(site.result, "previewed", time.perf_counter() - started)
                listen()
                while not watcher.changed():
                    pass
