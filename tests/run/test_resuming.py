"""Under `serve`, an edit to a later cell goes on from a paused copy of the slow ones."""

import random
import sys
from contextlib import closing, suppress

import pandas
import psutil
import pytest

from pinpress import limits
from pinpress.model.results import Result
from pinpress.run.runner import Runner
from pinpress.site.previewing import Preview, preview

pytestmark = [
    pytest.mark.own_workers,
    pytest.mark.skipif(sys.platform != "linux", reason="needs fork"),
]
SLOW = f"import time; time.sleep({limits.SLOW_CELL_SECONDS})\n"
FIRST = SLOW + (
    "import random, numpy as np, matplotlib.pyplot as plt\nrandom.seed(1); "
    "np.random.seed(1)\nx = [int(open(__import__('glob').glob('**/n.txt', "
    "recursive=True)[0]).read())]\nprint('start'); plt.plot(x);"
)
LATER = [
    "print(random.random(), np.random.rand())",
    "x.append(len(x)); print(x)",
    "plt.figure(); plt.plot(x);",
    "import warnings; warnings.warn('careful')",
    "def f(): return 1 / (len(x) - 2)\nprint(f())",
    "x = x * 2",
]


def write(site, cells, notebook=False):
    if notebook:
        return site.notebook(*cells)
    return site.post("".join(f"```python run\n{cell}\n```\n\n" for cell in cells))


def look(site, runner):
    return preview(site.root, runner, Preview(Result()))


def reason(site, runner):
    [ran] = look(site, runner).result.ran
    return ran.reason


def paused(site):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            listens = any("/pinpress-" in c.laddr for c in process.net_connections("unix"))
            found += [process] if listens and process.cwd().startswith(str(site.root)) else []
    return found


@pytest.fixture
def runner():
    with closing(Runner(lasting=True)) as lasting:
        yield lasting


@pytest.mark.parametrize("seed", range(4))
def test_a_resumed_run_gives_the_page_of_a_whole_one(site, runner, seed):
    rng, resumed = random.Random(seed), 0
    site.write({"posts/n.txt": "1"})
    for step in range(4):
        if step == 3:
            site.write({"posts/n.txt": "2"})
        write(site, [FIRST, *rng.choices(LATER, k=rng.randint(1, 3)), f"print({step})"], seed % 2)
        quick = look(site, runner)
        resumed += "resumed after" in quick.result.ran[0].reason
        with closing(Runner(fresh=True)) as whole:
            slow = look(site, whole)
        assert {p: f.digest for p, f in quick.files.items()} == {
            p: f.digest for p, f in slow.files.items()
        }
        assert (quick.result.problems, quick.result.warnings) == (
            slow.result.problems,
            slow.result.warnings,
        )
    assert resumed == 2


def test_a_resumed_result_is_for_the_preview_only(site, runner):
    look(write(site, [SLOW, "print(1)"]), runner)
    assert "resumed after line 7" in reason(write(site, [SLOW, "print(2)"]), runner)
    assert look(site, runner).result.ran == ()
    assert len(site.ran()) == 1
    assert "resumed" not in reason(write(site, [SLOW + "y = 1", "print(2)"]), runner)


@pytest.mark.parametrize(
    ("code", "why"),
    [
        (
            "import threading; threading.Thread(target=time.sleep, args=[9], daemon=True).start()",
            "a thread is running",
        ),
        ("kept = open('x.txt', 'w')", "x.txt is open"),
        ("import socket; pair = socket.socketpair()", "a connection is open"),
        ("import subprocess; child = subprocess.Popen(['sleep', '9'])", "processes of its own"),
        ("import tempfile; folder = tempfile.TemporaryDirectory()", "a temporary folder"),
        (
            "import pathlib; pathlib.Path('x.txt').write_text('first')",
            "x.txt, which it writes, changed",
        ),
    ],
)
def test_where_it_is_not_safe_the_run_starts_over_and_says_why(site, runner, code, why):
    last = "with open('x.txt', 'w') as file: file.write('%d')"
    look(write(site, [SLOW + code, last % 1]), runner)
    assert why in reason(write(site, [SLOW + code, last % 2]), runner)


def test_only_a_few_are_kept_and_none_outlives_serve(site, wait_until):
    write(site, [SLOW] * (limits.PAUSED_RUNS + 1) + ["pass"])
    with site.start("serve", "--port", "0") as process:
        try:
            next(
                line for line in process.stdout if line.startswith("previewed") or "problem" in line
            )
            wait_until(lambda: len(paused(site)) == limits.PAUSED_RUNS)
        finally:
            process.kill()
        wait_until(lambda: not paused(site))


def test_a_cell_added_below_the_last_goes_on_from_it(site, runner):
    look(write(site, [SLOW]), runner)
    assert "resumed after" in reason(write(site, [SLOW, "print(1)"]), runner)


def test_parquet_is_read_before_and_after_a_pause(site, runner):
    pandas.DataFrame({"x": [1, 2]}).to_parquet(site.root / "t.parquet")
    read = "pd.read_parquet('t.parquet').x.sum()"
    first = f"import pandas as pd\nx = {read}"
    look(write(site, [f"{SLOW}{first}", "pass"]), runner)
    found = look(write(site, [f"{SLOW}{first}", f"print('sum', {read})"]), runner)
    assert "resumed after" in found.result.ran[0].reason
    assert b"sum 3" in found.files["posts/a/index.html"].load()


def test_the_folder_of_pauses_goes_with_the_runner(site, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with closing(Runner(lasting=True)) as lasting:
        look(write(site, ["pass"]), lasting)
        assert list(tmp_path.glob("pinpress-*"))
    assert not list(tmp_path.glob("pinpress-*"))
