"""A line of output, cut into its numbers and the words between them."""

from typing import NamedTuple

from pinpress.numbers.reading import Number, read_numbers


class Line(NamedTuple):
    numbers: tuple[Number, ...]
    words: str  # with # for each number


def read_line(text: str) -> Line:
    numbers = tuple(number for number in read_numbers(text) if not number.notation)
    starts = [0, *(number.end for number in numbers)]
    ends = [*(number.start for number in numbers), len(text)]
    pieces = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    pieces[1:] = [piece.removeprefix(".") for piece in pieces[1:]]  # numpy prints 1.0 as "1."
    # Padding follows the width of the numbers, so it can't be part of a line's identity.
    return Line(numbers, " ".join(" # ".join(pieces).split()))
