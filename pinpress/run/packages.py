"""Names the installed packages behind a script's imports, with all that those require."""

import ast
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from pinpress.run.environment import installed_versions

_one_at_a_time = threading.Lock()


def imported_by(source: str | bytes) -> set[str]:
    names = set[str]()
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.add(node.module)
    return {name.partition(".")[0] for name in names}


def versions(modules: Iterable[str]) -> tuple[tuple[str, str], ...]:
    with _one_at_a_time:
        installed = installed_versions()
        pending = [
            name
            for m in set(modules) - sys.stdlib_module_names
            for name in _providers(m, installed)
        ]
        found: dict[str, str] = {}
        for name in pending:
            if name not in found and (package := _package(name, installed)):
                found[name], required = package
                pending += required
    return tuple(sorted(found.items()))


# `installed` only keys the caches, so that `serve` notices an upgrade.
def _providers(module: str, installed: str) -> list[str]:
    if _package(canonicalize_name(module), installed):
        return [canonicalize_name(module)]
    return _all_providers(installed).get(module, [])


@cache
def _all_providers(installed: str) -> dict[str, list[str]]:
    """Slow, since it reads every package's list of files."""
    return {
        module: [canonicalize_name(name) for name in names]
        for module, names in metadata.packages_distributions().items()
    }


@cache
def _package(name: str, installed: str) -> tuple[str, list[str]] | None:
    try:
        fields = metadata.metadata(name)
    except (metadata.PackageNotFoundError, ValueError):
        return None
    required: list[str] = []
    for line in fields.get_all("Requires-Dist") or ():
        if "extra ==" not in line:
            with suppress(InvalidRequirement):
                requirement = Requirement(line)
                if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
                    required.append(canonicalize_name(requirement.name))
    return fields["Version"], required
