"""Lists the files that may hold results, by their names alone."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from pinpress import limits
from pinpress.files import relative_path
from pinpress.patterns import regex

TABLES = (".csv", ".tsv")
RECORDS = (".jsonl", ".ndjson")
ENDINGS = (*TABLES, *RECORDS, ".json", ".txt", ".log", ".out", ".ipynb")
# What tools put there, and nobody wrote.
NOT_WRITTEN = ("node_modules", "__pycache__", "site-packages", "_site", "_build", "_freeze")
_FOLDER_OF_SETTINGS = regex(r"(?:^|/)(?:conf|configs?|settings|requirements|locales?)/")
_SETTINGS = regex(
    r"(?<![a-z])(?:lock|settings?|(?:hyper|h)?param(?:eter)?s|args|schema|manifest|tokenizer|vocab"
    r"|merges|requirements?|constraints|licen[cs]e|copying|notice|readme|changelog)(?![a-z])"
    r"|config(?:uration)?s?(?![a-z])|^(?:package|composer|cmakelists|robots|runtime|\w+_map)\."
)
_OF_RESULTS = regex(r"result|metric|score|eval|bench|report|summary|compar|perf|stats|sweep")
_DIGITS = regex(r"\d+")
_OF_DATA = regex(r"(?:^|/)(?:data|data_?sets?|raw|inputs?|fixtures|samples?|corpus)/")


def may_hold_results(path: str) -> bool:
    """Lock files and settings don't, whatever numbers they have."""
    path = path.lower()
    if not path.endswith(ENDINGS):
        return False
    *folders, name = path.split("/")
    if any(part[0] == "." or part in NOT_WRITTEN for part in (*folders, name)):
        return False
    is_a_setting = _SETTINGS.search(name) or _FOLDER_OF_SETTINGS.search(path)
    return not is_a_setting or name.endswith(".ipynb") or bool(_OF_RESULTS.search(name))


def may_be_a_log(path: str) -> bool:
    """A script may save its report as Markdown."""
    return path.endswith(".md") and is_called_results(posixpath.basename(path))


def is_called_results(path: str) -> bool:
    return bool(_OF_RESULTS.search(path.lower()))


def is_kept_with_data(path: str) -> bool:
    return bool(_OF_DATA.search(path.lower())) and not is_called_results(path)


def walked(folder: Path) -> tuple[list[str], bool]:
    """The files under a folder, from it, and whether those are all. Environments are left out."""

    def paths() -> Iterator[str]:
        waiting = [str(folder)]
        for inner in waiting:  # the nearest first
            _, folders, files = next(os.walk(inner), ("", [], []))
            if inner == str(folder) or not {"pyvenv.cfg", ".pinpress-files"} & set(files):
                start = relative_path(inner, folder)
                yield from (name if start == "." else f"{start}/{name}" for name in sorted(files))
                names = (
                    name for name in sorted(folders) if name[0] != "." and name not in NOT_WRITTEN
                )
                found = (os.path.join(inner, name) for name in names)
                waiting += (path for path in found if not os.path.islink(path))

    found = list(islice(paths(), limits.WALKED_FILES + 1))
    return found[: limits.WALKED_FILES], len(found) <= limits.WALKED_FILES


def in_data_sets(paths: Sequence[str]) -> set[str]:
    """The files of the folders that have hundreds. Some would have any number by chance.
    Folders that differ only in their digits count as one."""
    by_folder = defaultdict(list)
    for path in paths:
        by_folder[path.rpartition("/")[0]].append(path)
    alike: dict[str, list[str]] = defaultdict(list)
    for folder, own in by_folder.items():
        alike[_DIGITS.sub("0", folder)] += own
    crowds = (own for own in alike.values() if len(own) > limits.FOLDER_FILES)
    return {path for own in crowds if not is_called_results(own[0]) for path in own}


def likeliest_first(paths: Iterable[str]) -> list[str]:
    """One of thousands in a folder, or of thousands of one name, is an item of a data set."""
    paths = list(paths)
    parts = [path.rpartition("/")[::2] for path in paths]
    crowds: dict[tuple[int, str], int] = {}
    for pair in parts:
        for key in enumerate(pair):
            crowds[key] = crowds.get(key, 0) + 1
    called = {folder: is_called_results(folder) for folder in {folder for folder, _ in parts}}
    ranks = (
        (max(crowds[0, folder], crowds[1, name]) // 50, not called[folder], folder.count("/"))
        for folder, name in parts
    )
    return [path for _, path in sorted(zip(ranks, paths, strict=True))]


def projects(paths: Iterable[str]) -> set[str]:
    """The folders that have a README."""
    return {posixpath.dirname(path) for path in paths if path.lower().endswith("readme.md")}
