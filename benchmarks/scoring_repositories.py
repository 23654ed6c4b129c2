"""Checks ordinary repositories with no set-up, and compares what is reported with labels.

    python benchmarks/scoring_repositories.py CLONES tuned_on|held_out [-v]

CLONES has a clone, named OWNER+NAME, of each repository that benchmarks/repositories lists. The
wrong numbers beside that list are model-labelled. `-v` lists the misses, the problems that have no
label, and every rewrite.
"""

import csv
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pinpress

NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
Row = dict[str, str]


def rows(file: Path) -> list[Row]:
    with file.open(encoding="utf-8") as opened:
        return list(csv.DictReader(opened, delimiter="\t", quoting=csv.QUOTE_NONE))


def digits(text: str, start: int = 0) -> str:
    return found[0] if (found := NUMBER.search(text, start)) else ""


def measure(root: Path, documents: list[str], wrong: list[Row]) -> tuple[Counter[str], list[str]]:
    """The counts, and remarks on single numbers."""

    def lines() -> dict[tuple[str, int], str]:
        texts = ((name, (root / name).read_text("utf-8")) for name in documents)
        return {(name, n): x for name, text in texts for n, x in enumerate(text.split("\n"), 1)}

    before, count = lines(), Counter[str]()
    labels = {(row["file"], int(row["line"]), digits(row["written"])): row for row in wrong}
    reported = {
        (p.file, p.line, digits(before.get((p.file, p.line), ""), p.column - 1))
        for p in pinpress.check(root, documents).problems
    }
    for place, row in labels.items():
        kind = "once agreed" if row["once agreed"] == "yes" else "never agreed"
        count.update([kind, *[f"{kind}, found"] * (place in reported)])
    count["problems"], count["problems, real"] = len(reported), len(reported & labels.keys())
    count["clean"], count["clean, failed"] = not labels, bool(reported and not labels)
    remarks = [f"missed: {place}" for place in sorted(labels.keys() - reported)]
    remarks += (f"no label: {place}" for place in sorted(reported - labels.keys()))
    fix = [sys.executable, "-m", "pinpress", "fix", *documents]
    subprocess.run(fix, cwd=root, capture_output=True)
    for at, line in lines().items():
        for old, new in zip(NUMBER.findall(before[at]), NUMBER.findall(line), strict=True):
            if old != new:
                is_right = (*at, old) in labels and digits(labels[*at, old]["true"]) == new
                count.update(["rewrites", *["rewrites, against the labels"] * (not is_right)])
                remarks.append(f"rewrite: {at} {old} became {new}")
    return count, remarks


def main() -> None:
    clones, labels = Path(sys.argv[1]), Path(__file__).parent / "repositories" / sys.argv[2]
    total = Counter[str]()
    for repository in rows(labels / "repositories.tsv"):
        name = repository["repository"]
        wrong = [row for row in rows(labels / "wrong.tsv") if row["repository"] == name]
        with tempfile.TemporaryDirectory() as root:
            subprocess.run(
                ["git", "clone", "-qns", clones / name.replace("/", "+"), root], check=True
            )
            checkout = ["git", "checkout", "-qf", repository["commit"]]
            subprocess.run(checkout, cwd=root, capture_output=True)  # large files may be absent
            count, remarks = measure(Path(root).resolve(), repository["documents"].split(), wrong)
        total += count
        for remark in remarks if "-v" in sys.argv else ():
            print(name, remark)
    parts = ("rewrites, against the labels", "clean, failed", "problems, real")
    for part in (*parts, "once agreed, found", "never agreed, found"):
        print(f"{part}: {total[part]} of {total[part.partition(',')[0]]}")


if __name__ == "__main__":
    main()
