"""One pass with a real Neovim, set up by the manual's own lines."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import REPOSITORY
from tests.lsp.conftest import SCRIPT


def test_an_author_works_on_a_post(site, as_this_user, tmp_path):
    if not shutil.which("nvim"):
        (pytest.fail if os.environ.get("PINPRESS_ALL_TESTS") else pytest.skip)("needs Neovim")
    site.post("The ridge loss is 0.416.\n\n", SCRIPT).pin()
    site.replace("posts/a.md", "\n", "\r\n")
    [lines] = re.findall(
        r"```lua\n(.*?)```", (REPOSITORY / "docs/editors.md").read_text("utf-8"), re.S
    )
    (tmp_path / "init.lua").write_text(lines, "utf-8")
    folders = {f"XDG_{name}_HOME": str(tmp_path / name) for name in ("CONFIG", "DATA", "STATE")}
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    script = Path(__file__).with_name("in_neovim.lua")
    subprocess.run(
        [
            "nvim",
            "--headless",
            "-n",
            "-u",
            tmp_path / "init.lua",
            site.root / "posts/a.md",
            "-S",
            script,
        ],
        cwd=tmp_path,
        env=os.environ | as_this_user | folders | path,
        stdin=subprocess.DEVNULL,
        check=True,
        timeout=90,
    )
    seen = json.loads((tmp_path / "seen.json").read_bytes())
    assert "0.416207" in seen.pop("receipt", ""), seen
    assert seen == {
        "hint": "← s.loss['ridge']",
        "source": (site.root / "code/s.py").as_uri(),
        "underlined": ["0.52"],
        "fixed": "😀 The lasso loss is 0.50.",
        "undone": "😀 The lasso loss is 0.52.",
        "completed": "😀 [0.937](=s.accuracy)",
    }
