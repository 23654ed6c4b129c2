"""Leaves a copy of a running script behind, to go on from when a later cell is edited."""

import os
import pickle
import random
import select
import shutil
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from os import _exit
from pathlib import Path

from pinpress import limits
from pinpress.run.child.watch import Watch
from pinpress.run.environment import THREAD_VARIABLES
from pinpress.run.executor import Job
from pinpress.run.log import read_log
from pinpress.run.pauses import Pause, pause_key, record
from pinpress.run.supervising import has_threads, poller, supervise, write_into

_CARRIED_OVER = ("stdout", "stderr", "log")
_FONTS = (".ttf", ".otf", ".ttc")  # matplotlib keeps them open, and drops them in a fork


def pause(job: Job, scratch: Path, cells: int, watch: Watch) -> tuple[Job, Path] | None:
    """Returns None at once, and again in a new process with each job that resumes."""
    key = pause_key(job.script, cells)
    if obstacle := _obstacle(job, watch):
        record(job.pauses, Pause(key, cells, obstacle=obstacle))
        return None
    listener, address = socket.socket(socket.AF_UNIX), Path(job.pauses, key)
    with listener:
        try:
            address.unlink(missing_ok=True)
            listener.bind(str(address))
            listener.listen()
        except OSError as error:
            record(job.pauses, Pause(key, cells, obstacle=f"it could not pause ({error})"))
            return None
        so_far = {name: (scratch / name).read_bytes() for name in _CARRIED_OVER}
        inputs = read_log(scratch).inputs_as_left(job.project)
        record(job.pauses, Pause(key, cells, inputs, _size()))
        seeded = random.getstate()  # a fork draws a new seed
        if first := os.fork():
            os.waitpid(first, 0)
            return None
        # Twice, so that the copy is no child of the script, and is not ended with it.
        os.setsid()
        if os.fork():
            _exit(0)
        resumed = _wait(listener, address, so_far)
    random.setstate(seeded)
    return resumed


def _wait(listener: socket.socket, address: Path, so_far: Mapping[str, bytes]) -> tuple[Job, Path]:
    """Returns only in a fork."""
    serve, identity = int(address.parent.name.split("-")[1]), address.stat().st_ino

    def wanted() -> bool:
        with suppress(OSError):
            return Path(f"/proc/{serve}/stat").read_bytes().rpartition(b") ")[2][:1] != b"Z"
        return False

    with suppress(OSError, EOFError):
        while (
            wanted()
            and address.with_suffix(".pause").exists()
            and address.stat().st_ino == identity
        ):
            if not select.select([listener], [], [], 0.1)[0]:
                continue
            with listener.accept()[0] as connection, connection.makefile("rwb") as channel:
                job, scratch = pickle.load(channel)
                for name, data in so_far.items():
                    (scratch / name).write_bytes(data)
                if (pid := os.fork()) == 0:
                    write_into(scratch)
                    return job, scratch
                pickle.dump(supervise(job, scratch, pid, poller(pid), wanted), channel)
    if not wanted():
        shutil.rmtree(address.parent, ignore_errors=True)
    _exit(0)


def _size() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def _threads_come_back(watch: Watch) -> bool:
    """Arrow, which pandas reads Parquet with, starts its own again in a fork."""
    pools = (os.environ.get(name) for name in THREAD_VARIABLES)
    only_arrows = watch.libraries == {"pyarrow"} and all(size == "1" for size in pools)
    return only_arrows and len(sys._current_frames()) == 1


def _obstacle(job: Job, watch: Watch) -> str:
    """What a fork would not get a true copy of."""
    if sys.platform != "linux" or not hasattr(os, "fork"):
        return "it can't be paused on this system"
    if has_threads() and not _threads_come_back(watch):
        libraries = ", ".join(sorted(watch.libraries))
        return "a thread is running" + (f", perhaps of {libraries}" if libraries else "")
    children = Path(f"/proc/self/task/{os.getpid()}/children")
    if job.script.starts_a_pool or (children.exists() and children.read_text().strip()):
        return "it has processes of its own"
    for descriptor in os.listdir("/proc/self/fd"):
        with suppress(OSError):  # the listing's own
            name = os.readlink(f"/proc/self/fd/{descriptor}")
            ours = name == os.devnull or Path(name).parent.name.startswith("pinpress-run-")
            if not (ours or name.endswith(_FONTS)):
                return f"{Path(name).name if name[0] == '/' else 'a connection'} is open"
    if any(map(os.path.exists, watch.temporary)):
        return "it has a temporary folder"
    if _size() > limits.PAUSED_BYTES:
        return f"it holds more than the limit of {limits.PAUSED_BYTES // limits.MB:,} MB"
    return ""
