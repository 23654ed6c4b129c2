"""One server for all the tests, as an editor keeps one for a whole day."""

import subprocess

import pytest

from tests.lsp.client import Editor

SCRIPT = """
import pandas as pd
loss = {"ridge": 0.416207, "lasso": 0.502335}
accuracy = 0.93714
winner = "ridge"
scores = pd.DataFrame({"rmse": [3.14271, 2.71935]}, index=["forest", "boosting"])
print(f"ridge loss {loss['ridge']:.4f}")
print(f"lasso loss {loss['lasso']:.4f}")
"""


def commit(project):
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@a.test"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *step], cwd=project.root, check=True)


@pytest.fixture(scope="session")
def as_this_user(tmp_path_factory):
    """The variables that give a server the user's cache that the tests' own commands have."""
    folder = str(tmp_path_factory.getbasetemp() / "user-cache")
    return {"XDG_CACHE_HOME": folder, "WIN_PD_OVERRIDE_LOCAL_APPDATA": folder}


@pytest.fixture(scope="session")
def _server(as_this_user):
    editor = Editor(as_this_user)
    yield editor
    assert editor.quit() == 0


@pytest.fixture
def editor(_server, site):
    yield _server
    _server.close_all()


@pytest.fixture
def post(site, editor):
    """Pinned and open. Its prose starts on line 5."""
    site.post("The ridge loss is 0.416.\n\nMore to come.\n", SCRIPT).pin()
    return editor.open(site.root / "posts/a.md")
