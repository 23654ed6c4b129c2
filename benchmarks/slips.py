"""Writes each trial as a first draft with slips in it, and counts what the first check says.

    python benchmarks/slips.py [FOLDER…] [-v]

A draft has at most one slip in a line, and neither a snapshot nor a history. A slip is silent if
no problem or warning stands at its place.
"""

import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from trial import NUMBER, Spot, Trial
from trial_site import Post, report

_DRAFTS = 4  # for each kind of slip: the first result of each line, the second, and so on
_KINDS = ("last digit", "swapped digits", "earlier run", "neighbour")


class Slips:
    def __init__(self, trial: Trial) -> None:
        self._marks, self._values = trial.marks, trial.values(0)
        self.true, self._older = trial.texts(0), trial.texts(1)

    def of(self, kind: str, index: int) -> str | None:
        """None if the slip would leave the number true, or is one that nobody makes."""
        true = self.true[index]
        text = {
            "last digit": re.sub(r"\d(?=%?$)", _two_off, true),
            "swapped digits": re.sub(r"(\d)(\.?)(\d)(?=%?$)", r"\3\2\1", true),
            "earlier run": self._older[index],
            "neighbour": next(self._alike(index), true),
        }[kind]
        harmless = self._marks[index].holds(text, self._values[index])
        return None if harmless or re.match(r"[-+]?0\d", text) else text

    def _alike(self, index: int) -> Iterator[str]:
        """Other results of the same form, the nearest first."""
        own, true = self._marks[index], self.true[index]
        for other in sorted(range(len(self._marks)), key=lambda n: abs(n - index)):
            mark, text = self._marks[other], self.true[other]
            if not mark.words and mark.format == own.format and len(text) == len(true):
                yield from [text] * (text != true)


def _two_off(digit: re.Match[str]) -> str:
    return str(int(digit[0]) + (2 if digit[0] < "5" else -2))


def _messages(post: Post) -> dict[Spot, str]:
    return {post.spot(problem): problem["message"] for problem in post.problems(warnings=True)}


def measure(path: Path) -> tuple[Counter[str], list[str]]:
    trial, count, cases = Trial(path), Counter[str](), list[str]()
    slips, lines = Slips(trial), defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        post = Post(Path(folder, trial.name), cases)
        spots, said = post.draft(trial, slips.true), _messages(post)
        for index in (n for n, mark in enumerate(trial.marks) if not mark.words):
            lines[spots[index][0]].append(index)
            count.update({"results": 1, "asked": spots[index] in said})
            if spots[index] in said:
                post.note("asked", spots[index][0], said[spots[index]])
        for kind, nth in ((kind, nth) for kind in _KINDS for nth in range(_DRAFTS)):
            chosen = (line[nth] for line in lines.values() if nth < len(line))
            wrong = {index: text for index in chosen if (text := slips.of(kind, index))}
            spots = post.draft(trial, [wrong.get(n, text) for n, text in enumerate(slips.true)])
            said, group = _messages(post), "neighbours" if kind == "neighbour" else "digits"
            for index, text in wrong.items():
                message, true = said.get(spots[index], ""), slips.true[index]
                named = true.lstrip("+-") in NUMBER.findall(message.replace("-", " "))
                count.update({"slips": 1, group: 1, f"silent {group}": not message, "named": named})
                if not message:
                    post.note(f"silent, {kind}", spots[index][0], f"{text} for {true}")
    return count, cases


ROWS = {
    "slips of a digit, or from an earlier run, that are silent": ("silent digits", "digits"),
    "a neighbour's value that is silent": ("silent neighbours", "neighbours"),
    "slips whose message gives the true value": ("named", "slips"),
    "true results that are asked about, once": ("asked", "results"),
}

if __name__ == "__main__":
    report(__doc__, measure, ROWS)
