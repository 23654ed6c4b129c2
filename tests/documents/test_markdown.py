"""The masks must not change ordinary Markdown."""

import random
import re

import pytest
from markdown_it import MarkdownIt

from pinpress.documents.autolinks import autolinks
from pinpress.documents.markdown import parse
from pinpress.model.documents import Source

WORDS = [
    "word",
    "x",
    "F",
    "0.416",
    "12",
    "(best)",
    "a_b",
    "$5",
    "é",
    "-",
    "+",
    "=",
    ">",
    "{a}",
    "::",
    "2%",
    "\\*",
    "\\[1\\]",
]
INLINE = [
    "*{}*",
    "**{}**",
    "_{}_",
    "`{}`",
    "[{}](a.md)",
    "({})",
    "*{}*1",
    "**{}**(best)",
    "5*{}*",
    "{},",
    "~~{}~~",
    "`${}$`",
]
BLOCKS = [
    "{}",
    "# {}",
    "> {}",
    "- {}\n- {}",
    "1. {}",
    "```\n$$\n{}\n```",
    "    {}",
    "{}\n{}",
    "| a | b |\n|---|---|\n| {} | {} |",
]
KINDS = {
    "em": "em",
    "strong": "strong",
    "s": "del",
    "link": "link",
    "heading": "heading",
    "blockquote": "quote",
    "list_item": "item",
    "td": "cell",
    "th": "cell",
}


def generated(rng):
    def phrase():
        word = rng.choice(WORDS[:5])
        return rng.choice(INLINE).format(word) if rng.random() < 0.4 else rng.choice(WORDS)

    def line(_):
        return " ".join(["so", *(phrase() for _ in range(rng.randint(1, 8)))])

    return "\n\n".join(re.sub("{}", line, rng.choice(BLOCKS)) for _ in range(rng.randint(1, 4)))


def ours(node):
    inside = "".join(map(ours, node.children)) if node.children else node.text
    return f"<{node.kind}>{inside}</>" if node.kind in (*KINDS.values(), "code", "math") else inside


def theirs(tokens):
    for token in tokens:
        kind, _, side = token.type.rpartition("_")
        if token.children:
            yield from theirs(token.children)
        elif kind in KINDS:
            yield f"<{KINDS[kind]}>" if side == "open" else "</>"
        else:
            yield f"<code>{token.content}</>" if token.type == "code_inline" else token.content


def read(text):
    return "".join(ours(parse(Source("a.md", text), text, range(len(text)))).split())


@pytest.mark.parametrize("seed", range(10))
def test_ordinary_markdown_reads_as_in_markdown_it(seed):
    rng, reference = random.Random(seed), MarkdownIt().enable(["table", "strikethrough"])
    for text in (generated(rng) for _ in range(150)):
        assert read(text) == "".join("".join(theirs(reference.parse(text))).split()), text


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("*F*1", "<em>F</>1"),
        ("**0.416**(best)", "<strong>0.416</>(best)"),
        ("0.1*0.2 + 0.3*0.4, 2**3 + 4**5", "0.1*0.2+0.3*0.4,2**3+4**5"),
        ("*so 2*3 is six*", "<em>so2*3issix</>"),
        ("https://a.test/_b_/c", "https://a.test/_b_/c"),
    ],
)
def test_stars(text, tree):
    assert read(text) == tree


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("see www.example.org/a.b.", "http://www.example.org/a.b"),
        ("(www.example.org/q=(a+b)))", "http://www.example.org/q=(a+b)"),
        ("www.example.org/q?a=1&hl;", "http://www.example.org/q?a=1"),
        ("www.example.org/he<lp", "http://www.example.org/he"),
        ("https://example.org/A_(b)_c", "https://example.org/A_(b)_c"),
        ("[https://example.org/x]", "https://example.org/x"),
        ("write to a.b-c+d@example.org.", "mailto:a.b-c+d@example.org"),
        ("xmpp:a@example.org/txt/more", "xmpp:a@example.org/txt"),
        ("a@example.org_ a@ex+ample.org awww.example.org", None),
    ],
)
def test_autolinks(text, address):
    assert [found for _, _, found in autolinks(text)] == ([address] if address else [])
