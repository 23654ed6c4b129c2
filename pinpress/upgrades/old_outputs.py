"""Formats 1 and 2 kept less of some outputs than a page shows."""

import re
from collections.abc import Mapping

from pinpress.facts.index import Facts
from pinpress.facts.noise import steady
from pinpress.facts.outputs import shown_lines
from pinpress.model.outputs import Output
from pinpress.snapshots.comparing import same_output

_UNREAD = ("image/", "application/vnd.", "application/javascript")


def in_full(
    outputs: Mapping[str, tuple[str, ...]], facts: Facts, tolerance: float
) -> dict[str, tuple[str, ...]]:
    """Today's text for each output whose old text still holds."""
    found = dict(outputs)
    for script, result in facts.runs.values():
        name = f"output {script.label}"
        lines = shown_lines(_as_kept_then(output) for cell in result.cells for output in cell)
        then, kept = steady(lines, facts.volatile), steady(found.get(name, ()), facts.volatile)
        if name in found and then != facts.outputs[name] and same_output(kept, then, tolerance):
            found[name] = facts.outputs[name]
    return found


def _as_kept_then(output: Output) -> Output:
    html = output.forms.get("text/html", "")
    if output.kind != "display" or output.is_plot_handle:
        return output
    if any(kind.startswith(_UNREAD) for kind in output.forms) and "<table" not in html:
        return Output.printed("")
    if html:
        bare = re.sub(
            r"(?is)<script\b.*?</script>|</?(?:iframe|object|embed|dl|ol)\b[^<>]*>", "", html
        )
        return Output("display", {"text/html": bare + " "})
    return Output.printed((output.forms.get("text/markdown") or output.text) + "\n")
