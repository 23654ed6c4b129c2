"""Lays out every page of the site, each with a key of all that it is made from."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from pinpress.files import digest
from pinpress.model.accounts import CHECKED
from pinpress.site.artifacts import Artifact
from pinpress.site.html.blocks import Html
from pinpress.site.html.urls import absolute, place, printable
from pinpress.site.navigation import Navigation
from pinpress.site.post_types import PostInfo
from pinpress.site.rendered import Outline, RenderedPost
from pinpress.site.settings import Settings
from pinpress.site.templates import Templates

FEED_LENGTH = 20


class Page(NamedTuple):
    path: str
    key: str
    render: Callable[[], bytes]


class Layout:
    def __init__(
        self,
        entries: Mapping[str, Outline],
        rendered: Callable[[str], RenderedPost],
        templates: Templates,
        settings: Settings,
    ) -> None:
        self._entries = entries
        self._rendered = rendered
        self._templates = templates
        self._settings = settings
        self._site = Navigation(entry.info for entry in entries.values())
        self._common = digest(
            templates.digest, self._cards(self._site.pages), str(bool(self._site.tags))
        )

    def of_posts(self) -> Iterator[tuple[str, Page]]:
        """Each post's own pages, with the path of the post."""
        site = self._site
        position = {info.source: n for n, info in enumerate(site.oldest_first)}
        series_keys = {name: self._cards(parts) for name, parts in site.series.items()}
        for path, entry in self._entries.items():
            n = position.get(path)
            previous = site.oldest_first[n - 1] if n else None
            following = (
                site.oldest_first[n + 1] if n is not None and n + 1 < len(position) else None
            )
            key = digest(
                self._common,
                entry.stamp,
                f"{n} of {len(position)}" if n is not None else "",
                *(
                    self._entries[info.source].info_key if info else ""
                    for info in (previous, following)
                ),
                series_keys.get(entry.info.series.casefold(), ""),
                *(tag.name for tag in site.tags_of(entry.info)),
            )
            yield (
                path,
                Page(
                    entry.info.address, key, partial(self._post, entry.info, n, previous, following)
                ),
            )
            for address in entry.listings:
                key = digest(self._common, dict(entry.files)[address])
                yield path, Page(address + ".html", key, partial(self._script, path, address))

    def of_site(self, stylesheets: list[Artifact]) -> Iterator[Page]:
        site = self._site
        everything = digest(
            self._common, self._cards(entry.info for entry in self._entries.values())
        )
        lists = [("index.html", "home.html"), ("archive/index.html", "archive.html")]
        for path, template in lists + [("tags/index.html", "tags.html")] * bool(site.tags):
            yield Page(
                path,
                everything,
                partial(self._page, path, template, posts=site.posts, tags=site.tags),
            )
        for tag in site.tags:
            key = digest(self._common, tag.name, self._cards(tag.posts))
            yield Page(
                tag.address,
                key,
                partial(self._page, tag.address, "tag.html", tag=tag, posts=tag.posts),
            )
        yield Page(
            "404.html",
            digest(self._common, *(rendered.digest for rendered in stylesheets)),
            partial(self._not_found, stylesheets),
        )
        recent = site.posts[:FEED_LENGTH]
        key = digest(self._common, *(self._entries[info.source].stamp for info in recent))
        yield Page("feed.xml", key, partial(self._feed, recent))
        if self._settings.url:
            yield Page(
                "sitemap.xml", everything, partial(self._sitemap, [path for path, _ in lists])
            )

    def _cards(self, posts: Iterable[PostInfo]) -> str:
        return digest("".join(self._entries[info.source].info_key for info in posts))

    def _page(self, path: str, template: str, root: str | None = None, /, **context: Any) -> bytes:
        html = self._templates.render(
            template,
            path=path,
            canonical=absolute(self._settings.url, path) if self._settings.url else "",
            pages=self._site.pages,
            has_tags=bool(self._site.tags),
            **context,
        )
        return place(html, "../" * path.count("/") if root is None else root).encode(
            errors="replace"
        )

    def _post(
        self,
        info: PostInfo,
        position: int | None,
        previous: PostInfo | None,
        following: PostInfo | None,
    ) -> bytes:
        rendered = self._rendered(info.source)
        return self._page(
            info.address,
            "page.html" if info.is_page else "post.html",
            post=info,
            body=Html(rendered.body),
            title_id=rendered.title_id,
            headings=rendered.headings,
            tags=self._site.tags_of(info),
            series=self._site.series.get(info.series.casefold(), []),
            position=0 if position is None else position + 1,
            count=len(self._site.posts),
            previous=previous,
            next=following,
            download=rendered.download,
            numbers=rendered.accounts,
            totals=Counter(account.account for account in rendered.accounts),
            checked=sum(account.account in CHECKED for account in rendered.accounts),
            python=rendered.python,
            packages=rendered.packages,
        )

    def _script(self, post: str, address: str) -> bytes:
        lines = list(map(Html, self._rendered(post).listings[address].split("\n")))
        return self._page(
            address + ".html",
            "script.html",
            name=posixpath.basename(address),
            raw=address,
            lines=lines,
        )

    def _not_found(self, stylesheets: list[Artifact]) -> bytes:
        """Served at any depth, it carries its styles, and links from the site's address."""
        texts = (rendered.load().decode("utf-8-sig", "replace") for rendered in stylesheets)
        css = "\n".join(text.partition("/* The 404 page needs nothing below")[0] for text in texts)
        return self._page(
            "404.html", "404.html", self._settings.url, css=Html(css.replace("</", "<\\/"))
        )

    def _feed(self, posts: list[PostInfo]) -> bytes:
        root = self._settings.url
        entries = []
        for info in posts:
            link = absolute(root, info.address)
            content = place(self._rendered(info.source).body, root, link)
            entries.append(
                {"post": info, "link": link, "id": self._id(info.address), "content": content}
            )
        dates = [info.date for info in posts if info.date]
        updated = max(dates).isoformat() if dates else "1970-01-01T00:00:00+00:00"
        xml = self._templates.render(
            "feed.xml", entries=entries, updated=updated, id=self._id("index.html")
        )
        return printable(place(xml, root)).encode()

    def _id(self, address: str) -> str:
        if self._settings.url:
            return absolute(self._settings.url, address)
        from uuid import UUID

        return UUID(digest(self._settings.title, address), version=5).urn

    def _sitemap(self, lists: list[str]) -> bytes:
        dated = [(path, None) for path in (*lists, *(tag.address for tag in self._site.tags))]
        posts = sorted((entry.info.address, entry.info.date) for entry in self._entries.values())
        urls = [(absolute(self._settings.url, path), date) for path, date in (*dated, *posts)]
        return self._templates.render("sitemap.xml", urls=urls).encode()
