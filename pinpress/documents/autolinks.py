"""Finds the addresses that GitHub turns into links with no brackets around them."""

import re
from collections.abc import Iterator

from pinpress.patterns import regex

_DOMAIN = r"(?:[\w-]+\.)*(?:[^\W_]|-)+\.(?:[^\W_]|-)+(?![\w-]|\.[\w-])"
_ADDRESS = regex(
    rf"(?<![^\s*_~(\[\"'“‘（])www\.(?={_DOMAIN}|(?:[^\W_]|-)+\b)[^\s<]*|(?<![A-Za-z/])https?://[\w-][^\s<]*"
    r"|(?<![\w.+/-])(?P<mail>(?:mailto:|(?P<chat>xmpp:))?[\w.+-]++@(?:[\w-]+\.)+[\w-]*[^\W_]"
    r"(?![\w-])(?(chat)(?:/[A-Za-z0-9@.]*[A-Za-z0-9])?))",
    re.A,
)
_REST_OF_WORD = regex(r"[^ \n\t]*")
_PAIRS = {")": "(", "]": "["}


def autolinks(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each starts and ends, and where it leads."""
    if not ("://" in text or "www." in text or "@" in text):  # as nearly always
        return
    matches = (found for span in _hinting_words(text) for found in _ADDRESS.finditer(text, *span))
    for found in matches:
        address = found[0] if found["mail"] else _trimmed(found[0])
        scheme = "mailto:" if found["mail"] else "http://"
        whole = re.match(r"https?://|mailto:|xmpp:", address)
        yield found.start(), found.start() + len(address), address if whole else scheme + address


def _hinting_words(text: str) -> list[tuple[int, int]]:
    """Where an address may be, since the whole pattern is slow to try at every character."""
    words = set()
    for hint in ("://", "www.", "@"):
        end = 0
        while (at := text.find(hint, end)) >= 0:
            start = max(text.rfind(space, end, at) + 1 for space in " \n\t")
            end = next(_REST_OF_WORD.finditer(text, at)).end()
            words.add((start, end))
    return sorted(words)


def _trimmed(address: str) -> str:
    """Without the punctuation of the sentence around it."""
    address = re.split("[，。；：！？、）”]", address)[0]
    unmatched = {
        close: address.count(close) - address.count(open) for close, open in _PAIRS.items()
    }
    end = len(address)
    while end:
        last = address[end - 1]
        if unmatched.get(last, 0) > 0:
            unmatched[last] -= 1
        elif last == ";" and (
            entity := re.search(r"&[A-Za-z0-9]+;$", address[max(end - 40, 0) : end])
        ):
            end -= len(entity[0]) - 1
        elif last not in "?!.,:;*_~'\"’>":
            break
        end -= 1
    return address[:end]
