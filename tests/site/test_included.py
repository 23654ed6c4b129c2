"""Pelican's `{% notebook %}`."""

import pytest

from tests.conftest import notebook

CELLS = (
    "md:# Its own title",
    "rate = 0.4162",
    "print('loss:', rate)",
    "md:The loss is 0.416.",
    "1 / 0",
)
PAGE = "fit.html"


def blog(site, body, cells=CELLS):
    return site.write(
        {
            "site.toml": 'from = "pelican"\nurl = "https://a.test/"',
            "posts/a.md": f"Title: Fit\nDate: 2020-01-01\n\n{body}\n",
            "posts/downloads/fit.ipynb": notebook(*cells),
        }
    )


def test_its_range_of_cells_stands_in_the_post_and_those_above_run_unseen(site):
    body = "Before, [see][1].\n{% notebook fit.ipynb cells[2:-1] %}\nAfter.\n\n[1]: https://b.test/"
    page = blog(site, body).published(PAGE)
    text = page.text
    assert text.index("Before, see.") < text.index("loss: 0.4162") < text.index("The loss is 0.416")
    assert "After." in text and "rate = " not in text and "own title" not in text
    assert site.warnings() == [] and "fit/fit.ipynb" in site.files()
    assert site.cli("check", "--downloads").status == 0


def test_a_drift_is_reported_and_mended_in_each_file(site):
    body = "{% notebook fit.ipynb cells[1:3] %}\n\nSo the loss is 0.4162.\n\n"
    blog(site, body + "{% notebook fit.ipynb cells[3:4] %}").published(PAGE)
    site.replace("posts/downloads/fit.ipynb", "0.4162", "0.4273")
    drifts = [str(p.where) for p in site.check().problems if p.code == "drift"]
    assert drifts == ["posts/a.md:6:16", "posts/downloads/fit.ipynb:cell 4:1:13"]
    assert "+++ posts/downloads/fit.ipynb" in site.cli("fix").text
    text = site.published(PAGE).text
    assert "So the loss is 0.4273" in text and "The loss is 0.427" in text


def test_a_failing_cell_is_reported_in_the_notebook(site):
    problem = blog(site, "{% notebook fit.ipynb %}").problem("script-failed")
    assert problem.where.row == "posts/downloads/fit.ipynb:cell 5:1"


def test_saved_outputs_are_checked_too(site):
    blog(
        site,
        "{% notebook fit.ipynb %}",
        [("print(x)", ["loss: 0.4162\n"]), "md:The loss is 0.461."],
    )
    site.replace("site.toml", "url", "run = false\nurl")
    assert site.problem().cell == 2


@pytest.mark.parametrize("tag", ["other.ipynb", "fit.ipynb cells[:1]"])
def test_a_tag_that_cannot_be_followed_is_a_warning(site, tag):
    blog(site, f"{{% notebook fit.ipynb cells[:1] %}}\n\n{{% notebook {tag} %}}").build()
    assert [warning.line for warning in site.check().warnings] == [6]


@pytest.mark.parametrize(
    ("name", "words"), [("fti.ipynb", "did you mean `fit.ipynb`"), ("../../../x.ipynb", "posts/")]
)
def test_a_notebook_that_is_not_there(site, name, words):
    problem = blog(site, f"{{% notebook {name} %}}").problem("bad-input")
    assert problem.line == 4 and words in problem.help


def test_a_tag_in_a_listing_is_text(site):
    assert "{% notebook x %}" in blog(site, "```\n{% notebook x %}\n```").published(PAGE).text
