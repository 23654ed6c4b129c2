"""The built pages, on disk and over HTTP."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import pinpress

HERE = Path(__file__).parent
EVERYTHING = "theme/posts/everything/index.html"


def need(thing, what):
    """Skips for want of a tool, except where CI has promised to provide it."""
    if not thing:
        (pytest.fail if os.environ.get("PINPRESS_ALL_TESTS") else pytest.skip)(f"needs {what}")
    return thing


@pytest.fixture(scope="module")
def sites(built_blog, tmp_path_factory):
    """The blog, and the bare theme with a post that uses all of it, each in a subfolder."""
    source, served = tmp_path_factory.mktemp("theme"), tmp_path_factory.mktemp("served")
    (source / "posts").mkdir()
    shutil.copy(HERE / "everything.md", source / "posts")
    (source / "site.toml").write_text('formats = ["md", "qmd"]')
    shutil.copy(HERE / "cells.qmd", source / "posts")
    shutil.copy(HERE / "works.bib", source / "posts")
    assert pinpress.main(["pin"], site=source) == pinpress.main([], site=source) == 0
    shutil.copytree(source / "public", served / "theme")
    shutil.copytree(built_blog.root / "public", served / "blog")
    return served


@pytest.fixture(scope="module")
def origin(sites):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=sites)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
