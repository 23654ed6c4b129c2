"""Times the language server from a keystroke to its diagnostics, and follows its memory.

    python benchmarks/typing_along.py [--edits 1000] [--posts 1000] [--cpu]

It types into copies of this blog's posts, and compares with `pinpress check` on the same post with
its results cached. Then it does so among many other posts. It fails if a target is missed.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import cycle
from pathlib import Path
from statistics import fmean, median, quantiles
from typing import Any

import psutil
from sites import prose

REPOSITORY = Path(__file__).parent.parent
PINPRESS = [sys.executable, "-m", "pinpress"]
TYPED = " Another run reached 0.4172, which is 12 + 30 = 42 steps on."
UNPINNED = "posts/unpinned.md"  # as a first draft is: each number has to be looked for
KEYSTROKES = 2 * len(TYPED)
MOST_SHARE = 1 / 5  # of the time of `check`
MOST_SLOWDOWN = 1.1  # in the large site, which leaves room for noise
MOST_GROWTH = 5  # megabytes


class Typist:
    """An editor with one document open. It types at the end, of a notebook's last prose too."""

    def __init__(self, server: "subprocess.Popen[bytes]", file: Path, cpu: bool) -> None:
        assert server.stdin and server.stdout
        self._in, self._out, self._process = server.stdin, server.stdout, psutil.Process(server.pid)
        self._cpu = cpu
        self._keys, self._version, self._random = cycle(TYPED), 0, random.Random(0)
        self._uri, self._notebook, self._text = file.as_uri(), "", file.read_text("utf-8")
        self._send("initialize", id=0, params={"processId": None, "capabilities": {}})
        self._read()
        if file.suffix == ".ipynb":
            self._open_notebook()
        else:
            item = {"uri": self._uri, "languageId": "markdown", "version": 0, "text": self._text}
            self._send("textDocument/didOpen", params={"textDocument": item})
        self._wait()
        self._start = self._text = self._text.rstrip()

    def _open_notebook(self) -> None:
        self._notebook, cells, items = self._uri, [], []
        for n, cell in enumerate(json.loads(self._text)["cells"]):
            uri, kind, text = f"cell:{n}", cell["cell_type"], "".join(cell["source"])
            cells.append({"kind": 1 if kind == "markdown" else 2, "document": uri})
            items.append({"uri": uri, "languageId": kind, "version": 0, "text": text})
            if kind == "markdown":
                self._uri, self._text = uri, text
        whole = {"uri": self._notebook, "notebookType": "jupyter-notebook", "version": 0}
        params = {"notebookDocument": whole | {"cells": cells}, "cellTextDocuments": items}
        self._send("notebookDocument/didOpen", params=params)

    def keystroke(self) -> float:
        """Its seconds. Digits are random, so that no sentence is typed twice."""
        key = next(self._keys)
        self._text = self._start if self._version % len(TYPED) == 0 else self._text
        self._text += str(self._random.randrange(10)) if key.isdigit() else key
        self._version += 1
        document, changes = {"uri": self._uri, "version": self._version}, [{"text": self._text}]
        start = self._clock()
        if self._notebook:
            whole = {"uri": self._notebook, "version": self._version}
            change = {"cells": {"textContent": [{"document": document, "changes": changes}]}}
            self._send(
                "notebookDocument/didChange", params={"notebookDocument": whole, "change": change}
            )
        else:
            params = {"textDocument": document, "contentChanges": changes}
            self._send("textDocument/didChange", params=params)
        self._wait()
        return self._clock() - start

    @property
    def megabytes(self) -> float:
        return self._process.memory_info().rss / 2**20

    def _clock(self) -> float:
        return sum(self._process.cpu_times()[:2]) if self._cpu else time.perf_counter()

    def _wait(self) -> None:
        while True:
            params = self._read().get("params") or {}
            for found in params.get("diagnostics", ()):
                if found["code"] in ("out-of-date", "bad-input"):
                    sys.exit(f"the post is not checked in full: {found['message']}")
            if (params.get("uri"), params.get("version")) == (self._uri, self._version):
                return

    def _send(self, method: str, **rest: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, **rest}).encode()
        self._in.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._in.flush()

    def _read(self) -> Any:
        length = int(self._out.readline().partition(b":")[2])
        while self._out.readline().strip():
            pass
        return json.loads(self._out.read(length))


@contextmanager
def typing_in(file: Path, cpu: bool) -> Iterator[Typist]:
    with subprocess.Popen(
        [*PINPRESS, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        try:
            yield Typist(server, file, cpu)
        finally:
            server.terminate()


def check(root: Path, post: str, cpu: bool) -> float:
    def clock() -> float:
        return sum(psutil.Process().cpu_times()[2:4]) if cpu else time.perf_counter()

    start = clock()
    done = subprocess.run([*PINPRESS, "check", post], cwd=root, stdout=subprocess.DEVNULL)
    if bool(done.returncode) != (post == UNPINNED):
        sys.exit(f"`check {post}` ended with status {done.returncode}")
    return clock() - start


def copy_of_the_blog(root: Path, others: int) -> Path:
    for name in ("posts", "pages", "code", "data", "templates", "static"):
        shutil.copytree(REPOSITORY / name, root / name)
    shutil.copy(REPOSITORY / "site.toml", root)
    shutil.copy(root / "posts/leash-and-wall.md", root / UNPINNED)
    for n in range(others):
        body = prose(random.Random(n), 5000, numbers=True)
        (root / f"posts/p{n}.md").write_text(f"---\ntitle: Post {n}\n---\n\n{body}", "utf-8")
    return root


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=1000, help="for the memory's sake")
    parser.add_argument("--posts", type=int, default=1000, help="in the large site")
    parser.add_argument("--cpu", action="store_true", help="mean CPU time, for a busy machine")
    options = parser.parse_args()
    middle: Callable[[list[float]], float] = fmean if options.cpu else median
    files = (file for file in (REPOSITORY / "posts").iterdir() if file.suffix in (".md", ".ipynb"))
    posts = [
        f"posts/{file.name}" for file in sorted(files, key=lambda f: (f.suffix, f.stat().st_size))
    ]
    posts.insert(-1, UNPINNED)
    missed = []
    with tempfile.TemporaryDirectory() as work:
        small = copy_of_the_blog(Path(work, "small").resolve(), 0)
        large = copy_of_the_blog(Path(work, "large").resolve(), options.posts - len(posts))
        print(
            f"| post | `check` | keystroke | slowest 5% | share | among {options.posts:,} posts |"
        )
        print("|---|---|---|---|---|---|")
        for post in posts:
            for root in (small, large):  # which runs its scripts
                check(root, post, options.cpu)
            checks = []
            for _ in range(5):  # after an edit, as an author runs it
                (small / post).write_bytes((small / post).read_bytes() + b"\n")
                checks.append(check(small, post, options.cpu))
            with ExitStack() as stack:
                both = [
                    stack.enter_context(typing_in(r / post, options.cpu)) for r in (small, large)
                ]
                # In turns, since a machine has fast and slow minutes.
                rounds = [[typist.keystroke() for typist in both] for _ in range(KEYSTROKES)]
            alone, among = map(list, zip(*rounds, strict=True))
            share = middle(alone) / median(checks)
            times = (median(checks), middle(alone), quantiles(alone, n=20)[-1], middle(among))
            a, b, c, d = (f"{seconds * 1000:.0f} ms" for seconds in times)
            print(f"| {Path(post).name} | {a} | {b} | {c} | {share:.0%} | {d} |", flush=True)
            missed += [f"the share for {post}"] * (share > MOST_SHARE)
            missed += [f"{post} among many"] * (
                middle(among) > middle(alone) * MOST_SLOWDOWN + 0.001
            )
        with typing_in(small / posts[-1], options.cpu) as typist:
            sizes = []
            for _ in range(10):
                for _ in range(options.edits // 10):
                    typist.keystroke()
                sizes.append(typist.megabytes)
    print(f"\nmegabytes at each tenth of {options.edits:,} edits:", *(f"{n:.1f}" for n in sizes))
    missed += ["flat memory"] * (sizes[-1] - sizes[0] > MOST_GROWTH)
    sys.exit(f"missed: {'; '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
