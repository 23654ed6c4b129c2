"""Previews a site from memory, so that neither drafts nor the reload script reach `public/`."""

import mimetypes
import threading
import time
from contextlib import suppress
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import watchfiles

from pinpress.commands.console import Console
from pinpress.files import digest
from pinpress.model.problems import UsageError, count
from pinpress.model.results import Result
from pinpress.report import format_problems
from pinpress.run.runner import Runner
from pinpress.site.building import Preview, preview

_WAIT = "/.pinpress/wait"
# It asks only while the tab is seen, since a browser allows few open requests to one host.
_RELOAD = """<script>(async () => { for (;;) {
  try {
    const now = document.hidden || await (await fetch("%s?%s")).text();
    if (now !== true && now !== "%s") return location.reload();
  } catch {}
  await new Promise(resume => setTimeout(resume, 200));
} })()</script>"""
_OVERLAY = """<details id="pinpress-problems" open style="position:fixed; inset:auto 0 0;
  z-index:99; max-height:45vh; overflow:auto; margin:0; padding:.6rem 1rem; background:#2b1416;
  color:#ffe9e6; border-top:4px solid #e5534b; font:13px/1.5 ui-monospace,monospace">
<summary style="cursor:pointer; font-weight:700">%s</summary>
<pre style="margin:.5rem 0; padding:0; border:0; background:none; color:inherit; font:inherit"
>%s</pre></details>"""


class _Server(ThreadingHTTPServer):
    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.changed = threading.Condition()
        self.site = Preview(Result(), {})
        self.version = self.overlay = ""

    def show(self, root: Path, site: Preview) -> None:
        problems = site.result.problems
        overlay = (
            _OVERLAY % (count(len(problems), "problem"), escape(format_problems(root, problems)))
            if problems
            else ""
        )
        with self.changed:
            self.site, self.overlay = site, overlay
            self.version = digest(
                overlay, *(path + file.digest for path, file in site.files.items())
            )
            self.changed.notify_all()


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        server, request = self.server, urlsplit(self.path)
        # Another site's page, with its name pointed at this machine, must not read the drafts.
        host = self.headers.get("Host", "localhost").rsplit(":", 1)[0]
        if host not in ("localhost", "127.0.0.1"):
            return self._send(403, b"ask for localhost", "text/plain")
        with server.changed:
            if request.path == _WAIT:
                server.changed.wait_for(lambda: server.version != request.query, timeout=10)
            site, version, overlay = server.site, server.version, server.overlay
        if request.path == _WAIT:
            return self._send(200, version.encode(), "text/plain")
        path = unquote(request.path).lstrip("/")
        if f"{path}/index.html" in site.files:
            return self._send(302, b"", "text/plain", f"/{quote(path)}/")
        path += "index.html" * (not path or path.endswith("/"))
        status, file = (
            (200, site.files[path]) if path in site.files else (404, site.files.get("404.html"))
        )
        body = file.load() if file else b"<!doctype html><title>pinpress</title>"
        if status == 404 and site.url:
            body = body.replace(f'href="{site.url}'.encode(), b'href="/')
        kind = (
            mimetypes.guess_type(file.path if file else "404.html")[0] or "application/octet-stream"
        )
        if kind == "text/html":
            body += (overlay + _RELOAD % (_WAIT, version, version)).encode(errors="replace")
        return self._send(status, body, kind)

    do_HEAD = do_GET

    def _send(self, status: int, body: bytes, kind: str, location: str = "") -> None:
        with suppress(ConnectionError):  # the browser has moved on
            self.send_response(status)
            self.send_header("Content-Type", kind + "; charset=utf-8" * kind.startswith("text/"))
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "no-store")
            if location:
                self.send_header("Location", location)
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

    def log_message(self, format: str, *args: object) -> None:
        pass


def serve(root: Path, runner: Runner, console: Console, port: int) -> None:
    try:
        server = _Server(port)
    except (OSError, OverflowError) as error:
        raise UsageError(
            f"port {port} can't be used ({error}); choose another with --port"
        ) from None

    def matters(_: watchfiles.Change, changed: str) -> bool:
        path = Path(changed).relative_to(root)
        ignored = any(
            part.startswith((".pinpress", ".git", ".venv")) or part == "__pycache__"
            for part in path.parts
        )
        return not ignored and not any(path.is_relative_to(own) for own in server.site.unwatched)

    # The first, empty batch comes once watching has begun, so no save during a build is missed.
    batches = watchfiles.watch(
        root,
        watch_filter=matters,
        debounce=200,
        step=15,
        rust_timeout=50,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    serving = False
    with server, suppress(KeyboardInterrupt):
        for changes in batches:
            if changes or not serving:
                started = time.perf_counter()
                server.show(root, preview(root, runner, server.site.files))
                console.result(server.site.result, "previewed", time.perf_counter() - started)
            if not serving:
                serving = True
                threading.Thread(target=server.serve_forever, daemon=True).start()
                console.say(f"serving http://127.0.0.1:{server.server_port}/ (Ctrl-C stops)")
