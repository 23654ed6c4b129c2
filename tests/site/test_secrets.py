"""No credential is published, pinned or frozen."""

import gzip
import io
import json
import shutil
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pinpress
from pinpress.privacy.secrets import Secrets
from tests.conftest import notebook
from tests.privacy.made_up import ALNUM, FORMS, token

SETTINGS = """url = "https://a.test/"
formats = ["md", "ipynb", "qmd", "py"]
numbers = "lenient"
"""
TOKEN = token()


def every_byte(site):
    """With zips and the search index unpacked."""

    def unpacked(data):
        if data.startswith(b"PK\x03\x04"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            return b"\n".join(unpacked(archive.read(name)) for name in archive.namelist())
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data

    return b"\n".join(map(unpacked, site.files().values()))


def code(source, *outputs, **metadata):
    cell = {"cell_type": "code", "source": source, "execution_count": None}
    return cell | {"outputs": list(outputs), "metadata": metadata}


def printed(text, name="stdout"):
    return {"output_type": "stream", "name": name, "text": text}


def saved(*cells, **metadata):
    whole = json.loads(notebook("md:---\nrun: false\n---", *cells))
    whole["metadata"] |= metadata
    return {"posts/a.ipynb": json.dumps(whole)}


def run(*cells):
    return {"posts/a.ipynb": notebook(*cells)}


def script(source, prose="", **files):
    return {"posts/a.md": f"---\nscripts: [s.py]\n---\n{prose}", "code/s.py": source} | files


def zipped(text):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", text * 3)
    return buffer.getvalue()


def pieces(secret):
    """Code that gives it, and doesn't spell it."""
    return f"bytes.fromhex('{secret.encode().hex()}').decode()"


READS = "import os\nkey = os.environ['SERVICE_KEY']\n"
ERROR = {"output_type": "error", "ename": "E", "evalue": "no"}
# Where an author might put a secret, and whether that has to be refused.
PLACES = {
    "a script": (True, lambda s: script(f"key = '{s}'")),
    "a helper": (True, lambda s: script("import keys", **{"code/keys.py": f"# {s}"})),
    "its data": (True, lambda s: script("open('data/k').read()", **{"data/k": s})),
    "a workbook": (True, lambda s: script("open('data/k', 'rb')", **{"data/k": zipped(f" {s} ")})),
    "a dot file": (False, lambda s: script("open('data/.env').read()", **{"data/.env": s})),
    "an output": (True, lambda s: script(f"print({pieces(s)})")),
    "a variable": (False, lambda s: script(f"key = {pieces(s)}")),
    "a hidden fence": (True, lambda s: {"posts/a.md": f"```python run hide\nk = '{s}'\n```"}),
    "a private fence": (
        False,
        lambda s: {"posts/a.md": f"```python run\n#| private: true\nk = '{s}'\n```"},
    ),
    "a comment": (True, lambda s: {"posts/a.md": f"Text.\n\n<!-- {s} -->"}),
    "a link": (True, lambda s: {"posts/a.md": f"[Data](https://b.test/?key={s})"}),
    "a linked file": (True, lambda s: {"posts/a.md": "[Data](k.txt)", "posts/k.txt": s}),
    "a linked notebook": (
        False,
        lambda s: {"posts/a.md": "[It](/n.ipynb)", "static/n.ipynb": notebook(code("1", token=s))},
    ),
    "a static file": (True, lambda s: {"posts/a.md": "Text.", "static/.env": f"KEY={s}"}),
    "a template": (True, lambda s: {"posts/a.md": "Text.", "templates/post.html": s}),
    "a draft": (False, lambda s: {"posts/a.md": f"---\ndraft: true\n---\n<!-- {s} -->"}),
    "a cell": (True, lambda s: run(f"key = '{s}'")),
    "a magic": (True, lambda s: saved(code(f"%env KEY={s}"))),
    "a removed cell": (True, lambda s: run(code(f"key = '{s}'", tags=["remove-cell"]))),
    "a private cell": (False, lambda s: run(code(f"key = '{s}'", tags=["private"]))),
    "a private cell's output": (True, lambda s: run(code(f"print('{s}')", tags=["private"]))),
    "a stale output": (True, lambda s: run(code("pass", printed(s)))),
    "a saved output": (True, lambda s: saved(code("f()", printed(s)))),
    "a hidden output": (True, lambda s: saved(code("f()", printed(s), tags=["remove-output"]))),
    "a hidden warning": (
        False,
        lambda s: saved(code("#| warning: false\nf()", printed(s, "stderr"))),
    ),
    "a traceback": (False, lambda s: saved(code("f()", ERROR | {"traceback": [s]}))),
    "parameters": (False, lambda s: saved(code("1"), papermill={"parameters": {"key": s}})),
    "a cell's metadata": (False, lambda s: saved(code("1", executionInfo={"user": s}))),
    "a raw cell": (True, lambda s: saved(code("1"), {"cell_type": "raw", "source": s})),
    "a removed note": (False, lambda s: saved(code("1"), f"md:#hide\n{s}")),
    "a Quarto cell": (
        True,
        lambda s: {"posts/a.qmd": f"```{{python}}\n#| include: false\nk = '{s}'\n```"},
    ),
    "a private Quarto cell": (
        False,
        lambda s: {"posts/a.qmd": f"```{{python}}\n#| private: true\nk = '{s}'\n```"},
    ),
    "front matter": (
        True,
        lambda s: {"posts/a.qmd": f"---\nparams: {{key: '{s}'}}\n---\n```{{python}}\n1\n```"},
    ),
    "a private percent cell": (
        False,
        lambda s: {"posts/a.py": f'# %% tags=["private"]\nk = "{s}"'},
    ),
}
TOKENS = st.builds(token, st.sampled_from(list(FORMS)), st.integers(0, 10**6))


def fresh(site, files, more=""):
    for path in site.root.iterdir():
        if path.is_dir() and path.name != ".pinpress":
            shutil.rmtree(path)
    return site.write({"site.toml": SETTINGS + more} | files)


@pytest.mark.parametrize("place", PLACES)
@settings(max_examples=2)
@given(secret=TOKENS)
def test_a_token_is_refused_or_in_no_published_byte(site, place, secret):
    is_refused, files = PLACES[place]
    # The index is built where something is published, since it takes a while.
    fresh(site, files(secret) | {"posts/b.md": "More."}, "" if is_refused else "search = true")
    said = site.cli("pin").text
    outcome = site.cli("build")
    assert ("error[secret]" in said + outcome.text, outcome.status) == (is_refused, is_refused), (
        outcome
    )
    assert secret not in said + outcome.text + json.dumps(site.json("check"))
    assert secret.lower().encode() not in every_byte(site).lower()
    assert any(name.startswith("search/pagefind/") for name in site.files()) != is_refused


SHOWN = {
    "printed": script(READS + "print('using', key)", '{{ output("s.py") }}'),
    "in a dict": run(READS + "{'key': key}"),
    "in HTML": run(READS + "import html, IPython\nIPython.display.HTML(html.escape(key))"),
    "in an address": script(READS + "from urllib.parse import quote\nprint(quote(key, safe=''))"),
    "by a child program": script(
        "import subprocess, sys\nsubprocess.run([sys.executable, 'code/c.py'])",
        **{"code/c.py": READS + "print(key)"},
    ),
    "in a linked file": script(READS + "open('data/k.txt', 'w').write(key)", "[It](../data/k.txt)"),
}


@pytest.mark.own_workers
@pytest.mark.parametrize("how", SHOWN)
@settings(max_examples=2)
@given(
    value=st.text(ALNUM + "<&\"'/é", min_size=4, max_size=20).map(lambda text: f"made<up&{text}!")
)
def test_a_variables_value_is_refused_however_it_is_escaped(site, monkeypatch, how, value):
    monkeypatch.setenv("SERVICE_KEY", value)
    fresh(site, SHOWN[how] | {"data/.keep": ""})
    said = site.cli("pin").text + site.cli("build").text
    assert "error[secret]: the value of $SERVICE_KEY would be published" in said
    assert value not in said
    assert site.files() == {}


def test_a_value_that_the_script_loads_for_itself_counts(site):
    loads = "import os\nos.environ['SERVICE_KEY'] = open('.env').read()\n"
    fresh(site, script(loads + READS + "print(key)", **{".env": "made up for a test"}))
    assert "$SERVICE_KEY" in site.problem("secret").message


def test_a_stand_in_that_the_script_sets_and_nothing_reads_stops_nothing(site):
    fresh(
        site, script("import os\nos.environ['SERVICE_KEY'] = 'put your own key here'")
    ).published()
    assert b"your own key" in site.files()["code/s.py"]


def test_a_saved_notebook_is_taken_to_read_the_variables_that_it_names(site, monkeypatch):
    fresh(site, saved(code(READS + "print(key)", printed("made up for a test")))).published()
    monkeypatch.setenv("SERVICE_KEY", "made up for a test")
    assert site.problem("secret").where.row == "posts/a.ipynb:cell 2:1"


@pytest.mark.own_workers
def test_a_variable_that_is_not_read_or_not_a_credential_stops_nothing(site, monkeypatch):
    monkeypatch.setenv("SERVICE_KEY", "the usual words")
    monkeypatch.setenv("MAX_TOKENS", "as many as it takes")
    source = "import os\nprint('the usual words', os.environ['MAX_TOKENS'])"
    assert "as many" in fresh(site, script(source, '{{ output("s.py") }}')).published().text


@pytest.mark.parametrize(
    ("place", "where", "words"),
    [
        ("a script", "code/s.py:1:8", "published in code/s.py"),
        ("its data", "data/k:1:1", "published in posts/a/a.zip, as data/k"),
        ("a removed cell", "posts/a.ipynb:cell 1:1:8", "published in posts/a/a.ipynb"),
        ("a linked file", "posts/k.txt:1:1", "published in posts/k.txt"),
        ("a static file", "static/.env:1:5", "published in .env"),
        ("a template", "templates/post.html:1:1", "published in posts/a/index.html"),
    ],
)
def test_the_one_problem_says_where_it_is_and_where_it_would_go(site, place, where, words):
    problem = fresh(site, PLACES[place][1](TOKEN)).problem("secret")
    assert (str(problem.where), problem.message) == (where, f"a GitHub token would be {words}")


@pytest.mark.parametrize(
    "prose", ["Like {}.", "Like `{}`.", "```sh\nexport KEY={}\n```", "# On {}", "<pre>{}</pre>"]
)
def test_an_example_in_the_prose_is_left_alone_but_only_in_its_own_post(site, prose):
    fresh(site, {"posts/a.md": prose.format(TOKEN), "posts/b.md": "More."}).build()
    assert TOKEN in site.read("public/feed.xml")
    if not prose.startswith("#"):
        site.write({"posts/b.md": f"<!-- {TOKEN} -->"})
        assert site.problem("secret").file == "posts/b.md"


def test_ignore_lets_it_through_for_one_post_while_it_is_there(site):
    fresh(site, {}).post("Text.", f"print('{TOKEN}')", "ignore: [secret]")
    site.pin().build()
    assert site.cli("freeze", "a").status == 0
    site.build()
    site.replace("posts/a.md", "ignore: [secret]", "")
    assert site.codes() == ["secret"]


def test_the_sites_ignore_is_for_the_files_of_no_post(site):
    fresh(site, {"posts/a.md": "Text.", "static/map.js": TOKEN}, 'ignore = ["secret"]').build()
    assert site.write({"posts/a.md": f"<!-- {TOKEN} -->"}).problem("secret").file == "posts/a.md"


@pytest.mark.parametrize("command", [("pin",), ("freeze", "a")])
def test_pin_and_freeze_write_nothing_that_holds_one(site, command):
    fresh(site, run(code(f"print({pieces(TOKEN)})", tags=["remove-cell"])))
    status, text = site.cli(*command)
    assert status == 1
    assert "error[secret]: a GitHub token would be written to posts/a." in text
    assert TOKEN not in text
    assert list(site.files("posts")) == ["a.ipynb"]


def test_a_token_in_a_private_cell_stays_out_of_the_snapshot_of_its_numbers(site):
    cell = code(f"key = '{TOKEN}'\nprint('rate', 0.7315 * 4)", tags=["private"])
    fresh(site, run(cell, "md:The rate is 2.926.")).published()
    assert site.accounts() == [("2.926", "traced")]
    assert TOKEN[:12] not in site.read("posts/a.pins")


def test_freeze_looks_into_the_files_of_the_download(site):
    fresh(site, script("open('data/k', 'rb')", **{"data/k": zipped(f" {TOKEN} ")}))
    assert "error[secret]" in site.cli("freeze", "a").text


def test_no_other_message_prints_it(site):
    fresh(site, script("print('none')")).pin()
    site.write({"code/s.py": f"print('{TOKEN}')"})
    assert site.codes() == ["output-changed", "secret"]
    assert TOKEN not in repr(site.check().problems)
    site.write({"code/s.py": f"int('{TOKEN}')"})
    text = site.cli("check").text
    assert "int('****" in text
    assert TOKEN not in text


def test_only_files_that_changed_are_read_again(site, monkeypatch):
    fresh(site, {"posts/a.md": "Text.", "static/a.txt": "one", "static/b.txt": "two"}).build()
    read, original = [], Secrets.in_file
    monkeypatch.setattr(Secrets, "in_file", lambda s, n, d: read.append(n) or original(s, n, d))
    site.write({"static/b.txt": "three"})
    assert pinpress.build(site.root).ok
    assert read == ["b.txt"]


@pytest.mark.own_workers
def test_a_variable_that_the_code_names_and_did_not_read_this_time_counts(site, monkeypatch):
    monkeypatch.setenv("SERVICE_KEY", "made up for a test")
    source = "import os\nreply = open('data/reply.txt').read() or os.environ['SERVICE_KEY']"
    fresh(site, script(source)).write({"data/reply.txt": "for made up for a test"})
    assert "$SERVICE_KEY" in site.problem("secret").message
