"""Asks the real tools what they make of `sites`, `cases` and `samples`, and writes `records.json`.

    python -m tests.originals.record [NAME…]

It needs jekyll (with jekyll-redirect-from), hugo and quarto on the path, and in its own environment
pelican[markdown], pelican-jupyter, ipykernel, nbclient, jupytext and pandas. Pandoc is Quarto's.
"""

import base64
import json
import os
import re
import subprocess
import sys
import tempfile
from html import unescape
from importlib.metadata import version
from pathlib import Path

import jupytext
import nbclient
from nbformat import v4

from tests.originals import samples
from tests.originals.cases import CASES
from tests.originals.sites import SITES, content, files_of, generator_of, mark

TAG = '<i class="quarto-category">%s</i>'
# Themes that show a page's text and tags, and list nothing.
SET_UP = {
    "jekyll": {
        "_config.yml": "plugins: [jekyll-redirect-from]\n"
        "defaults: [{scope: {path: ''}, values: {layout: bare}}]",
        "_layouts/bare.html": "{{content}}{% for t in page.tags %}"
        + TAG % "{{t}}"
        + "{% endfor %}",
    },
    "hugo": {
        "hugo.toml": 'baseURL = "https://a.test/"',
        "layouts/single.html": "{{.Content}}{{range .Params.tags}}" + TAG % "{{.}}" + "{{end}}",
    },
    "pelican": {
        "pelicanconf.py": "from pelican_jupyter import markup\nPLUGINS = [markup]\n"
        # Its rules for metadata run as they are. Its HTML needs an nbconvert of 2019.
        "markup.get_html_from_filepath = lambda path, **_: (open(path).read(), {})\n"
        "IPYNB_SKIP_CSS, IPYNB_GENERATE_SUMMARY = True, False\n"
        "MARKUP = ('md', 'ipynb')\nIPYNB_MARKUP_USE_FIRST_CELL = True\n"
        "THEME = 'simple'\nTHEME_TEMPLATES_OVERRIDES = ['own']\nTIMEZONE = 'UTC'",
        "own/index.html": "",
        "own/page.html": "{{page.content}}",
        "own/article.html": "{{article.content}}{% for t in article.tags %}"
        + TAG % "{{t}}"
        + "{% endfor %}",
    },
    "quarto": {},
}
BUILD = {
    "jekyll": ["jekyll", "build", "-d", "out"],
    "hugo": ["hugo", "-d", "out"],
    "pelican": [sys.executable, "-m", "pelican", "content", "-o", "out"],
    "quarto": ["quarto", "render", "--no-execute"],
}


def run(folder, *command):
    environment = os.environ | {"TZ": "UTC", "LANG": "C.UTF-8"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    print(done.stderr, file=sys.stderr)
    return done.stdout


def put(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "utf-8")


def site(name, folder):
    generator, files = generator_of(name), {path: content(name, path) for path in files_of(name)}
    put(folder, files)
    put(
        folder, {path: f"{text}\n{files.get(path, '')}" for path, text in SET_UP[generator].items()}
    )
    run(folder, *BUILD[generator])
    found = {"pages": {}, "tags": {}, "redirects": []}
    for file in sorted((folder / "out").rglob("*.html")):
        html, address = file.read_text("utf-8"), file.relative_to(folder / "out").as_posix()
        for source in (path for path in files if mark(path) in html):
            found["pages"][source] = address
            if tags := re.findall(r'class="quarto-category">(.*?)<', html):
                found["tags"][source] = tags
        if re.search(r'http-equiv="refresh"|var redirects', html):
            found["redirects"].append(address)
    return found


def kernel(folder):
    """As a front end shows it: with each update and `clear_output` carried out."""
    notebook = v4.new_notebook(cells=[v4.new_code_cell(code) for code, _ in samples.CELLS])
    nbclient.execute(notebook, cwd=folder, allow_errors=True)
    outputs = [cell.outputs for cell in notebook.cells]
    for output in (output for cell in outputs for output in cell if "traceback" in output):
        output["traceback"] = []
    return outputs


def paragraphs(html):
    found = re.findall(r"(?s)<p>(.*?)</p>", html)
    return [" ".join(unescape(re.sub(r"<[^>]*>", "", text)).split()) for text in found]


def pandoc(folder):
    cited = "\n\n".join([f"---\n{samples.FRONT}\n---", *samples.CITATIONS])
    labelled = "\n\n".join([*samples.REFERENCES, samples.LABELLED])
    put(folder, {"works.bib": samples.BIBLIOGRAPHY, "a.md": cited, "b.qmd": labelled})
    (folder / "map.png").write_bytes(base64.b64decode(samples.PNG))
    html = run(folder, "quarto", "pandoc", "--citeproc", "a.md")
    run(folder, "quarto", "render", "b.qmd")
    return {
        "citations": paragraphs(html),
        "works": re.findall(r'id="ref-(\w+)"', html),
        "references": paragraphs((folder / "b.html").read_text("utf-8"))[: len(samples.REFERENCES)],
    }


def percent(_):
    new = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell}
    cells = [v4.new_raw_cell("---\ntitle: T\n---"), *(new[k](text) for k, text in samples.PERCENT)]
    return jupytext.writes(v4.new_notebook(cells=cells), fmt="py:percent")


def versions(_):
    programs = ("jekyll --version", "hugo version", "quarto --version", "quarto pandoc --version")
    found = {
        re.findall(r"\w+", line)[-2]: re.search(r"\d+(\.\d+)+", run(".", *line.split()))[0]
        for line in programs
    }
    return found | {p: version(p) for p in ("pelican", "pelican-jupyter", "ipykernel", "jupytext")}


def main():
    makers = {"versions": versions, "ipykernel": kernel, "pandoc": pandoc, "jupytext": percent}
    file = Path(__file__).with_name("records.json")
    records = json.loads(file.read_text("utf-8")) if sys.argv[1:] else {}
    for name in sys.argv[1:] or (*makers, *SITES, *CASES):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            records[name] = makers[name](folder) if name in makers else site(name, folder)
    text = json.dumps(records, indent=1, ensure_ascii=False)
    file.write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    main()
