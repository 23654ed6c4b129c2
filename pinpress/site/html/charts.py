"""Makes a still picture of a chart that needs JavaScript, where its library can."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any

from pinpress.store import Memo

_PLOTLY = "application/vnd.plotly.v1+json"
_KEEP = "or set `interactive: true` in the front matter"


class NoStill(Exception):
    """Carries what the output is, and a help line."""


def still(forms: Mapping[str, Any], memo: Memo) -> str:
    """SVG."""
    if specification := _vega(forms):
        if re.search(r'"url":\s*"', specification):
            raise NoStill(
                "a chart whose data is at an address", f"give it the data itself, {_KEEP}"
            )
        draw, what, package = _draw_vega, "a Vega chart", "vl-convert-python"
    elif _PLOTLY in forms:
        specification = json.dumps(forms[_PLOTLY])
        draw, what, package = _draw_plotly, "a plotly chart", "kaleido"
    elif any("widget" in kind for kind in forms):
        raise NoStill("a widget, which needs a running kernel,", "display its result itself")
    else:
        raise NoStill("output that needs JavaScript", f"save it as an image and show that, {_KEEP}")
    try:
        return memo.get(("still", specification), lambda: draw(specification))
    except Exception as error:  # each library fails in its own way
        reason = " ".join(str(error).split())[:150]
        absent = isinstance(error, ImportError) or f"{package} package" in reason.lower()
        help = (
            f"run `pip install {package}` for a still picture"
            if absent
            else f"mend its still picture ({reason})"
        )
        raise NoStill(what, f"{help}, {_KEEP}") from None


def with_scripts(forms: Mapping[str, Any], name: str) -> str:
    """The chart as its library would put it in a page. Empty if it has no such form."""
    if "text/html" in forms or "application/javascript" in forms:
        script = forms.get("application/javascript")
        return str(forms.get("text/html", "")) + (f"<script>{script}</script>" if script else "")
    if _PLOTLY in forms:
        with suppress(ImportError):
            to_html = import_module("plotly.io").to_html
            return str(
                to_html(
                    forms[_PLOTLY],
                    include_plotlyjs="cdn",
                    full_html=False,
                    validate=False,
                    div_id=name,
                )
            )
    return ""


def _vega(forms: Mapping[str, Any]) -> str:
    for kind, form in forms.items():
        if kind.startswith("application/vnd.vega"):
            return json.dumps(form)
    found = re.search(r'\}\)\((\{.*\}), \{[^{}]*"mode": "vega', forms.get("text/html", ""))
    return found[1] if found else ""


def _draw_vega(specification: str) -> str:
    convert = import_module("vl_convert")
    full = "/schema/vega/" in specification
    return str((convert.vega_to_svg if full else convert.vegalite_to_svg)(specification))


def _draw_plotly(specification: str) -> str:
    image = import_module("plotly.io").to_image(
        json.loads(specification), format="svg", validate=False
    )
    return str(image.decode())
