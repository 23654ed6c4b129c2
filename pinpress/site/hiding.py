"""Says which files a site's generator leaves unpublished, and warns where that may surprise."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from pinpress.model.problems import Location, Problem
from pinpress.site import folders
from pinpress.site.generators import GENERATORS
from pinpress.site.generators.rules import File, Generator, Rule

T = TypeVar("T")
_MEANT_BY_NAME = [rule for each in GENERATORS.values() for rule in each.files if rule.meant]


def first_rule(rules: Sequence[Rule[T]], subject: T) -> Rule[T] | None:
    return next((rule for rule in rules if rule.holds(subject)), None)


def left_out(path: str, generator: Generator, rule: Rule[T]) -> list[Problem]:
    """Nothing is said where the author meant it."""
    message = f"{rule.reason}, so {generator.name} publishes no page for it, and nor does pinpress"
    help = "mend that to publish it, or list `skipped-file` under `ignore`"
    return [] if rule.meant else [Location(path).warning("skipped-file", message, help)]


def hidden_elsewhere(path: str, rule_of: Callable[[Generator], Iterable[Rule[T]]]) -> list[Problem]:
    """For a post of a site with no `from`. `rule_of` gives a generator's rules that hold for it."""
    found = {key: rule for key, each in GENERATORS.items() for rule in rule_of(each) if rule.meant}
    if not found:
        return []
    names = " and ".join(GENERATORS[key].name for key in found)
    key, rule = list(found.items())[-1]
    message = f"this is published, though {names} would hide it: {rule.reason}"
    help = (
        f'to hide it, set `draft: true`, or put from = "{key}" in {folders.SETTINGS};'
        " to keep it, list `maybe-draft` under `ignore`"
    )
    return [Location(path).warning("maybe-draft", message, help)]


def hidden_by_name_elsewhere(file: File) -> list[Problem]:
    if not any(rule.holds(file) for rule in _MEANT_BY_NAME):  # as nearly always
        return []
    return hidden_elsewhere(
        file.path, lambda generator: (r for r in generator.files if r.meant and r.holds(file))
    )
