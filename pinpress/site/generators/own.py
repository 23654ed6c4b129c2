"""The rules of a site that names no generator. It takes the keys of them all."""

import posixpath
from pathlib import PurePosixPath

from pinpress.site import folders
from pinpress.site.content.addresses import post_address, post_name
from pinpress.site.generators import jekyll
from pinpress.site.generators.patterns import COMMON, filled
from pinpress.site.generators.quarto_metadata import plain_files, read_plainly
from pinpress.site.generators.rules import (
    Candidate,
    Generator,
    Placed,
    tags_or_categories,
)


def _place(post: Candidate) -> Placed:
    pattern, fields = post.settings.permalink, post.fields
    for key in ("permalink", "url", "save_as"):
        if fields.values.get(key):
            return Placed(filled(fields.text(key), jekyll.PARTS, post), key)
    if folders.is_page(post.path):
        slug = fields.text("slug") or post_name(post.path)
        return Placed(slug + (".html" if pattern.endswith(".html") else "/"))
    return Placed(filled(pattern, COMMON, post))


def _aliases(post: Candidate, _: str) -> dict[str, str]:
    """An alias that is no path is some other tool's second title."""
    if not {"aliases", "redirect_from"} & post.fields.values.keys():
        return {}
    is_index = PurePosixPath(post.path).stem == "index"
    folder = posixpath.dirname(post_address(post.path) if is_index else post.path)
    paths = (a for a in post.fields.words("aliases") if "/" in a or a.endswith(".html"))
    return {old: old for old in post.fields.words("redirect_from")} | {
        alias: posixpath.normpath(posixpath.join(folder, alias)) for alias in paths
    }


OWN = Generator(
    "pinpress",
    "",
    COMMON,
    _place,
    lambda fields: () if fields.values.get("tags") in ("", []) else tags_or_categories(fields),
    _aliases,
    defaults=plain_files,
    read_defaults=read_plainly,
)
