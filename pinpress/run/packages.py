"""Names the installed packages behind a script's imports, with all that those require."""

import ast
import re
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata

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


def versions(modules: Iterable[str], installed: str) -> tuple[tuple[str, str], ...]:
    with _one_at_a_time:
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
    if _package(_canonical(module), installed):
        return [_canonical(module)]
    return _all_providers(installed).get(module, [])


@cache
def _all_providers(installed: str) -> dict[str, list[str]]:
    """Slow, since it reads every package's list of files."""
    return {
        module: [_canonical(name) for name in names]
        for module, names in metadata.packages_distributions().items()
    }


@cache
def _package(name: str, installed: str) -> tuple[str, list[str]] | None:
    try:
        package = metadata.distribution(name)
    except (metadata.PackageNotFoundError, ValueError):
        return None
    # Two fields are wanted, and parsing the rest, licences and all, takes longer than a script.
    headers = (package.read_text("METADATA") or "").partition("\n\n")[0]
    version = re.search(r"^Version: *(\S+)", headers, re.M)
    required = re.findall(r"^Requires-Dist: *([\w.-]+)[^;\n]*;?(.*)", headers, re.M)
    return version[1] if version else package.version, [
        _canonical(name) for name, marker in required if _applies(marker)
    ]


def _applies(marker: str) -> bool:
    if not marker or "extra" in marker:
        return not marker
    from packaging.markers import InvalidMarker, Marker

    with suppress(InvalidMarker):
        return Marker(marker).evaluate()
    return False


def _canonical(name: str) -> str:
    """As `packaging.utils` has it, whose import would add 20 ms to each worker's start."""
    return re.sub(r"[-_.]+", "-", name).lower()
