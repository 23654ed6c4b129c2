"""Keeps credentials out of snapshots, which get committed."""

from collections.abc import Mapping

from pinpress.model.documents import Document
from pinpress.model.problems import Problem
from pinpress.model.runs import Run
from pinpress.model.snapshots import Snapshot
from pinpress.privacy.secrets import refusals_to_store
from pinpress.snapshots.writing import format_snapshot


def secrets_in_snapshot(
    snapshot: Snapshot | None, pins: str, document: Document, runs: Mapping[str, Run]
) -> tuple[Problem, ...]:
    """`pins` is the file that it is to be written to."""
    text = format_snapshot(snapshot) if snapshot else ""
    return refusals_to_store({pins: text.encode(errors="replace")}, document, runs)
