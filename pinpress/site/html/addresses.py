"""Writes where each link and image of a post leads."""

from contextlib import suppress
from functools import cached_property
from html import escape
from typing import Any
from urllib.parse import quote, unquote

from pinpress.documents.inline import is_computed
from pinpress.files import digest
from pinpress.model.nodes import LinkNode
from pinpress.model.problems import Location, Problem
from pinpress.site.config.settings import Settings
from pinpress.site.content.addresses import external, resolve
from pinpress.site.content.post_types import Link, Post
from pinpress.site.html.blocks import Blocks
from pinpress.site.html.pictures import picture_in
from pinpress.site.html.urls import HERE, fragment, post_url, url

_SAFE = "%/:?#[]@!$&'()*+,;="


class Addresses:
    def __init__(self, post: Post, blocks: Blocks, settings: Settings) -> None:
        self._post = post
        self._blocks = blocks
        self._settings = settings
        self.in_outputs: list[Link] = []
        self.problems: list[Problem] = []

    def of(self, node: LinkNode) -> str:
        if node.link is not None:
            return self._internal(self._post.links[node.link])
        written = node.url or ""
        if is_computed(written, node.inline) and self._blocks.values.are_known(node):
            where = self._post.document.source.at(node.start, node.end)
            return self.in_output(self._blocks.values.within(node, written).strip(), where)
        return (
            self._attachment(node)
            if written.startswith("attachment:")
            else escape(quote(external(written), safe=_SAFE))
        )

    def in_output(self, written: str, where: Location) -> str:
        links = (
            []
            if written.startswith("#")
            else resolve(written, self._post.info, where, self._settings.formats)
        )
        self.in_outputs += links
        return self._internal(links[0]) if links else escape(quote(external(written), safe=_SAFE))

    def _internal(self, link: Link) -> str:
        if link.written.startswith("#") and link.anchor:
            return HERE + fragment(link.anchor)
        if link.post and (self._settings.permalink or link.asset):
            return post_url(link.post, link.anchor)
        return url(link.address, link.anchor)

    @cached_property
    def _attachments(self) -> dict[int, Any]:
        document = self._post.document
        nodes = document.tree.walk()
        return {document.source.at(n.start).cell: n.attachments for n in nodes if n.attachments}

    def _attachment(self, node: LinkNode) -> str:
        where = self._post.document.source.at(node.start, node.end)
        name = (node.url or "").removeprefix("attachment:")
        # The JSON may hold anything.
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            held = self._attachments[where.cell]
            if picture := picture_in(held.get(name) or held[unquote(name)], {}):
                return url(
                    self._blocks.publish(
                        f"attachment-{digest(picture.data)[:8]}.{picture.ending}", picture.data
                    )
                )
        message = f"the cell has no image attached as `{name}`"
        if self._post.document.notebook:
            self.problems.append(
                where.problem("broken-link", message, "paste the image into the cell again")
            )
        return escape(quote(node.url or "", safe=_SAFE))
