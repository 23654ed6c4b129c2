"""The layer's addresses on the preview's server, and who may use them."""

import json
import mimetypes
from collections.abc import Callable, Mapping
from email.message import Message
from hmac import compare_digest
from html import escape
from pathlib import Path
from typing import NamedTuple

from pinpress import limits
from pinpress.commands.web.desk import Desk, Reply
from pinpress.commands.web.loose import PAGES
from pinpress.commands.web.marking import PICTURES
from pinpress.site.layout.templates import theme_files

TOP = "/.pinpress/review/"
_FILES, _THEME = f"{TOP}files/", f"{TOP}theme/"
_OWN = {file.name: file for file in Path(__file__).with_name("static").iterdir()}
_KINDS = {".js": "text/javascript", ".css": "text/css"}  # Windows may have other ideas
_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Review of {path}</title>
<link rel="icon" type="image/svg+xml" href="{theme}favicon.svg">
<link rel="stylesheet" href="{theme}style.css"></head>
<body><header class="masthead"><span class="site-title">{path}</span></header>
<main id="_main"><article><header class="intro"></header><div class="prose"></div></article></main>
</body></html>
"""
# A document of no site may be a stranger's. None of its scripts runs, and it loads nothing else.
_ONLY_THE_LAYER = (
    "default-src 'none'; script-src 'nonce-{nonce}' 'strict-dynamic'; connect-src 'self';"
    " style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self';"
    " base-uri 'none'; form-action 'none'"
)
_ONLY_A_PICTURE = {"Content-Security-Policy": "sandbox"}  # an SVG file may hold scripts


class Response(NamedTuple):
    status: int
    body: bytes
    kind: str = "text/plain"
    headers: Mapping[str, str] = {}


def layer(desk: Desk, path: str, *, is_loose: bool = False) -> str:
    """What a page needs in order to have the layer. `path` is its document, if it has one."""
    settings = {
        "token": desk.token,
        "path": path,
        "frame": desk.frame,
        "loose": is_loose,
        "everything": desk.everything,
        "canFinish": desk.can_finish,
    }
    return (
        f'<link rel="stylesheet" href="{_FILES}review.css">'
        f'<script id="pinpress-review" type="module" nonce="{desk.nonce}" src="{_FILES}review.js"'
        f' data-settings="{escape(json.dumps(settings))}"></script>'
    )


def get(desk: Desk, address: str, added: Callable[[], str]) -> Response:
    """`added` gives what the preview puts on every page."""
    for top, files in ((_FILES, _OWN), (_THEME, theme_files("static"))):
        if address.startswith(top) and (file := files.get(address.removeprefix(top))):
            return Response(200, file.read_bytes(), _kind(address))
    picture, name = None, address.removeprefix(PAGES)
    if address.startswith(PICTURES):
        picture = desk.picture(address.removeprefix(PICTURES))
    elif desk.loose and address.startswith(PAGES):
        if path := desk.loose.path_at(name):
            page = _PAGE.format(path=escape(path), theme=_THEME)
            page += added() + layer(desk, path, is_loose=True)
            policy = {"Content-Security-Policy": _ONLY_THE_LAYER.format(nonce=desk.nonce)}
            return Response(200, page.encode(errors="replace"), "text/html", policy)
        picture = desk.loose.picture_at(name)
    if picture is None:
        return Response(404, b"that is not under review")
    return Response(200, picture, _kind(address), _ONLY_A_PICTURE)


def post(desk: Desk, address: str, headers: Message, read: Callable[[int], bytes]) -> Response:
    """The body is read only once the request is known to come from the layer's own page."""
    length = headers.get("Content-Length", "")
    if headers.get("Origin") != f"http://{headers.get('Host')}":
        reply = Reply(403, {"error": "the request comes from another origin"})
    elif not compare_digest(headers.get("X-Token", "").encode(), desk.token.encode()):
        reply = Reply(403, {"error": "the request lacks this run's token; load the page again"})
    elif not (length.isascii() and length.isdecimal() and len(length) < 20):
        reply = Reply(411, {"error": "the request does not say how long it is"})
    elif int(length) > limits.REQUEST_BYTES:
        most = f"{limits.REQUEST_BYTES // 1000} kB"
        reply = Reply(413, {"error": f"that is more than {most}; make the change in your editor"})
    else:
        reply = desk.reply(address.removeprefix(TOP), read(int(length)))
    return Response(reply.status, json.dumps(reply.content).encode(), "application/json")


def _kind(address: str) -> str:
    known = _KINDS.get(Path(address).suffix) or mimetypes.guess_type(address)[0]
    return known or "application/octet-stream"
