"""What the page of a script is given. Several posts may use one script, and lead to its lines."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

from pinpress.site.content.post_types import PostInfo
from pinpress.site.html.escaped import Html
from pinpress.site.html.sources import arrival, with_anchors, with_arrivals
from pinpress.site.html.urls import url
from pinpress.site.layout.rendered import Listing, Shown, Spot


class User(NamedTuple):
    post: PostInfo
    archive: str
    listing: Listing


class Back(NamedTuple):
    """A link to a sentence that quotes a line or a cell."""

    href: str
    words: str
    post: PostInfo


def script_page(
    address: str, listing: Listing, users: Sequence[User], say: Callable[..., str]
) -> dict[str, Any]:
    """`listing` is from a post that ran it, and did not only import it."""
    backs: dict[str, list[Back]] = defaultdict(list)
    arrivals: dict[str, dict[str, str]] = {}
    for user in users:
        for anchor, id, words in user.listing.mentions:
            line = anchor.partition("-")[0] if anchor.startswith("L") else anchor
            ways = arrivals.setdefault(anchor, {})
            if id:
                href = url(user.post.address, id)
                backs[line].append(Back(href, words, user.post))
                link = f'<a href="{href}">{escape(say("back_to", words=words))}</a>'
                ways[arrival(anchor, user.post.source, id)] = link
    tables = {table.name: table for user in users for table in user.listing.tables}
    return {
        "name": posixpath.basename(address),
        "raw": address,
        "lines": list(map(Html, with_anchors(listing.html.split("\n"), arrivals))),
        "printed": listing.printed,
        "outputs": [[_reached(part, arrivals) for part in cell] for cell in listing.outputs],
        "tables": [_reached(table, arrivals) for table in tables.values()],
        "backs": {line: list({b.href: b for b in found}.values()) for line, found in backs.items()},
        "helpers": listing.helpers,
        "posts": [(user.post, user.archive) for user in users],
    }


def _reached(shown: Shown, arrivals: Mapping[str, Mapping[str, str]]) -> Shown:
    def spot(own: Spot) -> Spot:
        ways = arrivals.get(own.id)
        text = Html(with_arrivals(escape(own.text), ways)) if ways else own.text
        return Spot(own.id, text, tuple(map(spot, own.cells)))

    return shown._replace(rows=tuple(map(spot, shown.rows)))
