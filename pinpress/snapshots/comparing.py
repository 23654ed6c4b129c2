"""Compares today's output with the snapshot's."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from pinpress.numbers.reading import EXACT
from pinpress.snapshots.lines import read_line

_RELATIVE, _TINY = Decimal("1e-9"), Decimal("1e-12")
_DIFF_LINES = 40

Outputs = Mapping[str, Sequence[str]]


def same_output(old: Sequence[str], new: Sequence[str], tolerance: float = 0) -> bool:
    return len(old) == len(new) and all(
        _same_line(a, b, tolerance) for a, b in zip(old, new, strict=True)
    )


def _same_line(old: str, new: str, tolerance: float = 0) -> bool:
    if old == new:
        return True
    a, b = read_line(old), read_line(new)
    if a.words != b.words or [n.text for n in a.numbers] == [n.text for n in b.numbers]:
        return False
    return len(a.numbers) == len(b.numbers) and all(
        x.value == y.value == 0  # the sign of a zero is noise too
        or x.text == y.text
        or (
            not (x.whole and y.whole)
            and x.percent == y.percent
            and _noise(x.value, y.value, tolerance)
        )
        for x, y in zip(a.numbers, b.numbers, strict=True)
    )


def _noise(a: Decimal, b: Decimal, tolerance: float) -> bool:
    size, gap = max(a.copy_abs(), b.copy_abs()), EXACT.subtract(a, b).copy_abs()
    wider = Decimal(repr(tolerance))
    return (
        size < _TINY
        or gap < EXACT.multiply(size, _RELATIVE)
        or gap <= EXACT.multiply(max(size, Decimal(1)), wider)
    )


def diff(old: Outputs, new: Outputs) -> str:
    from difflib import unified_diff

    lines: list[str] = []
    for name in dict.fromkeys([*old, *new]):
        before, after = old.get(name, ()), new.get(name, ())
        if (name in old) != (name in new):
            lines.append(f"[{name}] is {'new' if name in new else 'gone'}")
        elif not same_output(before, after):
            # From the first difference, and not far: difflib is quadratic.
            first = next(
                (n for n, same in enumerate(map(_same_line, before, after)) if not same),
                min(len(before), len(after)),
            )
            window = slice(max(first - 1, 0), first + 500)
            lines += [
                f"[{name}]",
                *list(unified_diff(before[window], after[window], n=1, lineterm=""))[3:],
            ]
    shown = ["…" if line.startswith("@@") else line[:200] for line in lines[:_DIFF_LINES]]
    return "\n".join([*shown, "… and more"] if len(lines) > _DIFF_LINES else shown)
