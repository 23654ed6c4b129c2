"""Puts a draft in a file's place only if nobody has saved that file since it was read.

Editors take no lock, so comparing first and renaming afterwards leaves a moment in which a save
is lost. Here the file that was replaced is kept, compared afterwards, and put back if it differs.

Linux exchanges the two names in one step, and also tells whether a program has the old file open
for writing. Other systems, and file systems that can't exchange, keep the old file by a hard
link. That notices a save into the file, but not one that renames a new file over it between the
link and the rename. Where there are no hard links either, the file is only compared beforehand.
"""

import os
import sys
from pathlib import Path


def swap_in(draft: Path, path: Path, before: bytes) -> bool:
    """False if `path` no longer holds `before`, and then it keeps what it holds.
    Whatever is left under the draft's name is for the caller to delete."""
    ours = draft.read_bytes()
    if not _holds(path, before):
        return False
    if not _exchange(draft, path):
        return _replace_keeping_a_link(draft, path, before)
    unchanged = False
    try:
        unchanged = _holds(draft, before)
    finally:  # on Ctrl-C too, since the draft's name may have the only copy of a save
        if not unchanged and _exchange(draft, path) and not _holds(draft, ours):
            os.replace(draft, path)  # a second save came in between, and is the newest
    return unchanged


def _replace_keeping_a_link(draft: Path, path: Path, before: bytes) -> bool:
    kept = draft.with_suffix(f".old{draft.suffix}")
    try:
        os.link(path, kept)
    except OSError:
        os.replace(draft, path)
        return True
    try:
        os.replace(draft, path)
        if not (unchanged := _holds(kept, before)):
            os.replace(kept, path)
        return unchanged
    finally:
        kept.unlink(missing_ok=True)


def _holds(path: Path, data: bytes) -> bool:
    try:
        with path.open("rb") as file:
            return not _is_open_for_writing(file.fileno()) and file.read() == data
    except FileNotFoundError:
        return False


if sys.platform == "linux":

    def _exchange(one: Path, other: Path) -> bool:
        """False if it was not done. Python has no call for it; see renameat2(2)."""
        import ctypes

        here, exchange = -100, 2  # AT_FDCWD, RENAME_EXCHANGE
        rename = getattr(ctypes.CDLL(None), "renameat2", None)
        return bool(rename and rename(here, bytes(one), here, bytes(other), exchange) == 0)

    def _is_open_for_writing(descriptor: int) -> bool:
        """A lease for reading is refused while any program has the file open for writing."""
        import fcntl
        import signal

        try:
            # A writer that comes during the lease is announced by a signal. This one is ignored.
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
        except OSError as error:  # any other refusal means that leases are not to be had
            return isinstance(error, BlockingIOError)
        return False

else:

    def _exchange(one: Path, other: Path) -> bool:
        return False

    def _is_open_for_writing(descriptor: int) -> bool:
        return False
