"""Keeps results, and says why a script has to run again."""

import pickle
from collections.abc import Mapping
from typing import NamedTuple

from pinpress.files import digest
from pinpress.model.runs import RunResult, Script
from pinpress.run.environment import native_variables
from pinpress.run.probes import Prober, describe
from pinpress.store import Store

_KEPT = 3  # for each script, so that undoing an edit or switching a branch still hits


class _Entry(NamedTuple):
    keys: tuple[str, ...]
    inputs: str
    result: bytes


class RunCache:
    def __init__(self, store: Store, installed: str, environment: Mapping[str, str]) -> None:
        self._store = store
        self._setup = (installed, native_variables(environment))

    def find(self, script: Script, prober: Prober) -> RunResult | str:
        """The result that still stands, or the reason that the newest one doesn't."""
        keys, reasons = self.keys(script), []
        for entry in self._store.get(script.id) or ():
            if entry.keys == keys:
                result: RunResult = pickle.loads(entry.result)
                changed = prober.changed(result.inputs)
                if changed is None:
                    return result
                reasons.append(f"{describe(changed)} changed")
            else:
                names = ("the script", "Python or a package", "the environment")
                reasons += [
                    f"{name} changed"
                    for name, a, b in zip(names, keys, entry.keys, strict=True)
                    if a != b
                ]
        return reasons[0] if reasons else "not in the cache"

    def keep(self, script: Script, result: RunResult) -> None:
        own = sorted(repr(i) for i in result.inputs if i.own)
        entry = _Entry(self.keys(script), digest(*own), pickle.dumps(result, protocol=5))
        older = [e for e in self._store.get(script.id) or () if e[:2] != entry[:2]]
        self._store.put(script.id, [entry, *older][:_KEPT])

    def forget(self, script: Script) -> None:
        self._store.put(script.id, [])

    def keys(self, script: Script) -> tuple[str, ...]:
        return digest(
            script.path, script.source, repr((script.cell_ends, script.modes))
        ), *self._setup


def results_kept(store: Store, script: Script) -> list[RunResult]:
    """Its last few, the newest first, whether or not they still stand."""
    return [pickle.loads(entry.result) for entry in store.get(script.id) or ()]
