"""The folders of a site, and the one test of what a site is. No other module spells their names."""

from pathlib import Path

from pinpress.files import StrPath
from pinpress.model.problems import UsageError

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
_OF_A_SITE = (*SOURCES, "public", "readme", "license", "licence", "requirements")


def is_site(folder: Path) -> bool:
    """Many projects have a posts/ or pages/ folder, so that is enough only with little else."""
    if not (folder / SETTINGS).is_file() and not any((folder / name).is_dir() for name in PROSE):
        return False
    build, others = folder / "build.py", (p for p in folder.iterdir() if p.name[0] not in "._")
    return (
        (folder / SETTINGS).is_file()
        or (folder / ".pinpress" / "lock").is_file()
        or (build.is_file() and b"pinpress" in build.read_bytes())
        or any(folder.glob(f"{POSTS}/*.pins"))
        or ((folder / POSTS).is_dir() and all(p.stem.lower() in _OF_A_SITE for p in others))
    )


def can_be_built(folder: Path) -> bool:
    return any((folder / name).exists() for name in (*PROSE, SETTINGS))


def site_root(site: StrPath) -> Path:
    """Asked to build, pinpress takes any folder with something to build for a site."""
    root = Path(site).resolve()
    if not can_be_built(root):
        raise UsageError(
            f"{root} has no posts/ folder; put Markdown files there,"
            " or start a site with `pinpress init DIR`"
        )
    return root


def project_root(site: StrPath) -> Path:
    """The site, or else the nearest folder whose pyproject.toml lists documents."""
    folder = Path(site).resolve()
    if is_site(folder):
        return folder
    from pinpress.gathering.finding import mentions_documents

    return next(filter(mentions_documents, (folder, *folder.parents)), folder)


def within(path: str, *folders: str) -> bool:
    folder, slash, _ = path.partition("/")
    return bool(slash) and folder in folders


def is_page(path: str) -> bool:
    return within(path, PAGES)
