"""The built pages, on disk and over HTTP."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

import pytest

import pinpress

HERE = Path(__file__).parent
EVERYTHING = "theme/posts/everything/index.html"
LAYOUTS = "theme/posts/layouts/index.html"
SCRIPTED = """
formats = ["md", "qmd"]
search = true
repository = "https://github.com/owner/name"
comments = {repo = "owner/name", repo-id = "R_1"}
"""


def need(thing, what):
    """Skips for want of a tool, except where CI has promised to provide it."""
    if not thing:
        (pytest.fail if os.environ.get("PINPRESS_ALL_TESTS") else pytest.skip)(f"needs {what}")
    return thing


@pytest.fixture(scope="module")
def sites(request, tmp_path_factory):
    """The blog, and the theme with posts that use all of it, without and with scripts."""
    tools = map(find_spec, ("playwright", "marionette_driver"))
    need(
        any(tools) or (HERE / "node_modules").is_dir(), 'a browser\'s driver: pip install ".[dev]"'
    )
    built_blog = request.getfixturevalue("built_blog")
    source, served = tmp_path_factory.mktemp("theme"), tmp_path_factory.mktemp("served")
    (source / "posts").mkdir()
    shutil.copy(HERE / "everything.md", source / "posts")
    for name in ("cells.qmd", "layouts.qmd", "works.bib"):
        shutil.copy(HERE / name, source / "posts")
    (source / "site.toml").write_text('formats = ["md", "qmd"]')
    assert pinpress.main(["pin"], site=source) == pinpress.main([], site=source) == 0
    shutil.copytree(source / "public", served / "theme")
    (source / "site.toml").write_text(SCRIPTED)
    assert pinpress.main([], site=source) == 0
    shutil.copytree(source / "public", served / "scripted")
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


@pytest.fixture(scope="module")
def browser():
    chromium = need(
        shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium on PATH"
    )
    need(find_spec("playwright"), 'Playwright: pip install ".[dev]"')
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 390, "height": 740}, has_touch=True) as context:
        yield context.new_page()
