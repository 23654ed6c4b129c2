"""Where a link, a tap or a printer takes a reader, in Chromium."""

import io

import pytest

from tests.browser.conftest import EVERYTHING, LAYOUTS

BLOG = "blog/posts/features-and-overfitting/index.html"


def test_the_only_way_back_is_to_the_number_that_the_reader_came_from(page, origin):
    page.goto(origin + BLOG)
    for number in page.locator(".checked", has_text="120").all():
        id = number.get_attribute("id")
        number.tap()
        page.locator(".card:visible a").last.tap()
        page.wait_for_url("**/*.py.html#*")
        page.locator(".backs:visible a").tap()
        page.wait_for_url(f"{origin}{BLOG}#{id}")


def test_a_link_into_a_tab_opens_that_one_alone_and_the_others_still_open(page, origin):
    page.goto(f"{origin}{LAYOUTS}#second")
    shown = page.locator(".tab:visible")
    assert shown.all_inner_texts() == ["The second tab."]
    page.locator(".tabs label").first.tap()
    page.wait_for_url("**#first")
    assert shown.all_inner_texts() == ["The first tab."]
    page.get_by_role("link", name="Second").press("Enter")
    page.wait_for_url("**#second")
    assert shown.all_inner_texts() == ["The second tab."]


@pytest.mark.parametrize("place", ["start", "center", "end"])
def test_a_card_leaves_its_number_in_view(page, origin, place):
    page.goto(origin + BLOG)
    number = page.locator(".checked", has_text="0.15%")
    number.evaluate("(n, block) => { n.style.scrollMargin = 0; n.scrollIntoView({block}) }", place)
    number.tap()
    own, card = number.bounding_box(), page.locator(".card:visible").bounding_box()
    assert card["y"] >= own["y"] + own["height"] or card["y"] + card["height"] <= own["y"]
    assert card["width"] == 390 and 0 <= card["y"] <= 741 - card["height"]


def test_a_long_line_that_a_receipt_leads_to_keeps_its_number_in_view(page, origin):
    page.goto(origin + "blog/posts/leash-and-wall/index.html")
    page.get_by_role("button", name="Receipt: 550 (2)").tap()
    page.locator(".card:visible a").tap()
    line = page.locator(".line:has(:target)").bounding_box()
    assert line["width"] > 390 and line["x"] >= 0


def test_a_tapped_plot_opens_larger(browser, origin):
    with browser.new_context(viewport={"width": 390, "height": 740}, is_mobile=True) as context:
        page = context.new_page()
        page.goto(origin + BLOG)
        before = page.locator(".plate img").first.bounding_box()["width"]
        page.locator(".plate").first.click()
        page.wait_for_url("**/*.svg")
        seen = "document.documentElement.getBoundingClientRect().width * visualViewport.scale"
        assert page.evaluate(seen) > 1.2 * before


def test_a_value_and_its_error_stay_on_one_line(page, origin):
    page.goto(origin + BLOG)
    value, error = (page.locator(".checked", has_text=text) for text in ("0.064", "0.020"))
    for width in range(280, 480, 8):
        page.set_viewport_size({"width": width, "height": 740})
        assert value.bounding_box()["y"] == error.bounding_box()["y"]


def on_paper(page, address):
    from pypdf import PdfReader

    page.goto(address)
    return "".join(
        "".join(p.extract_text().split()) for p in PdfReader(io.BytesIO(page.pdf())).pages
    )


def test_paper_has_each_address_once(page, site):
    entry = "@book{a, author = {Ode, Ann}, title = {Terns}, year = {2021}, doi = {10.1/terns}}"
    prose = "@a, https://a.test/bare, <https://a.test/angled> and [this](https://a.test/named)."
    site.write({"posts/a.bib": entry}).post(prose, front="bibliography: a.bib").build()
    text = on_paper(page, (site.root / "public/posts/a/index.html").as_uri())
    assert [text.count(end) for end in ("/terns", "/bare", "/angled", "/named")] == [1, 1, 1, 1]


def test_paper_has_an_answer_and_no_offer_to_show_it(page, origin):
    text = on_paper(page, origin + EVERYTHING)
    assert "AnswerThehiddenanswer." in text and "Showtheanswer" not in text
