"""Says whether a value agrees with a written number, and how to write it so that it does."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from pinpress.numbers.reading import EXACT, QUIET, Number

T = TypeVar("T")
_NOISE = Decimal("1e-9")
_KEPT = Context(prec=10, Emax=EXACT.Emax, Emin=EXACT.Emin, traps=[])
_HALF = Decimal("0.5")
_TO_SUPERSCRIPT = str.maketrans("0123456789-+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺")


@contextmanager
def quietly() -> Iterator[None]:
    """Results may be NaN, infinite or of any size, and none of that is an error."""
    with localcontext(QUIET):
        yield


def as_decimal(value: object) -> Decimal | None:
    if isinstance(value, bool):
        return None
    if isinstance(value, Fraction):
        return EXACT.divide(value.numerator, value.denominator)
    if isinstance(value, float):
        return Decimal(repr(value))
    return Decimal(value) if isinstance(value, int | Decimal) else None


@lru_cache(maxsize=256)
def reach(number: Number) -> Decimal:
    """How far from the number a value may lie."""
    size, half = number.value.copy_abs(), EXACT.multiply(number.quantum, _HALF)
    if number.hedged and number.whole and size:
        half = max(half, min(half.scaleb(_trailing_zeros(number), EXACT), size.scaleb(-1, EXACT)))
    return EXACT.add(half, min(EXACT.multiply(size, _NOISE), half.scaleb(-3, EXACT)))


def agrees(value: Decimal, number: Number) -> bool:
    return value.is_finite() and EXACT.subtract(value, number.value).copy_abs() <= reach(number)


def brief(value: Decimal, number: Number | None = None) -> str:
    """A value for a message: six digits, or more where the number beside it has more."""
    if not value.is_finite():
        return "NaN" if value.is_nan() else str(value).lower()
    last = value.adjusted() - 5
    if number:
        last = min(last, number.quantum.adjusted() - 2)
    if 0 <= value.adjusted() < 15:
        last = min(last, 0)
    rounded = value.quantize(
        Decimal(1).scaleb(max(last, value.adjusted() - 40), EXACT), context=EXACT
    ).normalize(EXACT)
    return format(rounded, "zf" if -7 < rounded.adjusted() < 21 else "e")


def is_whole(value: Decimal) -> bool:
    return value == value.to_integral_value()


def kept_digits(value: Decimal) -> Decimal:
    """As a snapshot keeps it: ten digits, which is more than prose has and less than noise."""
    if not value.is_finite() or is_whole(value):
        return value
    return _KEPT.plus(value).normalize(_KEPT)


def _trailing_zeros(number: Number) -> int:
    digits = number.value.as_tuple().digits
    return len(digits) - len(bytes(digits).rstrip(b"\0"))


class Rewrite(NamedTuple):
    text: str  # the whole number, for messages
    changes: tuple[tuple[int, int, str], ...]
    obstacle: str = ""  # why a person has to make this change


def rewrite(number: Number, passage: str, value: Decimal, was: Decimal | None = None) -> Rewrite:
    """The value in the number's own format. What it `was` shows how roughly the author rounded."""
    if not _can_be_written(value, number):
        return Rewrite(brief(value), (), "the value can't be written in this form")
    old = passage[slice(*number.digits)]
    decimals = len(old.partition(".")[2])
    with localcontext(EXACT, rounding=ROUND_HALF_UP):
        size = abs(value).scaleb(2 * number.percent)
        changes = []
        if number.exponent:
            power = number.quantum.adjusted() + decimals + 2 * number.percent
            if size and 1 <= abs(number.value / number.quantum).scaleb(-decimals) < 10:
                power = size.quantize(Decimal(1).scaleb(size.adjusted() - decimals)).adjusted()
            changes.append((*number.exponent, _exponent(passage[slice(*number.exponent)], power)))
            size = size.scaleb(-power)
        rounded = size.quantize(Decimal(1).scaleb(-decimals))
        if zeros := min(_rounded_zeros(number, was), size.adjusted() - 1 if size >= 10 else 0):
            rounded = size.quantize(Decimal(1).scaleb(zeros))
    separator = next((c for c in old if c in ",_ \xa0\u202f\u2009"), "")
    new = format(rounded, ",f").replace(",", separator)
    if old:
        changes.insert(0, (*number.digits, new.removeprefix("0") if old[0] == "." else new))
    text = _with_changes(number, passage, changes)
    if (not rounded and value) or not (old or rounded == 1) or not rounded.is_finite():
        return Rewrite(
            brief(value),
            (),
            "the value would show as zero" if old else "the value is no power of ten",
        )
    if (value < 0) != (number.sign == "-"):
        return Rewrite(("-" if value < 0 else "+" * bool(value)) + text, (), "the sign has changed")
    return Rewrite(passage[number.start] * len(number.sign) + text, tuple(changes))


def _can_be_written(value: Decimal, number: Number) -> bool:
    if not value.is_finite() or number.form in ("duration", "comma"):
        return False
    return (
        bool(number.exponent)
        or not value
        or abs(value.adjusted() - number.quantum.adjusted()) <= 100
    )


def _with_changes(number: Number, passage: str, changes: list[tuple[int, int, str]]) -> str:
    """Its text, without its sign."""
    text, done = "", number.start + len(number.sign)
    for start, end, replacement in changes:
        text, done = text + passage[done:start] + replacement, end
    return text + passage[done : number.end]


def _rounded_zeros(number: Number, was: Decimal | None) -> int:
    """The fewest of a hedged number's last zeros that have to be rounding."""
    most = _trailing_zeros(number) if number.hedged and number.whole else 0
    gap = abs(abs(was) - abs(number.value)) if was is not None else None
    fitting = (n for n in range(most) if gap is not None and 2 * gap <= number.quantum.scaleb(n))
    return next(fitting, most)


def _exponent(old: str, power: int) -> str:
    if old[-1] in "⁰¹²³⁴⁵⁶⁷⁸⁹":
        return str(power).translate(_TO_SUPERSCRIPT)
    digits = old.lstrip("-−+")
    sign = ("−" if old[0] == "−" else "-") if power < 0 else "+" if old[0] == "+" else ""
    return sign + str(abs(power)).zfill(len(digits) if digits[0] == "0" else 1)


class Values(Generic[T]):
    """Values by size, each with where it came from, to be looked up by a written number."""

    def __init__(self, items: Iterable[tuple[Decimal, T]] = ()) -> None:
        self._items = sorted((item for item in items if item[0].is_finite()), key=_size)
        self._sizes = list(map(_size, self._items))

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[tuple[Decimal, T]]:
        return iter(self._items)

    def add(self, value: Decimal, source: T) -> None:
        at = bisect_right(self._sizes, value.copy_abs())
        self._items.insert(at, (value, source))
        self._sizes.insert(at, value.copy_abs())

    def matching(self, number: Number) -> Sequence[tuple[Decimal, T]]:
        """An unsigned number matches either sign."""
        if not self._items:
            return ()
        size, slack = number.value.copy_abs(), reach(number)
        found = self.between(EXACT.subtract(size, slack), EXACT.add(size, slack))
        return [item for item in found if agrees(item[0], number)] if number.sign else found

    def between(self, low: Decimal, high: Decimal) -> Sequence[tuple[Decimal, T]]:
        """Those whose size lies in this range."""
        return self._items[bisect_left(self._sizes, low) : bisect_right(self._sizes, high)]

    def nearest(self, number: Number, count: int) -> list[tuple[Decimal, T]]:
        size = number.value.copy_abs()
        return sorted(
            self.around(size, count), key=lambda item: EXACT.subtract(_size(item), size).copy_abs()
        )[:count]

    def around(self, size: Decimal, count: int) -> Sequence[tuple[Decimal, T]]:
        """As many on either side."""
        middle = bisect_left(self._sizes, size)
        return self._items[max(middle - count, 0) : middle + count]


def _size(item: tuple[Decimal, object]) -> Decimal:
    return item[0].copy_abs()


def in_full(value: Decimal) -> str:
    """Twelve digits: all that a reader could want, and none of a machine's noise."""
    if value.is_finite() and value == value.to_integral_value() and value.adjusted() < 30:
        return format(value, "zf").partition(".")[0]
    return format(float(value), ".12g")
