"""Gives a post its address, and the old addresses that lead to it."""

from contextlib import suppress

from pinpress.model.problems import Problem
from pinpress.patterns import regex
from pinpress.site import folders
from pinpress.site.content.addresses import page_address, post_address
from pinpress.site.generators.patterns import NoDate
from pinpress.site.generators.rules import Candidate, Generator

_URL = regex(r"(?:https?:)?//")


def address_of(post: Candidate, generator: Generator, *, draft: bool) -> str:
    """Only with a pattern do a post's own keys count."""
    if not post.settings.permalink:
        return post_address(post.path)
    try:
        written, key = generator.place(post)
    except NoDate:
        if not (post.fields.text("date") or draft):
            message = "the site's `permalink` needs a date, and the post has none"
            post.fields.note("date", message, "give it a `date`, or an address of its own")
        return post_address(post.path)
    address = page_address(written)
    if address is None:
        message = f"`{written}` can't be an address in the site"
        post.fields.note(key, message, "write a path, like /blog/name/")
    return address or post_address(post.path)


def redirects_to(
    address: str, post: Candidate, generator: Generator
) -> tuple[tuple[str, ...], list[Problem]]:
    paths, found, warnings = generator.aliases(post, address), [], []
    for key in ("redirect_from", "aliases", "alias"):
        for written in post.fields.words(key):
            if old := _alias(written, paths.get(written), post.settings.url):
                found.append(old)
            elif written in paths or (key == "aliases" and " " not in written):
                message = f"the alias `{written}` gives no redirect"
                help = (
                    "write it as a path from the site's root, like /old/name/; a whole address has"
                    f" to be under the `url` in {folders.SETTINGS}, and a page can't see a ?query"
                )
                warnings.append(post.fields.at(key).warning("unsupported", message, help))
    if generator.former_place and post.settings.permalink:
        with suppress(NoDate):
            found += filter(None, [page_address(generator.former_place(post).address)])
    return tuple(old for old in dict.fromkeys(found) if old != address), warnings


def _alias(written: str, path: str | None, site_url: str) -> str | None:
    if not _URL.match(written):
        return path and page_address(path)
    whole, site = (text.partition("//")[2] for text in (written, site_url))
    inside = site and f"{whole}/".startswith(site)
    return page_address(whole[len(site) :].partition("#")[0]) if inside else None
