"""Runs the manual's examples.

A fence marked `file=PATH` is saved there. In a `console` fence each `$` line is run, and the lines
under it must be in its output, with `…` for anything. A command may fail only if they say so.
"""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from pinpress.model.problems import ProblemCode, WarningCode
from tests.conftest import posix

ROOT = Path(__file__).parent.parent
DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^(`{3,})(.*?)\n(.*?)^\1$", re.M | re.S)


@posix
@pytest.mark.parametrize(
    "doc", [d for d in DOCS if "```console" in d.read_text("utf-8")], ids=lambda d: d.name
)
def test_the_examples_do_what_they_show(doc, tmp_path):
    folder = tmp_path
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }
    for _, info, text in FENCE.findall(doc.read_text("utf-8")):
        if path := info.partition("file=")[2]:
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_text(text, "utf-8")
        for step in text.split("$ ")[1:] if info == "console" else ():
            command, *expected = step.splitlines()
            if command.startswith("cd "):
                folder /= command[3:]
                continue
            done = subprocess.run(
                command, shell=True, cwd=folder, env=environment, capture_output=True, text=True
            )
            assert bool(done.returncode) == bool(re.search(r"error\[|failed", step)), (
                done.stdout + done.stderr
            )
            for line in expected:
                assert re.search(".*".join(map(re.escape, line.split("…"))), done.stdout), (
                    done.stdout
                )


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_links_lead_somewhere(doc):
    prose = re.sub(r"`[^`\n]+`", "", FENCE.sub("", doc.read_text("utf-8")))
    for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", prose):
        target = doc.parent / path if path else doc
        assert target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8") if anchor else "", re.M)
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_code_is_documented():
    parts = (ROOT / "docs/problems.md").read_text("utf-8").split("## Warnings")
    listed = [tuple(re.findall(r"^\| `([\w-]+)`", part, re.M)) for part in parts]
    assert listed == [get_args(ProblemCode), get_args(WarningCode)]


def test_ci_runs_the_readmes_test_command():
    [command] = re.findall(r"^python3 .*pytest.*$", (ROOT / "README.md").read_text("utf-8"), re.M)
    assert command in (ROOT / ".ci/run").read_text("utf-8").splitlines()


def test_the_files_that_the_architecture_names_are_there():
    text = (ROOT / "docs/architecture.md").read_text("utf-8")
    named = re.findall(r"`([\w/]+\.(?:py|txt|json))`", text)
    assert len(named) > 30
    homes = (ROOT, ROOT / "pinpress")
    assert [name for name in named if not any((home / name).exists() for home in homes)] == []
