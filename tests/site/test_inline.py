"""An inline expression shows its value wherever it stands."""

import re
import zipfile

import pytest

from pinpress.documents.reading import read_document
from pinpress.model.documents import OPAQUE
from tests.conftest import Page

CELL = "```{python}\nacc, n, name = 0.913, 12, 'ridge & co'\n```\n\n"


def quarto(site, prose, front="title: A", settings=""):
    text = f"---\n{front}\n---\n\n{CELL}{prose}\n"
    settings = f'formats = ["md", "qmd"]\nurl = "https://a.test/"\n{settings}'
    return site.write({"posts/a.qmd": text.encode(), "site.toml": settings})


def symbols(page):
    formulas = re.findall(r"(?s)<math.*?</math>", page.prose)
    return [Page(formula).text.replace(" ", "") for formula in formulas]


def test_title_and_description_have_their_values_on_every_page(site):
    front = "title: \"`{python} name` gets `{python} f'{acc:.1%}'`\"\n"
    quarto(site, "Text.", front + "description: From `{python} [n][0]` runs")
    site.write({"posts/b.md": "# Other\n"})
    page = site.published()
    assert "<h1>ridge &amp; co gets 91.3%</h1>" in page.html
    assert {"name": "description", "content": "From 12 runs"} in page.all("meta")
    for other in ("index.html", "archive/index.html", "feed.xml", "posts/b/index.html"):
        assert "ridge & co gets 91.3%" in site.page(other).text
    with zipfile.ZipFile(site.root / "public/posts/a/a.zip") as archive:
        assert "gets 91.3%" in archive.read("README.txt").decode()
    assert site.warnings() == []
    site.build()
    assert "gets 91.3%" in site.page("index.html").text


def test_a_title_follows_its_data_and_keeps_its_address(site):
    front = "title: Day `{python} open('../data/n.txt').read()`"
    quarto(site, "Text.", front, 'permalink = "/:title/"').write({"data/n.txt": "one"})
    site.pin().build()
    before = site.files().keys()
    site.write({"data/n.txt": "two"}).pin().build()
    assert "Day two" in site.page("index.html").text
    assert site.files().keys() == before


def test_a_heading_has_its_value_as_a_title_and_in_the_contents(site):
    quarto(site, "# Of `{python} n`\n\n## One of `{python} n`\n\n## Two", "author: Me")
    page = site.published()
    assert "Of 12" in site.page("index.html").text
    assert '<a href="#one-of">One of 12</a>' in page.html


@pytest.mark.parametrize(
    "written",
    [
        "[it](https://b.test/`{python} max(n, 1)`?a=b)",
        "[it](<https://b.test/`{python} n`?a=b>)",
        '[it](`{python} f"https://b.test/{n}?a=b"`)',
        "[it][r]\n\n[q]: https://b.test/`{python} m`\n[r]: https://b.test/`{python} n`?a=b",
        "<https://b.test/`{python} n`?a=b>",
        'See <a href="https://b.test/`{python} n`?a=b">it</a>.',
    ],
)
def test_an_address_has_its_value(site, written):
    page = Page(quarto(site, written).published().prose)
    assert [link["href"] for link in page.all("a")] == ["https://b.test/12?a=b"]
    assert "python" not in page.text


def test_a_computed_address_is_checked_and_its_file_published(site):
    quarto(site, '![Run `{python} n`](run-`{python} n`.svg "Of `{python} name`")').pin()
    assert "run-12.svg" in site.problem("broken-link").message
    site.write({"posts/run-12.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>'})
    [image] = site.published().all("img")
    assert (image["alt"], image["title"]) == ("Run 12", "Of ridge & co")
    assert "posts/run-12.svg" in site.files()


def test_a_formula_has_its_values(site):
    prose = r"""
Here $`{python} acc`$ and $r = `{python} f"{acc:.0%}"` \pm x^`{python} n`$.

$$
\frac{`{python} f"{n * 1000:,}"`}{`{python} 1e-05`} = `{python} r"\alpha"`
$$
"""
    page = quarto(site, prose).published()
    assert symbols(page) == ["0.913", "r=91%±x12", "12,0001×10−5=α"]
    assert re.search(r"<msup><mi>x</mi><mn>12</mn></msup>", page.prose)
    assert site.warnings() == []


def test_two_computed_prices_are_no_formula(site):
    page = quarto(site, "From $`{python} n` to $`{python} n + 1`.").published()
    assert "From $12 to $13." in page.text


def test_raw_html_has_its_values(site):
    prose = '<div>Of `{python} name`: <img src="https://b.test/a.png" alt="`{python} n`"></div>'
    page = Page(quarto(site, prose).published().prose)
    assert "Of ridge & co:" in page.text
    assert page.all("img")[0]["alt"] == "12"


def test_an_expression_that_stays_text_gets_a_warning(site):
    quarto(site, '<b style="width: `{python} n`px">a</b>', "subtitle: Of `{python} n`").pin()
    assert sorted(message.partition(" is not")[0] for _, message in site.warnings()) == [
        "an inline expression in `subtitle`",
        "an inline expression in this attribute",
    ]


def test_a_failing_expression_is_reported_where_it_stands(site):
    problem = quarto(site, "Text.", "title: Of `{python} missing`").problem("script-failed")
    assert problem.line == 2


def test_saved_outputs_have_no_value_for_a_formula(site):
    site.notebook("md:---\nrun: false\n---", ("n = 2", []), "md:So $x = `{python} n`$.")
    assert "$x = `{python} n`$" in site.published().text
    assert ("dropped-output", "the value of an inline expression is left out") in site.warnings()


def test_an_expression_with_no_value_is_not_taken_for_a_word(site):
    site.notebook("md:---\nrun: false\n---", ("n = 2", []), "md:There are `{python} n`.")
    assert "There are {python} n." in site.published().text


def test_the_digits_of_an_expression_are_no_numbers_of_the_prose():
    text = b"---\ntitle: Top 7 `{python} x[25]`\n---\n$3 = `{python} x[31]`$ [a](b/`{python} c`)"
    document = read_document("a.qmd", text)
    assert [p.text for p in document.passages] == [f"Top 7 {OPAQUE}", f"3 = {OPAQUE} a"]
    found = [text[node.start : node.end].decode() for node in document.inline]
    assert found == ["`{python} x[31]`", "`{python} c`", "`{python} x[25]`"]


def test_plain_markdown_runs_no_expression():
    text = b"---\ntitle: A `{python} x`\n---\n[a](`{python} c`)"
    document = read_document("a.md", text)
    assert (document.inline, document.title.plain()) == ((), "A `{python} x`")
