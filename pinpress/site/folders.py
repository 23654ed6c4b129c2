"""The folders of a site. No other module spells their names."""

POSTS, PAGES, CODE, DATA, TEMPLATES, STATIC = (
    "posts",
    "pages",
    "code",
    "data",
    "templates",
    "static",
)
PROSE = (POSTS, PAGES)
SOURCES = (*PROSE, CODE, DATA, TEMPLATES, STATIC)
SETTINGS = "site.toml"


def within(path: str, *folders: str) -> bool:
    folder, slash, _ = path.partition("/")
    return bool(slash) and folder in folders


def is_page(path: str) -> bool:
    return within(path, PAGES)
