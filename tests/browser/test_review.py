"""Each kind of answer, given in Chromium to a real server, and what is in the files afterwards."""

import json
import re
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from pinpress.site.html.pictures import as_drawn
from tests.browser.conftest import HERE, need
from tests.browser.reviewing import (
    FIRST,
    OUTPUT,
    RERUN,
    SETTINGS,
    Author,
    commit,
    reviewing,
    scored,
)
from tests.conftest import Site, notebook

pytestmark = pytest.mark.own_workers
expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=15_000)

DRAFT = f"""We dropped 37 patients.

Ridge has an accuracy of 0.91, and that will do.

Our favourite got 0.92.

The two are 0.03 apart.

Together they make 1.9.{OUTPUT}"""
FINDINGS = f"""The ridge model is the best, with its accuracy of 0.913.{OUTPUT}
So the winner is ridge.

# More

We took the data from a hospital.

# End

Thanks for reading.
"""
PLOT = """import matplotlib.pyplot as plt
plt.plot([float(line.split()[1]) for line in open("data/scores.txt")])
"""


@pytest.fixture
def author(browser):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        yield (author := Author(context.new_page()))
    assert author.errors == []


@pytest.fixture
def review(author):
    """Starts `review --web`, opens its address, and gives its process."""
    with ExitStack() as stack:

        def start(site, *arguments):
            process, address = stack.enter_context(reviewing(site, *arguments))
            author.open(address)
            return process

        yield start


def rerun(site, prose=FINDINGS):
    return scored(site, prose).pin().write({"data/scores.txt": RERUN})


def violations(page):
    script = need(next(HERE.glob("node_modules/axe-core/axe.min.js"), None), "axe: npm install")
    page.evaluate(script.read_text("utf-8") + ";0")
    found = page.evaluate("axe.run().then(result => result.violations)")
    return [(each["id"], [node["html"][:150] for node in each["nodes"]]) for each in found]


def test_a_first_draft_is_answered_with_the_pointer(site, author, review):
    process, page = review(scored(site, DRAFT)), author.page
    expect(author.bar).to_contain_text("passages open")
    assert author.number("37").get_attribute("data-account") == "unaccounted"
    author.click(author.card("We dropped"), "Given")
    assert 'given "37"' in site.read("posts/a.pins")
    assert author.number("37").get_attribute("aria-label") == "37: given"

    author.number("0.92").click()
    author.value("0.887").click()
    author.click(page.locator(".pp-tray"), "0.89")
    assert "Our favourite got 0.89." in site.read("posts/a.md")

    author.number("0.03").click()
    author.value("0.913").click()
    author.value("0.887").click()
    author.click(page.locator(".pp-tray"), "0.03 0.913 − 0.887")

    card = author.card("Together")
    author.click(card, "Type a number")
    card.get_by_role("textbox").fill("=sum(s.scors.values())")
    author.keys("Enter")
    expect(card.get_by_role("textbox")).to_have_accessible_description(re.compile("scors"))
    assert "make 1.9." in site.read("posts/a.md") and violations(page) == []
    card.get_by_role("textbox").fill("=s.scores['ridge'] + s.scores['lasso']")
    expect(card.get_by_role("status")).to_contain_text("1.9 → 1.8")
    assert "make 1.9." in site.read("posts/a.md")
    author.keys("Enter")
    assert "make 1.8." in site.read("posts/a.md")

    author.number("0.91").click()
    author.click(author.card("Ridge has"), "agrees")
    expect(author.bar).to_contain_text("Nothing open")
    assert author.was_never_reloaded
    author.click(author.bar, "Finish")
    assert process.wait(60) == 0 and "nothing is left" in process.stdout.read()
    bound = [(text, "bound") for text in ("0.91", "0.89", "0.03", "1.8")]
    assert site.accounts() == [("37", "given"), *bound]
    site.build()
    assert not any(b"pp-" in data or b"pinpress-review" in data for data in texts(site))


def texts(site):
    return (data for path, data in site.files().items() if path.endswith((".html", ".css", ".xml")))


def test_the_same_keys_leave_the_same_bytes_as_in_the_terminal(site, author, review, tmp_path):
    twin = Site(shutil.copytree(scored(site, DRAFT).root, tmp_path / "twin"))
    with twin.start("review", stdin=subprocess.PIPE) as terminal:
        terminal.communicate("g\ns\n1\nt\n0.026\nq\n")
    review(site)
    asked = author.page.locator(".pp-card.pp-here")
    author.keys("g", "s", "1", "t")
    asked.get_by_role("textbox").fill("0.026")
    author.keys("Enter")
    assert site.files("posts") == twin.files("posts") and "0.026" in site.read("posts/a.md")


def test_a_rerun_is_shown_and_settled_by_keyboard_in_a_narrow_window(site, author, review):
    page = author.page
    page.set_viewport_size({"width": 420, "height": 700})
    page.emulate_media(color_scheme="dark")
    review(rerun(site))
    expect(page.locator(".prose .pp-before del")).to_have_text(["0.913", "0.887", "ridge"])
    expect(page.locator(".prose .pp-after ins")).to_have_text(["0.908", "0.931", "lasso"])
    assert page.evaluate("document.documentElement.scrollWidth") == 420
    author.keys("c")
    expect(page.locator(".pp-changes")).to_contain_text("now the largest0.887 → 0.931")
    assert violations(page) == []

    author.keys("Escape", "v", "ArrowDown", "ArrowUp", "Enter")
    expect(page.locator(".pp-tray .pp-choice")).to_contain_text("0.908")
    author.keys("1", "e")
    page.keyboard.press("Control+a")
    page.keyboard.type("The ridge model comes second, with its accuracy of 0.908.")
    author.keys("Control+Enter", "e", "Control+a")
    page.keyboard.type("So the winner is lasso.")
    author.keys("Control+Enter", "o", "j", "i")
    assert "we took the data from a hospital" in site.read("posts/a.pins").split("[independent]")[1]
    author.keys("j", "j", "y")
    expect(author.bar).to_contain_text("Nothing open")
    assert "comes second, with its accuracy of 0.908" in site.published().text.replace("\n", " ")


def test_one_button_mends_and_confirms_the_rest_as_fix_and_pin_would(
    site, author, review, tmp_path
):
    scored(site, f"The ridge accuracy is 0.913.{OUTPUT}\n# End\n\nThanks for reading.").pin()
    site.write({"data/scores.txt": FIRST.replace("0.913", "0.915")})
    twin = Site(shutil.copytree(site.root, tmp_path / "twin"), site._capsys)
    before = site.files("posts")
    review(site)
    expect(author.number("0.913")).to_have_text("0.913 → 0.915")
    assert site.files("posts") == before
    author.click(author.bar, "and pin")
    assert twin.cli("fix").status == twin.cli("pin", "--confirm").status == 0
    assert site.files("posts") == twin.files("posts") != before
    author.click(author.bar, "Undo")
    assert site.files("posts") == before
    expect(author.number("0.913")).to_have_text("0.913 → 0.915")


def test_an_answer_moves_nothing_and_can_be_undone_in_another_tab(site, author, review):
    filler = "\n\n".join(f"{'Words and words. ' * 30}" for _ in range(8))
    review(scored(site, f"{filler}\n\nOur favourite got 0.92.\n\n{filler}{OUTPUT}"))
    page, before = author.page, site.files("posts")
    passage = page.locator(".prose > p", has_text="Our favourite")
    top = passage.bounding_box()["y"]
    assert 0 < top < 900 < page.evaluate("scrollY") + top
    with page.expect_response(lambda response: response.url.endswith("overview")):
        author.card("Our favourite").locator(".pp-choice").first.click()
    author.wait()
    assert "0.92" not in passage.inner_text() and abs(passage.bounding_box()["y"] - top) < 1
    assert author.was_never_reloaded and site.files("posts") != before
    author.open(page.url)
    author.keys("u")
    assert site.files("posts") == before


def test_pointing_at_a_number_lights_its_source_in_the_output(site, author, review):
    script = 'print("precision 0.5238, recall 0.4172, loss 0.7731")'
    review(site.post(f"The recall is 0.4172.{OUTPUT}", script))
    author.number("0.4172").hover()
    lit = author.page.locator(".prose samp > *").evaluate_all(
        "v => v.map(e => e.matches('.pp-lit'))"
    )
    assert lit == [False, True, False]


def test_an_edit_in_a_notebook_changes_only_its_passage(site, author, review):
    cells = ("md:First, café.\n\nWe **dropped** 37\nof them.\n\nLast.", "print('rows', 412)")
    data = notebook(*cells).replace(b"\n", b"\r\n")
    review(site.write({"site.toml": SETTINGS, "posts/a.ipynb": data}))
    card = author.card("dropped")
    author.click(card, "Edit")
    field = card.get_by_role("textbox")
    assert field.input_value() == "We **dropped** 37\nof them."
    field.fill("We dropped `{python} 37`")
    author.click(card, "Save")
    expect(card.get_by_role("alert")).to_contain_text("This would change code")
    field.fill('We **dropped** "some" <b\nof them.')
    author.click(card, "Save")
    new = data.replace(b"** 37", rb"** \"some\" <b")
    assert (site.root / "posts/a.ipynb").read_bytes() == new and json.loads(new)
    expect(author.page.locator(".prose")).to_contain_text('We dropped "some" <b')


def test_an_edit_is_refused_after_a_save_elsewhere_and_its_text_is_kept(site, author, review):
    review(scored(site, DRAFT))
    page = author.page
    author.keys("e")
    page.get_by_role("textbox").fill("We dropped a few.")
    author.open(page.url)
    assert page.get_by_role("textbox").input_value() == "We dropped a few."
    site.replace("posts/a.md", "We dropped 37 patients.", "New start.\n\nWe dropped 38 patients.")
    saved = site.files("posts")
    author.click(page.locator(".pp-card"), "Save")
    expect(page.get_by_role("alert")).to_contain_text("posts/a.md was saved elsewhere")
    expect(page.locator(".pp-card blockquote")).to_have_text("We dropped 38 patients.")
    assert site.files("posts") == saved and violations(page) == []
    author.click(page.locator(".pp-card"), "Save")
    assert "New start.\n\nWe dropped a few.\n\nRidge" in site.read("posts/a.md")


def test_a_changed_figure_is_shown_before_and_after_or_else_in_words(site, author, review):
    site.write({"data/scores.txt": FIRST})
    site.post('{{ figure("s.py", alt="A falling line") }}\n\nIt falls.', PLOT).pin().build()
    site.write({"data/scores.txt": RERUN})
    review(site)
    page = author.page
    old = page.request.get(page.locator(".pp-before img").evaluate("image => image.src")).body()
    assert old == as_drawn(site.files()["posts/a/figure-1.svg"])
    expect(author.card("A falling line")).to_contain_text("plots other data")
    shutil.rmtree(site.root / ".pinpress/runs")
    review(site)
    expect(page.locator(".pp-note")).to_contain_text("from 0.887 to 0.913")
    assert page.locator(".pp-before").count() == 0


def test_no_answer_is_taken_while_a_script_runs_or_has_failed(site, author, serve):
    page = author.page
    author.open(serve(scored(site, DRAFT)) + "posts/a/")
    expect(author.bar).to_contain_text("passages open")
    working = site.read("code/s.py")
    site.write({"code/s.py": "while True: __import__('time').sleep(1)"})
    expect(author.bar).to_contain_text("A script is running")
    assert page.get_by_role("button", name="Given").count() == 0
    site.write({"code/s.py": "1 / 0"})
    expect(author.bar).to_contain_text("No answers can be taken")
    expect(page.locator(".pp-report")).to_contain_text("ZeroDivisionError")
    author.keys("j", "g")
    assert not (site.root / "posts/a.pins").exists()
    site.write({"code/s.py": working})
    author.click(page, "Given")
    assert 'given "37"' in site.read("posts/a.pins")


def test_under_serve_it_pins_lists_other_posts_and_can_be_switched_off(site, author, serve):
    scored(site, f"The ridge accuracy is 0.913.{OUTPUT}")
    site.write({"posts/b.md": f"---\ntitle: Other\n---\nWe dropped 37.{OUTPUT}"})
    page, address = author.page, serve(site)
    author.open(address + "posts/a/")
    author.click(author.bar, "Pin")
    assert 'traced "0.913"' in site.read("posts/a.pins")
    author.open(address)
    expect(author.bar).to_contain_text("1 post to review")
    author.click(author.bar, "Posts")
    expect(page.locator(".pp-list li").first).to_have_text("Other1 number to settle, needs a pin")
    assert violations(page) == []
    author.click(author.bar, "Next post")
    expect(page.locator(".pp-card.pp-here")).to_contain_text("37")
    author.open(address + "posts/a/")
    page.get_by_role("button", name="Hide review").click()
    expect(page.locator("label.checked")).to_have_count(1)
    assert page.locator("[data-number], .pp-bar").count() == 0
    page.get_by_role("button", name="Show review").click()
    expect(page.locator("[data-number]")).to_have_count(1)


def test_a_readme_is_reviewed_beside_its_files_and_none_of_its_scripts_runs(
    project, author, review
):
    bait = "<img src=gone.png alt=x onerror='window.ran = 1'><script>window.ran = 1</script>"
    name = "<b onclick=x>forest"
    project.write(
        {
            "README.md": f"# Models\n\nOur model scores 0.75.\n\n{bait}\n",
            "results/runs.csv": f"model,f1\nlinear,0.512\n{name},0.731\n",
        }
    )
    process, page = review(project, "README.md", "--against", "results/runs.csv"), author.page
    expect(page.locator(".pp-results td", has_text="forest")).to_have_text(name)
    assert violations(page) == []
    author.number("0.75").click()
    author.value("0.731").click()
    author.click(page.locator(".pp-tray"), "0.73")
    assert "scores 0.73." in project.read("README.md") and 'bound "0.73"' in project.read(
        "README.pins"
    )
    project.replace("results/runs.csv", "0.731", "0.931")
    expect(author.number("0.73")).to_have_text("0.73 → 0.93")
    assert page.evaluate("window.ran") is None and author.was_never_reloaded
    author.keys("q")
    assert process.wait(60) == 1 and "README.md: 1 number to settle" in process.stdout.read()


def test_a_readme_with_no_snapshot_is_compared_with_its_last_commit(project, author, review):
    table = "| model | f1 |\n|---|---|\n| forest | 0.842 |\n| boost | 0.833 |\n| linear | 0.714 |"
    scores = "model,f1\nforest,{}\nboost,{}\nlinear,0.714\n"
    prose = f"# Models\n\nSee scores.csv.\n\n{table}\n\nForest is best, with an f1 of 0.842.\n"
    commit(project.write({"README.md": prose, "scores.csv": scores.format(0.842, 0.833)}))
    review(project.write({"scores.csv": scores.format(0.817, 0.836)}), "README.md")
    expect(author.page.locator(".pp-changes")).to_contain_text("0.842 → 0.817")
    expect(author.page.locator(".pp-results .pp-before del")).to_have_text(["0.842", "0.833"])
    author.page.locator(".prose th").first.click()
    author.click(author.card("linear"), "Right as shown")
    assert "| forest | 0.817 |\n| boost | 0.836 |" in project.read("README.md")
    expect(author.card("Forest is best")).to_contain_text("The order of")
    assert "reread" in project.cli("check", "README.md").text


def test_a_tables_cells_are_taken_at_once(site, author, review):
    table = "| model | accuracy |\n|---|---|\n| ridge | 0.913 |\n| lasso | 0.887 |"
    review(rerun(site, table + OUTPUT))
    expect(author.page.locator(".pp-card.pp-here")).to_contain_text("0.887 → 0.931")
    author.keys("a")
    assert "| ridge | 0.908 |\n| lasso | 0.931 |" in site.read("posts/a.md")


def test_a_site_with_a_template_of_its_own_has_the_layer_too(site, author, review):
    template = "<!doctype html><title>A</title><h1>{{ post.title }}</h1>{{ body }}"
    review(scored(site, DRAFT).write({"templates/post.html": template}))
    with author.page.expect_response(lambda response: response.url.endswith("/posts/a/")):
        author.keys("g")
    author.keys("u")
    assert author.was_never_reloaded and not (site.root / "posts/a.pins").exists()
