"""The search page in Chromium."""

import pytest

import pinpress

FILLER = "".join(f"Paragraph {word} is only here to be long.\n\n" for word in "abcdefghijklmnop")
LONG = f"""---
title: Airships
summary: All about them
---
Take x as given. We were running late.

| model | accuracy | loss |
|---|---|---|
| ridge | high | low |
| lasso | poor | vast |

## Far down

{FILLER}
In the end the ridge carried a zeppelin over the well-known hills.

{FILLER}
::: panel-tabset
## One
Nothing.

## Two
A hidden dirigible.
:::
"""
POSTS = {
    "long.md": LONG,
    "html.md": "---\ntitle: <b>R&D</b>\n---\nA `<script>alert()</script>` at the café.",
    "zh.md": "---\ntitle: 笔记\n---\n我们今天讨论机器学习的模型。",
    "mixed.md": "---\ntitle: 其他\n---\n学生的机会，练习用的器材。東京タワーに行きました。",
}


@pytest.fixture(scope="module")
def searches(sites, origin):
    for language in ("en", "zh"):
        root = sites / f"search-{language}"
        (root / "posts").mkdir(parents=True)
        (root / "site.toml").write_text(f'search = true\nlanguage = "{language}"')
        for name, text in POSTS.items():
            (root / "posts" / name).write_text(text, "utf-8")
        assert pinpress.build(root).ok
    return lambda language="en": f"{origin}search-{language}/public/search/"


def ask(page, words):
    page.evaluate("document.getElementById('_status').textContent = ''")
    page.get_by_role("searchbox").fill(words)
    page.wait_for_function("document.getElementById('_status').textContent")
    return page.locator("#_found a").all_inner_texts()


@pytest.mark.parametrize(
    ("words", "titles"),
    [
        ("xyzzyq", []),
        ("ridgeback", []),
        ("zeppelin xyzzyq", []),
        ("index", []),
        *((words, ["Airships"]) for words in ("x", "zeppe", "runs", "runni", "well-known hill")),
        ("cafe", ["<b>R&D</b>"]),
    ],
)
def test_a_word_is_found_by_its_start_or_its_stem_and_by_nothing_else(
    page, searches, words, titles
):
    page.goto(searches())
    assert ask(page, words) == titles


@pytest.mark.parametrize(
    ("words", "excerpt"),
    [
        ("lasso", "model: lasso · accuracy: poor · loss: vast"),
        ("ridge", "In the end the ridge carried"),
        ("late", "Take x as given. We were running late."),
        ("airships", "All about them"),
    ],
)
def test_an_excerpt_is_prose_or_one_labelled_row(page, searches, words, excerpt):
    page.goto(searches())
    ask(page, words)
    shown = page.inner_text("#_found p")
    assert excerpt in shown and "high" not in shown and "¶" not in shown


@pytest.mark.parametrize("words", ["zeppelin", "dirigible"])
def test_a_result_opens_at_its_match(page, searches, words):
    page.goto(searches())
    ask(page, words)
    page.locator("#_found a").click()
    page.wait_for_url("**/long/index.html*")
    in_view = "p => (box => box.top > 0 && box.bottom < innerHeight)(p.getBoundingClientRect())"
    page.wait_for_function(in_view, arg=page.get_by_text(words).element_handle(), timeout=5000)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_chinese_and_japanese_words_are_found_within_a_sentence(page, searches, language):
    page.goto(searches(language))
    assert ask(page, "タワー") == ["其他"] and ask(page, "zeppelin") == ["Airships"]
    assert ask(page, "机器学习") == ["笔记"]
    assert page.inner_text("#_found p").startswith("我们今天讨论机器学习的模型。")


@pytest.mark.parametrize(
    "part", ["pagefind.js*", "pagefind-entry.json*", "*.pf_meta", "wasm.*", "fragment/*"]
)
def test_a_failed_load_is_said_and_tried_again(page, searches, part):
    page.goto(searches())
    page.context.route(f"**/pagefind/{part}", lambda route: route.abort())
    assert ask(page, "zeppelin") == [] and "could not be loaded" in page.inner_text("#_status")
    page.context.unroute_all()
    assert ask(page, "zeppelins") == ["Airships"]


def test_a_lost_connection_is_not_taken_for_no_result(page, searches):
    page.goto(searches())
    ask(page, "?")
    page.context.route("**/pagefind/**", lambda route: route.abort())
    assert ask(page, "zeppelin") == [] and "could not be loaded" in page.inner_text("#_status")
    page.context.unroute_all()
    assert ask(page, "zeppelins") == ["Airships"]
