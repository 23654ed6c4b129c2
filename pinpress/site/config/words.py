"""The theme's own words, which `[words]` in site.toml replaces one by one."""

import re
from collections.abc import Mapping
from functools import cache

WORDS = {
    "skip": "Skip to the content",
    "archive": "Archive",
    "tags": "Tags",
    "feed": "Feed",
    "built_with": "Built with pinpress",
    "all_posts": "All {count} posts",
    "no_posts": "No posts yet.",
    "not_found": "Page not found",
    "not_found_text": "Nothing is published at this address.",
    "moved": "This page has moved:",
    "tagged": "Tagged “{tag}”",
    "undated": "Undated",
    "date": "{day} {month} {year}",
    "months": (
        "January February March April May June July August September October November December"
    ),
    "draft": "Draft",
    "minutes": "{count} min read",
    "part": "part {number} of {count}",
    "start": "start here",
    "contents": "Contents",
    "position": "post {number} of {count}",
    "previous": "Previous",
    "next": "Next",
    "view_source": "View source",
    "open_in_colab": "Open in Colab",
    "show_comments": "Show the comments, from giscus and GitHub",
    "discussions": "Read them on GitHub",
    "search": "Search",
    "found_none": "Nothing was found.",
    "found_one": "1 result",
    "found": "{count} results",
    "search_failed": "Search needs JavaScript, and the site on a web server.",
    "search_interrupted": "The search could not be loaded. Check the connection, and try again.",
    # In a post's body.
    "figure": "Figure {number}",
    "table": "Table {number}",
    "equation": "Equation {number}",
    "references": "References",
    "reference": "Reference",
    "and": "and",
    "full_script": "Full script",
    "raw": "Raw",
    "output_of": "Output of {name}",
    "computed_by": "Computed by {name}.",
    "drawn_by": "A plot drawn by {name}",
    "diagram": "A diagram",
    "show_answer": "Show the answer",
    "answer": "Answer",
    "show_code": "Code",
    "show_output": "Output",
    "note": "Note",
    "tip": "Tip",
    "important": "Important",
    "warning": "Warning",
    "caution": "Caution",
    "key_idea": "Key idea",
    "in_hand": "In hand",
    "your_turn": "Your turn",
    # For screen readers.
    "site": "Site",
    "other_posts": "Other posts",
    "footnotes": "Footnotes",
    "back": "Back to the text",
    "section_link": "Link to this section",
    # Receipts and downloads.
    "checked_one": "1 number checked",
    "checked": "{count} numbers checked",
    "receipts_one": "Receipts: {count} of 1 number checked",
    "receipts": "Receipts: {count} of {total} numbers checked",
    "run_it": "Run it yourself",
    "download": "Download the scripts and data (zip)",
    "download_notebook": "Download the notebook and data (zip)",
    "download_text": "With exact package versions and the expected output.",
    "missing": "Not included: {files}.",
    "private_cells": "the code of its private cells",
    "saved": (
        "Its numbers were checked against the notebook’s saved output, which was not run again."
    ),
    "frozen": "Its results were computed on {date}. Its numbers are checked against those.",
    "computed_with": "Computed with {packages}.",
    "number": "Number",
    "account": "Kind",
    "source": "Source",
    "bound": "bound: equal, as rounded, to what the code computes.",
    "traced": "traced: found among the scripts’ results, and checked against that one.",
    "worked": "worked: part of a sum that was worked again.",
    "unsure": "unsure: not checked; the value occurs, but perhaps by chance.",
    "given": "given: not checked; the author says they are no results.",
    "exempt": "exempt: not checked; years, references, small counts and the like.",
    "unaccounted": "unaccounted: not checked.",
    "limits": (
        "Nothing checks that the words describe a number truly, that the code is right, or what "
        "a figure draws."
    ),
    "computed_as": "Computed by {name} as {code}",
    "printed_by": "Printed by {name}: {text}",
    "printed_in": "Printed in line {number} of {name}",
    "shown_by": "Shown by {name} in a table: {text}",
    "written_in": "Written in {name}: {text}",
    "worked_out": "Worked out: {sum}",
    "worked_from": "Worked out from {name}: {code}",
    "holds": "True in {name}: {code}",
    "table_cell": "row “{row}”, column “{column}”",
    "receipt": "Receipt",
    "see_line": "See the line",
    "see_cell": "See the cell",
    "back_to": "Back to “{words}”",
    "lines": "{count} lines",
    "used_in": "Used in",
    "helpers": "It imports",
}


def worded(own: Mapping[str, str], key: str, values: Mapping[str, object]) -> str:
    text = own.get(key, WORDS[key])
    if not values:
        return text
    parts = list(_parts(text))
    parts[1::2] = (str(values.get(name, f"{{{name}}}")) for name in parts[1::2])
    return "".join(parts)


@cache
def _parts(text: str) -> tuple[str, ...]:
    """Every second one is the name of a value."""
    return tuple(re.split(r"\{(\w+)\}", text))
