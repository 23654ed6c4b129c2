"""Says which files a site's generator leaves unpublished, and warns where that may surprise."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pinpress.documents.text import read_source
from pinpress.model.problems import Location, Problem, SiteError
from pinpress.site import folders
from pinpress.site.generators import GENERATORS
from pinpress.site.generators.rules import File, Front, Generator, Rule

T = TypeVar("T")


def first_rule(rules: Sequence[Rule[T]], subject: T) -> Rule[T] | None:
    for rule in rules:
        if found := rule.holds(subject):
            return rule._replace(reason=rule.reason.replace("{}", str(found)))
    return None


def left_out(path: str, generator: Generator, rule: Rule[T]) -> list[Problem]:
    """Nothing is said where the author meant it."""
    outcome = f"{generator.name} publishes no page for it, and nor does pinpress"
    message = f"{rule.reason}, so {outcome if rule.sure else 'it is held back'}"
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


def file_rules_elsewhere(root: Path) -> dict[str, list[Rule[File]]]:
    """By generator. Another tool's broken settings don't stop a site that isn't `from` it."""
    found = {}
    for generator in GENERATORS.values():
        rules = generator.files
        with suppress(SiteError):
            rules = generator.file_rules(root)
        found[generator.name] = [rule for rule in rules if rule.meant]
    return found


def hidden_by_name_elsewhere(
    file: File, rules: Mapping[str, Sequence[Rule[File]]]
) -> list[Problem]:
    if not any(rule.holds(file) for each in rules.values() for rule in each):  # as nearly always
        return []
    return hidden_elsewhere(file.path, lambda g: (r for r in rules[g.name] if r.holds(file)))


def shown_elsewhere(draft: Front, generator: Generator) -> list[Problem]:
    if (rule := first_rule(generator.despite, draft)) is None:
        return []
    message = f"this draft is not published, though {generator.name} may publish it: {rule.reason}"
    help = "to publish it, take out what makes it a draft; or list `skipped-file` under `ignore`"
    return [Location(draft.path).warning("skipped-file", message, help)]


def unread_settings(root: Path, generator: Generator) -> Iterator[Problem]:
    for name, keys in generator.unread.items():
        if (root / name).is_file():
            source = read_source(root, name)
            for found in re.finditer(rf"""(?im)^[ \t\["']*({"|".join(keys)})\b""", source.text):
                yield source.at(*found.span(1)).warning(
                    "maybe-draft",
                    f"`{found[1]}` is read only in part, so a post that it hides may be published",
                    "compare the two sites with `addresses`, which lists any such post;"
                    " then list `maybe-draft` under `ignore`",
                )
