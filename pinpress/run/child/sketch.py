"""Reduces any number of plotted values to a few sums, which noise leaves alone and a change moves.

Each value is taken as a share of the largest in its column, and gets fixed weights of random sign.
Noise in `n` values then adds up to about `sqrt(n)` times the noise in one, so the sums are divided
by that. With `TOLERANCE`, noise of 1e-6 in every value is no change, and one value that moves by
more than about `2e-5 * sqrt(n)` of the largest is: 0.02% among 100 values, 2% among a million.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy

MARKS = 4
_GAIN = 150
_NOTHING = 1e-12  # smaller values are all noise
_AT_ONCE = 1 << 15  # values, so that a large image takes little memory


class Column(NamedTuple):
    values: Any  # a flat array of floats
    logarithmic: bool = False  # so a small value counts as much as a large one


def marks(columns: Sequence[Column]) -> tuple[float, ...]:
    total = sum((_sums(column, n << 40) for n, column in enumerate(columns)), numpy.zeros(MARKS))
    return tuple(round(float(x), 5) + 0.0 for x in total * _GAIN / math.sqrt(len(columns) or 1))


def _sums(column: Column, first: int) -> Any:
    values = numpy.where(numpy.isfinite(column.values), column.values, 0)
    largest = max(values.max(initial=0), -values.min(initial=0))
    total = numpy.zeros(MARKS)
    if largest < _NOTHING:
        return total
    for start in range(0, len(values), _AT_ONCE):
        part = values[start : start + _AT_ONCE]
        part = numpy.arcsinh(part / _NOTHING) if column.logarithmic else part / largest
        total += numpy.einsum("i,ij->j", part, _weights(first + start + 1, len(part)))
    return total / math.sqrt(len(values)) + math.log(largest) * _weights(first, 1)[0]


def _weights(first: int, count: int) -> Any:
    """For each place, `MARKS` numbers of either sign, and in size between 0.5 and 1.5. They are a
    hash of the place, since numpy's generators may give other numbers in another version."""
    bits = numpy.arange(first + 1, first + 1 + count, dtype=numpy.uint64)
    for _ in range(3):
        bits *= numpy.uint64(0x9E3779B97F4A7C15)
        bits ^= bits >> numpy.uint64(32)
    spread = bits.astype("<u8", copy=False).view("<i2").reshape(count, MARKS) / 2**15
    return spread + numpy.copysign(0.5, spread)
