"""Packs a post's scripts, with what they read, into a zip that runs without pinpress."""

import io
import posixpath
from collections.abc import Sequence

from pinpress.model.runs import Run
from pinpress.site.download_files import DownloadFiles


def expected_path(run: Run) -> str:
    return "expected/" + run.script.path.partition("/")[2].removesuffix(".py") + ".txt"


def pack(title: str, runs: Sequence[Run], download_files: DownloadFiles) -> bytes:
    import zipfile

    files = dict(download_files.packed)
    for run in runs:
        files[run.script.path] = run.script.source.encode()
        files[expected_path(run)] = run.result.stdout.encode()
        for path in run.result.writes:  # a script counts on the folders that it writes into
            folder = posixpath.dirname(path)
            if folder and not (posixpath.isabs(folder) or ":" in folder or "/." in "/" + folder):
                files[folder + "/"] = b""
    packages = sorted({package for run in runs for package in run.result.packages})
    files["requirements.txt"] = "".join(
        f"{name}=={version}\n" for name, version in packages
    ).encode()
    files["README.txt"] = _readme(
        title, runs, sorted({*download_files.private, *download_files.elsewhere})
    ).encode()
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


def _readme(title: str, runs: Sequence[Run], missing: Sequence[str]) -> str:
    import shlex

    lacks = f" Not included, though the scripts read them: {', '.join(missing)}." if missing else ""
    return (
        f"The scripts of “{title}”. With Python {runs[0].result.python}:"
        " pip install -r requirements.txt\n"
        "Run each from this folder, with PYTHONHASHSEED=0 in the environment:"
        f" python {shlex.quote(runs[0].script.path)}\n"
        f"It should print what its file in expected/ holds.{lacks}\n"
    )
