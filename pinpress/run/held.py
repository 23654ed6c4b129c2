"""What a preview remembers of each script's last run, also where the cache may not keep it."""

import os
from dataclasses import replace
from typing import NamedTuple

from pinpress.files import digest
from pinpress.model.runs import Run, RunResult, Script
from pinpress.run.probes import Prober


class _Last(NamedTuple):
    keys: tuple[str, ...]
    result: RunResult
    saves: int  # how many there had been when it started
    repeated: bool  # it is not the first since then
    timeout: float


class Held:
    """A failed or resumed run stands until something that it read changes. Until the author saves
    again any run does, so that no script can set itself off."""

    def __init__(self) -> None:
        self.saves = 0
        self._last: dict[str, _Last] = {}
        self._shown: dict[str, Run] = {}

    def keep(self, script: Script, keys: tuple[str, ...], result: RunResult, saves: int) -> None:
        repeated = script.id in self._last and self._last[script.id].saves == saves
        self._last[script.id] = _Last(keys, result, saves, repeated, script.timeout)

    def find(
        self, script: Script, keys: tuple[str, ...], prober: Prober | None
    ) -> RunResult | None:
        """With no `prober`, only a run since the last save."""
        last = self._last.get(script.id)
        if last is None or (last.keys, last.timeout) != (keys, script.timeout):
            return None
        writes = last.result.writes
        inputs = tuple(i for i in last.result.inputs if i.kind == "wrote" or i.name not in writes)
        if last.saves == self.saves:
            # Nothing watches a file outside the site until a run has named it.
            outside = (i for i in inputs if i.kind == "file" and i.own and os.path.isabs(i.name))
            inputs = () if last.repeated else tuple(outside)
        elif prober is None:
            return None
        return None if prober and prober.changed(inputs) else last.result

    def shown(self, script: Script, result: RunResult) -> None:
        if result.failure is None:
            self._shown[script.id] = Run(script, result)

    def stand_in(self, script: Script) -> RunResult | None:
        """What it last showed, each output under the cell that gave it."""
        if script.id not in self._shown:
            return None
        old, result = self._shown[script.id]
        before, now = ([code for _, code in each.cells] for each in (old, script))
        if len(before) != len(now):
            origins = [before.index(code) if code in before else -1 for code in now]
            result = replace(
                result,
                cells=tuple(dict(enumerate(result.cells)).get(n, ()) for n in origins),
                figures=tuple(
                    figure._replace(cell=origins.index(figure.cell))
                    for figure in result.figures
                    if figure.cell in origins
                ),
            )
        return replace(result, notices=(), digest=digest(result.digest, script.source, "stale"))
