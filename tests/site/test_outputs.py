"""Output and syntax that other tools make."""

import pytest

from tests.conftest import posix

SAVED = "md:---\nrun: false\n---"
QUARTO = {"site.toml": 'formats = ["qmd"]\nurl = "https://a.test/"'}


def cell(code, front=""):
    return {"posts/a.qmd": f"---\ntitle: T\n{front}\n---\n```{{python}}\n{code}\n```\n"} | QUARTO


def test_a_quarto_file_that_is_not_run_says_that_it_has_no_output(site):
    page = site.write(cell("print(1)", "run: false")).published()
    assert [code for code, _ in site.warnings()] == ["dropped-output"]
    assert "saved output" not in page.text


@pytest.mark.parametrize(
    "form",
    [
        {"application/vnd.microsoft.datawrangler.viewer.v0+json": {}, "text/plain": "loss 0.4162"},
        {"application/vnd.google.colaboratory.intrinsic+json": {}, "text/plain": "'loss 0.4162'"},
        {"text/html": "<dl class=dl-inline><dt>loss</dt><dd>0.4162</dd><dt>n</dt><dd>7</dd></dl>"},
        {"text/html": "<ol class=list-inline><li>0.4162</li><li>7</li></ol>"},
    ],
)
def test_it_is_shown_and_checked(site, form):
    page = site.notebook(SAVED, ("loss", [form]), "md:The loss is 0.416.").published()
    assert "0.4162" in page.prose and "<ol" not in page.prose
    assert site.accounts() == [("0.416", "traced")] and site.warnings() == []


def test_a_format_2_snapshot_that_kept_less_of_an_output_still_holds(site):
    form = {"application/vnd.x+json": {}, "text/plain": "loss 0.4162"}
    site.notebook(SAVED, ("loss", ["rows: 12\n", form]))
    site.write(
        {
            "posts/a.pins": "pinpress snapshot, format 2\n\n"
            "[output post]\n| rows: 12\n\n[ties]\n\nend\n"
        }
    )
    assert site.codes() == []
    site.replace("posts/a.pins", "12", "13")
    assert site.codes() == ["output-changed"]


def test_printed_markdown_and_inline_values(site):
    code = "#| output: asis\nfrom IPython.display import *\nprint('**bold**')"
    site.write(cell(code))
    site.write(
        {
            "posts/a.qmd": site.read("posts/a.qmd")
            + "So `{python} Math('x')`, `{python} HTML('<i>y</i>')`."
        }
    )
    prose = site.published().prose
    assert "<strong>bold</strong>" in prose and "<mi>x</mi></math>, <i>y</i>." in prose


@pytest.mark.parametrize(
    ("cells", "shown"),
    [
        (['md:# "Quoted" words\n- toc: true'], "<h1>&#34;Quoted&#34; words</h1>"),
        (['md:# "All quoted"\n- toc: true'], "<h1>All quoted</h1>"),
        (["md:Take df$b and df$c_d."], "Take df$b and df$c_d."),
        (["md:Take a$x + y$b."], "Take a$x + y$b."),
        (["md:The n$x$th, and $a + b$s."], "<mi>x</mi></math>th, and <math"),
        (
            ["md:::: {.callout-tip collapse=true}\nx\n:::"],
            '<details class="callout tip">\n<summary class="label">Tip',
        ),
        (["md:[a](b.ipynb#Last-Step)"], 'b/index.html#Last-Step"'),
    ],
)
def test_as_in_jupyter_and_quarto(site, cells, shown):
    site.notebook("md:x\n\n## Last Step", path="posts/b.ipynb")
    assert shown in site.notebook(*cells).published().html
    assert 'id="Last-Step"' in site.page("posts/b/index.html").html


def test_an_attached_image_with_a_space_in_its_name(site):
    svg = {"image/svg+xml": '<svg xmlns="http://www.w3.org/2000/svg"/>'}
    held = {"source": "![a](attachment:my shot (1).svg)", "attachments": {"my shot (1).svg": svg}}
    assert "/attachment-" in site.notebook({"cell_type": "markdown"} | held).published().prose


def test_an_address_among_a_bibliographys_entries_is_no_entry(site):
    works = "Ask ann@example.org.\n@book{a, title = {T}, year = 2020, note = {bo@example.org}}"
    page = site.write({"posts/w.bib": works}).post("x", front="bibliography: w.bib\nnocite: '@*'")
    assert "bo@example.org" in page.published().text


def test_a_bibliography_is_parsed_once_for_all_its_posts(site, monkeypatch):
    from pinpress.site.content import bibtex

    parsed, parse = [], bibtex._parsed
    monkeypatch.setattr(bibtex, "_parsed", lambda source: parsed.append(1) or parse(source))
    site.write({f"posts/{name}.md": "---\nbibliography: w.bib\n---\n@a" for name in "ab"})
    for year in (2020, 2021):
        site.write({"posts/w.bib": f"@book{{a, title = {{T}}, year = {year}}}"}).build()
        assert str(year) in site.page().text
    assert len(parsed) == 2


@posix
@pytest.mark.parametrize(
    ("command", "path"),
    [
        (". ./.en* && echo $X", "posts/.env"),
        ("cat b.*b", "posts/b.ipynb"),
        ("sh run.sh", "posts/b.md"),
    ],
)
def test_what_a_child_program_reads_unseen_is_heeded(site, command, path):
    site.write({"site.toml": 'formats = ["qmd"]', path: "X=one", "posts/run.sh": "cat *.md"})
    site.write(cell(f"!{command}")).pin().build()
    if path != "posts/b.md":
        site.replace("posts/a.qmd", "title: T", "title: U")
    assert site.ran() == []
    assert site.write({path: "X=two"}).codes() == ["output-changed"]


def test_fix_leaves_a_read_only_file_alone(site):
    site.post("It is [0.42](=s.x).", "x = 0.51")
    (site.root / "posts/a.md").chmod(0o444)
    assert "posts/a.md:1:1: error[bad-input]: the file is read-only" in site.cli("fix").text
    assert "0.42" in site.read("posts/a.md")


def test_a_failed_write_names_its_file(site, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert "posts/a.pins:1:1: error" in site.post("x", "x = 1").cli("pin").text


def test_a_failing_cell_is_the_only_problem_and_its_label_is_not_missed(site):
    site.write(cell("#| label: fig-x\n1 / 0"))
    site.write({"posts/a.qmd": site.read("posts/a.qmd") + "See @fig-x, @fig-x-1 and @fig-y."})
    messages = [problem.message for problem in site.check().problems]
    assert messages == ["ZeroDivisionError: division by zero", "nothing has the label `fig-y`"]


def test_an_interactive_chart_keeps_its_caption_and_label(site):
    code = "#| label: fig-x\n#| fig-cap: Rents\n%%html\n<script></script>"
    site.write(cell(code, "interactive: true"))
    page = site.write({"posts/a.qmd": site.read("posts/a.qmd") + "See @fig-x."}).published()
    assert "Figure 1. Rents" in page.text and 'href="#fig-x"' in page.prose
