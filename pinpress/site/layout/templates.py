"""Renders the theme's Jinja templates, or the site's own of the same name."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pinpress.files import digest
from pinpress.model.problems import Location, SiteError
from pinpress.site.config.settings import Settings
from pinpress.site.html.urls import url
from pinpress.site.layout.navigation import in_reading_order, tag_address
from pinpress.store import Store

if TYPE_CHECKING:
    import jinja2

THEME = Path(__file__).parent.parent / "theme"
# In the order in which a build asks for them.
_USUAL = """blocks/code.html blocks/output.html blocks/plate.html blocks/figure.html blocks/run.html
blocks/cards.html post.html parts.html page.html base.html receipts.html pinpress/parts.html
script.html home.html archive.html tags.html tag.html 404.html feed.xml sitemap.xml""".split()
_of_this_process: dict[str, bytes] = {}  # compiled templates, for the next site that it builds


@cache
def theme_files(folder: str) -> Mapping[str, Path]:
    paths = sorted(path for path in (THEME / folder).rglob("*") if path.is_file())
    return {path.relative_to(THEME / folder).as_posix(): path for path in paths}


class Templates:
    """The engine's own stay in reach as `pinpress/NAME`, so an override can extend the original."""

    def __init__(self, own: Mapping[str, str], settings: Settings, store: Store) -> None:
        self._sources: dict[str, tuple[str, str]] = {}
        for name, path in theme_files("templates").items():
            self._sources[name] = self._sources[f"pinpress/{name}"] = (
                path.read_text("utf-8"),
                f"pinpress/{name}",
            )
        self._sources |= {name: (text, f"templates/{name}") for name, text in own.items()}
        self._own = own
        self._settings = settings
        self._store = store
        self.say = settings.say
        self.digest = digest(
            repr(settings),
            *(part for name, (text, _) in self._sources.items() for part in (name, text)),
        )

    def render(self, template: str, /, **context: Any) -> str:
        environment = self._environment
        try:
            return environment.get_template(template).render(context)
        except Exception as error:
            if not self._own:  # then the fault is the engine's, and its traceback is wanted
                raise
            raise self._blame(error, template) from None

    @property
    def are_compiled(self) -> bool:
        return self._store.get(_USUAL[-1]) is not None

    def compile_the_usual(self) -> None:
        self.load(*_USUAL)

    def load(self, *names: str) -> None:
        """As a head start. A fault in one is reported when it is used."""
        for name in names:
            with suppress(Exception):
                self._environment.get_template(name)

    def drop_unused(self) -> None:
        self._store.keep_only(self._sources)

    @cached_property
    def _environment(self) -> "jinja2.Environment":
        import jinja2  # a build with nothing to render goes without it

        store = self._store

        class Compiled(jinja2.BytecodeCache):
            def get_cache_key(self, name: str, filename: str | None = None) -> str:
                return name

            def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
                bucket.bytecode_from_string(store.get(bucket.key) or b"")
                if bucket.code is None and bucket.key in _of_this_process:
                    bucket.bytecode_from_string(_of_this_process[bucket.key])
                    if bucket.code:  # Jinja has found its source to be the same
                        self.dump_bytecode(bucket)

            def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
                _of_this_process[bucket.key] = bucket.bytecode_to_string()
                store.put(bucket.key, _of_this_process[bucket.key])

        environment = jinja2.Environment(
            loader=jinja2.FunctionLoader(
                lambda name: (*self._sources[name], None) if name in self._sources else None
            ),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            bytecode_cache=Compiled(),
        )
        environment.globals.update(site=self._settings, url=url, say=self._settings.say)
        environment.globals.update(tag_address=tag_address, in_reading_order=in_reading_order)
        return environment

    def _blame(self, error: Exception, template: str) -> SiteError:
        import traceback

        frames = [
            (frame.filename, frame.lineno or 1)
            for frame in traceback.extract_tb(error.__traceback__)
        ]
        own = [frame for frame in frames if frame[0].startswith("templates/")]
        where = (
            Location(*own[-1])
            if own
            else Location(
                f"templates/{template if template in self._own else next(iter(self._own))}"
            )
        )
        return SiteError(
            where.problem(
                "bad-input",
                f"the template fails with {type(error).__name__}:"
                f" {getattr(error, 'message', None) or error}",
                "correct it; test a value that only some posts have with `is defined`",
            )
        )
