"""Times an answer in the browser, from the click until it shows, beside `pinpress check`.

    python benchmarks/answering.py

It needs Chromium on PATH, and Playwright. Each post has a script that prints as many results as
the post has numbers, four to a paragraph. One paragraph in five also has a number that nothing
gives. In the first draft, the answer is "given" for one of those. In the rerun, one result in five
has moved by a tenth, and the answer confirms a passage and so rewrites its number.
"""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

SIZES, REPEATS = (200, 2_000), 7
BUTTONS = {"first draft": "Given", "rerun": "Right as shown"}
# Until the frame after the one in which the card says that the answer was saved.
CLICK = """async button => {
  const card = button.closest(".pp-card"), start = performance.now();
  const saved = new Promise(resolve => new MutationObserver(() => {
    if (card.querySelector(".pp-done")) requestAnimationFrame(() => setTimeout(resolve));
  }).observe(card, { childList: true }));
  button.click();
  await saved;
  const shown = performance.now() - start;
  while (document.documentElement.matches(".pp-busy")) await new Promise(requestAnimationFrame);
  return [shown / 1000, (performance.now() - start) / 1000];
}"""


def write_site(root: Path, numbers: int, *, moved: bool) -> None:
    generator = random.Random(numbers)
    syllables = [a + b for a, b in product("bdfgklmnprtvz", "aiou")]
    names = generator.sample(["".join(parts) + "x" for parts in product(syllables, repeat=2)], 2500)
    values = [n / 100 for n in generator.sample(range(10_001, 99_999, 10), numbers)]
    paragraphs, printed = [], []
    for start in range(0, numbers, 4):
        sentences = []
        for n in range(start, start + 4):
            if n % 20 == 19:
                sentences.append(f"An older survey counted {100_003 + 17 * n} visitors.")
            else:
                sentences.append(f"The yield at {names[n]} is a healthy {values[n]:.2f}.")
            value = values[n] * (1.1 if moved and n % 20 == 0 else 1)
            printed.append(f"yield at {names[n]}: {value:.2f}")
        paragraphs.append(" ".join(sentences))
    (root / "data.txt").write_text("\n".join(printed))
    if not moved:
        for folder in ("posts", "code"):
            (root / folder).mkdir()
        settings = 'url = "https://a.test/"\nnumbers = "confirmed"\nreread = "all"\n'
        (root / "site.toml").write_text(settings)
        (root / "code/s.py").write_text("print(open('data.txt').read())")
        body = "\n\n".join([*paragraphs, '{{ output("s.py") }}'])
        (root / "posts/a.md").write_text(f"---\ntitle: Yields\n---\n{body}\n")


def pinpress(root: Path, *arguments: str) -> list[str]:
    return [sys.executable, "-m", "pinpress", "--site", str(root), *arguments]


def seconds_of_check(root: Path, *, edited: bool) -> float:
    """The script's result is in the cache. Unless the post is `edited`, so is its verdict."""
    times = []
    for _ in range(4):
        with (root / "posts/a.md").open("a") as post:
            post.write("\n" * edited)
        start = time.perf_counter()
        subprocess.run(pinpress(root, "check", "posts/a.md"), capture_output=True)
        times.append(time.perf_counter() - start)
    return median(times[1:])


@contextmanager
def reviewing(root: Path) -> Iterator[str]:
    command = pinpress(root, "review", "--web")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(w for line in server.stdout or () for w in line.split() if "://" in w)
        finally:
            server.terminate()


def seconds_of_answers(page: Page, root: Path, words: str) -> tuple[float, float]:
    """Until it shows, and until the page has been checked again. Answers come a second apart."""
    times = []
    with reviewing(root) as address:
        page.goto(address)
        page.wait_for_selector(".pp-ready", state="attached", timeout=300_000)
        for _ in range(REPEATS):
            button = page.locator(f'.pp-card button[data-focus="{words}"]').first
            button.scroll_into_view_if_needed()
            page.wait_for_timeout(1000)
            times.append(button.evaluate(CLICK))
    return median(shown for shown, _ in times), median(whole for _, whole in times)


def main() -> None:
    print("| post | numbers | answer shows | page checked again | `check` | with nothing changed |")
    print("|---|---|---|---|---|---|")
    found = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for (case, words), size in product(BUTTONS.items(), SIZES):
            with tempfile.TemporaryDirectory() as folder:
                write_site(root := Path(folder), size, moved=False)
                if case == "rerun":
                    subprocess.run(pinpress(root, "pin", "--accept"), capture_output=True)
                    write_site(root, size, moved=True)
                checks = [seconds_of_check(root, edited=edited) for edited in (True, False)]
                with browser.new_context() as context:
                    answers = seconds_of_answers(context.new_page(), root, words)
            found[case, size] = (*answers, *checks)
            cells = " | ".join(f"{seconds * 1000:,.0f} ms" for seconds in found[case, size])
            print(f"| {case} | {size:,} | {cells} |", flush=True)
    for case in BUTTONS:
        small, large = (found[case, size] for size in SIZES)
        print(
            f"{case}: an answer shows {small[2] / small[0]:.1f}× as fast as `check` (target: 3);"
            f" with {SIZES[1]:,} numbers it takes {large[0] / small[0]:.1f}× as long (target: 10)"
        )


if __name__ == "__main__":
    main()
