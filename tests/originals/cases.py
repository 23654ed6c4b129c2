"""Sites of a few files each, for the rules that a generator's settings or a top folder decide.

A name starts with its generator. The settings here are added to those that `record` needs.
"""

DATE = "Date: 2020-03-06"
TWO = {"content/posts/a.md": "title: A", "content/posts/own-mind.md": "draft: false"}
JEKYLL_DAYS = {
    "_posts/2020-03-10-named.md": "title: A",
    "_posts/2020-03-11-day.md": "date: 2020-03-11",
    "_posts/2020-03-12-early.md": "date: 2020-03-12 02:30:00",
    "_posts/2020-03-13-minutes.md": "date: 2020-03-13 02:30",
    "_posts/2020-03-14-quoted.md": "date: '2020-03-14 02:30:00'",
    "_posts/2020-03-15-utc.md": "date: 2020-03-15 02:30:00 +0000",
    "_posts/2020-03-16-zulu.md": "date: 2020-03-16T02:30:00Z",
    "_posts/2020-03-17-late.md": "date: 2020-03-17 23:30:00 -0500",
    "_posts/2020-03-18-evening.md": "date: 2020-03-18 23:30:00",
}
WEBSITE = "project: {type: website, output-dir: out}\n"

CASES = {
    "hugo top cascade": TWO | {"content/_index.md": "cascade: {draft: true}"},
    "hugo cascades": {
        "content/posts/en/_index.en.md": "cascade: {draft: true}",
        "content/posts/en/a.md": "title: A",
        "content/posts/capital/_index.md": "Cascade: {Draft: true}",
        "content/posts/capital/a.md": "title: A",
        "content/posts/in-params/_index.md": "params: {cascade: {draft: true}}",
        "content/posts/in-params/a.md": "title: A",
        "content/posts/params/_index.md": "cascade: {params: {draft: true}}",
        "content/posts/params/a.md": "title: A",
        "content/posts/params-build/_index.md": "cascade: {params: {build: {render: never}}}",
        "content/posts/params-build/a.md": "title: A",
        "content/posts/list/_index.md": "cascade: [{draft: true}, {draft: false}]",
        "content/posts/list/a.md": "title: A",
        "content/posts/list-back/_index.md": "cascade: [{draft: false}, {draft: true}]",
        "content/posts/list-back/a.md": "title: A",
        "content/posts/harmless/_index.md": "cascade: {params: {banner: a.png}}",
        "content/posts/harmless/a.md": "title: A",
    },
    "hugo front matter": {
        "content/posts/capital.md": "Build: {Render: never}",
        "content/posts/params.md": "params: {draft: true}",
        "content/posts/always.md": "build: {render: always}",
        "content/posts/bundle/index.en.md": "title: A",
        "content/posts/bundle/notes.md": "title: A",
        "content/posts/long/index.markdown": "title: A",
        "content/posts/long/notes.md": "title: A",
    },
    "hugo other notations": {
        "content/posts/a.md": '{"title": "A"}',
        "content/posts/json/_index.md": '{"Cascade": [{"Draft": true}]}',
        "content/posts/json/a.md": "title: A",
        "content/posts/unrendered.md": '{"build": {"render": "never"}}',
        "content/posts/org.md": "#+TITLE: A\n#+DRAFT: true",
    },
    "hugo addresses": {
        "content/posts/Foo & Bar.md": "title: A",
        "content/posts/3.12 - what.md": "title: A",
        "content/posts/two  spaces -- and dashes.md": "title: A",
        "content/posts/b.en.md": "title: A",
        "content/posts/c.fr.md": "title: A",
        "content/posts/title-1.md": "title: Foo & Baz\nurl: /:title/",
        "content/posts/title-2.md": "title: 3.13 - what\nurl: /:title/",
        "content/posts/title-3.md": "title: '¿ Who -knows- it ?'\nurl: /:title/",
        "content/posts/slug.md": "slug: This & That",
    },
    "hugo cascade in the settings": TWO | {"hugo.toml": "[[cascade]]\ndraft = true"},
    "hugo ignoreFiles": {
        "hugo.toml": "ignoreFiles = ['\\.wip\\.md$', 'content/posts/old/']",
        "content/posts/a.md": "title: A",
        "content/posts/b.wip.md": "title: A",
        "content/posts/old/c.md": "title: A",
    },
    "jekyll front matter": {
        "_posts/2020-03-06-a.md": "published: true",
        "_posts/2020-03-07-both.md": "published: false\ndraft: false",
        "_posts/_old/2020-03-08-old.md": "title: A",
        "_notes/page.md": "title: A",
    },
    "jekyll exclude and defaults": {
        "_config.yml": "exclude: [Gemfile, notes, '*-wip.md', _posts/2020-03-09-named.md]\n"
        "defaults:\n"
        "  - {scope: {path: ''}, values: {layout: bare}}\n"
        "  - {scope: {path: _posts/later, type: posts}, values: {published: false}}\n"
        "  - {scope: {path: '', type: drafts}, values: {published: false}}",
        "_posts/2020-03-06-a.md": "title: A",
        "_posts/2020-03-09-named.md": "title: A",
        "_posts/later/2020-03-07-b.md": "title: A",
        "_posts/later/2020-03-08-own-mind.md": "published: true",
        "notes/page.md": "title: A",
        "about.md": "title: A",
        "plans-wip.md": "title: A",
    },
    "jekyll west": JEKYLL_DAYS | {"_config.yml": "timezone: America/Lima"},
    "jekyll east": JEKYLL_DAYS | {"_config.yml": "timezone: Asia/Tokyo"},
    "pelican addresses": {
        "pelicanconf.py": "ARTICLE_SAVE_AS = '{date:%Y/%m/%d}/{slug}.html'",
        "content/slashes.md": "Title: Slashes\nDate: 03/06/2020",
        "content/timed.md": "Title: Timed\nDate: 3/6/2020 10:20",
        "content/day-first.md": "Title: Day first\nDate: 13/06/2020",
        "content/entity.md": f"Title: Gulls &amp; Terns &eacute;\n{DATE}",
    },
    "pelican settings": {
        "pelicanconf.py": "DEFAULT_METADATA = {'status': 'draft'}\nWITH_FUTURE_DATES = False\n"
        "IGNORE_FILES = ['*.wip.md']\nARTICLE_EXCLUDES = ['old']",
        "content/a.md": f"Title: A\n{DATE}",
        "content/b.md": f"Title: B\n{DATE}\nStatus: published",
        "content/c.wip.md": f"Title: C\n{DATE}\nStatus: published",
        "content/old/d.md": f"Title: D\n{DATE}\nStatus: published",
        "content/e.md": "Title: E\nDate: 2999-01-01\nStatus: published",
    },
    "quarto drafts": {
        "_quarto.yml": WEBSITE + "website: {search: false, drafts: [/posts/rooted.qmd]}",
        "posts/a.qmd": "title: A",
        "posts/rooted.qmd": "title: A",
        "posts/yaml/_metadata.yaml": "draft: true",
        "posts/yaml/a.qmd": "title: A",
        "posts/_hidden.yml": "draft: true",
        "posts/included.qmd": "title: A\nmetadata-files: [_hidden.yml]",
        "posts/overruled.qmd": "title: A\ndraft: false\nmetadata-files: [_hidden.yml]",
        "posts/folder/_metadata.yml": "metadata-files: [_more.yml]",
        "posts/folder/_more.yml": "draft: true",
        "posts/folder/a.qmd": "title: A",
        "posts/format.qmd": "title: A\nformat: {html: {draft: true}}",
        "posts/of-format/_metadata.yml": "format: {html: {draft: true}}",
        "posts/of-format/a.qmd": "title: A",
    },
    "quarto later blocks": {
        "_quarto.yml": WEBSITE + "website: {search: false}",
        "posts/a.qmd": "---\ntitle: A\n---\n\n```yaml\n---\ndraft: true\n---\n```",
        "posts/later.qmd": "---\ntitle: A\n---\n\nText.\n\n---\ndraft: true\n---",
    },
    "quarto project": {
        "_quarto.yml": WEBSITE + "website: {search: false}\nmetadata-files: [_more.yml]",
        "_more.yml": "draft: true",
        "posts/a.qmd": "title: A",
        "posts/own-mind.qmd": "title: A\ndraft: false",
    },
}
