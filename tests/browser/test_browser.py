"""The built pages in Chromium, axe-core and the Nu HTML validator. `.ci/run` installs all three."""

import io
import shutil
import subprocess

import pytest
from PIL import Image

from tests.browser.conftest import EVERYTHING, HERE, LAYOUTS, need

AXE = HERE / "node_modules/axe-core/axe.min.js"
VALIDATOR = HERE / "node_modules/vnu-jar/build/dist/vnu.jar"
PAGES = [
    *("blog/index.html", "blog/archive/index.html", "blog/tags/index.html", "blog/404.html"),
    *("blog/tags/evaluation/index.html", "blog/about/index.html", "blog/contact/index.html"),
    *(
        "blog/glossary/index.html",
        "blog/code/sweep.py.html",
        "blog/posts/leash-and-wall/index.html",
    ),
    "blog/posts/features-and-overfitting/index.html",
    "blog/posts/one-split/index.html",
    *("theme/posts/cells/index.html", "theme/posts/cells/cells.qmd.html"),
    "blog/posts/how-this-blog-checks-its-numbers/index.html",
    *(LAYOUTS, "blog/posts/one-split/one-split.ipynb.html"),
    *("theme/index.html", "theme/archive/index.html", "theme/tags/index.html", EVERYTHING),
]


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


@pytest.mark.parametrize("path", PAGES)
def test_no_script_no_outside_request_and_no_sideways_scroll(page, origin, path):
    requests, failures = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("response", lambda r: failures.extend([r.url] * (r.status >= 400)))
    page.set_viewport_size({"width": 360, "height": 740})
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


@pytest.mark.parametrize(("scheme", "width"), [("dark", 1400), ("light", 390)])
@pytest.mark.parametrize(
    ("path", "press", "shown"),
    [
        (EVERYTHING, "#_n1", ".card"),
        (LAYOUTS, ".cited", ".card"),
        ("blog/posts/one-split/one-split.ipynb.html#O2-3-2", "", "td:target .backs"),
        ("scripted/search/index.html?q=zeppelin", "", "mark"),
        ("scripted/posts/layouts/index.html", "text=Second", ".comments"),
    ],
)
def test_no_axe_violation_in_what_opens(page, origin, path, press, shown, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(origin + path)
    if press:
        page.locator(press).first.click()
    page.locator(f"{shown}:visible").wait_for()
    assert violations(page) == [] and sideways(page) == 0


def test_our_formulas_and_figures_fit_a_phone(page, origin):
    page.goto(origin + "blog/posts/features-and-overfitting/index.html")
    page.evaluate("document.fonts.ready")
    boxes = page.locator(".formula, .plate")
    assert set(boxes.evaluate_all("all => all.map(e => e.scrollWidth - e.clientWidth)")) == {0}


def test_only_what_is_too_wide_shows_that_it_scrolls(page, origin):
    def shaded(box):
        image = Image.open(io.BytesIO(box.screenshot())).convert("L")
        return image.getpixel((image.width - 3, 5)) < image.getpixel((image.width - 30, 5)) - 20

    page.goto(origin + EVERYTHING)
    tables = page.locator(".prose .scroll")
    assert [shaded(box) for box in (tables.first, page.locator(".formula").first, tables.last)] == [
        True,
        True,
        False,
    ]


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
    page.evaluate("document.querySelector('.card').showPopover()")
    assert not page.locator(".card").first.is_visible()
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(34, 37, 42)"


def hide_the_review(page):
    """Then a save reloads the page, and problems stand over it."""
    page.add_init_script("localStorage['pinpress review is off'] = 'yes'")


def test_serve_reloads_the_page_and_shows_problems(page, site, serve):
    hide_the_review(page)
    page.goto(serve(site.post("First words")) + "posts/a/")
    site.post("Second words, 1 + 1 = 3")
    page.locator("#pinpress-problems").wait_for()
    assert "1 + 1 is 2, not 3" in page.inner_text("#pinpress-problems")
    assert "Second words" in page.inner_text(".prose")


def test_a_save_keeps_the_same_text_in_view_and_the_overlay_folded(page, site, serve):
    hide_the_review(page)
    Image.new("RGB", (600, 500)).save(site.root / "posts/photo.png")
    parts = "".join(f"Part {n}.\n\n![a](photo.png)\n\n$$\\sum_i^n x$$\n\n" for n in range(10))
    prose = f'{{{{ output("s.py") }}}}\n\n{parts}'
    page.set_viewport_size({"width": 640, "height": 700})
    page.goto(serve(site.post(prose, "print('a\\n' * 30)").pin()) + "posts/a/")
    page.wait_for_function("document.fonts.status == 'loaded'")
    text = page.get_by_text("Part 7.")
    text.evaluate("p => scrollBy(0, p.getBoundingClientRect().top - 120)")

    def save(words, script):
        site.post(f"{words}\n\n{prose}", script)
        page.get_by_text(words).wait_for(state="attached")
        page.locator("#pinpress-problems").wait_for()
        page.wait_for_function(
            "Math.abs([...document.querySelectorAll('p')].find(p => p.textContent == 'Part "
            "7.').getBoundingClientRect().top - 120) < 3"
        )

    save("A typo", f"prnt({'a_long_name + ' * 20}1)")
    overlay = page.locator("#pinpress-problems")
    assert overlay.locator("pre").evaluate("pre => pre.scrollWidth <= pre.clientWidth")
    overlay.locator("summary").click()
    page.wait_for_function("sessionStorage['pinpress-problems']")
    save("Another", "prnt(2)")
    assert overlay.get_attribute("open") is None
    page.keyboard.press("Shift")
    page.evaluate("scrollTo(0, 1e6)")
    footer = page.locator("footer").bounding_box()
    assert footer["y"] + footer["height"] <= overlay.bounding_box()["y"] + 1


@pytest.mark.parametrize(("by_the_reader", "top"), [(False, 120), (True, 100)])
def test_a_save_while_the_page_still_loads_keeps_the_readers_place(
    page, site, serve, by_the_reader, top
):
    hide_the_review(page)
    Image.new("RGB", (60, 50)).save(site.root / "posts/photo.png")
    prose = "".join(f"Part {n}.\n\n" for n in range(90)) + "![a](photo.png)"
    page.goto(serve(site.post(prose)) + "posts/a/")
    page.get_by_text("Part 40.").evaluate("p => scrollBy(0, p.getBoundingClientRect().top - 120)")
    page.route("**/photo.png", lambda route: None)  # it never arrives

    def save(words, top):
        site.post(f"{words}\n\n{prose}")
        page.get_by_text(words).wait_for(state="attached")
        page.wait_for_function(
            "top => Math.abs([...document.querySelectorAll('p')].find(p => p.textContent == "
            "'Part 40.')?.getBoundingClientRect().top - top) < 3",
            arg=top,
        )

    save("A change", 120)
    if by_the_reader:
        page.keyboard.press("Shift")
    page.evaluate("scrollBy(0, 20)")  # as a late font moves the text
    save("Another", top)


def test_a_save_keeps_folds_and_tabs_as_they_were(page, site, serve):
    body = (
        "> [!ANSWER]\n> One\n\n> [!ANSWER]\n> Two\n\n::: panel-tabset\n## A\nAy\n\n## B\nBee\n:::"
    )
    page.goto(serve(site.post(body)) + "posts/a/")
    page.locator(".answer summary").last.click()
    page.locator(".tabs label").last.click()
    site.post(f"New words\n\n{body}")
    page.get_by_text("New words").wait_for()
    page.get_by_text("Two").wait_for()
    assert page.get_by_text("Bee").is_visible() and not page.get_by_text("One").is_visible()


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
