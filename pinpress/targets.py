"""Decides what a command's arguments name: posts of the site, documents of no site, or both.

What only a site needs is imported where it is used, so that a lint doesn't wait for it.
"""

import glob
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pinpress.documents.reading import format_of, is_notebook_file
from pinpress.files import StrPath, relative_path
from pinpress.gathering.against import Against, by_pattern, in_folder
from pinpress.gathering.caching import refusals_as_problems
from pinpress.gathering.coverage import coverage_of, too_little_checked
from pinpress.gathering.finding import (
    configured,
    documents_in,
    is_document,
    passed_over,
)
from pinpress.gathering.git import Repositories, repository_of
from pinpress.gathering.locking import writing
from pinpress.model.accounts import KINDS, Verdict
from pinpress.model.problems import (
    Location,
    Problem,
    UsageError,
    each_once,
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
    from pinpress.site.config.settings import Settings

_PROSE = ("md", "qmd", "rmd")


class Past(NamedTuple):
    """What a document with no snapshot is compared with. A command that doesn't look back, like
    `pin`, only takes the sources in files that were found."""

    looks_back: bool = False
    history: bool = True
    since: str = ""
    pinning: bool = False


class Targets:
    """If the names are those of files that have `changed`, they stand for the documents among
    them, and for those that are checked against any of them."""

    def __init__(
        self,
        site: StrPath,
        names: Sequence[StrPath] = (),
        against: Sequence[StrPath] = (),
        run: bool = False,
        past: Past | None = None,
        *,
        changed: bool = False,
    ) -> None:
        self._past = past or Past()
        self.notes: set[str] = set()  # on what limited the check
        self._here = Path(site).resolve()
        self.root = root = folders.project_root(site)
        self._run = run
        self._listed = configured(root)
        self._flags = [self._result_files(name) for name in against]
        self._is_site = folders.is_site(root)
        self.warnings: list[Problem] = []
        self._folders: dict[str, Path] = {}  # by document: the one that it was given by
        self.posts: list[str] = []
        self.drafts: list[str] = []  # those that `subjects` passed over
        loose = [] if names or changed else list(self._listed)
        files = list(filter(None, map(self._exists, names))) if changed else []
        self._changed = frozenset(relative_path(file, root) for file in files)
        for name in map(str, filter(is_document, files) if changed else names):
            for path in self._expand(name):
                (self.posts if self.is_post(path) else loose).append(path)
        self.whole_site = not (names or changed) and (self._is_site or not loose)
        if self.whole_site and self._past.looks_back and self._is_a_bare_repository():
            self.whole_site, loose = False, documents_in(root, root)
        self._others = self._may_rest_on(files).difference(loose)
        self.loose = [
            p for p in dict.fromkeys([*loose, *sorted(self._others)]) if not self.is_post(p)
        ]
        if self._flags and not (names and self.loose):
            raise UsageError("--against needs the path of a document that is no post of the site")

    def _is_a_bare_repository(self) -> bool:
        """One with no site and no list of documents, as a hook may meet."""
        return not folders.can_be_built(self.root) and repository_of(self.root) is not None

    def _may_rest_on(self, files: Sequence[Path]) -> set[str]:
        if all(format_of(file.name) in _PROSE for file in files):
            return set()
        found = (path for path in documents_in(self.root, self.root) if format_of(path) in _PROSE)
        return {*found, *self._listed}

    def _against(self, path: str) -> Against | None:
        parts = [*filter(None, [self._listed.get(path)]), *(files for _, files in self._flags)]
        return Against.joined(parts) if parts else None

    def is_post(self, path: str) -> bool:
        if not (self._is_site and folders.within(path, *folders.PROSE)):
            return False
        from pinpress.site.workspace import is_built

        return is_built(self.root, path, self._settings)

    @cached_property
    def _settings(self) -> "Settings":
        from pinpress.site.config.settings_file import read_settings

        return read_settings(self.root)

    def _exists(self, name: StrPath) -> Path | None:
        paths = (Path(os.path.abspath(base / name)) for base in self._bases())
        return next((path.parent.resolve() / path.name for path in paths if path.exists()), None)

    def _bases(self) -> list[Path]:
        inside = Path.cwd().is_relative_to(self.root)
        return (
            [Path.cwd(), self._here, self.root] if inside else [self._here, self.root, Path.cwd()]
        )

    def _result_files(self, name: StrPath) -> tuple[str, Against]:
        """How another command would name them, and which they are."""
        if path := self._exists(name):
            typed = relative_path(path, self.root)
            found = in_folder(self.root, path) if path.is_dir() else Against((typed,))
            if any(found):
                return typed, found
            raise UsageError(f"--against: {name} holds no CSV, TSV, JSON, log or notebook")
        if not glob.has_magic(str(name)):
            raise UsageError(f"--against: there is no file {name}")
        for base in self._bases():
            if any(found := by_pattern(self.root, base, str(name))):
                return relative_path(base / name, self.root), found
        raise UsageError(f"--against: no file of results matches {name}; a script has to be named")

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
            self._folders |= dict.fromkeys(found, path) if path.is_dir() else {}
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

    def _arguments(self, *paths: str) -> str:
        flags = [word for typed, _ in self._flags for word in ("--against", typed)]
        since = ["--since", self._past.since] if self._past.since else []
        is_listed = self._listed.keys() >= set(paths) and not flags
        named = () if is_listed else dict.fromkeys(map(self._as_given, paths))
        return " ".join(
            map(shell_word, [*named, *flags, *(["--run"] if self._run else []), *since])
        )

    def _as_given(self, path: str) -> str:
        """Outside git, the folder says where to search."""
        file, folder = self.root / path, self._folders.get(path)
        is_searched = format_of(path) in _PROSE and self._against(path) is None
        if folder and folder != file.parent and is_searched and not repository_of(file.parent):
            return relative_path(folder, self.root)
        return path

    def arguments_for(self, subjects: Sequence["Subject"]) -> str:
        """What the next command needs, in order to reach them all. It looks at no history."""
        loose = [subject.path for subject in subjects if subject.path in self.loose]
        drafts = (subject.arguments for subject in subjects if subject.path not in self.loose)
        rest = self._arguments(*loose).partition(" --since ")[0] if loose else ""
        return " ".join(filter(None, [*drafts, rest]))

    @contextmanager
    def _opened(self, runner: Runner) -> Iterator[Callable[[Iterable[str]], "Loose"]]:
        """Gives a way to open documents, all of which share one reader of history."""
        from pinpress.gathering.choosing import ResultFiles, Wanted
        from pinpress.gathering.history import History
        from pinpress.gathering.loose import Loose
        from pinpress.gathering.searching.search import Search

        with closing(Repositories()) as repositories:
            history = History(
                self.root, repositories, self._past.since, remembers=runner.loads_pickles
            )
            past = history if self._past.history else None
            search = Search(self.root, repositories, past)
            files = ResultFiles(self.root, search, pinning=self._past.pinning)
            yield lambda paths: Loose(
                self.root,
                runner,
                {
                    path: Wanted(
                        self._against(path),
                        self._folders.get(path, (self.root / path).parent),
                        self._changed if path in self._others else frozenset(),
                    )
                    for path in paths
                },
                files=files,
                run=self._run,
                arguments=self._arguments,
                history=past,
                looks_back=self._past.looks_back,
            )
            self.notes |= history.notes | files.notes

    def check(
        self,
        runner: Runner,
        *,
        strict: bool = False,
        downloads: bool = False,
        install: bool = False,
        numbers: bool = True,
        min_checked: float = 0,
    ) -> Result:
        result, has_posts = Result(), self.whole_site or self.posts
        if not runner.runs_code and (downloads or install or self._run):
            raise UsageError("--no-run can't go with --run, --downloads or --install")
        if has_posts and not runner.runs_code:
            result = self._posts_without_code(runner)
        elif has_posts:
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
            return self._result([*result.problems, *result.warnings], strict, _rest(result))

        verdicts, loose = self._loose_verdicts(runner)
        coverage = [coverage_of(p, v, loose.against.get(p, [p])) for p, v in verdicts.items()]
        found = {
            c.file: (*verdicts[c.file].problems, *too_little_checked(c, min_checked))
            for c in coverage
        } | loose.unreadable
        others = _with(result, verdicts, found) | {
            "ran": result.ran + loose.runs.ran,
            "cached": result.cached + loose.runs.cached,
            "documents": len(found),
            "coverage": tuple(coverage),
            "notes": (*result.notes, *sorted(self.notes)),
        }
        mine = unless_ignored(chain(*found.values()), self._ignored(result.posts))
        return self._result([*result.problems, *result.warnings, *mine], strict, others)

    def _ignored(self, posts: object) -> Sequence[str]:
        return self._settings.ignore if posts else ()

    def _result(self, found: list[Problem], strict: bool, others: dict[str, Any]) -> Result:
        """A file in a format that pinpress can't read is no fault, even under `strict`."""
        result = Result.of(found, strict=strict, **others)
        unread = unless_ignored(self.warnings, self._ignored(self.whole_site or self.posts))
        return replace(result, warnings=each_once([*result.warnings, *unread]))

    def _posts_without_code(self, runner: Runner) -> Result:
        """Making pages would run the site's templates, and read its cache."""
        with ExitStack() as stack:
            subjects, unreadable = self._post_subjects(stack, runner)
            verdicts = {subject.path: subject.verdict() for subject in subjects}
        found = {path: verdict.problems for path, verdict in verdicts.items()} | unreadable
        others: dict[str, Any] = _with(Result(), verdicts, found) | {
            "pages": sum(map(folders.is_page, found)),
            "notes": ("no pages were made under --no-run, so links and formulas were not checked",),
        }
        return Result.of(unless_ignored(chain(*found.values()), self._settings.ignore), **others)

    def _loose_verdicts(self, runner: Runner) -> tuple[dict[str, Verdict], "Loose"]:
        def one_by_one(paths: Iterable[str]) -> dict[str, tuple[Verdict, set[str]]]:
            with self._opened(runner) as opened:
                each = (opened([path]).remembered_verdicts() for path in paths)
                done = [item for verdicts in each for item in verdicts.items()]
            return {path: (verdict, self.notes) for path, verdict in done}

        # Saved notebooks run nothing, so each core can take a share of them.
        runner.progress.checking(len(self.loose))
        alone = (path for path in self.loose if not any(self._against(path) or ()))
        kept = runner.loads_pickles and not self._run
        saved = [
            path for path in alone if kept and is_notebook_file(path) and path not in self._others
        ]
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
                subjects, unreadable = self._post_subjects(stack, runner)
            with self._opened(runner) as opened:
                loose = opened(self.loose)
                subjects += loose.subjects()
            # Half of a document's results must not be pinned, nor its prose mended by them.
            unrun = {
                s.path: tuple(s.obstacles) for s in subjects if s.obstacles and not runner.runs_code
            }
            yield (
                [s for s in subjects if s.path not in unrun],
                unreadable | loose.unreadable | unrun,
            )

    def _post_subjects(
        self, stack: ExitStack, runner: Runner
    ) -> tuple[list["Subject"], dict[str, tuple[Problem, ...]]]:
        from pinpress.site.content.subjects import drafts_left_out, post_subjects
        from pinpress.site.workspace import open_site

        workspace = stack.enter_context(open_site(self.root, runner))
        named = workspace.select(self.posts)
        subjects, unreadable = post_subjects(workspace, named, all_posts=self.whole_site)
        self.drafts = drafts_left_out(workspace, subjects, unreadable) if self.whole_site else []
        return subjects, unreadable | {p.file: (p,) for p in errors(workspace.problems)}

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
        elif found not in self.loose:
            self.loose.append(found)
        return place._replace(file=found)


def _rest(result: Result) -> dict[str, Any]:
    return {k: v for k, v in vars(result).items() if k not in ("problems", "warnings")}


def _with(
    result: Result, verdicts: Mapping[str, Verdict], found: Mapping[str, Iterable[Problem]]
) -> dict[str, Any]:
    """The rest of a result, with more documents' numbers and problems."""
    accounts = tuple(account for verdict in verdicts.values() for account in verdict.accounts)
    totals = Counter(account.account for account in accounts)
    return _rest(result) | {
        "numbers": result.numbers + accounts,
        "totals": {kind: result.totals.get(kind, 0) + totals[kind] for kind in KINDS},
        "posts": {**result.posts, **{path: errors(problems) for path, problems in found.items()}},
    }
