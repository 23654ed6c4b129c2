"""A frozen folder: one sealed index, and files that are named by their content.

The index is replaced last and in one step, so a kill leaves the old results or the new.
"""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pinpress import limits
from pinpress.documents.text import confine, read_bytes, read_source
from pinpress.files import digest, file_digest, replace_file
from pinpress.model.problems import COMMAND, Location, SiteError, shell_word
from pinpress.patterns import regex

FORMAT = 1
ENDING, INDEX = ".frozen", "results.json"
_OWN_FILE = regex(r"[a-z]+-(?P<content>[0-9a-f]{16})\.\w+")
_OWN_INDEX = regex(r'^\{\s*"format": \d+,\s*"computed":|"seal": "[0-9a-f]{32}"')
_ATTRIBUTES = ".gitattributes"
_KEEP_LINE_ENDS = b"* -text\n"  # git must not change line ends, since names say what files hold


def frozen_folder(post: str) -> str:
    return post.rpartition(".")[0] + ENDING


def file_name(kind: str, data: bytes, ending: str) -> str:
    return f"{kind}-{digest(data)[:16]}.{ending}"


def _seal(index: Mapping[str, Any]) -> str:
    return digest(json.dumps(index, sort_keys=True))


def _is_own(file: Path) -> bool:
    if named := _OWN_FILE.fullmatch(file.name):
        return (file_digest(file) or "").startswith(named["content"])
    if file.name == _ATTRIBUTES:
        return file.read_bytes().split() == _KEEP_LINE_ENDS.split()
    return file.name == INDEX and bool(_OWN_INDEX.search(file.read_text("utf-8", "replace")))


class Folder:
    def __init__(self, root: Path, post: str) -> None:
        self._root, self._post = root, post
        self.path = frozen_folder(post)
        self._aside = (root / self.path).with_name(".pinpress-frozen.tmp")

    def damaged(self, reason: str, name: str = INDEX, line: int = 1) -> SiteError:
        again = f"{COMMAND} freeze {shell_word(self._post)}"
        help = f"restore {self.path} from version control, or run `{again}`"
        where = Location(f"{self.path}/{name}", line)
        return SiteError(where.problem("frozen", f"the frozen results are damaged: {reason}", help))

    def index(self) -> tuple[dict[str, Any], str]:
        """With its seal, which names all that the folder holds."""
        try:
            text = read_source(self._root, f"{self.path}/{INDEX}", limits.FROZEN_BYTES).text
            index = json.loads(text)
        except SiteError as error:
            raise self.damaged(error.problems[0].message) from None
        except (ValueError, RecursionError) as error:
            reason = "it holds a merge conflict" if "\n<<<<<<< " in text else "it is not whole JSON"
            raise self.damaged(reason, line=getattr(error, "lineno", 1)) from None
        version = index.get("format") if isinstance(index, dict) else None
        if isinstance(version, int) and version > FORMAT:
            message = f"these frozen results have format {version}, and pinpress reads {FORMAT}"
            where = Location(f"{self.path}/{INDEX}")
            raise SiteError(where.problem("frozen", message, "upgrade pinpress"))
        if version != FORMAT or index.pop("seal", None) != (seal := _seal(index)):
            raise self.damaged("it has been edited since `freeze` wrote it")
        return index, seal

    def has(self, name: str) -> bool:
        return (self._root / self.path / name).exists()

    def read(self, name: str) -> bytes:
        named = _OWN_FILE.fullmatch(name)
        if named is None:
            raise self.damaged(f"it names the file {name!r}")
        try:
            confine(self._root, f"{self.path}/{name}")
            data = read_bytes(self._root, f"{self.path}/{name}", limits.FROZEN_BYTES)
        except SiteError as error:
            raise self.damaged(error.problems[0].message, name) from None
        if not digest(data).startswith(named["content"]):
            raise self.damaged("the file is not as `freeze` wrote it", name)
        return data

    def write(self, index: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
        confine(self._root, self.path)
        home = self._root / self.path
        authors = set(filter(self.has, (INDEX, _ATTRIBUTES))) - self.own_files()
        if INDEX in authors:
            raise Location(f"{self.path}/{INDEX}").refuse(
                "`freeze` did not write this file, and would overwrite it", "move it elsewhere"
            )
        folder = home if home.exists() else self._emptied_aside()
        folder.mkdir(exist_ok=True)
        attributes = {} if _ATTRIBUTES in authors else {_ATTRIBUTES: _KEEP_LINE_ENDS}
        for name, data in {**files, **attributes}.items():
            replace_file(folder / name, data, durable=True)
        whole = {"format": FORMAT, **index}
        text = json.dumps(whole | {"seal": _seal(whole)}, indent=1) + "\n"
        replace_file(folder / INDEX, text.encode(), durable=True)
        if folder != home:
            folder.rename(home)
        for name in self.own_files() - {*files, INDEX, _ATTRIBUTES}:
            (home / name).unlink()

    def is_frozen(self) -> bool:
        """A folder with only the author's files in it, as `remove` may leave, freezes nothing."""
        return self.has(INDEX) or bool(self.own_files())

    def own_files(self) -> set[str]:
        """Those that `freeze` wrote, as their content shows. A damaged index counts."""
        files = (file for file in (self._root / self.path).glob("*") if file.is_file())
        own = {file.name for file in files if _is_own(file)}
        return own | {INDEX} if own and self.has(INDEX) else own

    def remove(self) -> list[str]:
        """Deletes what `freeze` wrote, and gives the names of what else the folder holds."""
        home = self._root / self.path
        if home.is_symlink():  # what it leads to may be another post's
            home.unlink()
            return []
        own = self.own_files()
        if kept := sorted({file.name for file in home.iterdir()} - own):
            folder = home
        else:
            folder = home.rename(self._emptied_aside())  # so that a kill leaves all or nothing
        for name in sorted(own, key=INDEX.__eq__):
            (folder / name).unlink()
        if not kept:
            folder.rmdir()
        return kept

    def _emptied_aside(self) -> Path:
        shutil.rmtree(self._aside, ignore_errors=True)
        return self._aside
