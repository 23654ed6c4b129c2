"""Receipts, math and printing in Firefox, which lays out MathML in its own way."""

import base64
import io
import shutil
import subprocess
import time
from importlib.util import find_spec

import pytest

from tests.browser.conftest import EVERYTHING, need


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
    session.navigate(origin + EVERYTHING)
    return session


def value(firefox, expression):
    return firefox.execute_script(f"return {expression}", sandbox=None)


def point(firefox, *moves):
    pointer = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    number = firefox.find_element("css selector", ".checked")
    for down in moves:
        pointer.pointer_move(0, down, origin=number)
    pointer.perform()
    return number


RECEIPT = "getComputedStyle(document.querySelector('.checked'), '::after').content"
OPEN = "attr(data-receipt)"


@pytest.mark.parametrize("way", ["click", "Enter"])
def test_a_receipt_stays_under_the_pointer_and_leads_to_its_line(firefox, way, wait_until):
    value(firefox, "document.querySelector('.checked').scrollIntoView({block: 'center'})")
    towards = -1 if value(firefox, "CSS.supports('position-area: top')") else 1
    number = point(firefox, *range(0, 40 * towards, 4 * towards))
    assert value(firefox, RECEIPT) == OPEN
    number.click() if way == "click" else number.send_keys("\ue007")
    wait_until(lambda: "#L" in firefox.get_url())
    assert (
        wait_until(lambda: value(firefox, "document.querySelector(':target')?.textContent"))
        == "loss = 0.41621"
    )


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

    value(firefox, "document.querySelector('.checked').focus({focusVisible: true})")
    point(firefox, 0)
    assert value(firefox, RECEIPT) == OPEN
    pdf = base64.b64decode(firefox._send_message("WebDriver:Print", {}, key="value"))
    text = "".join(
        "".join(page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages).split()
    )
    assert "Afootnote" in text and "asloss" not in text
