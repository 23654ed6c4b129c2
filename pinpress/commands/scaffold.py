"""Starts a site or a post. Nothing that exists is ever overwritten."""

import json
import re
import sys
from contextlib import suppress
from datetime import date
from importlib import metadata
from pathlib import Path
from unicodedata import normalize

from pinpress.files import real_path
from pinpress.model.problems import Location, UsageError

_STARTER = Path(__file__).parent / "starter"
_WORKFLOW = ".github/workflows/pages.yml"


def init_site(root: Path) -> tuple[list[str], list[str]]:
    """Returns the files that it created, and those that were there already."""
    # Stored under other names, so that git and packaging don't act on them.
    files = {
        re.sub("^dot-", ".", path.relative_to(_STARTER).as_posix()).removesuffix(
            ".in"
        ): path.read_bytes()
        for path in sorted(_STARTER.rglob("*.in"))
    }
    python = "{}.{}".format(*sys.version_info).encode()
    files[_WORKFLOW] = files[_WORKFLOW].replace(b"PYTHON_VERSION", python)
    files["requirements.txt"] = _requirements().encode()
    kept = [path for path in files if (root / path).exists() or (root / path).is_symlink()]
    example = [path for path in files if path.startswith(("posts/", "code/", "data/"))]
    if any(root.glob("posts/*")) or set(example) & set(kept):  # its parts work only together
        files = {path: data for path, data in files.items() if path not in example}
    created = [path for path in files if path not in kept]
    for path in created:
        _create(root, path, files[path])
    return created, kept


def new_post(root: Path, title: str, *, notebook: bool = False) -> str:
    name = re.sub(r"[\W_]+", "-", re.sub("['’]", "", normalize("NFC", title).lower())).strip("-")[
        :60
    ]
    if not name:
        raise UsageError("the title needs a letter or a digit")
    path = f"posts/{name}.{'ipynb' if notebook else 'md'}"
    quoted = json.dumps(" ".join(title.split()), ensure_ascii=False)
    front = f"---\ntitle: {quoted}\ndate: {date.today()}\ndraft: true\n---"
    _create(root, path, (_notebook(front) if notebook else front + "\n\n").encode(errors="replace"))
    return path


def _notebook(front: str) -> str:
    cells = [
        {"cell_type": "raw", "metadata": {}, "source": front.splitlines(keepends=True)},
        {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": [], "source": []},
    ]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    whole = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole, indent=1, ensure_ascii=False) + "\n"


def _create(root: Path, path: str, data: bytes) -> None:
    if real_path(root, path) is None:
        raise Location(path).refuse(
            f"{path} leads outside the site", "replace the link with a folder"
        )
    try:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        with (root / path).open("xb") as file:
            file.write(data)
    except OSError as error:
        raise Location(path).refuse(
            f"{path} can't be created: {error.strerror}", "choose another name"
        ) from None


def _requirements() -> str:
    """The packages that the snapshot was checked with, and pinpress from where it was installed."""
    lines = [
        "# Where CI can't reach the pinpress that you installed, give its git URL here:",
        "# pinpress @ git+URL",
    ]
    with suppress(metadata.PackageNotFoundError, KeyError):
        origin = json.loads(metadata.distribution("pinpress").read_text("direct_url.json") or "{}")
        if origin["url"].startswith(("https:", "ssh:")):
            git = origin.get("vcs_info")
            lines = [
                f"pinpress @ git+{origin['url']}@{git['commit_id']}"
                if git
                else f"pinpress @ {origin['url']}"
            ]
    for name in ("numpy", "pandas", "matplotlib"):
        with suppress(metadata.PackageNotFoundError):
            lines.append(f"{name}=={metadata.version(name)}")
    return "\n".join(lines) + "\n"
