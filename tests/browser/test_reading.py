"""What a reader does in Chromium: opens receipts and tabs, searches, and asks for comments."""

import pytest

from tests.browser.conftest import EVERYTHING, LAYOUTS

OPEN = {"Access-Control-Allow-Origin": "*"}


def tab_to(page, selector):
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"Tab never reached {selector}")


def inside_the_window(page, element):
    box, window = element.bounding_box(), page.viewport_size
    sides = (("x", "width"), ("y", "height"))
    return all(0 <= box[at] <= box[at] + box[size] <= window[size] + 1 for at, size in sides)


@pytest.mark.parametrize(("way", "width"), [("tap", 390), ("click", 800), ("click", 1440)])
@pytest.mark.parametrize(
    ("path", "number", "value", "source"),
    [
        (EVERYTHING, "0.416", "0.41621", "loss = 0.41621"),
        ("blog/posts/one-split/index.html", "97.8%", "0.978201754386", "0.978"),
    ],
)
def test_a_number_opens_in_place_and_leads_to_its_source_and_back(
    browser, origin, way, width, path, number, value, source
):
    size = {"width": width, "height": 800}
    with browser.new_context(viewport=size, has_touch=True, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(origin + path)
        checked, card = page.locator(".checked", has_text=number), page.locator(".card:visible")
        assert card.count() == 0
        getattr(checked, way)()
        assert value in card.inner_text() and page.url == origin + path
        assert inside_the_window(page, card) and inside_the_window(page, checked)
        if width == 1440:
            text = page.locator(".prose").bounding_box()
            assert card.bounding_box()["x"] > text["x"] + text["width"]
        getattr(card.locator("a").first, way)()
        page.wait_for_url("**/*.*.html#*")
        assert page.locator(":target").inner_text().partition("\n")[0] == source
        getattr(page.locator(".backs:visible a"), way)()
        page.wait_for_url(f"{origin}{path}#*")
        assert page.locator(":target").inner_text() == number


def test_receipts_and_answers_open_by_keyboard_and_escape_closes_a_receipt(page, origin):
    page.goto(origin + EVERYTHING)
    card = page.locator(".card:visible")
    tab_to(page, "#_n1 .opener")
    assert page.locator("#_n1").evaluate("n => getComputedStyle(n).outlineStyle") == "solid"
    page.keyboard.press("Enter")
    assert "everything.py as loss" in card.inner_text()
    page.keyboard.press("Tab")
    assert page.locator(":focus").inner_text() == "See the line"
    page.keyboard.press("Escape")
    assert card.count() == 0 and page.locator(".checked :focus").count() == 1
    for summary, text in [
        (".answer summary", "The hidden answer."),
        (".receipts summary", "Computed with Python"),
    ]:
        assert not page.get_by_text(text).is_visible()
        tab_to(page, summary)
        page.keyboard.press("Enter")
        assert page.get_by_text(text).is_visible()


def test_a_citation_is_read_in_place_and_notes_are_in_a_wide_margin(page, origin):
    page.goto(origin + LAYOUTS)
    assert page.locator(".sidenote:visible").count() == 0
    page.locator(".cited").tap()
    assert "Statistical Methods" in page.locator(".card:visible").inner_text()
    page.get_by_role("button", name="Back to the text").tap()
    assert page.locator(".card:visible").count() == 0
    page.set_viewport_size({"width": 1280, "height": 800})
    notes = page.locator(".sidenote:visible").all()
    assert len(notes) == 2 and all(inside_the_window(page, note) for note in notes)


def test_tabs_show_one_at_a_time_and_print_whole(page, origin):
    page.goto(origin + LAYOUTS)
    shown = page.locator(".tab:visible")
    assert shown.all_inner_texts() == ["The first tab."]
    tab_to(page, ".tabs input")
    page.keyboard.press("ArrowRight")
    assert shown.all_inner_texts() == ["The second tab."]
    page.emulate_media(media="print")
    printed = " ".join(page.locator(".tabs").inner_text().split())
    assert printed == "First The first tab. Second The second tab."
    left, right = (part.bounding_box() for part in page.locator(".columns > div").all())
    assert left["y"] == right["y"]


def find(page, address, words):
    page.goto(address)
    page.get_by_role("searchbox").fill(words)
    page.wait_for_function("document.getElementById('_status').textContent")
    return page.locator("#_found a")


def test_search_finds_a_word_under_a_sub_path_and_opens_its_post(page, origin):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    find(page, origin + "scripted/search/", "zeppelins").click()
    page.wait_for_url(origin + "scripted/posts/layouts/index.html")
    found = find(page, origin + "scripted/search/index.html", "alert")
    assert found.inner_text().startswith("<b>R&D</b>")
    assert "<script>" in page.inner_text("#_found p") and not page.locator("#_found script").count()
    assert all(url.startswith(origin) for url in requests)


def test_search_works_in_the_preview_and_finds_no_draft(page, site, serve):
    site.write({"site.toml": "search = true", "posts/b.md": "---\ndraft: true\n---\nZeppelin"})
    assert find(page, serve(site.post("Zeppelin")) + "search/", "zeppelin").all_inner_texts() == [
        "a"
    ]


def test_comments_load_only_when_the_reader_asks(page, origin):
    asked = []
    page.route("https://giscus.app/**", lambda r: asked.append(r.request.url) or r.fulfill(body=""))
    page.goto(origin + "scripted/posts/layouts/index.html", wait_until="networkidle")
    assert asked == []
    with page.expect_response("https://giscus.app/client.js"):
        page.locator(".comments summary").tap()
    assert page.locator(".comments script").get_attribute("data-repo-id") == "R_1"


@pytest.mark.parametrize("ending", ["", "index.html"])
def test_giscus_sees_one_address_for_a_post(page, origin, ending):
    page.route(
        "https://giscus.app/**", lambda r: r.fulfill(body="seen = location.href", headers=OPEN)
    )
    page.goto(origin + "scripted/posts/layouts/" + ending)
    page.locator(".comments summary").tap()
    assert page.wait_for_function("window.seen").json_value() == origin + "scripted/posts/layouts/"
