"""Citations and cross-references."""

import pytest

BIB = r"""
@article{moller19, author = {M{\o}ller, Ane and Li, Bo}, title = {On {Gulls} <b>},
  journal = {Birds}, year = 2019, volume = 12, pages = {345--367}, doi = {10.1000/xyz}}
@book{ode21, author = {Ode, A. and Bee, B. and Cee, C.}, title = {Terns}, year = {2021}}
@book{ode21b, author = {Ode, A. and Dee, D. and Eff, F.}, title = {More terns}, year = {2021}}
@book{unused, author = {Never, N.}, title = {Uncited}, year = {1999}}
"""


@pytest.fixture
def cite(site):
    site.write({"posts/refs.bib": BIB})
    return lambda prose: site.post(prose, "x = 1", "bibliography: refs.bib")


def test_works_are_cited_and_listed_and_their_numbers_are_no_results(cite):
    site = cite(
        "As @moller19 found [see @ode21, p. 345; @ode21b], and again [-@moller19]. Mail "
        "a@b.test, `@code`, \\@me."
    )
    text = site.published().text
    assert (
        "As Møller and Li (2019) found (see Ode et al. 2021a, p. 345; Ode et al. 2021b), "
        "and again (2019)." in text
    )
    assert (
        "Ane Møller, Bo Li. 2019. On Gulls <b>. Birds, 12, 345–367. https://doi.org/10.1000/xyz"
        in text
    )
    assert "Uncited" not in text and site.accounts() == []
    site.replace("posts/refs.bib", "{Terns}", "{Skuas}")
    assert "Skuas" in site.published().text


def test_an_unknown_key_names_the_nearest(cite):
    assert cite("See [@moler19].").problem("broken-link").help == "did you mean `moller19`?"


def test_bad_bibtex_is_reported_at_its_line(cite):
    problem = (
        cite("[@a]")
        .write({"posts/refs.bib": "@book{a,\n title = {x}\n year = 1}"})
        .problem("bad-input")
    )
    assert (problem.file, problem.line) == ("posts/refs.bib", 3)


def test_without_a_bibliography_a_handle_is_text(site):
    site.post("Thanks, @ann [@bo].", front="bibliography: gone.bib").build()
    assert "Thanks, @ann [@bo]." in site.page().text
    assert [code for code, _ in site.warnings()] == ["skipped-file"]


LABELLED = r"""
See @fig-map, @tbl-sizes, @eq-sum, @sec-end, \eqref{eq:b}, \ref{eq:b} and $\eqref{eq-sum}$.

![A map](map.png){#fig-map width=50%}

| a |
|---|
| b |

: Sizes {#tbl-sizes}

$$ a + b $$ {#eq-sum}

\begin{equation} b \label{eq:b} \end{equation}

## The end {#sec-end}
"""


def test_references_lead_forwards_to_their_labels(site):
    page = site.write({"posts/map.png": "x"}).post(LABELLED).published()
    assert "See Figure 1, Table 1, Equation 1, The end, (2), 2 and (1)." in page.text
    assert "Figure 1. A map" in page.text and "Table 1. Sizes" in page.text and "{" not in page.text
    ids = {attrs.get("id") for _, attrs in page.tags}
    assert {a["href"][1:] for a in page.all("a") if a["href"].startswith("#")} <= ids
    site.replace("posts/a.md", "@fig-map", "@fig-mpa")
    assert site.problem("broken-link").help == "did you mean `fig-map`?"
