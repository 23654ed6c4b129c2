"""Tests the checks: changes each number by one in its last digit, and sees if anything notices."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from pinpress.model.accounts import Trial, Verdict
from pinpress.model.documents import Document
from pinpress.numbers.reading import read_numbers


def audit_document(document: Document, check: Callable[[Document], Verdict]) -> Iterator[Trial]:
    before = check(document)
    accounts = {account.start: account for account in before.accounts}
    for position, passage in enumerate(document.passages):
        for number in read_numbers(passage.text):
            account = accounts.get(passage.offsets[number.start])
            if account is None:
                continue
            start, end = (
                number.digits if number.digits[0] < number.digits[1] else (number.start, number.end)
            )
            last = max(at for at in range(start, end) if passage.text[at].isdigit())
            digit = passage.text[last]
            alphabet = "0123456789" if digit.isdecimal() else "⁰¹²³⁴⁵⁶⁷⁸⁹"
            value = int(digit) if digit.isdecimal() else alphabet.find(digit)
            missed = []
            for other in (n for n in (value + 1, value - 1) if 0 <= n <= 9):
                text = passage.text[:last] + alphabet[other] + passage.text[last + 1 :]
                passages = (
                    *document.passages[:position],
                    passage._replace(text=text),
                    *document.passages[position + 1 :],
                )
                if not check(replace(document, passages=passages)).problems:
                    missed.append(text[number.start : number.end])
            yield Trial(account, tuple(missed))
