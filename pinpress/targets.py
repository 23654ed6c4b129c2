"""Decides what a command's arguments name: posts of the site, documents of no site, or both.

What only a site needs is imported where it is used, so that a lint doesn't wait for it.
"""

import glob
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pinpress.documents.reading import is_notebook_file
from pinpress.files import StrPath, relative_path
from pinpress.gathering.caching import refusals_as_problems
from pinpress.gathering.finding import configured, documents_in, mentions_documents, passed_over
from pinpress.gathering.locking import writing
from pinpress.model.accounts import KINDS, Verdict
from pinpress.model.problems import (
    Location,
    Problem,
    UsageError,
    errors,
    shell_word,
    unless_ignored,
)
from pinpress.model.results import Result
from pinpress.run.runner import Runner
from pinpress.site import folders
from pinpress.site.parallel import in_parallel

if TYPE_CHECKING:
    from pinpress.gathering.loose import Loose
    from pinpress.gathering.subjects import Subject
    from pinpress.site.settings import Settings


def project_root(site: StrPath) -> Path:
    """The site, or else the nearest folder whose pyproject.toml lists documents."""
    folder = Path(site).resolve()
    above = () if folders.is_site(folder) else (folder, *folder.parents)
    return next(filter(mentions_documents, above), folder)


class Past(NamedTuple):
    """What a document with no snapshot is compared with. `pin` and `review` look at none."""

    looks_back: bool = False
    history: bool = True
    since: str = ""


class Targets:
    def __init__(
        self,
        site: StrPath,
        names: Sequence[StrPath] = (),
        against: Sequence[StrPath] = (),
        run: bool = False,
        past: Past | None = None,
    ) -> None:
        self._past = past or Past()
        self.notes: set[str] = set()  # on what limited the look back
        self._here = Path(site).resolve()
        self.root = root = project_root(site)
        self._run = run
        self._listed = configured(root)
        self._against = [self._result_file(name) for name in against]
        self._is_site = folders.is_site(root)
        self.warnings: list[Problem] = []
        self.posts: list[str] = []
        self.drafts: list[str] = []  # those that `subjects` passed over
        loose = [] if names else list(self._listed)
        for name in map(str, names):
            for path in self._expand(name):
                (self.posts if self.is_post(path) else loose).append(path)
        self.loose = {
            p: tuple(dict.fromkeys([*self._listed.get(p, ()), *self._against]))
            for p in loose
            if not self.is_post(p)
        }
        self.whole_site = not names and (self._is_site or not loose)
        if self._against and not (names and self.loose):
            raise UsageError("--against needs the path of a document that is no post of the site")

    def is_post(self, path: str) -> bool:
        if not (self._is_site and folders.within(path, *folders.PROSE)):
            return False
        from pinpress.site.workspace import is_built

        return is_built(self.root, path, self._settings)

    @cached_property
    def _settings(self) -> "Settings":
        from pinpress.site.settings_file import read_settings

        return read_settings(self.root)

    def _exists(self, name: StrPath) -> Path | None:
        paths = (Path(os.path.abspath(base / name)) for base in self._bases())
        return next((path.parent.resolve() / path.name for path in paths if path.exists()), None)

    def _bases(self) -> list[Path]:
        inside = Path.cwd().is_relative_to(self.root)
        return (
            [Path.cwd(), self._here, self.root] if inside else [self._here, self.root, Path.cwd()]
        )

    def _result_file(self, name: StrPath) -> str:
        path = self._exists(name)
        if path is None or not path.is_file():
            raise UsageError(f"--against: there is no file {name}")
        return relative_path(path, self.root)

    def _expand(self, name: str) -> list[str]:
        """The paths that it names, or the name itself if it can only be a post's."""
        path = self._exists(name)
        if path is None or (path.is_dir() and self._names_a_post(name)):
            if not self._is_site:
                raise UsageError(f"there is no file or folder {name}")
            self.posts.append(name)
            return []
        skipped = passed_over(self.root, path)
        if skipped and not path.is_dir():
            raise UsageError(f"{name}: {skipped[0].message}; {skipped[0].help}")
        self.warnings += (
            w for w in skipped if not (self._is_site and folders.within(w.file, *folders.PROSE))
        )
        if (found := documents_in(self.root, path)) or skipped:
            return found
        if path.is_dir():
            raise UsageError(f"{name} holds no document: no .md, .qmd, .ipynb or `# %%` script")
        raise UsageError(
            f"{name} is no document; to check one against it, write:"
            f" DOCUMENT --against {shell_word(name)}"
        )

    def _names_a_post(self, name: str) -> bool:
        """A post called `data` comes before the folder of that name."""
        patterns = (
            f"{folder}/{glob.escape(name)}{end}"
            for folder in folders.PROSE
            for end in (".*", "/index.*")
        )
        return (
            any(glob.glob(pattern, root_dir=self.root) for pattern in patterns) and name[0] != "."
        )

    def _arguments(self, path: str) -> str:
        flags = [word for source in self._against for word in ("--against", source)]
        since = ["--since", self._past.since] if self._past.since else []
        named = [] if path in self._listed and not flags else [path]
        return " ".join(
            map(shell_word, [*named, *flags, *(["--run"] if self._run else []), *since])
        )

    @contextmanager
    def _opened(self, runner: Runner) -> Iterator[Callable[[Iterable[str]], "Loose"]]:
        """Gives a way to open documents, all of which share one reader of history."""
        from pinpress.gathering.history import History
        from pinpress.gathering.loose import Loose

        with closing(History(self.root, self._past.since)) as history:
            yield lambda paths: Loose(
                self.root,
                runner,
                {path: self.loose[path] for path in paths},
                run=self._run,
                arguments=self._arguments,
                history=history if self._past.history else None,
                looks_back=self._past.looks_back,
            )
            self.notes |= history.notes

    def check(
        self,
        runner: Runner,
        *,
        strict: bool = False,
        downloads: bool = False,
        install: bool = False,
        numbers: bool = True,
    ) -> Result:
        result = Result()
        if self.whole_site or self.posts:
            from pinpress.site.building import run_site

            result = run_site(
                self.root,
                runner,
                names=self.posts,
                downloads=downloads,
                install=install,
                numbers=numbers,
            )
        if not self.loose:
            return Result.of(
                [*result.problems, *result.warnings, *self.warnings], strict=strict, **_rest(result)
            )

        verdicts, loose = self._loose_verdicts(runner)
        found = {path: verdict.problems for path, verdict in verdicts.items()} | loose.unreadable
        accounts = tuple(account for verdict in verdicts.values() for account in verdict.accounts)
        totals = Counter(account.account for account in accounts)
        others = _rest(result) | {
            "numbers": result.numbers + accounts,
            "totals": {kind: result.totals.get(kind, 0) + totals[kind] for kind in KINDS},
            "posts": {
                **result.posts,
                **{path: errors(problems) for path, problems in found.items()},
            },
            "ran": result.ran + loose.runs.ran,
            "cached": result.cached + loose.runs.cached,
            "documents": len(found),
            "notes": (*result.notes, *sorted(self.notes)),
        }
        ignore = self._settings.ignore if result.posts else ()
        mine = unless_ignored(chain(*found.values(), self.warnings), ignore)
        return Result.of([*result.problems, *result.warnings, *mine], strict=strict, **others)

    def _loose_verdicts(self, runner: Runner) -> tuple[dict[str, Verdict], "Loose"]:
        def one_by_one(paths: Iterable[str]) -> dict[str, tuple[Verdict, set[str]]]:
            with self._opened(runner) as opened:
                each = (opened([path]).remembered_verdicts() for path in paths)
                done = [item for verdicts in each for item in verdicts.items()]
            return {path: (verdict, self.notes) for path, verdict in done}

        # Saved notebooks run nothing, so each core can take a share of them.
        runner.progress.checking(len(self.loose))
        alone = (path for path, against in self.loose.items() if not (against or self._run))
        saved = list(filter(is_notebook_file, alone))
        shares = in_parallel(one_by_one, saved, runner.jobs, least=2)
        shares |= one_by_one(path for path in saved if path not in shares)
        self.notes.update(*(notes for _, notes in shares.values()))
        with self._opened(runner) as opened:
            loose = opened([path for path in self.loose if path not in shares])
            verdicts = {path: verdict for path, (verdict, _) in shares.items()} | loose.verdicts()
        return {path: verdicts[path] for path in self.loose if path in verdicts}, loose

    @contextmanager
    def subjects(
        self, runner: Runner, *, writes: bool = True
    ) -> Iterator[tuple[list["Subject"], dict[str, tuple[Problem, ...]]]]:
        """The documents, and by path what can't be read. The site stays locked meanwhile,
        and so do documents of no site if the command `writes`."""
        subjects: list[Subject] = []
        unreadable: dict[str, tuple[Problem, ...]] = {}
        with ExitStack() as stack:
            stack.enter_context(refusals_as_problems(self.root))
            if writes:
                paths = [*self.loose, *(folders.PROSE if self.whole_site or self.posts else ())]
                stack.enter_context(
                    writing((self.root / p for p in paths), runner.progress.waiting)
                )
            if self.whole_site or self.posts:
                from pinpress.site.subjects import drafts_left_out, post_subjects
                from pinpress.site.workspace import open_site

                workspace = stack.enter_context(open_site(self.root, runner))
                named = workspace.select(self.posts)
                subjects, unreadable = post_subjects(workspace, named, all_posts=self.whole_site)
                self.drafts = (
                    drafts_left_out(workspace, subjects, unreadable) if self.whole_site else []
                )
                unreadable |= {problem.file: (problem,) for problem in errors(workspace.problems)}
            with self._opened(runner) as opened:
                loose = opened(self.loose)
                subjects += loose.subjects()
            yield subjects, unreadable | loose.unreadable

    def reach(self, place: Location) -> Location:
        """For `--retie`, which also reaches a draft or a document that is not named again."""
        file = place.file
        path = (
            self._exists(file)
            or self._exists(f"{folders.POSTS}/{file}.md")
            or self._exists(f"{folders.POSTS}/{file}")
        )
        if path is None:
            raise UsageError(f"--retie: there is no file {file}")
        found = relative_path(path, self.root)
        if self.is_post(found):
            self.posts.append(found)
        else:
            self.loose.setdefault(found, self._listed.get(found, ()))
        return place._replace(file=found)


def _rest(result: Result) -> dict[str, Any]:
    return {k: v for k, v in vars(result).items() if k not in ("problems", "warnings")}
