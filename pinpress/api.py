"""The Python interface. Neither function prints, and a site's faults are returned, not raised."""

import os
from collections.abc import Sequence
from contextlib import closing

from pinpress.files import StrPath
from pinpress.model.accounts import Account
from pinpress.model.problems import Problem, SiteError, UsageError
from pinpress.model.results import Result
from pinpress.model.runs import Ran
from pinpress.run.runner import Runner
from pinpress.targets import Past, Targets

__all__ = ["Account", "Problem", "Ran", "Result", "UsageError", "build", "check"]


def build(
    site: StrPath = ".",
    *,
    fresh: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    url: str | None = None,
    strict: bool = False,
) -> Result:
    """Run, check and render the site in this folder, and publish it if it has no problem.

    `fresh` ignores the cache, `jobs` limits how many scripts run at once, `scheduler` is the
    address of a Dask cluster to run them on, and `url` stands in for the one in site.toml.
    `strict` makes warnings problems. Raises UsageError if the folder is no site.
    """
    from pinpress.site.building import run_site  # a lint goes without

    with closing(Runner(jobs, scheduler, fresh)) as runner:
        return run_site(site, runner, publishing=True, url=url, strict=strict)


def check(
    site: StrPath = ".",
    posts: Sequence[StrPath] = (),
    *,
    fresh: bool = False,
    downloads: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    against: Sequence[StrPath] = (),
    run: bool = False,
    strict: bool = False,
    history: bool = True,
    since: str = "",
    install: bool = False,
    no_run: bool = False,
    min_checked: float = 0,
) -> Result:
    """Do all that `build` does but publish, for these posts (names or paths) or for all.

    A path may also be any document, or a folder of them: `against` has the files that give its
    results, and `run` runs its cells. One with no snapshot is compared with its git `history`,
    or with the one revision `since`. With no `against`, a Markdown file is checked against the
    results that its repository holds. `min_checked` is the percentage of each document's results
    that has to be compared with something. `no_run` runs no code and loads no pickle.

    `downloads` also unpacks each post's zip and runs it, and `install` does so in a new environment
    made from its requirements. Raises UsageError for an unknown post.
    """
    runner = Runner(jobs, scheduler, fresh, runs_code=not no_run, loads_pickles=not no_run)
    with closing(runner):
        names, sources = ([x] if isinstance(x, str | os.PathLike) else x for x in (posts, against))
        try:
            return Targets(site, names, sources, run, Past(True, history, since)).check(
                runner, strict=strict, downloads=downloads, install=install, min_checked=min_checked
            )
        except SiteError as error:
            return Result.of(error.problems)
