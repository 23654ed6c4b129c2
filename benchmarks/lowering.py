"""How many stale numbers `check` finds in ordinary repositories, with no labels and no set-up.

    python benchmarks/lowering.py CLONES [-v]

CLONES is a folder of git clones. In a copy of each, every decimal in the files of results is
lowered by 7%. A number of the README counts as quoted if it has three digits or more and one of
those files gave it. The change is committed. The README is then checked with its history, and
without, as if the numbers had never agreed. `-v` lists what is missed.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pinpress

DECIMAL = re.compile(r"(?<![\w.])(?<!\w-)\d+\.\d+(?![\w.])")
ENDINGS = (".csv", ".tsv", ".json", ".jsonl", ".txt", ".log", ".ipynb")
FACTOR = 0.93


def git(folder: Path, *arguments: str) -> str:
    who = ("-c", "user.name=A", "-c", "user.email=a@example.org")
    done = subprocess.run(["git", *who, *arguments], cwd=folder, capture_output=True, text=True)
    return done.stdout


def lower(file: Path) -> list[float]:
    """Returns the values as they were. In a notebook, only the outputs change."""
    values = []

    def lowered(found: re.Match[str]) -> str:
        if len(found[0].replace(".", "").strip("0")) < 2:  # a setting, like a threshold of 0.20
            return found[0]
        values.append(float(found[0]))
        return f"{values[-1] * FACTOR:.{len(found[0].partition('.')[2])}f}"

    text = file.read_text("utf-8")
    if file.suffix == ".ipynb":
        notebook = json.loads(text)
        for output in (o for cell in notebook["cells"] for o in cell.get("outputs", ())):
            for holder in (output, output.get("data", {})):
                for key in {"text", "text/plain", "text/html"} & holder.keys():
                    holder[key] = DECIMAL.sub(lowered, "".join(holder[key]))
        text = json.dumps(notebook)
    elif len(text) < 20_000:
        text = DECIMAL.sub(lowered, text)
    file.write_text(text, "utf-8")
    return values


def quoted(text: str, values: list[float]) -> dict[tuple[int, int], str]:
    """By line and column, outside fenced code."""
    prose = re.sub(r"(?ms)^```.*?^```", lambda found: "\n" * found[0].count("\n"), text)
    return {
        (n, found.start() + 1): found[0]
        for n, line in enumerate(prose.split("\n"), 1)
        for found in DECIMAL.finditer(line)
        if len(found[0].replace(".", "").strip("0")) >= 3
        if any(is_near(value * scale, found[0]) for value in values for scale in (1, 100))
    }


def is_near(value: float, text: str, units: float = 0.501) -> bool:
    return abs(value - float(text)) <= units * 10.0 ** -len(text.partition(".")[2])


def measure(clone: Path, root: Path, verbose: bool) -> Counter[str]:
    git(clone, "clone", "-qs", ".", str(root))
    git(root, "reset", "-q")  # a clone that lacks large files is left with no index
    readme, values, count = root / "README.md", [], Counter[str]()
    for name in git(root, "ls-files", "-z").split("\0"):
        if name.endswith(ENDINGS) and not re.search("requirements|package|config", name):
            try:
                values += lower(root / name)
            except (OSError, ValueError, KeyError):
                continue
    text = readme.read_text("utf-8") if readme.is_file() else ""
    if not (numbers := quoted(text, values)):
        return count
    git(root, "commit", "-qam", "Lower")
    for kind in ("once agreed", "never agreed"):
        result = pinpress.check(root, "README.md", history=kind == "once agreed")
        for level, found in (("problem", result.problems), ("warning", result.warnings)):
            places = {(p.line, p.column + offset) for p in found for offset in (0, 1)}
            count[f"{kind}: {level}"] = len(places & numbers.keys())
        missed = numbers.keys() - {(p.line, p.column + n) for p in result.problems for n in (0, 1)}
        for line in sorted({line for line, _ in missed}) if verbose else ():
            texts = [numbers[place] for place in sorted(missed) if place[0] == line]
            print(f"  {kind}: {line}: {texts} in {text.splitlines()[line - 1][:110]}")
    count["quoted"] = len(numbers)
    subprocess.run(
        [sys.executable, "-m", "pinpress", "fix", "README.md"], cwd=root, capture_output=True
    )
    for was, now in zip(*map(DECIMAL.findall, (text, readme.read_text("utf-8"))), strict=False):
        count["rewrites"] += was != now
        if was != now and not is_near(float(was) * FACTOR, now, 1.5):
            count["rewrites to another value"] += 1
            print(f"  {clone.name}: {was} became {now}")
    return count


def main() -> None:
    total = Counter[str]()
    for clone in sorted(path.parent for path in Path(sys.argv[1]).glob("*/.git")):
        with tempfile.TemporaryDirectory() as root:
            count = measure(clone, Path(root).resolve(), "-v" in sys.argv)
        print(clone.name, dict(count), flush=True)
        total += count
    for name, number in sorted(total.items()):
        print(f"{name}: {number}")


if __name__ == "__main__":
    main()
