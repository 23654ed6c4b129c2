"""Says of each document how much of it was checked, and against what."""

from collections.abc import Iterator, Sequence

from pinpress.model.problems import count
from pinpress.model.results import Coverage

_NAMED = 4  # files on a line; the JSON has all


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
