"""pinpress against what ipykernel shows, what Pandoc cites, and what jupytext writes."""

import json
import re

import pytest

from pinpress.documents.reading import read_document
from tests.conftest import Page, notebook
from tests.originals import samples
from tests.originals.test_generators import RECORDS


def cells_shown(page):
    cells = re.split(r'<div class="cell"', page.prose)[1:]
    return [re.sub(r"(?s)^.*?</pre>", "", cell) for cell in cells]


def test_a_notebook_shows_what_ipykernel_shows_and_all_of_it_can_be_quoted(site):
    numbers = [number for _, number in samples.CELLS if number]
    cells = [
        {"cell_type": "code", "source": code, "outputs": outputs, "execution_count": None}
        for (code, _), outputs in zip(samples.CELLS, RECORDS["ipykernel"], strict=True)
    ]
    cells[-1]["metadata"] = {"tags": ["raises-exception"]}
    saved = site.notebook("md:---\nrun: false\n---", *cells).published()
    assert "object>" not in saved.text
    run = site.notebook(*cells).published()
    assert cells_shown(run) == cells_shown(saved) and len(cells_shown(run)) == len(cells)
    for cell, (_, number) in zip(cells_shown(run), samples.CELLS, strict=True):
        assert number in Page(cell).text
    site.notebook(*cells, "md:" + "\n\n".join(f"The loss is {number}." for number in numbers))
    found = site.check().numbers
    assert [n.text for n in found if n.account in ("traced", "unsure")] == numbers


def paragraphs(site):
    site.build()
    prose = re.sub(r'(?s)<span class="sidenote.*?</span>', "", site.page().prose)
    return [Page(text).text for text in re.findall(r"(?s)<p>(.*?)</p>", prose)]


def test_citations_are_pandocs(site):
    text = "\n\n".join([f"---\n{samples.FRONT}\n---", *samples.CITATIONS])
    site.write({"posts/a.md": text, "posts/works.bib": samples.BIBLIOGRAPHY})
    # Pandoc's default style drops the "p.". Here a place stays as it was typed.
    cited = [text.replace("p. ", "") for text in paragraphs(site) if "“" not in text]
    assert [t for t in cited if t.endswith(("so.", ").", "org."))] == RECORDS["pandoc"]["citations"]
    assert re.findall(r'id="ref-(\w+)"', site.page().html) == RECORDS["pandoc"]["works"]
    assert "Skuas. Seabird Days." in site.page().text


def test_cross_references_are_quartos(site):
    text = "\n\n".join([*samples.REFERENCES, samples.LABELLED])
    site.write({"site.toml": 'formats = ["qmd"]', "posts/a.qmd": text, "posts/map.png": "x"})
    assert paragraphs(site)[: len(samples.REFERENCES)] == RECORDS["pandoc"]["references"]


def test_a_percent_file_has_the_cells_that_jupytext_made_it_from():
    document = read_document("a.py", RECORDS["jupytext"].encode())
    code = [text for kind, text in samples.PERCENT if kind == "code"]
    assert [cell.code for cell in document.cells] == code
    assert document.title.plain() == "T" and document.tree.plain() == "A titleSome text."


@pytest.mark.parametrize("place", ["source", "output"])
def test_half_a_surrogate_pair_is_shown_as_a_replacement_character(site, place):
    cells = (
        ["md:a HALF 1.5 \U0001f600"] if place == "source" else [("x", ["a HALF 1.5 \U0001f600"])]
    )
    data = notebook("md:---\nrun: false\nnumbers: lenient\n---", *cells).replace(
        b"HALF", rb"\ud83d"
    )
    assert json.loads(data)
    page = site.notebook().write({"posts/a.ipynb": data}).published()
    assert "a \ufffd 1.5 \U0001f600" in page.text
