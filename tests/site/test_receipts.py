"""What a checked number's card says, where it leads, and the way back."""

import re

import pytest

from pinpress.model.runs import Script
from pinpress.site.html.printing import Prints
from tests.conftest import Page


def cards(site):
    """The text of each, and the pieces of code or output that its links lead to."""
    found = re.findall(r'(?s)<div class="card" id="_r\d+".*?>(.*?)<button', site.page().html)
    return [(Page(c).text, [followed(site, a["href"]) for a in Page(c).all("a")]) for c in found]


def target(site, href):
    path, _, anchor = href.removeprefix("../../").partition("#")
    return site.read(f"public/{path}"), anchor


def followed(site, href):
    html, anchor = target(site, href)
    return Page(re.search(rf'id="{anchor}">(.*?)<span class="backs"', html)[1]).text


def test_a_receipt_names_a_real_file_and_leads_to_the_line(site):
    script = "import helper\nbatch_size = 64\nprint('first')\nprint('rows: 200,   words: ' + '533')"
    prose = (
        "It has 533 words, and a batch size of 64.\n\n```python run\nwall = 0.26\n```\n\n"
        "It is [0.260](=post.wall), and 14.2 / 3 = 4.73."
    )
    page = site.write({"code/helper.py": ""}).post(prose, script).published()
    found = cards(site)
    assert found[:3] == [
        ("533 Printed by s.py: “rows: 200, words: 533” See the line", ["rows: 200, words: 533"]),
        ("64 Computed by s.py as batch_size See the line", ["batch_size = 64"]),
        ("0.26 Computed by a.py as wall See the line", ["wall = 0.26"]),
    ]
    assert found[-1] == ("4.73333333333 Worked out: 14.2 / 3 = 4.73", [])
    assert '<td><a href="../../code/s.py.html#O1-2">' in page.html
    around = {a["href"] for a in site.page("code/s.py.html").all("a")}
    assert {"../posts/a/index.html", "../posts/a/a.zip", "../code/helper.py.html"} <= around


@pytest.mark.parametrize(
    ("script", "claim", "lines"),
    [
        ("right = {}\nfor k in [1]:\n    right[k] = 0.5", "s.right[1]", ["right[k] = 0.5"]),
        ("xs = []\nxs.append(0.5)", "s.xs[0]", ["xs.append(0.5)"]),
        ("d = {'a': 0.5}\nd['b'] = 1", "s.d['a']", ["d = {'a': 0.5}"]),
        ("d = {'a': 1}\nd['b'] = 0.5", 's.d["b"]', ["d['b'] = 0.5"]),
        ("d = {'a': 0.5}\nfor k in 'b':\n    d[k] = 1", "s.d['a']", ["d = {'a': 0.5}"]),
        ("low, mid, high = 0, 0.5, 1", "s.mid", ["mid"]),
        ("a = 2\nb = 1.5", "s.a - s.b", ["a = 2", "b = 1.5"]),
    ],
)
def test_a_claim_leads_to_where_each_of_its_values_is_set(site, script, claim, lines):
    site.post(f"[0.5](={claim})", script).published()
    assert cards(site)[0][1] == lines


def test_a_statement_and_a_step_show_how_they_were_worked(site):
    script = "print('oak height: 41.3')\nprint('elm height: 29.6')\nlow, high = 1, 2"
    prose = "The oak is 41.3 and the elm 29.6, a gap of 11.7. [It grows](=s.high > s.low)."
    site.post(prose, script).published()
    step, statement = cards(site)[2:]
    assert step[0].startswith("11.7 Worked out: 41.3 − 29.6 41.3 · Printed by s.py")
    assert step[1] == ["oak height: 41.3", "elm height: 29.6"]
    assert statement[0].startswith("2 > 1 True in s.py: high > low 2 · Computed by s.py as high")
    assert statement[1] == ["high", "low"]


def test_a_loops_variable_is_not_credited_with_a_named_value(site):
    script = "wall = 550.25\nfor cut in (1, wall):\n    pass"
    site.post("The wall stands at 550.25.", script).published()
    assert cards(site)[0][1] == ["wall = 550.25"]


FRAME = "import pandas as pd\nt = pd.DataFrame({'loss': [3, 4], 'accuracy': [0.93861, 0.97823]}"


def test_a_notebooks_receipt_has_the_full_value_and_leads_to_the_cell(site):
    cell = f"{FRAME}, ['min', 'mean'])\nprint('before')\nt.round(3)"
    site.notebook(cell, "md:The mean accuracy is 97.8%.").published()
    words = "0.97823 Shown by a.ipynb in a table: row “mean”, column “accuracy” See the cell"
    code = "Computed by a.ipynb as t See the line"
    [(text, [cell, line])] = cards(site)
    assert (text, cell) == (f"{words} {code}", "0.978") and line.startswith("t = pd.DataFrame(")
    assert '<th scope="col">accuracy</th>' in site.read("public/posts/a/a.ipynb.html")


def test_a_shown_variables_cell_is_on_the_scripts_page_and_a_hidden_ones_is_not(site):
    script = f"{FRAME}, ['min', 'mean'])"
    site.post('{{ table("s.py", "t") }}\n\nThe mean accuracy is 97.8%.', script).published()
    assert cards(site)[0][1] == ["0.97823"]
    site.post("The mean accuracy is 97.8%.", script).published()
    assert "<table" not in site.read("public/code/s.py.html")


def test_the_line_leads_back_to_each_sentence_that_quotes_it(site):
    site.post("In the end the loss is [0.42](=s.loss), which will do for now.", "loss = 0.42")
    site.write({"posts/b.md": "So [0.4](=s.loss) it is."}).published()
    page = site.page("code/s.py.html")
    assert "Back to “… end the loss is 0.42, which will do for …” · a" in page.text
    backs = [a["href"] for a in page.all("a") if "#_n" in a["href"]]
    # Once for the reader who comes from that sentence, and once for any other.
    assert backs == ["../posts/a/index.html#_n1", "../posts/b/index.html#_n1"] * 2
    assert site.page("posts/b/index.html").all("label")[0]["id"] == "_n1"


def test_each_button_has_a_name_of_its_own(site):
    prose = "It is [0.42](=s.x), and again [0.42](=s.x), which is [*small*](=s.x < 1)."
    names = [b.get("aria-label") for b in site.post(prose, "x = 0.42").published().all("button")]
    assert names[:3] == ["Receipt: 0.42", "Receipt: 0.42 (2)", "Receipt: small"]


def test_a_claims_own_arithmetic_is_credited_to_no_script(site):
    site.write({"code/t.py": "strength = 0.003\nwords = ['batching', 'to']"})
    prose = "[0.15%](=s.rate * t.strength), [2](=len(t.words)) and [batching](=t.words[0])."
    site.post(prose, "rate = 0.5").published()
    product, length, word = (text for text, _ in cards(site))
    assert product.startswith("0.0015 Worked out from s.py, t.py: s.rate * t.strength 0.5 · Comp")
    assert length == "2 Worked out from t.py: len(words) See the line"
    assert word == "batching Computed by t.py as words[0] See the line"


@pytest.mark.parametrize(
    ("script", "words", "code"),
    [
        (
            "a = 5\nprint('test loss:', round(a / 12, 3))",
            "Computed by s.py as a / 12",
            "print('test loss:', round(a / 12, 3))",
        ),
        (
            "x = 1\nx = 5 / 12\nprint(f'\\ntest loss {x:.3f}')",
            "Computed by s.py as x",
            "print(f'\\ntest loss {x:.3f}')",
        ),
        (
            "a = 5\nprint('test loss {0:.3f}'.format(a / 12))",
            "Printed in line 2 of s.py",
            "print('test loss {0:.3f}'.format(a / 12))",
        ),
    ],
)
def test_a_printed_number_also_leads_to_the_code_behind_it(site, script, words, code):
    site.post("The test loss is 0.417.", script).published()
    [(text, places)] = cards(site)
    assert text.endswith(f"{words} See the line") and places[1] == code


@pytest.mark.parametrize(
    "script",
    [
        "import helper\nif not helper:\n    print(helper, 1)",
        "a = 5 / 12\nif a > 1:\n    print(f'test loss {a * 2:.3f}')\nprint(f'test loss {a:.3f}')",
    ],
)
def test_a_print_that_may_not_be_the_one_is_not_named(site, script):
    site.write({"code/helper.py": "print(f'test loss {5 / 12:.3f}')"})
    site.post("The test loss is 0.417.", script).published()
    assert cards(site)[0][1] == ["test loss 0.417"]


def test_a_printed_name_that_is_set_once_leads_to_where_it_is_set():
    prints = Prints(Script("s.py", "m = 5 / 12\nn = 3\nprint(f'loss {m:.3f} in {n} runs of {n}')"))
    assert prints.behind("loss 0.417 in 3 runs of 3", "0.41667") == (1, "m")
    assert prints.behind("loss 0.417 in 3 runs of 3", "3") == (3, "")


@pytest.mark.parametrize(
    ("shown", "found"),
    [
        ("print('loss', round(m, 3), 'in', n)", (1, "m")),
        ("print('loss', np.round(m, 3), 'in', n)", (1, "m")),
        ("print('loss', round(m * 1, 3), 'in', n)", (3, "m * 1")),
        ("m[0] = 1; print('loss', m.round(3), 'in', n)", (3, "m")),
        ("print('loss {:.3f} in {}'.format(m, n))", (1, "m")),
        ("print('loss {1:.3f} in {0}'.format(n, m))", (3, "")),
        ("print('loss %.3f in %d' % (m, n))", (1, "m")),
        ("print('loss %.3f in %d' % both)", (3, "")),
        ("print('%s %.3f in %d' % (*rest, n, m))", (3, "")),
    ],
)
def test_the_way_that_a_value_is_printed_does_not_hide_where_it_was_computed(shown, found):
    prints = Prints(Script("s.py", f"m = 5 / 12\nn = 3\n{shown}"))
    assert prints.behind("loss 0.417 in 3", "0.41667") == found


def test_a_sums_operand_that_the_author_answered_gives_the_sum_and_its_own_line(built_blog):
    html = built_blog.read("public/posts/leash-and-wall/index.html")
    card = Page(re.search(r'(?s)role="dialog" aria-label="Receipt: 550 \(2\)">(.*?)<but', html)[1])
    assert card.text == (
        "550 Worked out: 550×0.10 + 600×0.675 = 460"
        " Computed by leash-and-wall.py as fisher_w[0] See the line"
    )


def test_a_feed_has_no_buttons_cards_or_copies_of_notes(site):
    page = site.post("It is [0.42](=s.x).[^a]\n\n[^a]: A note.", "x = 0.42").published()
    feed = site.read("public/feed.xml")
    assert page.html.count("A note.") == 2 and feed.count("A note.") == 1
    assert "It is 0.42." in feed and not re.search("button|popover|\ufffd", feed)
