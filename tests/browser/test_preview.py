"""The page under `serve`."""

from contextlib import contextmanager

import pytest
from PIL import Image

pytestmark = pytest.mark.own_workers

TOP_OF = "[...document.querySelectorAll('p')].find(p => p.textContent == 'Words 7.')"


@pytest.mark.parametrize("aside", ["", '<div style="position:fixed; top:100px"><p>Note</p></div>'])
def test_a_save_keeps_the_place_beside_what_follows_the_window(
    page, site, serve, wait_until, aside
):
    # The list of contents is nearer to the reader's eye than any paragraph.
    parts = "".join(f"## Part {n}\n\nWords {n}.\n\n{'More. ' * 300}\n\n" for n in range(10))
    prose = f'{aside}\n\n{{{{ output("s.py") }}}}\n\n{parts}'
    page.set_viewport_size({"width": 1440, "height": 800})
    page.goto(serve(site.post(prose, "print('first')").pin()) + "posts/a/")
    page.wait_for_function("document.fonts.status == 'loaded'")
    assert page.locator(".contents").evaluate("c => getComputedStyle(c).position") == "sticky"
    page.evaluate(f"scrollBy(0, {TOP_OF}.getBoundingClientRect().top - 400)")
    site.write({"code/s.py": "print('second\\n' * 20)"})
    page.locator("samp", has_text="second").wait_for(state="attached")
    page.wait_for_function(f"Math.abs({TOP_OF}?.getBoundingClientRect().top - 400) < 3")


def test_under_the_review_a_script_that_fails_keeps_the_place(page, site, serve):
    Image.new("RGB", (600, 500)).save(site.root / "posts/photo.png")
    parts = "".join(f"Words {n}.\n\n![a](photo.png)\n\n$$\\sum_i^n x$$\n\n" for n in range(10))
    prose = f'{{{{ output("s.py") }}}}\n\n{parts}'
    page.set_viewport_size({"width": 640, "height": 700})
    page.goto(serve(site.post(prose, "print('a\\n' * 30)").pin()) + "posts/a/")
    page.wait_for_function(
        "document.querySelector('.pp-ready') && document.fonts.status == 'loaded'"
    )
    page.evaluate(f"scrollBy(0, {TOP_OF}.getBoundingClientRect().top - 120)")
    site.post(f"A typo\n\n{prose}", "prnt(1)")
    page.locator(".pp-ui", has_text="prnt").first.wait_for()
    page.wait_for_function(
        f"Math.abs({TOP_OF}?.getBoundingClientRect().top - 120) < 3", timeout=8000
    )


@contextmanager
def serving(site, port):
    with site.start("serve", "--port", str(port)) as process:
        try:
            yield next(line for line in process.stdout if line.startswith("serving")).split()[1]
        finally:
            process.terminate()


@pytest.mark.parametrize("words", ["First words", "Second words"])
def test_the_page_says_when_the_server_has_stopped_and_goes_on_with_the_next(page, site, words):
    notice = page.locator("#pinpress-running")
    with serving(site.post("First words"), 0) as url:
        page.goto(url + "posts/a/")
        assert not notice.is_visible()
    notice.wait_for()
    assert "has stopped" in notice.inner_text()
    with serving(site.post(words), url.rstrip("/").rpartition(":")[2]):
        notice.wait_for(state="hidden")
        page.get_by_text(words).wait_for()
