"""Previews a site from memory, so that neither drafts nor the reload script reach `public/`."""

import mimetypes
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from pinpress.commands.web import routes
from pinpress.commands.web.desk import Desk
from pinpress.commands.web.routes import Response
from pinpress.files import digest
from pinpress.model.problems import count
from pinpress.model.results import Result
from pinpress.report import format_problems, grouped
from pinpress.site.previewing import Preview

_WAIT = "/.pinpress/wait"
_RELATIVE = re.compile(rb'(\s(?:href|src|action)=")(?![a-zA-Z][\w+.-]*:|[/#])')
_ANOTHER_HOST = Response(403, b"ask for localhost")
_SCRIPT = Path(__file__).with_name("preview.js")
_RUNNING = """<div id="pinpress-running" role="status" dir="ltr" %s
  style="position:fixed; top:0; right:0; z-index:99; max-width:100%%; padding:.3rem .8rem;
  background:#1d5fa8; color:#fff; font:13px/1.5 system-ui,sans-serif">%s</div>"""
_RED, _AMBER = ("#2b1416", "#e5534b"), ("#2a2110", "#d9a031")
_OVERLAY = """<details id="pinpress-%s" open dir="ltr" style="position:fixed; inset:auto 0 0;
  z-index:99; max-height:45vh; overflow:auto; margin:0; padding:.6rem 1rem; background:%s;
  color:#fff4ea; border-top:4px solid %s; font:13px/1.5 ui-monospace,monospace">
<summary style="cursor:pointer; font-weight:700">%s</summary>
<pre style="margin:.5rem 0; padding:0; border:0; background:none!important; color:inherit;
  font:inherit; white-space:pre-wrap; overflow-wrap:anywhere">%s</pre></details>"""


class PreviewServer(ThreadingHTTPServer):
    def __init__(self, port: int, desk: Desk) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.desk, self.is_open = desk, False
        self._requests, self._last_answer = 0, 0.0
        self.changed = threading.Condition()
        self.site = Preview(Result())
        self.version, self.overlay, self.running = "none", "", ""

    def open(self) -> str:
        """Starts to answer, and gives its address."""
        threading.Thread(target=self.serve_forever, daemon=True).start()
        self.is_open = True
        return f"http://127.0.0.1:{self.server_port}"

    def show(self, site: Preview, running: str) -> None:
        desk = self.desk
        overlay = _overlay(desk.root, site.result)
        if desk.posts:
            desk.posts.follow(site)
        files = [path + file.digest for path, file in site.files.items()]
        others = desk.versions()
        with self.changed:
            self.site, self.overlay = site, overlay
            self.version = digest(desk.nonce, overlay, *files, *others)
            self.show_running(running)

    def show_running(self, words: str) -> None:
        """Says in the corner of each page what the preview is busy with."""
        with self.changed:
            self.running = words
            self.changed.notify_all()

    @contextmanager
    def answering(self, *, writes: bool) -> Iterator[None]:
        with self.changed:
            self._requests += 1
        try:
            yield
        finally:
            with self.changed:
                self._requests -= 1
                self._last_answer = time.monotonic() if writes else self._last_answer

    def is_answering(self, within: float) -> bool:
        """Or has taken an answer `within` so many seconds, since one often follows another."""
        return self._requests > 0 or time.monotonic() < self._last_answer + within


def _overlay(root: Path, result: Result) -> str:
    """Problems come first, then passages to reread, then other warnings."""
    warnings = sorted(grouped(result.warnings), key=lambda warning: warning.code != "reread")
    if not (result.problems or warnings):
        return ""
    counts = {"problem": len(result.problems), "warning": len(result.warnings)}
    title = ", ".join(count(number, noun) for noun, number in counts.items() if number)
    name, colours = ("problems", _RED) if result.problems else ("warnings", _AMBER)
    text = format_problems(root, [*result.problems, *warnings])
    return _OVERLAY % (name, *colours, title, escape(text))


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        request = urlsplit(self.path)
        if not self._is_for_this_machine():
            self._send(_ANOTHER_HOST)
        elif request.path == _WAIT:
            self._send(Response(200, self._next_version(request.query).encode()))
        elif request.path.startswith(routes.TOP):
            self._send(routes.get(self.server.desk, unquote(request.path), self._added))
        else:
            self._send(self._of_the_site(unquote(request.path).lstrip("/")))

    do_HEAD = do_GET

    def do_POST(self) -> None:
        desk = self.server.desk
        if not self._is_for_this_machine():
            return self._send(_ANOTHER_HOST)
        with self.server.answering(writes=self.path == f"{routes.TOP}act"):
            response = routes.post(desk, self.path, self.headers, self.rfile.read)
            self._send(response)
        if response.status == 200 and self.path == f"{routes.TOP}finish":
            desk.finished.set()
        return None

    def _is_for_this_machine(self) -> bool:
        """Another site's page, with its name pointed at this machine, must not read the drafts."""
        return self.headers.get("Host", "localhost").rsplit(":", 1)[0] in ("localhost", "127.0.0.1")

    def _next_version(self, version: str) -> str:
        server = self.server
        with server.changed:
            known = version, unquote(self.headers.get("X-Running", server.running))
            server.changed.wait_for(lambda: (server.version, server.running) != known, timeout=10)
            return server.version

    def _of_the_site(self, path: str) -> Response:
        desk = self.server.desk
        with self.server.changed:
            site, added = self.server.site, self._added()
        if desk.posts is None and not path:
            return Response(302, b"", headers={"Location": desk.first_address()})
        if f"{path}/index.html" in site.files:
            return Response(302, b"", headers={"Location": f"/{quote(path)}/"})
        path += "index.html" if not path or path.endswith("/") else ""
        status, file = (
            (200, site.files[path]) if path in site.files else (404, site.files.get("404.html"))
        )
        body = file.load() if file else b"<!doctype html><title>pinpress</title>"
        if file and file.path == "404.html":  # it is shown at any depth
            body = body.replace(site.url.encode(), b"/") if site.url else body
            body = _RELATIVE.sub(rb"\1/", body)
        kind = (
            mimetypes.guess_type(file.path if file else "404.html")[0] or "application/octet-stream"
        )
        if kind == "text/html":
            added += routes.layer(desk, desk.posts.path_at(path) if desk.posts else "")
            body = body.replace(b' loading="lazy">', b">") + added.encode(errors="replace")
        return Response(status, body, kind)

    def _added(self) -> str:
        server = self.server
        with server.changed:
            script = _SCRIPT.read_text("utf-8").replace("VERSION", server.version)
            running = _RUNNING % ("" if server.running else "hidden", escape(server.running))
            return f'{server.overlay}{running}<script nonce="{server.desk.nonce}">{script}</script>'

    def _send(self, response: Response) -> None:
        status, body, kind, own = response
        headers = {
            "Content-Type": f"{kind}; charset=utf-8" if kind.startswith("text/") else kind,
            "Content-Length": str(len(body)),
            "Cache-Control": "no-store",
            "X-Frame-Options": "SAMEORIGIN",  # or another site could lay its page over the buttons
            "X-Running": quote(self.server.running, errors="replace"),
        }
        with suppress(ConnectionError):  # the browser has moved on
            self.send_response(status)
            for name, value in {**headers, **own}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else body)

    def log_message(self, format: str, *args: object) -> None:
        pass
