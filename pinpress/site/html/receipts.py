"""Says in a reader's words where a checked number comes from, and links to that line or cell."""

import ast
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from html import escape, unescape
from typing import NamedTuple

from pinpress.documents.private_cells import STAND_IN
from pinpress.documents.prose import passages
from pinpress.model.accounts import KINDS, Account, Statement
from pinpress.model.documents import OPAQUE, Document
from pinpress.model.facts import Exhibit, Origin
from pinpress.model.runs import Run
from pinpress.patterns import regex
from pinpress.site.html.aids import on_the_page, opener, without_aids
from pinpress.site.html.blocks import Blocks
from pinpress.site.html.printing import Prints, as_printed, printed_line
from pinpress.site.html.sources import anchor_of, arrival
from pinpress.site.html.urls import printable
from pinpress.site.layout.rendered import Quoting, Receipt

_QUOTED = regex(r"(?s)(1 − x, where x is from )?.*? (prints|shows|has) (“.*”)(?: in a table)?(.*)")
_WORDS_AROUND = 4


class Line(NamedTuple):
    """Of a card. One for an operand has that one's `value`."""

    words: str
    href: str = ""
    link: str = ""
    value: str = ""


class Card(NamedTuple):
    """What a checked number opens."""

    id: str
    value: str
    lines: tuple[Line, ...]
    name: str = ""  # for a screen reader, as its button has it


class Receipts:
    """`mentions` has, by script, the places in it that cards lead to."""

    def __init__(
        self, document: Document, runs: Mapping[str, Run], blocks: Blocks, say: Callable[..., str]
    ) -> None:
        every = passages([document.tree]) if document.inline else document.passages
        self._passages = [passage for passage in every if passage.offsets]
        self._path = document.path
        self._blocks = blocks
        self._say = say
        self._kinds = {kind: say(kind).partition(":")[0] for kind in KINDS}
        self._script_name = re.compile(
            rf"(?<![\w.])(?:{'|'.join(map(re.escape, runs))})\.(?=[^\W\d])"
        )
        self._opens = say("receipt")
        self._names: Counter[str] = Counter()
        self._prints: dict[str, Prints] = {}
        self.cards: list[Card] = []
        self.mentions: dict[str, list[Quoting]] = defaultdict(list)

    def of_number(self, account: Account) -> Receipt:
        words, origin, first = account.source, account.origin, next(iter(account.exhibits), None)
        if account.account == "unsure":
            words = ""  # what may be chance is not shown as a source
        elif "; its source is " in words or (account.account == "worked" and origin is None):
            worked, _, tied = words.partition("; its source is ")
            lines = [self._say("worked_out", sum=worked)]
            words = "\n".join([*lines, self._from(origin, tied, first)] if origin else lines)
        elif origin:
            words = self._derived(origin, words, account.exhibits)
        href = self._href(first) if first and origin else ""
        if href and origin:  # the list of receipts leads there too
            self.mentions[origin.script].append(Quoting(href.partition("#")[2], "", ""))
        return Receipt(account.text, self._kinds[account.account], words, account.value, href)

    def number(self, html: str, account: Account) -> str:
        return self._marked(html, self.of_number(account), account.exhibits, account.start)

    def statement(self, html: str, statement: Statement, start: int) -> str:
        origin, code = statement.origin, self._bare(statement.expression, statement.origin)
        if origin and statement.word:
            words = self._derived(origin, statement.expression, statement.exhibits)
        else:
            names = self._files(statement.exhibits) or (origin and self._file(origin))
            words = self._say("holds", name=names, code=code) if names else code
        receipt = Receipt("", "bound", words, statement.word or statement.values)
        return self._marked(html, receipt, statement.exhibits, start)

    def _marked(self, html: str, receipt: Receipt, exhibits: tuple[Exhibit, ...], at: int) -> str:
        """The label breaks across lines as its text would, which a button can't."""
        n, lines = len(self.cards) + 1, [Line(words) for words in receipt.words.split("\n")]
        if len(exhibits) == 1:
            lines[-1] = self._linked(lines[-1], exhibits[0], f"_n{n}", at)
            lines += self._code_behind(exhibits[0], f"_n{n}", at)
        for operand in exhibits if len(exhibits) > 1 else ():
            line = Line(self._from(operand.origin, operand.quote, operand), value=operand.value)
            lines.append(self._linked(line, operand, f"_n{n}", at))
        shown = tuple(Line(printable(words), *rest) for words, *rest in lines)
        self.cards.append(Card(f"_r{n}", receipt.value, shown, self._name(html)))
        summary = escape(printable("\n".join(filter(None, (receipt.value, receipt.words)))))
        button = opener(f"_r{n}", self.cards[-1].name)
        start = on_the_page(f'<label class="checked" id="_n{n}" data-receipt="{summary}">')
        return start + html + on_the_page(f"{button}</label>")

    def _linked(self, line: Line, exhibit: Exhibit, id: str, at: int) -> Line:
        if not (href := self._href(exhibit)):
            return line
        page, _, anchor = href.partition("#")
        self.mentions[exhibit.origin.script].append(Quoting(anchor, id, self._words_at(at)))
        href = f"{page}#{arrival(anchor, self._path, id)}" if anchor else page
        return line._replace(href=href, link=self._say("see_cell" if exhibit.cell else "see_line"))

    def _code_behind(self, exhibit: Exhibit, id: str, at: int) -> list[Line]:
        """For a printed number, whose own link leads to the output. Private code stays unnamed."""
        run = self._blocks.runs[exhibit.origin.script]
        text = printed_line(run, exhibit)
        if not (as_printed(text, exhibit.value) and self._href(exhibit)):
            return []
        if any(STAND_IN in code for _, code in run.script.cells[exhibit.origin.cell :][:1]):
            return []
        if run.script.label not in self._prints:
            self._prints[run.script.label] = Prints(run.script)
        prints = self._prints[run.script.label]
        found = prints.behind(text, exhibit.value)
        if not found and exhibit.cell and run.script.notebook:
            found = prints.last_expression(run, exhibit.origin.cell)
        if not found:
            return []
        origin = Origin(run.script.label, "code", line=found.line, name=found.expression)
        key = "computed_as" if found.expression else "printed_in"
        words = self._say(key, name=self._file(origin), code=found.expression, number=found.line)
        return [self._linked(Line(words), Exhibit(origin, ""), id, at)]

    def _name(self, html: str) -> str:
        """A screen reader lists a page's buttons by name, away from their sentences."""
        text = " ".join(unescape(re.sub(r"<[^>]*>", "", without_aids(html))).split())
        self._names[text] += 1
        nth = f" ({self._names[text]})" if self._names[text] > 1 else ""
        return f"{self._opens}: {printable(text)}{nth}"

    def _words_at(self, offset: int) -> str:
        """Enough of its sentence to know it by."""
        if not self._passages:  # as where a link's address is all that is computed
            return ""
        nth = bisect_right(self._passages, offset + 1, key=lambda passage: passage.offsets[0])
        passage = self._passages[max(nth - 1, 0)]
        at = bisect_right(passage.offsets, offset)
        words = list(re.finditer(r"\S+", passage.text.replace(OPAQUE, "…")))
        own = bisect_right(words, at, key=lambda word: word.start()) - 1
        first, last = max(own - _WORDS_AROUND, 0), own + _WORDS_AROUND + 1
        text = " ".join(word[0] for word in words[first:last])
        return printable("… " * (first > 0) + text + " …" * (last < len(words)))

    def _derived(self, origin: Origin, source: str, exhibits: tuple[Exhibit, ...]) -> str:
        """A claim's own arithmetic is credited to no script, which only has the operands."""
        if exhibits and _does_arithmetic(source):
            code = self._bare(source, origin)
            return self._say("worked_from", name=self._files(exhibits), code=code)
        return self._from(origin, source, next(iter(exhibits), None))

    def _files(self, exhibits: tuple[Exhibit, ...]) -> str:
        return ", ".join(dict.fromkeys(self._file(exhibit.origin) for exhibit in exhibits))

    def _from(self, origin: Origin, source: str, exhibit: Exhibit | None) -> str:
        name, quoted = self._file(origin), _QUOTED.fullmatch(source)
        if quoted is None:
            return self._say("computed_as", name=name, code=self._bare(source, origin))
        key = {"prints": "printed_by", "shows": "shown_by", "has": "written_in"}[quoted[2]]
        text = quoted[3]
        if exhibit and exhibit.row and exhibit.column:
            text = self._say("table_cell", row=exhibit.row, column=exhibit.column)
        return self._say(key, name=name, text=text) + (" (1 − x)" if quoted[1] else quoted[4])

    def _bare(self, expression: str, origin: Origin | None) -> str:
        """As the script itself would write it, unless it draws on several."""
        expression = re.sub(r"^\(([\w.\[\]]+)\)(?=\[)", r"\1", expression)
        several = len(set(self._script_name.findall(expression))) > 1
        return expression if several or not origin else self._script_name.sub("", expression)

    def _file(self, origin: Origin) -> str:
        return self._blocks.links(self._blocks.runs[origin.script].script)["name"]

    def _href(self, exhibit: Exhibit) -> str:
        script = self._blocks.runs[exhibit.origin.script].script
        page, anchor = self._blocks.links(script)["page"], anchor_of(exhibit, script)
        return f"{page}#{anchor}" if page and anchor else page


def _does_arithmetic(source: str) -> bool:
    """False for a variable, a part of one, and a description in words."""
    with suppress(SyntaxError, ValueError):
        node = ast.parse(source, mode="eval").body
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        return not isinstance(node, ast.Name)
    return False
