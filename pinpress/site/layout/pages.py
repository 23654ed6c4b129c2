"""Lays out every page of the site, each with a key of all that it is made from."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from pinpress.files import digest
from pinpress.model.accounts import CHECKED
from pinpress.patterns import regex
from pinpress.site.config.settings import Settings
from pinpress.site.content.post_types import PostInfo
from pinpress.site.html.aids import with_aids, without_aids
from pinpress.site.html.escaped import Html
from pinpress.site.html.urls import absolute, place, printable, with_addresses
from pinpress.site.layout import search
from pinpress.site.layout.menus import menu, source_links
from pinpress.site.layout.navigation import Navigation
from pinpress.site.layout.rendered import Cover, Outline, RenderedPost
from pinpress.site.layout.templates import Templates
from pinpress.site.layout.thumbnails import thumbnail_address
from pinpress.site.output.artifacts import Artifact

FEED_LENGTH = 20
_UNDATED = "1970-01-01T00:00:00+00:00"
_RELATIVE_URL = regex(r"""(url\(\s*["']?|@import\s+["'])(?![\w+.-]+:|[/#"'\s])""")


class Page(NamedTuple):
    path: str
    key: str
    render: Callable[[], bytes]


def _with_cover(post: PostInfo, cover: Cover) -> PostInfo:
    if not cover.address:
        return post
    address = thumbnail_address(post, cover.address)
    return post._replace(thumbnail=address, thumbnail_is_a_plot=cover.is_a_plot)


class Layout:
    def __init__(
        self,
        entries: Mapping[str, Outline],
        rendered: Callable[[str], RenderedPost],
        templates: Templates,
        settings: Settings,
        images: Mapping[str, str],
        covers: Mapping[str, Cover],
        *,
        search: bool,
    ) -> None:
        self._entries = entries
        self._rendered = rendered
        self._templates = templates
        self._settings = settings
        self._site = Navigation(_with_cover(e.info, covers[path]) for path, e in entries.items())
        self._images, self._search = images, search
        self.nav = None if settings.nav is None else menu(settings.nav, self._site.by_source)
        self.links = menu(settings.links, self._site.by_source)
        # Where posts choose their own addresses, any page may link to one that has moved.
        moved = settings.permalink or "py" in settings.formats
        addresses = (f"{path} {entry.info.address}" for path, entry in entries.items() if moved)
        self._common = digest(
            templates.digest,
            self._cards(self._site.pages),
            repr((bool(self._site.tags), search, self.nav, self.links)),
            *addresses,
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
                self._images.get(path, ""),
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
                    entry.info.address,
                    key,
                    partial(self._post, site.by_source[path], n, previous, following),
                ),
            )
        yield from self._of_scripts()

    def _of_scripts(self) -> Iterator[tuple[str, Page]]:
        users = defaultdict(list)
        for path, entry in self._entries.items():
            for address, printed in entry.listings:
                users[address].append((printed, path))
        for address, found in users.items():
            owner = max(found)[1]  # one that ran it, and did not only import it
            posts = [(self._entries[path].info, self._entries[path].archive) for _, path in found]
            content = dict(self._entries[owner].files)[address]
            key = digest(self._common, content, repr(found), repr(posts))
            yield owner, Page(address + ".html", key, partial(self._script, owner, address, posts))

    def redirects(self) -> Iterator[tuple[str, Page]]:
        for path, entry in self._entries.items():
            for old in entry.info.redirects:
                render = partial(
                    self._page,
                    old,
                    "redirect.html",
                    post=entry.info,
                    target=absolute(self._settings.url, entry.info.address),
                )
                yield path, Page(old, digest(self._common, entry.info_key), render)

    def of_site(self, stylesheets: list[Artifact]) -> Iterator[Page]:
        site = self._site
        everything = digest(
            self._common, self._cards(entry.info for entry in self._entries.values())
        )
        lists = [("index.html", "home.html"), ("archive/index.html", "archive.html")]
        of_tags = [("tags/index.html", "tags.html")] if site.tags else []
        for path, template in lists + of_tags:
            yield Page(
                path,
                everything,
                partial(self._page, path, template, posts=site.posts, tags=site.tags),
            )
        if self._search:
            yield Page(search.PAGE, self._common, partial(self._page, search.PAGE, "search.html"))
        for tag in site.tags:
            key = digest(self._common, tag.name, self._cards(tag.posts))
            yield Page(
                tag.address,
                key,
                partial(self._page, tag.address, "tag.html", tag=tag, posts=tag.posts),
            )
        own = next(
            (e for e in self._entries.values() if e.info.is_page and e.info.name == "404"), None
        )
        key = digest(
            self._common, own.stamp if own else "", *(sheet.digest for sheet in stylesheets)
        )
        yield Page(
            "404.html", key, partial(self._not_found, stylesheets, own.info if own else None)
        )
        recent = site.posts[:FEED_LENGTH]
        key = digest(self._common, *(self._entries[info.source].stamp for info in recent))
        yield Page("feed.xml", key, partial(self._feed, recent))
        if self._settings.url:
            yield Page(
                "sitemap.xml", everything, partial(self._sitemap, [path for path, _ in lists])
            )

    def _cards(self, posts: Iterable[PostInfo]) -> str:
        placed = (self._site.by_source[info.source] for info in posts)
        return digest(
            "".join(
                f"{self._entries[i.source].info_key} {i.thumbnail} {i.thumbnail_is_a_plot}"
                + (f"{i.series_position} {i.series_length} {i.series_start}" if i.series else "")
                for i in placed
            )
        )

    def _address_of(self, path: str) -> str:
        return self._entries[path].info.address if path in self._entries else path

    def _page(self, path: str, template: str, root: str | None = None, /, **context: Any) -> bytes:
        html = self._templates.render(
            template,
            path=path,
            canonical=absolute(self._settings.url, path) if self._settings.url else "",
            pages=self._site.pages,
            has_tags=bool(self._site.tags),
            nav=self.nav,
            links=self.links,
            search=self._search,
            **context,
        )
        html = with_addresses(with_aids(html), self._address_of)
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
            receipts=rendered.receipts,
            saved=rendered.saved,
            computed=rendered.computed,
            image=self._image(info, rendered),
            comments=self._settings.comments if info.comments and not info.draft else {},
            **source_links(self._settings, info),
        )

    def _image(self, info: PostInfo, rendered: RenderedPost) -> str:
        if re.match("https?://", info.image):
            return info.image
        address = self._images.get(info.source) or rendered.preview
        return absolute(self._settings.url, address) if address and self._settings.url else ""

    def _script(self, post: str, address: str, posts: list[tuple[PostInfo, str]]) -> bytes:
        from pinpress.site.layout.script_pages import User, script_page  # most edits need none

        users = [User(*user, self._rendered(user[0].source).listings[address]) for user in posts]
        listing = self._rendered(post).listings[address]
        context = script_page(address, listing, users, self._templates.say)
        return self._page(address + ".html", "script.html", **context)

    def _not_found(self, stylesheets: list[Artifact], own: PostInfo | None) -> bytes:
        """Served at any depth, it carries its styles, and links from the site's address."""
        texts = (sheet.load().decode("utf-8-sig", "replace") for sheet in stylesheets)
        css = "\n".join(
            text if own else text.partition("/* The 404 page needs nothing below")[0]
            for text in texts
        )
        css = _RELATIVE_URL.sub(lambda found: found[1] + (self._settings.url or "/"), css)
        body = Html(without_aids(self._rendered(own.source).body)) if own else ""
        return self._page(
            "404.html",
            "404.html",
            self._settings.url,
            css=Html(css.replace("</", "<\\/")),
            post=own,
            body=body,
        )

    def _feed(self, posts: list[PostInfo]) -> bytes:
        root = self._settings.url
        entries = []
        for info in posts:
            link = absolute(root, info.address)
            body = without_aids(self._rendered(info.source).body)
            content = place(with_addresses(body, self._address_of), root, link)
            # A reader that parses it as HTML takes <mspace/> to be open, and loses what follows.
            content = re.sub(r"<(m\w+|none)\b([^<>]*)/>", r"<\1\2></\1>", content)
            entries.append(
                {"post": info, "link": link, "id": self._id(info.address), "content": content}
            )
        dates = [info.date for info in posts if info.date]
        updated = max(dates).isoformat() if dates else _UNDATED
        xml = self._templates.render(
            "feed.xml",
            entries=entries,
            updated=updated,
            undated=_UNDATED,
            id=self._id("index.html"),
        )
        return printable(place(xml, root)).encode()

    def _id(self, address: str) -> str:
        if self._settings.url:
            return absolute(self._settings.url, address)
        from uuid import UUID

        return UUID(digest(self._settings.title, address), version=5).urn

    def _sitemap(self, lists: list[str]) -> bytes:
        dated = [(path, None) for path in (*lists, *(tag.address for tag in self._site.tags))]
        posts = sorted(
            (entry.info.address, entry.info.date)
            for entry in self._entries.values()
            if entry.info.listed and entry.info.address != "404/index.html"
        )
        urls = [(absolute(self._settings.url, path), date) for path, date in (*dated, *posts)]
        return self._templates.render("sitemap.xml", urls=urls).encode()
