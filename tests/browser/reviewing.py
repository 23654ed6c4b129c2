"""A small site under review, and the steps of an author in its layer."""

import re
import subprocess
from contextlib import contextmanager

SETTINGS = (
    'url = "https://a.test/"\nnumbers = "confirmed"\nreread = "all"\nformats = ["md", "ipynb"]\n'
)
SCRIPT = """
scores = {name: float(x) for name, x in map(str.split, open("data/scores.txt"))}
for name, score in scores.items():
    print(f"{name} accuracy {score:.3f}")
print("winner:", max(scores, key=scores.get))
"""
FIRST, RERUN = "ridge 0.913\nlasso 0.887\n", "ridge 0.908\nlasso 0.931\n"
OUTPUT = '\n\n{{ output("s.py") }}\n'


def scored(site, prose):
    site.write({"site.toml": SETTINGS, "data/scores.txt": FIRST})
    return site.post(prose, SCRIPT)


def commit(site):
    who = ("-c", "user.name=A", "-c", "user.email=a@a.test")
    for command in (("init",), ("add", "."), (*who, "commit", "-m", "First")):
        subprocess.run(["git", *command], cwd=site.root, check=True, capture_output=True)
    return site


@contextmanager
def reviewing(site, *arguments):
    """Gives the command's process, and the address that it printed."""
    with site.start("review", "--web", *arguments) as process:
        try:
            lines = (re.search(r"http://\S+", line) for line in process.stdout)
            yield process, next(filter(None, lines))[0]
        finally:
            process.terminate()


class Author:
    def __init__(self, page):
        self.page, self.errors = page, []
        page.on("pageerror", lambda error: self.errors.append(error))

    def open(self, address):
        self.page.goto(address)
        self.page.wait_for_selector(".pp-ready", state="attached")
        self.page.evaluate("window.isTheSamePage = true")
        return self

    def wait(self):
        self.page.wait_for_selector("html:not(.pp-busy)", state="attached")

    def card(self, words):
        """Of the passage that has these words."""
        passage = self.page.locator("main [data-state]", has_text=words).last
        number = passage.locator("[data-passage]").first.get_attribute("data-passage")
        return self.page.locator(f'.pp-card[data-for="{number}"]')

    def click(self, within, name):
        within.get_by_role("button", name=name).first.click()
        self.wait()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait()

    def number(self, text):
        return self.page.locator(".prose [data-number]", has_text=text).first

    def value(self, text):
        return self.page.locator("[data-value]:visible", has_text=text).first

    @property
    def bar(self):
        return self.page.locator(".pp-bar")

    @property
    def was_never_reloaded(self):
        return self.page.evaluate("window.isTheSamePage === true")
