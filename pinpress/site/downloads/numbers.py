"""Says in a download's README which of the post's numbers a script prints."""

import textwrap
from collections.abc import Iterator, Sequence

from pinpress.model.accounts import CHECKED, Account
from pinpress.model.runs import Run
from pinpress.site.html.printing import as_printed, printed_line


def numbers_from(run: Run, accounts: Sequence[Account], expected: str) -> Iterator[str]:
    """`expected` is what the reader will see it print."""
    printed, others = dict[str, str](), dict[str, None]()
    for account in accounts:
        scripts = {exhibit.origin.script for exhibit in account.exhibits}
        if account.account in CHECKED and scripts == {run.script.label}:
            first, *more = account.exhibits
            line = "" if more else printed_line(run, first)
            if line in expected and (shown := as_printed(line, account.value)):
                printed[account.text] = shown
            else:
                others[account.text] = None
    listed = (text if text == shown else f"{text} (as {shown})" for text, shown in printed.items())
    yield from _wrapped("It prints these numbers of the post", list(listed))
    yield from _wrapped(
        "These come from its code or its variables, and it may not print them",
        [text for text in others if text not in printed],
    )


def _wrapped(lead: str, numbers: Sequence[str]) -> list[str]:
    text = f"{lead}: {'; '.join(numbers)}" if numbers else ""
    return textwrap.wrap(text, 90, initial_indent="  ", subsequent_indent="  ")
