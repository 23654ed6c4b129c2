"""A command's last lines: what the author has to do, and how much was checked against what."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pinpress.model.problems import COMMAND, Problem, count, errors
from pinpress.model.results import Coverage

_NAMED = 4  # files on a line; the JSON has all
# In the order in which they are best done: the words, what is counted, and the problems' codes.
_TASKS = (
    ("mend {}", "script", ("script-failed",)),
    ("correct {}", "number", ("drift", "mismatch", "arithmetic")),
    ("correct {}", "claim", ("false-claim", "bad-claim")),
    ("look at {} with no sure source", "number", ("unaccounted", "unsure")),
    ("reread {}", "passage", ("reread",)),
)


def to_do(problems: Iterable[Problem]) -> str:
    """One line, which is empty if there are only warnings."""
    codes, to_pin = Counter[str](), set()
    for problem in errors(problems):
        if problem.code in ("unpinned", "output-changed") and f"{COMMAND} pin" in problem.help:
            to_pin.add(problem.file)
        else:
            codes[problem.code] += 1
    tasks = [
        words.format(count(found, noun))
        for words, noun, its_codes in _TASKS
        if (found := sum(codes.pop(code, 0) for code in its_codes))
    ]
    if codes:
        tasks.append(f"mend {count(codes.total(), 'other problem' if tasks else 'problem')}")
    if to_pin:
        tasks.append(f"pin {count(len(to_pin), 'file')}")
    return f"to do: {', then '.join(tasks)}" if tasks else ""


def coverage_lines(documents: Sequence[Coverage]) -> Iterator[str]:
    for document in documents:
        if document.results:
            yield f"{document.file}: {_in_words(document)}"
    if bare := [document.file for document in documents if not document.results]:
        yield f"{_listed(bare)}: no results to compare"


def _in_words(document: Coverage) -> str:
    file, results, compared, against = document
    sources = _listed(["its own outputs" if path == file else path for path in against])
    if compared:
        return f"{compared:,} of {count(results, 'result')} compared" + (
            f", with {sources}" if sources else ", by its own sums"
        )
    none = f"none of its {results:,} results was" if results > 1 else "its 1 result was not"
    them = "them" if results > 1 else "it"
    if sources:
        return f"{none} compared: nothing in {sources} bears on {them}"
    return f"{none} compared: no file of results was read for {them}; --against names one"


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more
