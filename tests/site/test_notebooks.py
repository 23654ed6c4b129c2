"""Notebooks, Quarto documents and `# %%` scripts as posts."""

import base64
import io
import json
import subprocess
import sys
import zipfile

import nbformat
import pytest
from PIL import Image


def png(width=8, height=4):
    buffer = io.BytesIO()
    Image.new("RGB", (width, height)).save(buffer, "PNG")
    return base64.b64encode(buffer.getvalue()).decode()


CODE = 'accuracy = 0.8451\nprint(f"accuracy {accuracy:.3f}")'
PROSE = "The accuracy is 0.845."
FORMS = {
    "qmd": f"---\ntitle: T\n---\n\n```{{python}}\n{CODE}\n```\n\n{PROSE}\n",
    "py": f"# ---\n# title: T\n# ---\n\n# %%\n{CODE}\n\n# %% [markdown]\n# {PROSE}\n",
}


@pytest.mark.parametrize("kind", ["ipynb", "qmd", "py"])
def test_each_format_is_checked_fixed_and_downloaded(site, kind):
    path = f"posts/a.{kind}"
    site.notebook("md:---\ntitle: T\n---", CODE, f"md:{PROSE}")
    if kind != "ipynb":
        (site.root / "posts/a.ipynb").unlink()
        site.write({path: FORMS[kind]})
    page = site.published()
    assert "<h1>T</h1>" in page.html and "accuracy 0.845" in page.text
    assert site.accounts() == [("0.845", "traced")]
    with zipfile.ZipFile(site.root / "public/posts/a/a.zip") as archive:
        assert archive.read(path) == (site.root / path).read_bytes()
    assert site.check(downloads=True).notes[-1].startswith("downloads: 1 of 1")

    site.replace(path, "The accuracy", "Now the accuracy")
    assert site.ran() == []
    site.pin().replace(path, "0.8451", "0.9123")
    before = site.read(path)
    assert site.problem("drift") and site.pytest().status == 1
    site.cli("fix")
    assert site.read(path) == before.replace("is 0.845", "is 0.912")
    site.pin().build()


def test_without_formats_a_notebook_is_named_and_not_published(site):
    site.write({"site.toml": ""}).notebook("1")
    [warning] = [w for w in site.build().warnings if w.code == "skipped-file"]
    assert 'formats = ["md", "ipynb"]' in warning.help
    assert "posts/a/index.html" not in site.files()


def test_a_save_in_jupyter_runs_nothing_and_the_file_is_never_rewritten(site):
    site.notebook(CODE).pin()
    saved = nbformat.read(site.root / "posts/a.ipynb", 4)
    saved.cells[0].execution_count = 7
    saved.cells[0].outputs = [nbformat.v4.new_output("stream", text="stale")]
    nbformat.write(saved, site.root / "posts/a.ipynb")
    before = site.read("posts/a.ipynb")
    assert site.build().ran == ()
    assert "stale" not in site.page().text and site.read("posts/a.ipynb") == before


def test_cells_have_ipythons_meaning(site):
    site.write({"posts/x.txt": "beside", "posts/mine.py": "X = 'imported'"}).notebook(
        "%matplotlib inline\nimport asyncio, mine\nopen('x.txt').read()",
        "'quiet' + 'ly';",
        "print('o' + 'ne'); display('t' + 'wo'); print('th' + 'ree')",
        "%%capture\nprint('cap' + 'tured')",
        "await asyncio.sleep(0, mine.X)",
        "from IPython.display import clear_output\nprint('go' + 'ne'); clear_output(); _",
        "handle = display('ol' + 'd', display_id=True); handle.update('ne' + 'w')",
        "!echo from a shell",
    )
    assert site.printed() == [
        "'beside'",
        "one",
        "'two'",
        "three",
        "'imported'",
        "'imported'",
        "'new'",
        "from a shell",
    ]
    assert site.write({"posts/x.txt": "other"}).ran() == ["posts/a.ipynb"]


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("x = 1\n1 / 0", 2, "ZeroDivisionError"),
        ("x = 1\nx = (", 2, "SyntaxError"),
        ("%nothing", 1, "not found"),
    ],
)
def test_a_failure_is_reported_at_its_cell_and_line(site, code, line, message, fresh):
    [problem] = site.notebook("md:Text", "y = 1", code, "print(2)").check(fresh=fresh).problems
    assert (problem.code, problem.cell, problem.line) == ("script-failed", 3, line)
    assert message in problem.message


def test_a_figure_that_cannot_be_drawn_fails_its_cell(site):
    site.notebook("import matplotlib.pyplot as plt\nplt.title(r'$\\nope$');")
    assert site.problem("script-failed").cell == 1


@pytest.mark.parametrize(
    "line",
    ["!pip install nothing", "%pip install nothing", "!{sys.executable} -m pip install -q nothing"],
)
def test_nothing_is_installed(site, line):
    site.notebook(f"import sys\n{line}\nprint('on')")
    assert site.printed() == ["on"]
    assert site.warnings() == [("unsupported", "a command that installs packages is not run")]


@pytest.mark.parametrize(("front", "language"), [("run: false", "python"), ("title: T", "R")])
def test_saved_outputs_are_published_and_the_page_says_so(site, front, language):
    cells = f"md:---\n{front}\n---", ("never(run)", ["accuracy 0.845\n"]), f"md:{PROSE}"
    page = site.notebook(*cells, language=language).published()
    assert "saved output" in page.text and "accuracy 0.845" in page.text
    assert site.accounts() == [("0.845", "traced")]
    site.replace("posts/a.ipynb", "accuracy 0.845\\n", "accuracy 0.912\\n")
    assert site.problem("drift").cell == 3


QUARTO = """
---
title: T
categories: [Birds]
---

See @fig-line and @tbl-small. It is `{python} 6 * 7`.

```{python}
#| echo: true
#| code-fold: true
#| label: fig-line
#| fig-cap: A *line*
#| fig-alt: Rising
import matplotlib.pyplot as plt
plt.plot([1, 2])
```

```{python}
#| label: tbl-small
#| tbl-cap: Small
import pandas
pandas.DataFrame({"a": [1]})
```

```{python}
#| include: false
print("UN" + "SEEN")
```

```{python}
#| eval: false
#| echo: true
never()
```

```{python}
#| error: true
#| warning: false
#| column: margin
import warnings
warnings.warn("quiet")
1 / 0
```

::: {.callout-tip}
## Try it
Inside.
:::
"""


def test_quartos_options(site):
    site.notebook(path="posts/b.ipynb").write(
        {"posts/a.qmd": QUARTO, "posts/_metadata.yml": "author: Ann\nexecute:\n  echo: false\n"}
    )
    page = site.published()
    assert "See Figure 1 and Table 1. It is 42." in page.text
    assert "Figure 1. A line" in page.text and "Table 1. Small" in page.text and "Ann" in page.text
    assert [image["alt"] for image in page.all("img")] == ["Rising"]
    assert page.prose.count('<details class="fold">') == 1
    assert "never()" in page.text and "ZeroDivisionError" in page.text
    assert not any(word in page.prose for word in ("UNSEEN", "pandas", "#|", "Line2D", ":::"))
    assert '<p class="label">Try it</p>' in page.html and "tags/birds/index.html" in site.files()
    assert site.warnings() == [
        ("unsupported", "the cell option `column` is not understood, and is passed over")
    ]
    site.write({"posts/_metadata.yml": "author: Bo"})
    assert site.build().ran == () and "Bo" in site.page().text


def test_jupyter_books_tags(site):
    def tagged(tag, word):
        return {
            "cell_type": "code",
            "source": f"print('{word}'.upper())",
            "outputs": [],
            "metadata": {"tags": [tag]},
        }

    tags = {"remove-input": "aa", "remove-output": "bb", "remove-cell": "cc", "hide-output": "dd"}
    page = site.notebook(*(tagged(*item) for item in tags.items())).published()
    shown = [
        word
        for word in "aa AA bb BB cc CC dd DD".split()
        if word in page.prose.replace("class", "")
    ]
    assert shown == ["AA", "bb", "dd", "DD"] and page.prose.count("<details") == 1


def test_attachments_sizes_and_links_between_notebooks(site):
    text = {
        "cell_type": "markdown",
        "source": "![pasted](attachment:i.png) [b](b.ipynb) [up](#My-Title)\n\n## My Title",
        "attachments": {"i.png": {"image/png": png()}},
    }
    image = (
        f"import base64, IPython.display as d\nd.Image(base64.b64decode({png(200, 100)!r}), "
        f"width=50)"
    )
    page = site.notebook(text, image).notebook("md:B", path="posts/b.ipynb").published()
    pasted, shown = page.all("img")
    assert (site.root / "public/posts/a" / pasted["src"]).read_bytes() == base64.b64decode(png())
    assert (shown["width"], shown["height"]) == ("50", "25")
    assert 'href="../../posts/b/index.html"' in page.prose and 'href="#my-title"' in page.prose
    site.replace("posts/a.ipynb", "attachment:i.png", "attachment:j.png")
    assert "j.png" in site.problem("broken-link").message


def test_a_site_without_notebooks_imports_no_ipython(site):
    site.post("```python run\nimport sys\nprint('IPython' in sys.modules)\n```")
    assert site.printed() == ["False"]
    program = "import pinpress, sys; pinpress.build(fresh=True); print('IPython' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", program], cwd=site.root, text=True)
        == "False\n"
    )


def test_a_forked_notebook_shows_what_a_fresh_one_does(site):
    site.notebook(
        "import pandas as pd, matplotlib.pyplot as plt\npd.DataFrame([range(30)])",
        "plt.plot([1, 2]); plt.show(); print('between'); plt.plot([2, 1])",
    ).published()
    forked = site.files()
    site.build(fresh=True)
    assert site.files() == forked and len(site.page().all("img")) == 2


def test_new_starts_a_notebook_that_jupyter_accepts(site):
    assert site.cli("new", "--notebook", "Two birds").status == 0
    nbformat.validate(json.loads(site.read("posts/two-birds.ipynb")))
