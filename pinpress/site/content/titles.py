"""Fills in the inline expressions of a post's title and summary, once its cells have run."""

from dataclasses import replace

from pinpress.model.runs import OWN_CODE, Sources
from pinpress.site.config.settings import Settings
from pinpress.site.content.post_types import Post
from pinpress.site.html.inline import InlineValues
from pinpress.site.html.quotes import curled


def with_computed_title(post: Post, sources: Sources, settings: Settings) -> Post:
    """Its address stays the one of the title as written, so that no new result moves the post."""
    document, info = post.document, post.info
    if not document.inline:
        return post
    values = InlineValues(sources.runs.get(OWN_CODE))
    typeset = curled if settings.quotes == "curly" else str
    headings = (node for node in document.tree.children if node.kind in ("title", "heading"))
    title = document.title if document.title.children else next(headings, document.title)
    info = info._replace(
        title=typeset(values.plain(title)) or info.title,
        summary=typeset(values.plain(document.summary)),
    )
    return replace(post, info=info)
