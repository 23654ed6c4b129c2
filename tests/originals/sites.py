"""A small site for each generator, in its own layout, that uses its documented rules.

Each file is given by its front matter. Its body names it, so a page tells which file it came from.
"""

import json

from tests.originals.cases import CASES

JEKYLL = {
    "_posts/2020-03-06-plain.md": "title: A",
    "_posts/2020-03-07-Mixed Case, & more.md": "title: A",
    "_posts/2020-3-8-short_date.markdown": "title: A",
    "_posts/2020-03-09-crème-brûlée.md": "title: A",
    "_posts/2020-03-10-dated.md": "date: 2021-04-05 10:00:00",
    "_posts/2020-03-11-zoned.md": "date: 2020-03-11 23:30:00 -0500",
    "_posts/2020-03-12-spaced.md": "categories: Field notes\ntags: gulls terns",
    "_posts/2020-03-13-listed.md": "categories: [Field Notes, ML]\ntags: [sea birds, terns]",
    "_posts/2020-03-14-single.md": "category: Field notes\ntag: sea birds",
    "_posts/2020-03-15-slugged.md": "slug: Own Slug",
    "_posts/2020-03-16-pattern.md": "permalink: /blog/:title/",
    "_posts/2020-03-17-Parts_Of it.md": (
        "permalink: /:short_year/:i_month/:i_day/:y_day/:slug:output_ext"
    ),
    "_posts/2020-03-18-bare.md": "permalink: /bare",
    "_posts/2020-03-19-moved.md": "redirect_from: [/old/, /older, /oldest.html]",
    "_posts/2020-03-20-unpublished.md": "published: false",
    "_posts/2020-03-21-no-front-matter.md": None,
    "_posts/2020-03-22-not-hugos.md": "url: /elsewhere/\nexpiryDate: 2001-01-01",
    "_posts/2999-01-01-future.md": "title: A",
    "_posts/2020-03-23-postdated.md": "date: 2999-01-01",
    "_posts/undated.md": "date: 2020-03-24",
    "_posts/_2020-03-25-underscored.md": "title: A",
    "_posts/2020/2020-03-26-in-a-folder.md": "title: A",
    "_posts/README.md": None,
    "_drafts/idea.md": "title: A",
    "about.md": "title: A",
    "contact.md": "permalink: /write/",
    "guide/index.md": "title: A",
    "guide/First Steps.md": "title: A",
    "hidden.md": "published: false",
    "_private.md": "title: A",
    "README.md": None,
}

HUGO = {
    "content/posts/plain.md": "title: A\ntags: [sea birds, Terns]",
    "content/posts/Mixed Case, & more.md": "title: A",
    "content/posts/2020-03-06-dated_name.md": "title: A",
    "content/posts/crème brûlée.md": "title: A",
    "content/posts/v1.2+notes.md": "title: A",
    "content/posts/Trips/North.md": "title: A",
    "content/posts/Trips/slugged.md": "slug: Own Slug",
    "content/posts/My Bundle/index.md": "title: A",
    "content/posts/My Bundle/notes.md": "title: A",
    "content/posts/My Bundle/deep/more.md": "title: A",
    "content/posts/My Bundle/deep/index.md": "title: A",
    "content/posts/own-url.md": "url: /Own/Place",
    "content/posts/own-file.md": "url: /own.html",
    "content/posts/patterned.md": "title: My Title\ndate: 2020-03-06\nurl: /:year/:month/:slug/",
    "content/posts/moved.md": "aliases: [/old/, sibling, ../up.html, /2019/Old-Case]",
    "content/posts/not-jekylls.md": "permalink: /elsewhere/",
    "content/posts/_underscored.md": "title: A",
    "content/posts/README.md": None,
    "content/posts/draft.md": "draft: true",
    "content/posts/future.md": "date: 2999-01-01",
    "content/posts/embargoed.md": "date: 2020-01-01\npublishDate: 2999-01-01",
    "content/posts/released.md": "date: 2999-01-01\npublishDate: 2020-01-01",
    "content/posts/pubdate.md": "pubdate: 2999-01-01",
    "content/posts/published.md": "published: 2999-01-01",
    "content/posts/expired.md": "expiryDate: 2001-01-01",
    "content/posts/unpublished.md": "unpublishdate: 2001-01-01",
    "content/posts/lasting.md": "expiryDate: 2999-01-01",
    "content/posts/headless/index.md": "headless: true",
    "content/posts/unrendered.md": "build: {render: never}",
    "content/posts/linked.md": "build: {render: link}",
    "content/posts/unlisted.md": "build: {list: never}",
    "content/posts/cascaded/_index.md": "build: {render: never}\ncascade: {draft: true}",
    "content/posts/cascaded/child.md": "title: A",
    "content/posts/cascaded/own-mind.md": "draft: false",
    "content/posts/quiet/_index.md": "cascade: [{build: {render: never}}]",
    "content/posts/quiet/deep/child.md": "title: A",
    "content/posts/drafted/_index.md": "draft: true",
    "content/posts/drafted/child.md": "title: A",
    "content/About Me.md": "title: A",
    "content/guide/start.md": "slug: begin",
}

DATE = "Date: 2020-03-06"
PELICAN = {
    "content/plain.md": f"Title: Gulls and Terns\n{DATE}\nTags: sea birds, terns",
    "content/marks.md": f"Title: Crème brûlée: it's 1.5× a_b -- ß & Щ?\n{DATE}\nTags: a, b; c",
    "content/slugged.md": f"Title: A\n{DATE}\nSlug: Own_Slug",
    "content/birds/in-a-folder.md": f"Title: In a folder\n{DATE}",
    "content/2020-03-07-dated-name.markdown": "Title: Dated name",
    "content/fenced.md": f"---\nTitle: Fenced\n{DATE}\n---",
    "content/saved.md": f"Title: Saved\n{DATE}\nSave_as: own/place/index.html\nURL: own/place/",
    "content/unsaved.md": f"Title: Unsaved\n{DATE}\nSave_as:",
    "content/only-url.md": f"Title: Only URL\n{DATE}\nURL: elsewhere/",
    "content/french.md": f"Title: Bonjour\n{DATE}\nLang: fr",
    "content/english.md": f"Title: Hello\n{DATE}\nLang: en",
    "content/future.md": "Title: Future\nDate: 2999-01-01",
    "content/hidden.md": f"Title: Hidden\n{DATE}\nStatus: hidden",
    "content/draft.md": f"Title: Draft\n{DATE}\nStatus: Draft",
    "content/skipped.md": f"Title: Skipped\n{DATE}\nStatus: skip",
    "content/misspelt.md": f"Title: Misspelt\n{DATE}\nStatus: drafted",
    "content/undated.md": "Title: Undated",
    "content/untitled.md": DATE,
    "content/_underscored.md": f"Title: Underscored\n{DATE}",
    "content/README.md": None,
    "content/beside.ipynb": None,
    "content/beside.nbdata": f"Title: Data beside\n{DATE}\nTags: notebooks",
    "content/beside-draft.ipynb": None,
    "content/beside-draft.nbdata": f"Title: Draft beside\n{DATE}\nStatus: draft",
    "content/first-cell.ipynb": "- title: First cell\n- date: 2020-03-06\n- slug: from-cell",
    "content/first-heading.ipynb": "# First heading\n- date: 2020-03-06",
    "content/cell-draft.ipynb": "- title: Cell draft\n- date: 2020-03-06\n- status: draft",
    "content/notebooks/no-post.ipynb": None,
    "content/pages/about.md": "Title: About Me",
    "content/pages/deep/nested.md": "Title: Nested\nSlug: inner",
    "content/pages/secret.md": "Title: Secret\nStatus: hidden",
    "content/pages/unfinished.md": "Title: Unfinished\nStatus: draft",
}

QUARTO_PROJECT = """\
project:
  type: website
  output-dir: out
  render:
    - "*.{qmd,md}"
    - posts/notebook.ipynb
    - "!posts/scratch"
    - "!kept/"
    - "!old"
    - "!try-*.qmd"
    - "!/anchored.qmd"
    - "!./posts/anchored.qmd"
website:
  search: false
  drafts: [posts/listed.qmd, plans.qmd]
metadata-files: [_more.yml]"""

QUARTO = {
    "posts/plain.qmd": "title: A\ntags: []\ncategories: [sea birds, Terns]",
    "posts/Mixed Case.md": "title: A",
    "posts/2020-03-06-dated/index.qmd": "title: A",
    "posts/2020-03-06-dated/notes.md": "title: A",
    "posts/notebook.ipynb": "---\ntitle: A\n---",
    "posts/renamed.qmd": "title: A\noutput-file: Other.html",
    "posts/renamed-bare.qmd": "title: A\noutput-file: bare",
    "posts/renamed-html.qmd": "title: A\nformat:\n  html:\n    output-file: of-format.html",
    "posts/today.qmd": "title: A\ndate: today",
    "posts/modified.qmd": "title: A\ndate: last-modified",
    "posts/american.qmd": "title: A\ndate: 03/06/2020",
    "posts/future.qmd": "title: A\ndate: 2999-01-01",
    "posts/not-hugos.qmd": "title: A\nslug: own\npermalink: /elsewhere/",
    "posts/moved/index.qmd": "title: A\naliases: [/old/, sibling, ../up.html, /2019/file.html]",
    "posts/draft.qmd": "title: A\ndraft: true",
    "posts/drafts/_metadata.yml": "draft: true",
    "posts/drafts/child.qmd": "title: A",
    "_quarto.yml": QUARTO_PROJECT,
    "_more.yml": "website: {drafts: [posts/listed-aside.qmd]}",
    "posts/listed.qmd": "title: A",
    "posts/listed-aside.qmd": "title: A",
    "posts/more/listed.qmd": "title: A",
    "posts/scratch/deep/barred.qmd": "title: A",
    "posts/more/old/barred.qmd": "title: A",
    "posts/more/kept/back.qmd": "title: A",
    "posts/more/try-1.qmd": "title: A",
    "posts/more/anchored.qmd": "title: A",
    "posts/anchored.qmd": "title: A",
    "posts/more/unlisted.ipynb": "---\ntitle: A\n---",
    "anchored.qmd": "title: A",
    "plans.qmd": "title: A",
    "posts/_partial.qmd": None,
    "posts/_folder/inside.qmd": "title: A",
    "posts/README.md": None,
    "posts/more/README.qmd": "title: A",
    "posts/AGENTS.md": None,
    "about.qmd": "title: A",
    "guide/index.qmd": "title: A",
    "guide/start.qmd": "title: A",
    "README.md": None,
}

SITES = {"jekyll": JEKYLL, "hugo": HUGO, "pelican": PELICAN, "quarto": QUARTO}


def mark(path):
    return f"from{path.encode().hex()}end"


def generator_of(name):
    return name.split()[0]


def files_of(name):
    """Of one of the sites, or of the cases."""
    return (SITES | CASES)[name]


def content(name, path):
    generator, front = generator_of(name), files_of(name)[path]
    if path.endswith((".yml", ".yaml", ".nbdata", ".toml", ".py")):
        return f"{front}\n"
    if path.endswith(".ipynb"):
        cells = [
            {"cell_type": "markdown", "metadata": {}, "source": text.splitlines(keepends=True)}
            for text in filter(None, (front, mark(path)))
        ]
        kernel = {"name": "python3", "display_name": "Python", "language": "python"}
        whole = {"cells": cells, "metadata": {"kernelspec": kernel}}
        return json.dumps(whole | {"nbformat": 4, "nbformat_minor": 4})
    if front and generator != "pelican" and not front.startswith(("{", "#+", "---")):
        front = f"---\n{front}\n---"
    return "\n\n".join(filter(None, (front, mark(path)))) + "\n"
