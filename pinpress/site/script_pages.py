"""What the page of a script is given. Several posts may use one script, and lead to its lines."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from pinpress.site.html.blocks import Html
from pinpress.site.html.sources import with_marked_names
from pinpress.site.html.urls import url
from pinpress.site.post_types import PostInfo
from pinpress.site.rendered import Listing


class User(NamedTuple):
    post: PostInfo
    archive: str
    listing: Listing


class Back(NamedTuple):
    """A link to a sentence that quotes a line or a cell."""

    href: str
    words: str
    post: PostInfo


def script_page(address: str, listing: Listing, users: Sequence[User]) -> dict[str, Any]:
    """`listing` is from a post that ran it, and did not only import it."""
    backs: dict[str, list[Back]] = defaultdict(list)
    anchors = set()
    for user in users:
        for anchor, id, words in user.listing.mentions:
            line = anchor.partition("-")[0] if anchor.startswith("L") else anchor
            if id:
                backs[line].append(Back(url(user.post.address, id), words, user.post))
            anchors.add(anchor)
    tables = {table.name: table for user in users for table in user.listing.tables}
    return {
        "name": posixpath.basename(address),
        "raw": address,
        "lines": list(map(Html, with_marked_names(listing.html.split("\n"), sorted(anchors)))),
        "printed": listing.printed,
        "outputs": listing.outputs,
        "tables": list(tables.values()),
        "backs": {line: list({b.href: b for b in found}.values()) for line, found in backs.items()},
        "helpers": listing.helpers,
        "posts": [(user.post, user.archive) for user in users],
    }
