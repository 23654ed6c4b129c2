"""A tiny site for each test, driven as an author would drive it."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import time
from contextlib import ExitStack, closing
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import pinpress
from pinpress.run.environment import core_count
from tests.workers import Workers

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

REPOSITORY = Path(__file__).parent.parent
# Where Python may not write bytecode, each process of each test would compile all that it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for a script that sleeps."""
    return core_count() + 1


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """A few tests take a hundred times as long as most."""
    from xdist.scheduler import WorkStealingScheduling

    return WorkStealingScheduling(config, log)


class Outcome(NamedTuple):
    status: int
    text: str


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.html = html
        self.tags = []
        self._pieces = []
        self.feed(html)
        self.text = " ".join("".join(self._pieces).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self._pieces.append(data)

    def all(self, tag):
        return [attrs for name, attrs in self.tags if name == tag]

    @property
    def prose(self):
        after = self.html.partition('<div class="prose">')[2]
        ends = '<div class="popovers"|<section class="receipts"|<nav class="neigh'
        return re.split(ends, after)[0]


def notebook(*cells, language="python"):
    """A cell is code, `md:` and its text, or a pair of code and its saved outputs."""

    def cell(given):
        if isinstance(given, dict):
            return {"metadata": {}} | given
        text, outputs = given if isinstance(given, tuple) else (given, [])
        lines = textwrap.dedent(text.removeprefix("md:")).strip("\n").splitlines(keepends=True)
        if text.startswith("md:"):
            return {"cell_type": "markdown", "metadata": {}, "source": lines}
        saved = [
            {"output_type": "stream", "name": "stdout", "text": output}
            if isinstance(output, str)
            else {"output_type": "display_data", "data": output, "metadata": {}}
            for output in outputs
        ]
        return {
            "cell_type": "code",
            "metadata": {},
            "source": lines,
            "outputs": saved,
            "execution_count": None,
        }

    kernel = {"name": language, "display_name": language, "language": language}
    whole = {"cells": list(map(cell, cells)), "metadata": {"kernelspec": kernel}}
    return json.dumps(whole | {"nbformat": 4, "nbformat_minor": 4}, indent=1).encode()


class Site:
    def __init__(self, root, capsys=None):
        self.root = root
        self._capsys = capsys
        (root / "posts").mkdir(parents=True, exist_ok=True)

    def write(self, files):
        for path, content in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            data = (
                content
                if isinstance(content, bytes)
                else textwrap.dedent(content).lstrip("\n").encode()
            )
            (self.root / path).write_bytes(data)
        return self

    def post(self, prose, script=None, front=""):
        """posts/a.md, over code/s.py. The prose starts on line 5."""
        if script is not None:
            self.write({"code/s.py": script})
        scripts = "[s.py]" if script is not None else "[]"
        head = f"---\nscripts: {scripts}\n{front}\n---\n"
        return self.write({"posts/a.md": (head + textwrap.dedent(prose).lstrip("\n")).encode()})

    def notebook(self, *cells, path="posts/a.ipynb", **options):
        if path.startswith("posts/") and not (self.root / "site.toml").exists():
            self.write(
                {"site.toml": 'formats = ["md", "ipynb", "qmd", "py"]\nurl = "https://a.test/"\n'}
            )
        return self.write({path: notebook(*cells, **options)})

    def published(self, path="posts/a/index.html"):
        self.pin().build()
        return self.page(path)

    def warnings(self, *posts):
        """But for the one that every site without a `url` has."""
        return [(w.code, w.message) for w in self.check(*posts).warnings if w.code != "no-url"]

    def read(self, path):
        return (self.root / path).read_text("utf-8")

    def replace(self, path, old, new):
        data = (self.root / path).read_bytes()
        assert old.encode() in data
        (self.root / path).write_bytes(data.replace(old.encode(), new.encode()))

    def cli(self, *arguments):
        self._capsys.readouterr()
        try:
            status = pinpress.main(arguments, site=self.root)
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, "".join(self._capsys.readouterr()))

    def start(self, *arguments, **options):
        command = [sys.executable, "-m", "pinpress", "--site", str(self.root), *arguments]
        return subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
        )

    def pytest(self, *arguments):
        command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", *arguments]
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True)
        return Outcome(done.returncode, done.stdout + done.stderr)

    def json(self, *arguments):
        self._capsys.readouterr()
        pinpress.main([*arguments, "--json"], site=self.root)
        return json.loads(self._capsys.readouterr().out)

    def pin(self):
        outcome = self.cli("pin")
        assert outcome.status == 0, outcome.text
        return self

    def build(self, **options):
        result = pinpress.build(self.root, **options)
        assert result.problems == ()
        return result

    def check(self, *posts, **options):
        return pinpress.check(self.root, posts, **options)

    def codes(self):
        return sorted(problem.code for problem in self.check().problems)

    def problem(self, code=None):
        """The one problem that the site has, apart from the need to pin."""
        unpinned = ("unpinned", "output-changed")
        problems = self.check().problems
        [problem] = [p for p in problems if p.code == code or p.code not in unpinned]
        assert code in (None, problem.code), problem
        return problem

    def accounts(self):
        return [(number.text, number.account) for number in self.check().numbers]

    def ran(self, **options):
        return [ran.script for ran in self.check(**options).ran]

    def page(self, path="posts/a/index.html"):
        return Page(self.read(f"public/{path}"))

    def files(self, folder="public"):
        base = self.root / folder
        return {
            p.relative_to(base).as_posix(): p.read_bytes() for p in base.rglob("*") if p.is_file()
        }

    def printed(self, **options):
        """What the post's scripts print, as `pin` would record it."""
        outcome = self.cli("pin", *(["--fresh"] if options.get("fresh") else []))
        assert outcome.status == 0, outcome.text
        return [line[2:] for line in self.read("posts/a.pins").split("\n") if line.startswith("|")]


@pytest.fixture(autouse=True)
def _not_in_github_actions(monkeypatch):
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)


@pytest.fixture(autouse=True)
def _own_cache_of_history(monkeypatch, tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "user-cache"
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: folder / name)


@pytest.fixture(autouse=sys.platform == "win32")
def _without_symbolic_links(monkeypatch):
    def skip(link, *_):
        if not link.name.endswith("current"):  # pytest's own, to the newest temporary folder
            pytest.skip("needs symbolic links")

    monkeypatch.setattr(Path, "symlink_to", skip)


@pytest.fixture(scope="session")
def workers(tmp_path_factory):
    with closing(Workers(tmp_path_factory.mktemp("shared") / "site")) as kept:
        yield kept


@pytest.fixture
def site(request, tmp_path, capsys, workers):
    if request.node.get_closest_marker("own_workers") or sys.platform != "linux":
        yield Site(tmp_path / "site", capsys)
    else:
        with workers.lent(tmp_path / "site") as root:
            yield Site(root, capsys)


@pytest.fixture
def project(site):
    """A folder that is no site."""
    (site.root / "posts").rmdir()
    return site


@pytest.fixture
def new_site(tmp_path_factory, capsys):
    return lambda: Site(tmp_path_factory.mktemp("site"), capsys)


@pytest.fixture(scope="session")
def built_blog(tmp_path_factory):
    """A built copy of this repository's blog. Tests that change it take `blog` instead."""
    assert pinpress.check(REPOSITORY).problems == ()  # fills the cache once for all the copies
    root = tmp_path_factory.mktemp("blog")
    for name in ("posts", "pages", "code", "data", "templates", "static", ".pinpress/runs"):
        shutil.copytree(REPOSITORY / name, root / name)
    for name in ("site.toml", "build.py"):
        shutil.copy(REPOSITORY / name, root)
    blog = Site(root)
    blog.first_build = blog.build()
    return blog


@pytest.fixture
def blog(built_blog, tmp_path, capsys):
    return Site(shutil.copytree(built_blog.root, tmp_path / "blog"), capsys)


@pytest.fixture
def wait_until():
    def wait(condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, "gave up waiting"
            time.sleep(0.02)
        return value

    return wait


@pytest.fixture
def serve():
    """Starts `serve` on a site, and gives its address."""
    with ExitStack() as stack:

        def start(site):
            process = stack.enter_context(site.start("serve", "--port", "0"))
            stack.callback(process.terminate)
            return next(line for line in process.stdout if line.startswith("serving")).split()[1]

        yield start
