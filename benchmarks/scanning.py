"""Measures the scan for secrets: what it finds in the corpus, and its share of a first build."""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from sites import Form, write_site

import pinpress
from pinpress.privacy.secrets import Secrets
from pinpress.site import building
from pinpress.site.output.secrets import refuse_secrets

SITES: list[tuple[str, int, int, Form]] = [
    ("1,000 prose posts of 5 kB", 1000, 5000, "prose"),
    ("20 posts with code and a plot", 20, 2000, "code"),
    ("20 notebooks with code and a plot", 20, 2000, "notebooks"),
]


def corpus(folder: Path) -> None:
    """Every file is scanned whole, which is more than a site would publish of it."""
    secrets = Secrets(())
    for repository in sorted(path for path in folder.iterdir() if path.is_dir()):
        files = [p for p in repository.rglob("*") if p.is_file() and ".git" not in p.parts]
        start, size, found = time.process_time(), 0, set[str]()
        for file in files:
            size += len(data := file.read_bytes())
            found |= {f"  {file}: {secret.kind}" for secret, _ in secrets.in_file(file.name, data)}
        notebooks = sum(file.suffix == ".ipynb" for file in files)
        print(
            f"{repository.name}: {len(found)} found in {len(files):,} files"
            f" ({notebooks} notebooks), {size / 1e6:.0f} MB in {time.process_time() - start:.1f} s",
            *sorted(found),
            sep="\n",
        )


def clocks() -> tuple[float, float]:
    """Seconds on the wall, and of CPU. The latter counts the child processes that have ended."""
    return time.perf_counter(), time.process_time() + sum(os.times()[2:4])


def share(root: Path) -> list[float]:
    """By each clock. The scan is timed in the build, since two builds differ by more than that."""
    marks = []

    def timed(*arguments: Any, **options: Any) -> None:
        marks.append(clocks())
        refuse_secrets(*arguments, **options)
        marks.append(clocks())

    vars(building)["refuse_secrets"] = timed
    for made in (".pinpress", "public"):
        shutil.rmtree(root / made, ignore_errors=True)
    marks.append(clocks())
    if problems := pinpress.build(root).problems:
        raise SystemExit(problems[0])
    by_clock = zip(*marks, clocks(), strict=True)
    return [(done - begun) / (begun - start + end - done) for start, begun, done, end in by_clock]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="a folder of repositories, to scan instead")
    if folder := parser.parse_args().corpus:
        return corpus(folder)
    for title, count, size, form in SITES:
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch, "site")
            write_site(root, "pinpress", count, size, form)
            if form != "prose":
                pinpress.main(["pin"], site=root)
            wall, cpu = map(statistics.median, zip(*(share(root) for _ in range(3)), strict=True))
            print(f"{title}: the scan adds {wall:.1%} of time, {cpu:.1%} of CPU", flush=True)
    return None


if __name__ == "__main__":
    main()
