"""Says in a reader's words where a checked number comes from, and links to that line."""

import re
from collections.abc import Callable, Mapping
from html import escape

from pinpress.model.accounts import KINDS, Account, Statement
from pinpress.model.facts import Origin
from pinpress.model.runs import Run
from pinpress.site.html.blocks import Blocks
from pinpress.site.html.urls import printable
from pinpress.site.rendered import Receipt


class Receipts:
    def __init__(self, runs: Mapping[str, Run], blocks: Blocks, say: Callable[..., str]) -> None:
        self._blocks = blocks
        self._say = say
        self._kinds = {kind: say(kind).partition(":")[0] for kind in KINDS}
        self._script_name = re.compile(
            rf"(?<![\w.])(?:{'|'.join(map(re.escape, runs))})\.(?=[^\W\d])"
        )

    def of_number(self, account: Account) -> Receipt:
        words, origin = account.source, account.origin
        if account.account == "unsure":
            words = ""  # what may be chance is not shown as a source
        elif account.account == "worked" and (origin is None or "; tied to " in words):
            worked, _, tied = words.partition("; tied to ")
            lines = [
                self._say("worked_out", sum=worked),
                *([self._from(origin, tied)] if origin else []),
            ]
            words = "\n".join(lines)
        elif origin:
            words = self._from(origin, words)
        return Receipt(
            account.text, self._kinds[account.account], words, account.value, self._href(origin)
        )

    def of_statement(self, statement: Statement) -> Receipt:
        origin, code = statement.origin, self._bare(statement.expression, statement.origin)
        words = self._say("holds", name=self._file(origin), code=code) if origin else code
        return Receipt("", "bound", words, statement.values, self._href(origin))

    def _from(self, origin: Origin, source: str) -> str:
        name = self._file(origin)
        if quoted := re.fullmatch(
            r"(?s)(1 − x, where x is from )?.*? (prints|shows|has) (“.*”)(?: in a table)?(.*)",
            source,
        ):
            key = {"prints": "printed_by", "shows": "shown_by", "has": "written_in"}[quoted[2]]
            return self._say(key, name=name, text=quoted[3]) + (
                " (1 − x)" if quoted[1] else quoted[4]
            )
        return self._say("computed_as", name=name, code=self._bare(source, origin))

    def _bare(self, expression: str, origin: Origin | None) -> str:
        """As the script itself would write it, unless it draws on several."""
        several = len(set(self._script_name.findall(expression))) > 1
        return expression if several or not origin else self._script_name.sub("", expression)

    def _file(self, origin: Origin) -> str:
        return self._blocks.links(self._blocks.runs[origin.script].script)["name"]

    def _href(self, origin: Origin | None) -> str:
        page = self._blocks.links(self._blocks.runs[origin.script].script)["page"] if origin else ""
        if not (origin and page and origin.line):
            return page
        return (
            f"{page}#O{origin.cell + 1}-{origin.line}"
            if origin.part == "output"
            else f"{page}#L{origin.line}"
        )


def marked(html: str, receipt: Receipt) -> str:
    """In an attribute, so that copying or searching the text never picks the receipt up."""
    words = escape(printable("\n".join(filter(None, (receipt.value, receipt.words)))))
    if receipt.href:
        return f'<a class="checked" href="{receipt.href}" data-receipt="{words}">{html}</a>'
    return f'<span class="checked" tabindex="0" data-receipt="{words}">{html}</span>'
