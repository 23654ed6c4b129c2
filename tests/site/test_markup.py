import re

import pytest


def html(site, markdown):
    site.post(markdown).build()
    return re.sub(r"</?(?:label|button)\b[^>]*>|\n", "", site.page().prose)


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("from $25,000 to $34,000", "<p>from $25,000 to $34,000</p>"),
        ("$5-$10, US$5/US$6", "<p>$5-$10, US$5/US$6</p>"),
        ("costs $5, and $x$", "<p>costs $5, and <math"),
        ("-0.10*0.10 + 0.400*0.675 = 0.260", "<p>-0.10*0.10 + 0.400*0.675 = 0.260</p>"),
        ("*0.5* and **2*3**", "<em>0.5</em> and <strong>2*3</strong>"),
        (
            "{#id} {% raw %} {{ site.title }} `{{ x }}`",
            "{#id} {% raw %} {{ site.title }} <code>{{ x }}</code>",
        ),
        ("$$x \\mbox{a} \\tag{7}$$", "<mtext>(7)</mtext>"),
        ("$$\\begin{split} a &= b \\end{split}$$", "<mtable"),
        ("$x^{{2}}$", "<msup><mi>x</mi><mn>2</mn></msup>"),
        ('```\n{{ code("a.py") }}\n```', "{{ code(&quot;a.py&quot;) }}"),
        ('see {{ code("a.py") }}', "see {{ code(&quot;a.py&quot;) }}"),
        ("- a\n  - b", "<ul><li>a<ul><li>b</li></ul></li></ul>"),
        ("- a\n   - b", "<ul><li>a<ul><li>b</li></ul></li></ul>"),
        ("- a\n    - b", "<ul><li>a<ul><li>b</li></ul></li></ul>"),
        ("text\n- a", "<p>text</p><ul><li>a</li></ul>"),
        ("1) a\n2) b", "<ol><li>a</li><li>b</li></ol>"),
        ("text\n| a |\n|---|\n| b |", '<p>text</p><div class="scroll"'),
        ("1. a\n   ```\n   b\n   ```", "<code>b</code></pre></li>"),
        ("see https://example.org/a_(b).", '<a class="address" href="https://example.org/a_(b)">'),
        ("x\n\n## A b!\n\n## A b!", 'id="a-b-1"'),
        ("x\n\n## A {#mine}", '<h2 id="mine">A<a'),
        (
            "> [!NOTE]\n> a",
            '<div class="callout note" role="note"><p class="label">Note</p><p>a</p></div>',
        ),
        ("> [!key idea] Mine\n> a", 'key-idea" role="note"><p class="label">Mine</p><p>a</p>'),
        ("> [!IN-HAND]\n>\n> a", '<p class="label">In hand</p><p>a</p>'),
        (
            "> [!YOUR TURN]\n> q\n> [!ANSWER]\n> a\n>\n> b",
            '<p>q</p><details class="answer"><summary data-printed="Answer">Show'
            " the answer</summary><p>a</p><p>b</p></details>",
        ),
        ("> [!YOUR TURN]\n> q\n> > [!ANSWER]\n> > a", "</summary><p>a</p></details>"),
        ("> [!OTHER]\n> a", "<blockquote><p>[!OTHER]"),
        ("a[^n]\n\n[^n]: b", '<li id="fn:n" value="1"><p>b</p><a href="#fnref:n"'),
        (
            "| a |\n|---|\n| 1.25 |\n| 10.5 |\n| 3 |",
            '1.25</td></tr><tr><td class="right"'
            ' data-pad="0">10.5</td></tr><tr><td class="right" data-pad=".00">3',
        ),
    ],
)
def test_markdown(site, markdown, expected):
    assert expected in html(site, markdown)


def test_a_diagram_keeps_its_shape(site):
    diagram = "  ┌──┐   *a*\n  │  │ <- $b$\n"
    site.post(f"```text\n{diagram}```").build()
    assert diagram.replace("<", "&lt;").rstrip() in site.page().html


def test_bad_math_is_reported_where_it_stands(site):
    problem = site.post("Text.\n\n$$\nx +\n  y \\foo z\n$$").problem("bad-math")
    assert (problem.line, problem.column) == (9, 5)
    assert "foo" in problem.message


@pytest.mark.parametrize(
    ("link", "help"),
    [
        ("[x](brige.md)", "`bridge.md`"),
        ("[x](glossary.md)", "`../pages/glossary.md`"),
        ("[x](bridge.md#setpu)", "`#setup`"),
        ("[x](#intor)\n\n## Intro", "`#intro`"),
        ("![x](cta.png)", "`cat.png`"),
        ('<img src="cta.png" alt="x">', "`cat.png`"),
        ("[x](/archiv/)", "`/archive/`"),
        ("[x](wip.md)", "publish it"),
    ],
)
def test_a_broken_link_suggests_the_nearest_name(site, link, help):
    site.write(
        {"posts/bridge.md": "x\n## Setup", "pages/glossary.md": "x\n## Term", "posts/cat.png": b"x"}
    )
    site.write({"posts/wip.md": "---\ndraft: true\n---\n"})
    assert help in site.post(link).problem("broken-link").help
    site.post(
        "[x](bridge.md#setup) [x](../pages/glossary.md#term)"
        " ![x](cat.png) [x](/archive/) [x](../bridge/)"
    ).build()


def test_only_checked_numbers_get_receipts(site):
    site.post(
        "[0.42](=s.x), 0.416, [0.9](=given), 2019, 1.5 × 3 = 4.5", "x = 0.41621"
    ).pin().build()
    page = site.page()
    receipts = [attrs["data-receipt"] for _, attrs in page.tags if "data-receipt" in attrs]
    assert receipts[:2] == ["0.41621\nComputed by s.py as x"] * 2
    assert len(receipts) == 5
    assert "5 of 7 numbers checked" in page.text
    assert "Computed with Python 3." in page.text


def test_an_unsure_number_has_no_receipt(site):
    page = site.post("Some 31 birds.", "print('rows', 31, 'columns', 31)").published()
    assert site.accounts() == [("31", "unsure")] and "data-receipt" not in page.html
    assert "0 of 1 number checked" in page.text and "rows" not in page.text


def test_githubs_other_ways_to_write_math(site):
    site.post("Inline $`a_1 * b`$.\n\n- item\n  ```math\n  x^2\n  ```\n\n```math\n```").build()
    page = site.page()
    assert [math.get("display") for math in page.all("math")] == [None, "block"]
    assert "‘" not in page.prose and "<pre" not in page.prose
    problem = site.post("```math\nx\n+ \\foo\n```").problem("bad-math")
    assert (problem.line, problem.column) == (7, 3)
    assert site.post("```math\n\\frac{1}{4} = 0.35\n```").codes() == ["arithmetic"]
