"""Watches imports, and compiles the site's modules from source."""

import builtins
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ExtensionFileLoader, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from pinpress.run.child.origin import installed, is_called_for, origin
from pinpress.run.child.watch import Watch

# Packages whose compiled code opens data only through Python, where the watch sees it.
_TRANSPARENT = frozenset(
    """numpy pandas matplotlib scipy sklearn statsmodels PIL contourpy kiwisolver fontTools
    markupsafe yaml psutil regex msgpack coverage rpds tornado charset_normalizer wrapt numexpr
    bottleneck""".split()
)
# pandas loads these two for its strings. pyarrow's readers are in others.
_ONLY_COMPUTE = ("pyarrow.lib", "pyarrow._compute")
_READS_NATIVELY = ("scipy.io._fast_matrix_market._fmm_core",)


def install(watch: Watch, after_import: Mapping[str, Callable[[Any], None]]) -> None:
    class Finder:
        """Finds nothing. It notes where a module could have been, since one may appear there."""

        def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
            if not watch.idle:
                return
            watch.look_for_module(name.rpartition(".")[2], list(sys.path if path is None else path))
            watch.modules.add(name.partition(".")[0])
            if path is None and name not in sys.stdlib_module_names:
                if origin() != "import" or is_called_for():
                    watch.note("import", name)

    get_code = SourceFileLoader.get_code
    exec_source = SourceFileLoader.exec_module
    exec_native = ExtensionFileLoader.exec_module

    def get_fresh_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
        if installed(self.path):
            return get_code(self, fullname)
        # A .pyc outlives an edit of the same length within one second.
        source = self.get_data(self.path)
        watch.heed(source.decode(errors="replace"))
        return self.source_to_code(source, self.path)

    def exec_then_patch(self: SourceFileLoader, module: ModuleType) -> None:
        exec_source(self, module)
        if self.name in after_import:
            after_import[self.name](module)

    def exec_unseen(self: ExtensionFileLoader, module: ModuleType) -> None:
        package = self.name.partition(".")[0]
        standard = package in sys.stdlib_module_names or "lib-dynload" in self.path
        harmless = standard or package in _TRANSPARENT or self.name in _ONLY_COMPUTE
        if self.name in _READS_NATIVELY or not harmless:
            watch.libraries.add(package)
            watch.lose_sight(self.path, library=True)
        exec_native(self, module)

    sys.meta_path.insert(0, Finder())
    SourceFileLoader.get_code = get_fresh_code  # type: ignore[method-assign,assignment]
    SourceFileLoader.exec_module = exec_then_patch  # type: ignore[method-assign,assignment]
    ExtensionFileLoader.exec_module = exec_unseen  # type: ignore[method-assign]


def watch_loaded(watch: Watch, packages: set[str]) -> None:
    """A fork has packages that only an earlier script asked for. No finder hears of an import of
    one, though a library may need it for this script too, as pandas does matplotlib."""
    plain = builtins.__import__

    def noting(name: str, *arguments: Any, **keywords: Any) -> ModuleType:
        if (package := name.partition(".")[0]) in packages and watch.idle and is_called_for():
            watch.note("import", package)
            packages.remove(package)
            if not packages and builtins.__import__ is noting:
                builtins.__import__ = plain
        return plain(name, *arguments, **keywords)

    if packages:
        builtins.__import__ = noting
