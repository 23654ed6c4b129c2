"""Previews a site from memory, so that neither drafts nor the reload script reach `public/`."""

import mimetypes
import re
import threading
from contextlib import suppress
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from pinpress.files import digest
from pinpress.model.problems import count
from pinpress.model.results import Result
from pinpress.report import format_problems, grouped
from pinpress.site.previewing import Preview

_WAIT = "/.pinpress/wait"
_RELATIVE = re.compile(rb'(\s(?:href|src|action)=")(?![a-zA-Z][\w+.-]*:|[/#])')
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
    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.changed = threading.Condition()
        self.site = Preview(Result())
        self.version, self.overlay, self.running = "none", "", ""

    def show(self, root: Path, site: Preview, running: str) -> None:
        overlay = _overlay(root, site.result)
        with self.changed:
            self.site, self.overlay = site, overlay
            self.version = digest(overlay, *(path + f.digest for path, f in site.files.items()))
            self.show_running(running)

    def show_running(self, words: str) -> None:
        """Says in the corner of each page what the preview is busy with."""
        with self.changed:
            self.running = words
            self.changed.notify_all()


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

    def do_GET(self) -> None:
        server, request = self.server, urlsplit(self.path)
        # Another site's page, with its name pointed at this machine, must not read the drafts.
        host = self.headers.get("Host", "localhost").rsplit(":", 1)[0]
        if host not in ("localhost", "127.0.0.1"):
            return self._send(403, b"ask for localhost", "text/plain")
        with server.changed:
            if request.path == _WAIT:
                known = request.query, unquote(self.headers.get("X-Running", server.running))
                server.changed.wait_for(
                    lambda: (server.version, server.running) != known, timeout=10
                )
            site, version, overlay, running = (
                server.site,
                server.version,
                server.overlay,
                server.running,
            )
        if request.path == _WAIT:
            return self._send(200, version.encode(), "text/plain")
        path = unquote(request.path).lstrip("/")
        if f"{path}/index.html" in site.files:
            return self._send(302, b"", "text/plain", f"/{quote(path)}/")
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
            script = _SCRIPT.read_text("utf-8").replace("VERSION", version)
            added = (
                overlay
                + _RUNNING % ("" if running else "hidden", escape(running))
                + f"<script>{script}</script>"
            )
            body = body.replace(b' loading="lazy">', b">") + added.encode(errors="replace")
        return self._send(status, body, kind)

    do_HEAD = do_GET

    def _send(self, status: int, body: bytes, kind: str, location: str = "") -> None:
        with suppress(ConnectionError):  # the browser has moved on
            self.send_response(status)
            self.send_header(
                "Content-Type", f"{kind}; charset=utf-8" if kind.startswith("text/") else kind
            )
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "no-store")
            self.send_header("X-Running", quote(self.server.running, errors="replace"))
            if location:
                self.send_header("Location", location)
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

    def log_message(self, format: str, *args: object) -> None:
        pass
