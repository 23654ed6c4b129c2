"""Receipts, math and printing in Firefox, which lays out MathML in its own way."""

import base64
import io
import shutil
import subprocess
import time
from importlib.util import find_spec

import pytest

from tests.browser.conftest import EVERYTHING, need
from tests.browser.reviewing import OUTPUT, RERUN, reviewing, scored


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    program = need(shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox on PATH")
    need(find_spec("marionette_driver"), 'Marionette: pip install ".[dev]"')
    from marionette_driver.marionette import Marionette

    profile = tmp_path_factory.mktemp("firefox")
    (profile / "user.js").write_text('user_pref("marionette.port", 0);\n')
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = profile / "MarionetteActivePort"
            while process.poll() is None and not (port.exists() and port.read_text()):
                time.sleep(0.05)
            driver = Marionette(port=int(port.read_text()))
            driver.start_session()
            yield driver
            driver.delete_session()
        finally:
            process.terminate()


@pytest.fixture
def firefox(session, origin):
    session.switch_to_frame()
    session.navigate(origin + EVERYTHING)
    return session


def value(firefox, expression):
    return firefox.execute_script(f"return {expression}", sandbox=None)


CARD = "document.querySelector(':popover-open')?.innerText"
TAB, ENTER, ESCAPE = "\ue004", "\ue007", "\ue00c"


def press(firefox, key):
    firefox.actions.sequence("key", "keys").key_down(key).key_up(key).perform()


def tap(firefox, selector):
    element = firefox.find_element("css selector", selector)
    firefox.execute_script("arguments[0].scrollIntoView({block: 'nearest'})", [element])
    finger = firefox.actions.sequence("pointer", "finger", {"pointerType": "touch"})
    finger.pointer_move(0, 0, origin=element).pointer_down().pointer_up().perform()


def test_a_tap_on_a_phone_opens_a_receipt_which_leads_to_its_line(firefox, origin, wait_until):
    """In a frame, since a window can't be as narrow."""
    frame = f"<iframe style=border:0 width=390 height=500 src={origin}{EVERYTHING}></iframe>"
    value(firefox, f"document.body.innerHTML = {frame!r}")
    firefox.switch_to_frame(0)
    wait_until(lambda: value(firefox, "document.readyState == 'complete' && !!window._n1"))
    assert value(firefox, "innerWidth") == 390
    tap(firefox, "#_n1")
    assert "0.41621" in wait_until(lambda: value(firefox, CARD))
    tap(firefox, ":popover-open a")
    line = wait_until(lambda: value(firefox, "document.querySelector(':target')?.innerText"))
    assert line.splitlines()[0] == "loss = 0.41621"


def test_a_receipt_opens_and_closes_by_keyboard(firefox):
    value(firefox, "document.querySelector('#_n1 .opener').focus()")
    press(firefox, ENTER)
    assert "everything.py as loss" in value(firefox, CARD)
    press(firefox, TAB)
    assert value(firefox, "document.activeElement.textContent") == "See the line"
    press(firefox, ESCAPE)
    assert value(firefox, CARD) is None
    assert value(firefox, "document.activeElement.parentElement.id") == "_n1"


def test_formulas_use_the_sites_font_and_start_inside_their_boxes(firefox, wait_until):
    wait_until(lambda: value(firefox, "[...document.fonts][0].status") == "loaded")
    edges = (
        "[...document.querySelectorAll('.formula')].map(f => [f, f.querySelector('mi')].map(e "
        "=> e.getBoundingClientRect()))"
    )
    boxes = value(firefox, edges + ".map(([box, mi]) => [box.left, mi.left, box.right, mi.width])")
    assert len(boxes) == 3 and all(
        left <= x < right and width > 0 for left, x, right, width in boxes
    )


def test_an_open_receipt_is_not_printed(firefox):
    from pypdf import PdfReader

    firefox.find_element("css selector", "#_n1 .opener").click()
    assert "as loss" in value(firefox, CARD)
    pdf = base64.b64decode(firefox._send_message("WebDriver:Print", {}, key="value"))
    text = "".join(
        "".join(page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages).split()
    )
    assert "Afootnote" in text and "asloss" not in text


@pytest.mark.own_workers
def test_a_rerun_is_reviewed(session, site, wait_until):
    scored(site, f"So ridge wins, at 0.913.{OUTPUT}").pin().write({"data/scores.txt": RERUN})

    def click(selector):
        wait_until(lambda: session.find_elements("css selector", f"html:not(.pp-busy) {selector}"))
        session.find_element("css selector", selector).click()

    with reviewing(site) as (process, address):
        session.switch_to_frame()
        session.navigate(address)
        click(".prose .pp-after [data-value]")
        click(".pp-tray .pp-choice")
        click("[data-focus=Edit]")
        wait_until(lambda: "0.908" in site.read("posts/a.md"))
        field = session.find_element("css selector", "textarea")
        field.clear()
        field.send_keys("So ridge loses, at 0.908.")
        click(".pp-card .pp-main")
        wait_until(lambda: value(session, "!document.querySelector('.pp-busy, textarea')"))
        press(session, "j")
        press(session, "y")
        wait_until(lambda: "Nothing open" in session.find_element("css selector", ".pp-bar").text)
        click(".pp-bar [data-focus=Finish]")
        assert process.wait(60) == 0
    site.build()
    assert "So ridge loses, at 0.908." in site.page().text
