"""Writes the same posts in each tool's own form."""

import json
import random
import re
import shutil
from collections.abc import Mapping
from datetime import date, timedelta
from pathlib import Path
from typing import Literal

Form = Literal["prose", "code", "notebooks"]
WORDS = """the a of and to in model data loss weight step curve test small large learns fits
falls rises because while every each simple honest result error line point cloud""".split()
FOLDERS = {
    "pinpress": "posts",
    "mkdocs": "docs",
    "quarto": "posts",
    "nbconvert": "posts",
    "pelican": "content",
    "hugo": "content/posts",
}
CONFIG = {
    "pinpress": {
        "site.toml": 'title = "Bench"\nurl = "https://example.org/"\nformats = ["md", "ipynb"]\n'
    },
    "nbconvert": {},
    "mkdocs": {
        "mkdocs.yml": "site_name: Bench\nplugins: [markdown-exec]\n"
        "markdown_extensions: [pymdownx.superfences]\n",
        "docs/index.md": "# Bench\n",
    },
    "quarto": {
        "_quarto.yml": "project:\n  type: website\n"
        "execute:\n  enabled: true\n  freeze: auto\n  cache: true\n",
        "index.qmd": "---\ntitle: Bench\nlisting:\n  contents: posts\n---\n",
    },
    "pelican": {
        "pelicanconf.py": 'SITENAME = "Bench"\nSITEURL = "https://example.org"\n'
        'PATH = "content"\nTIMEZONE = "UTC"\nFEED_MAX_ITEMS = 20\n'
    },
    "hugo": {
        "hugo.toml": 'baseURL = "https://example.org/"\n'
        'title = "Bench"\n[services.rss]\nlimit = 20\n',
        "layouts/_default/single.html": "<!doctype html><title>{{ .Title }}</title><h1>{{"
        " .Title }}</h1>{{ .ReadingTime }}{{ .TableOfContents"
        " }}{{ .Content }}{{ with .Prev }}<a href={{ .RelPermalink }}>{{ .Title }}</a>{{ end }}",
        "layouts/_default/list.html": "<!doctype html><title>{{ .Title }}</title>{{ range .Pages"
        " }}<a href={{ .RelPermalink }}>{{ .Title }}</a>{{ end }}",
    },
}
CODE = """import matplotlib.pyplot as plt
import numpy as np

x = np.random.default_rng({seed}).normal(size=2000).cumsum()
print("edition 0, mean", round(x.mean(), 3))
plt.figure()
plt.plot(x)
"""
# markdown-exec shows what a block prints, so the plot has to be printed.
PRINT_PLOT = (
    "import io\nsvg = io.StringIO()\nplt.savefig(svg,"
    ' format="svg")\nplt.close()\nprint(svg.getvalue())\n'
)


def prose(rng: random.Random, size: int, *, numbers: bool) -> str:
    """Sections of paragraphs, with emphasis, a link, a list and, if wanted, numbers and a sum."""

    def sentence() -> str:
        return " ".join(rng.choices(WORDS, k=rng.randint(8, 18))).capitalize() + "."

    text = ""
    while len(text) < size:
        a, b = rng.randint(11, 99), rng.randint(11, 99)
        figures = f"It reached {rng.random():.3f} in {a} runs, and {a} + {b} = {a + b}." * numbers
        text += f"## {sentence()[:30]}\n\n{sentence()} *{sentence()}* {sentence()} {sentence()}\n\n"
        text += (
            f"{sentence()} [A link](https://example.org/) and `code`. {figures} {sentence()}\n\n"
        )
        text += f"- {sentence()}\n- **{sentence()}**\n\n{sentence()} {sentence()} {sentence()}\n\n"
    return text[: text.rindex(" ", 0, size)] + "\n"


def notebook(*cells: tuple[str, str]) -> str:
    """Each cell is its type and its text."""
    unrun: dict[str, object] = {"execution_count": None, "outputs": []}
    written = [
        {"cell_type": kind, "metadata": {}, "source": text, **(unrun if kind == "code" else {})}
        for kind, text in cells
    ]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    whole = {"cells": written, "metadata": {"kernelspec": kernel}, "nbformat": 4}
    return json.dumps(whole | {"nbformat_minor": 4})


def write_files(root: Path, files: Mapping[str, str]) -> None:
    shutil.rmtree(root, ignore_errors=True)
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")


def write_site(root: Path, tool: str, count: int, size: int, form: Form) -> None:
    files = dict(CONFIG[tool])
    for n in range(count):
        rng = random.Random(n)
        fields = {
            "title": f"Post {n}",
            "date": date(2000, 1, 1) + timedelta(n),
            "tags": f"t{n % 20}",
        }
        if tool != "pelican":
            fields["tags"] = f"[{fields['tags']}]"
        head = "".join(f"{key}: {value}\n" for key, value in fields.items())
        body = prose(rng, size, numbers=form == "prose")
        if form == "notebooks":
            cells = ("raw", f"---\n{head}---"), ("markdown", body), ("code", CODE.format(seed=n))
            files[f"posts/p{n}.ipynb"] = notebook(*cells)
            continue
        if form == "code":
            script = CODE.format(seed=n)
            opening = {
                "pinpress": "python run",
                "quarto": "{python}",
                "mkdocs": 'python exec="on" html="on" source="above"',
            }[tool]
            body += f"\n```{opening}\n{script}{PRINT_PLOT * (tool == 'mkdocs')}```\n"
        name = f"{FOLDERS[tool]}/p{n}.{'qmd' if tool == 'quarto' else 'md'}"
        files[name] = f"{head}\n{body}" if tool == "pelican" else f"---\n{head}---\n\n{body}"
    write_files(root, files)


def edit_prose(root: Path, tool: str, post: int) -> str:
    [path] = root.glob(f"{FOLDERS[tool]}/p{post}.*md")
    text = path.read_text("utf-8")
    added = f"One {'more ' * (text.count('more sentence') + 1)}sentence."
    path.write_text(f"{text}\n{added}\n", "utf-8")
    return added


def edit_script(root: Path, tool: str, post: int) -> str:
    """Changes the plot and not the output, so that pinpress has no cause to ask for a new pin."""
    [path] = root.glob(f"{FOLDERS[tool]}/p{post}.*md")
    text = path.read_text("utf-8")
    title = f"edited{' again' * text.count('plt.title')}"
    edited = re.sub(r"plt\.plot\(x\)(\nplt\.title.*)*", rf'\g<0>\nplt.title("{title}")', text)
    path.write_text(edited, "utf-8")
    return title
