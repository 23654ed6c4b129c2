"""Checks that each internal link, anchor and image leads to something that is published."""

import posixpath
from collections.abc import Callable, Collection, Iterable, Iterator

from pinpress.model.problems import Problem, did_you_mean
from pinpress.site.content.post_types import Link


def check_links(
    links: Iterable[Link],
    published: Collection[str],
    anchors: Callable[[str], Collection[str] | None],
    candidates: Callable[[], tuple[list[str], set[str]]],
) -> Iterator[Problem]:
    """`anchors` knows those of a post's page; `candidates` gives the files and the drafts."""
    for link in links:
        if link.address not in published:
            files, drafts = candidates()
            if link.address in drafts:
                yield link.where.problem(
                    "broken-link",
                    f"`{link.written}` is a draft",
                    "publish it, or take the link out",
                )
            else:
                yield link.where.problem(
                    "broken-link",
                    f"`{link.written}` leads nowhere",
                    _suggest(link, files, published),
                )
        elif (
            link.anchor not in ("", "top")
            and (known := anchors(link.address))
            and link.anchor not in known
        ):
            names = [f"#{anchor}" for anchor in known if not anchor.startswith("_")]
            help = did_you_mean(f"#{link.anchor}", names, "link to a heading that the page has")
            yield link.where.problem(
                "broken-link", f"`{link.written}` names an anchor that is not there", help
            )


def _suggest(link: Link, sources: list[str], published: Collection[str]) -> str:
    from difflib import get_close_matches

    target = link.written.partition("#")[0]
    folder = posixpath.dirname(link.where.file)
    names = {
        "/" + path.removesuffix("index.html"): "/" + path.removesuffix("index.html")
        for path in published
        if target.startswith("/")
    }
    for path in sources:
        written = posixpath.relpath(path, folder)
        names[written] = names[posixpath.basename(path)] = written
    nearest = get_close_matches(target, names, n=1) or get_close_matches(
        posixpath.basename(target.rstrip("/")), names, n=1
    )
    if nearest and names[nearest[0]] != target:
        return f"did you mean `{names[nearest[0]]}`?"
    return (
        "link to a post by its .md file, and to another file by its path from this one;"
        " that file has to be in posts/, pages/, static/, code/ or data/"
    )
