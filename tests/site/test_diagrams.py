"""A diagram says what its author typed, or it is shown as code with a warning."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinpress.model.problems import Location, SiteError
from pinpress.site.html.diagrams import diagram, words_in
from pinpress.store import Memo

PLACES = {
    "node": 'flowchart LR\n  A["LABEL"] --> B',
    "edge": 'flowchart LR\n  A -->|"LABEL"| B',
    "message": "sequenceDiagram\n  A->>B: LABEL",
    "transition": "stateDiagram-v2\n  A --> B: LABEL",
    "relation": "classDiagram\n  A <|-- B: LABEL",
    "idea": 'mindmap\n  A\n    b["LABEL"]',
    "slice": 'pie\n  "LABEL": 1',
}


def drawn(text):
    return diagram(text, Location("a.md", 1), Memo())


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    ("label", "shown"),
    [
        ("10<sup>3</sup> H<sub>2</sub>O", "10³ H₂O"),
        ("x<y and z>2", "x<y and z>2"),
        ("List<int>", "List<int>"),
        ("2*3*4 __init__", "2*3*4 __init__"),
        (r"C# #3 \alpha", r"C# #3 \alpha"),
        ("&pi; #9829; &lt;b", "π ♥ <b"),
        ("<b>$5</b> to $6", "$5 to $6"),
    ],
)
def test_a_label_keeps_its_meaning(place, label, shown):
    assert shown in words_in(drawn(PLACES[place].replace("LABEL", label))).split(", ")


@settings(max_examples=150)
@given(
    st.sampled_from(list(PLACES)),
    st.lists(st.sampled_from([*"<>_$&#~=+-/%@!?^'.,()", "x", "3", "yz"]), max_size=6),
)
def test_any_label_is_drawn_as_typed_or_refused(place, pieces):
    label = f"k{''.join(pieces)}w"
    try:
        assert label in words_in(drawn(PLACES[place].replace("LABEL", label)))
    except SiteError as error:
        assert "shown as code" in error.problems[0].message


@pytest.mark.parametrize(
    "piece", ["$$x^2$$", "<sup>q/2</sup>", "<s>not</s>", "<img src='a.png'>", "<p>b</p>"]
)
def test_what_has_no_plain_form_is_shown_as_code_and_named(site, piece):
    site.post(f'```mermaid\nflowchart LR\n  A --> B["a{piece}c"]\n```')
    [warning] = [w for w in site.build().warnings if w.code == "unsupported"]
    assert warning.line == 7 and warning.message.startswith(f"`{piece}` can't be drawn")
    assert piece in site.page().text and site.page().all("img") == []


def test_a_missing_icon_gets_a_warning(site):
    page = site.post("```mermaid\nflowchart LR\n  A[fa:fa-user Me]\n```").published()
    assert page.all("img")[0]["alt"] == "A diagram: Me"
    assert site.warnings() == [
        ("unsupported", "the diagram is drawn without its icons, like `fa:fa-user`")
    ]


def test_styles_and_comments_are_left_to_the_library():
    picture = drawn(
        "graph TD\n%% $$x$$\n__start__([<p>__start__</p>]) --> b\nstyle __start__ fill:#f9f123;"
    )
    assert words_in(picture) == "__start__, b" and b"#f9f123" in picture.data


def test_an_edges_label_has_room_on_both_sides():
    svg = drawn(PLACES["edge"].replace("LABEL", "no")).data.decode()
    width = re.search(r'edgeLabel[^<>]*><rect [^<>]*width="([\d.]+)"[^<>]*#f0f0f0', svg)[1]
    assert float(width) > 16 + 4  # "no" is 16 pixels wide in Arial


def test_only_boxes_and_lines_swap_light_for_dark():
    swapped = [place for place, text in PLACES.items() if drawn(text).is_a_plot]
    assert swapped == ["node", "edge", "message", "transition", "relation"]
