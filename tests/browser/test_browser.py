"""The built pages in Chromium, axe-core and the Nu HTML validator. `.ci/run` installs all three."""

import os
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

import pytest

import pinpress

HERE = Path(__file__).parent
AXE = HERE / "node_modules/axe-core/axe.min.js"
VALIDATOR = HERE / "node_modules/vnu-jar/build/dist/vnu.jar"
EVERYTHING = "theme/posts/everything/index.html"
PAGES = [
    *("blog/index.html", "blog/archive/index.html", "blog/tags/index.html", "blog/404.html"),
    *("blog/tags/evaluation/index.html", "blog/about/index.html", "blog/contact/index.html"),
    *(
        "blog/glossary/index.html",
        "blog/code/sweep.py.html",
        "blog/posts/leash-and-wall/index.html",
    ),
    "blog/posts/features-and-overfitting/index.html",
    "blog/posts/how-this-blog-checks-its-numbers/index.html",
    *("theme/index.html", "theme/archive/index.html", "theme/tags/index.html", EVERYTHING),
]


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
    with browser.new_context(viewport={"width": 360, "height": 740}, has_touch=True) as context:
        yield context.new_page()


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")


def sideways(page):
    return page.evaluate(
        "document.documentElement.scrollWidth - document.documentElement.clientWidth"
    )


def violations(page):
    need(AXE.exists(), "axe-core: npm install --prefix tests/browser")
    page.evaluate(AXE.read_text("utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    return [(violation["id"], violation["nodes"][0]["html"][:200]) for violation in found]


def receipt(page):
    return page.evaluate("getComputedStyle(document.activeElement, '::after').content")


@pytest.mark.parametrize("path", PAGES)
def test_no_script_no_outside_request_and_no_sideways_scroll(page, origin, path):
    requests, failures = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("response", lambda r: failures.extend([r.url] * (r.status >= 400)))
    page.goto(origin + path)
    page.evaluate("document.fonts.ready")
    unfold(page)
    assert [url for url in requests if not url.startswith(origin)] == []
    assert [url for url in failures if not url.endswith("favicon.ico")] == []
    assert page.evaluate("document.scripts.length") == 0
    assert sideways(page) == 0


@pytest.mark.parametrize(("scheme", "width"), [("light", 1400), ("dark", 360)])
@pytest.mark.parametrize("path", PAGES)
def test_no_axe_violation(page, origin, path, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(origin + path)
    unfold(page)
    assert violations(page) == []


def test_these_checks_can_fail(page):
    page.set_content('<img src="data:,"><div style="width: 500px">wide</div>')
    assert sideways(page) > 0
    assert "image-alt" in dict(violations(page))


def test_receipts_and_answers_open_by_keyboard(page, origin):
    def tab_to(selector):
        for _ in range(80):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reached {selector}")

    page.goto(origin + EVERYTHING)
    assert receipt(page) == "none"
    tab_to(".checked")
    assert "0.41621" in receipt(page) and "post.loss" in receipt(page)
    assert sideways(page) == 0
    for summary, text in [
        (".answer summary", "The hidden answer."),
        (".receipts summary", "Computed with Python"),
    ]:
        assert not page.get_by_text(text).is_visible()
        tab_to(summary)
        page.keyboard.press("Enter")
        assert page.get_by_text(text).is_visible()


def test_a_receipt_opens_on_a_tap(page, origin):
    page.goto(origin + EVERYTHING)
    page.locator(".checked").first.tap()
    assert "0.41621" in receipt(page)


def test_math_uses_the_sites_font_from_disk_too(page, sites):
    page.goto((sites / EVERYTHING).as_uri())
    loaded = (
        "document.fonts.ready.then(fonts => [...fonts].map(font => [font.family, font.status]))"
    )
    assert page.evaluate(loaded) == [["STIX Two Math", "loaded"]]


@pytest.mark.parametrize("width", [360, 1400])
def test_every_formula_starts_inside_its_box(page, origin, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(origin + EVERYTHING)
    formulas = page.locator(".formula").all()
    assert len(formulas) == 3
    for formula in formulas:
        box, symbol = formula.bounding_box(), formula.locator("mi").first.bounding_box()
        assert box["x"] <= symbol["x"] < box["x"] + box["width"]


def test_print_drops_the_navigation_and_the_dark_colours(page, origin):
    page.emulate_media(media="print", color_scheme="dark")
    page.goto(origin + EVERYTHING)
    assert not page.locator(".neighbours").is_visible()
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(34, 37, 42)"


def test_serve_reloads_the_page_and_shows_problems(page, site, serve):
    page.goto(serve(site.post("First words")) + "posts/a/")
    site.post("Second words, 1 + 1 = 3")
    page.locator("#pinpress-problems").wait_for()
    assert "1 + 1 is 2, not 3" in page.inner_text("#pinpress-problems")
    assert "Second words" in page.inner_text(".prose")


def test_every_page_is_valid_html(sites, tmp_path):
    need(
        VALIDATOR.exists() and shutil.which("java"),
        "Java and the validator: npm install --prefix tests/browser",
    )
    (tmp_path / "bad.html").write_text("<!doctype html><title>x</title><p></span>")
    pages = [*sites.rglob("*.html"), tmp_path / "bad.html"]
    command = ["java", "-jar", VALIDATOR, "--errors-only", *pages]
    errors = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    assert [error for error in errors if "bad.html" not in error] == []
    assert errors
