"""What a cell or a script shows."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from pinpress.model.plots import Plotted
from pinpress.patterns import regex

IMAGE_ENDINGS = {
    "image/svg+xml": "svg",
    "image/png": "png",
    "image/jpeg": "jpg",
    "image/gif": "gif",
    "image/webp": "webp",
}
_HANDLE = regex(
    r"(?:array\()?[\[(]*(?:<(?:matplotlib|seaborn|mpl_toolkits)\.|<(?:\w*Axes\w*|Figure size)\b"
    r"|<\w+Container object|Text\([-\d.]+, )"
)
_STAND_IN = regex(r"<[\w.<>]+ (?:object|at 0x\w+|object at 0x\w+)>")
_CHARTS = regex(r"application/(?:javascript|vnd\..*(?:vega|plotly|bokeh|holoviews|widget))")
_R_VECTOR = regex(r"(?s)<ol class=\"?list-inline\"?>(.*?)</ol>")
_R_NAMED = regex(r"(?s)<dl class=\"?dl-(?:inline|horizontal)\"?>(.*?)</dl>")
Form = Literal["html", "latex", "picture", "chart", "markdown", "json", "text"]


def is_stand_in(text: str) -> bool:
    """The repr of an object that has only richer forms."""
    return bool(_STAND_IN.fullmatch(text))


def needs_scripts(html: str) -> bool:
    """Unless it has a table or a text to fall back on."""
    markup = re.sub(r"(?is)<script\b.*?</script>", "<script>", html)
    return bool(re.search(r"(?i)<(?:script|iframe|object|embed)\b", markup)) and not re.search(
        r"(?i)<(?:table|pre)\b", markup
    )


def _in_a_line(vector: re.Match[str]) -> str:
    return f"<p>{' · '.join(re.findall(r'(?s)<li>(.*?)</li>', vector[1]))}</p>"


def _as_a_table(named: re.Match[str]) -> str:
    pairs = re.findall(r"(?s)<dt>(.*?)</dt>\s*<dd>(.*?)</dd>", named[1])
    return f"<table>{''.join(f'<tr><th>{k}</th><td>{v}</td></tr>' for k, v in pairs)}</table>"


class Output(NamedTuple):
    """As Jupyter has it: one thing shown, in each of its forms by media type."""

    kind: str  # "stdout", "stderr", "display" or "error"
    forms: Mapping[str, Any]
    metadata: Mapping[str, Any] = {}
    plotted: tuple[Plotted, ...] = ()  # of a picture that matplotlib drew here

    @classmethod
    def printed(cls, text: str, kind: str = "stdout") -> "Output":
        return cls(kind, {"text/plain": text})

    @property
    def text(self) -> str:
        return str(self.forms.get("text/plain", ""))

    @property
    def html(self) -> str:
        """R's vectors are lists that only its own style sheet lays out."""
        html = str(self.forms.get("text/html", ""))
        return _R_NAMED.sub(_as_a_table, _R_VECTOR.sub(_in_a_line, html))

    @property
    def json(self) -> str:
        return json.dumps(self.forms["application/json"], indent=2, ensure_ascii=False)

    @property
    def is_chart(self) -> bool:
        return needs_scripts(self.html) or any(map(_CHARTS.match, self.forms))

    @property
    def form(self) -> Form:
        """The best one that a page can hold, which is also the one that the checks read."""
        forms, html = self.forms, self.html
        plain_html = bool(html) and not needs_scripts(html)
        choices: dict[Form, object] = {
            "latex": "text/latex" in forms and not html,
            "picture": forms.keys() & IMAGE_ENDINGS and not (plain_html and "<table" in html),
            "html": plain_html,
            "markdown": "text/markdown" in forms,
            "chart": self.is_chart,
            "json": "application/json" in forms,
        }
        return next((form for form, fits in choices.items() if fits), "text")

    @property
    def is_plot_handle(self) -> bool:
        """What a plotting call returns, like `<Axes: >`, which tells a reader nothing."""
        plain = self.kind == "display" and len(self.forms) == 1
        return plain and bool(_HANDLE.match(self.text))


def printed_text(outputs: Iterable[Output]) -> str:
    return "".join(output.text for output in outputs if output.kind == "stdout")
