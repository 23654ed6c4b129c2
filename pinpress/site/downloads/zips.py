"""Packs a post's scripts, with what they read, into a zip that runs without pinpress."""

import io
import posixpath
from collections.abc import Sequence

from pinpress.documents.reading import format_of
from pinpress.facts.outputs import shown_lines
from pinpress.model.accounts import Account
from pinpress.model.problems import count, shell_word
from pinpress.model.runs import Run, RunResult, Script
from pinpress.site.content.post_types import Post
from pinpress.site.content.withholding import private_cells
from pinpress.site.downloads.files import DownloadFiles
from pinpress.site.downloads.numbers import numbers_from


def expected_path(run: Run) -> str:
    return "expected/" + run.script.path.partition("/")[2].rpartition(".")[0] + ".txt"


def expected_text(script: Script, result: RunResult) -> str:
    """Plain Python only prints, where a notebook also displays."""
    shown = (output for cell in result.cells for output in cell)
    return "\n".join(shown_lines(shown)) if script.notebook else result.stdout


def pack(post: Post, runs: Sequence[Run], download_files: DownloadFiles, guide: str) -> bytes:
    import zipfile

    files = dict(download_files.packed)
    for run in runs:
        files[run.script.path] = post.data if run.script.notebook else run.script.source.encode()
        files[expected_path(run)] = expected_text(*run).encode(errors="replace")
        for path in run.result.writes:  # a script counts on the folders that it writes into
            folder = posixpath.dirname(path)
            if folder and not (posixpath.isabs(folder) or ":" in folder or "/." in "/" + folder):
                files[folder + "/"] = b""
    packages = sorted({package for run in runs for package in run.result.packages})
    files["requirements.txt"] = "".join(
        f"{name}=={version}\n" for name, version in packages
    ).encode()
    files["README.txt"] = guide.encode(errors="replace")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in sorted(files.items()):
            entry = zipfile.ZipInfo(path)  # dated 1980, so the same files make the same bytes
            entry.create_system = 3
            entry.external_attr = (
                0o40755 if entry.is_dir() else 0o100755 if data.startswith(b"#!") else 0o100644
            ) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def readme(
    post: Post, runs: Sequence[Run], accounts: Sequence[Account], missing: Sequence[str]
) -> str:
    lines = [f"The code of “{post.info.title}”.", ""]
    if python := next((run.result.python for run in runs if run.result.python), ""):
        lines += [
            f"With Python {python}: pip install -r requirements.txt",
            "Work from this folder, with PYTHONHASHSEED=0 and PYTHONUTF8=1 in the environment.",
        ]
    if missing:
        lines.append(f"Not included, though the code reads them: {', '.join(missing)}.")
    if private_cells(post.document):
        lines.append("The code of its private cells is left out, so the rest may not run as it is.")
    for run in runs:
        script, result = run
        lines += ["", _how_to_run(script), f"  It should show what {expected_path(run)} holds."]
        if result.saved:
            lines.append(
                "  That is its saved output. The site did not run it, and knows nothing of "
                "its needs."
            )
        lines += numbers_from(run, accounts, expected_text(script, result))
        if result.figures:
            lines += [
                f"  It draws {count(len(result.figures), 'plot')}. To see any that it "
                f"doesn't show or save, run it with",
                "  `python -i`, and then type: import matplotlib.pyplot as plt; plt.show()",
            ]
    return "\n".join(lines) + "\n"


def _how_to_run(script: Script) -> str:
    path = shell_word(script.path)
    if not script.notebook:
        return f"python {path}"
    return {
        "ipynb": f"jupyter lab {path}   (pip install jupyterlab; then Run All Cells)",
        "qmd": f"quarto render {path}   (pip install jupyter)",
    }.get(
        format_of(script.path),
        f"Open {path} in an editor that runs `# %%` cells, and run them all.",
    )
