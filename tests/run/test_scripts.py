import os
import sys

import psutil
import pytest

from pinpress.terminal import as_shown
from tests.conftest import posix

pytestmark = pytest.mark.own_workers

both_ways = pytest.mark.parametrize("fresh", [False, True], ids=["forked", "fresh"])
POOL = """
import multiprocessing
def square(n): return n * n
if __name__ == "__main__":
    with multiprocessing.get_context(%r).Pool(2) as pool: print(pool.map(square, [2, 3]))
"""


@posix
@both_ways
def test_a_script_runs_as_under_python(site, fresh):
    site.write({"code/helper.py": "print('helper')"})
    script = """
    import argparse, atexit, ctypes, os, subprocess, sys, threading, time
    import helper
    argparse.ArgumentParser().parse_args()
    print(__name__, os.path.relpath(__file__), sys.argv, repr(sys.stdin.read()))
    ctypes.CDLL(None).puts(b"from C")
    subprocess.run([sys.executable, "-c", "print('child')"])
    print("hidden", file=sys.stderr)
    print("\\x1b[31m10%\\r100%\\x1b[0m é", sys.flags.hash_randomization)
    threading.Thread(target=lambda: (time.sleep(0.05), print("thread"))).start()
    atexit.register(print, "atexit")
    unflushed = open("out.txt", "w"); unflushed.write("kept")
    sys.exit(0)
    """
    assert site.post("x", script).printed(fresh=fresh) == [
        *(
            "helper",
            "__main__ code/s.py ['code/s.py'] ''",
            "from C",
            "child",
            "100% é 0",
            "thread",
            "atexit",
        )
    ]
    assert site.read("out.txt") == "kept"


@pytest.mark.parametrize("method", ["spawn", None])
@pytest.mark.parametrize("fenced", [False, True])
def test_a_pool_over_the_scripts_own_function(site, method, fenced):
    site.post(*([f"```python run{POOL % method}```"] if fenced else ["x", POOL % method]))
    assert site.printed() == ["[4, 9]"]
    assert site.ran() == []


def test_scripts_that_share_a_worker_share_nothing(site):
    script = "import numpy as np, os\nprint(hasattr(np, 'mark'), np.random.random())\nnp.mark = 1"
    site.write(
        {"code/a.py": script, "code/b.py": script, "posts/a.md": "---\nscripts: a.py, b.py\n---\n"}
    )
    site.cli("pin", "--jobs", "1")
    first, second = (
        line for line in site.read("posts/a.pins").splitlines() if line.startswith("|")
    )
    assert first != second and "False" in first and "False" in second


@pytest.mark.parametrize(
    ("files", "printed"),
    [
        (
            {"code/s.py": "import calendar\nprint(calendar.X)", "code/calendar.py": "X = 'mine'"},
            "mine",
        ),
        ({"code/s.py": "import json\nprint(json.X)", "code/json.py": "X = 'mine'"}, "mine"),
        (
            {
                "code/s.py": "import setup\nimport matplotlib\nprint(matplotlib.get_backend())",
                "code/setup.py": "import os\nos.environ['MPLBACKEND'] = 'pdf'",
            },
            "pdf",
        ),
    ],
)
def test_where_a_fork_would_differ_the_script_starts_anew(site, files, printed):
    site.write(
        {"code/first.py": "import matplotlib", "posts/a.md": "---\nscripts: first.py, s.py\n---\n"}
        | files
    )
    site.cli("pin", "--jobs", "1")
    assert f"| {printed}\n" in site.read("posts/a.pins")


def test_without_fork_scripts_start_as_new_processes(site, tmp_path, monkeypatch):
    site.post("x", "import psutil\nprint('harness' in ' '.join(psutil.Process().cmdline()))")
    assert site.printed() == [str(sys.platform != "linux")]
    (tmp_path / "sitecustomize.py").write_text("import os\nvars(os).pop('fork', None)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert site.printed() == ["True"]


def test_scripts_run_side_by_side_and_once_for_all_posts(site, tmp_path):
    meet = (
        "import os, sys, time\nos.mkdir(%r + sys.argv[0][5])\n"
        "while len(os.listdir(%r)) < 2: time.sleep(0.01)"
    )
    (tmp_path / "meet").mkdir()
    script = meet % ((f"{tmp_path}/meet/",) * 2)
    post = "---\nscripts: a.py, b.py\n---\n"
    site.write(
        {
            "code/a.py": script,
            "code/b.py": script,
            "posts/a.md": post,
            "posts/b.md": post,
            "site.toml": "timeout = 30",
        }
    )
    assert [(ran.script, ran.failed) for ran in site.check(jobs=2).ran] == [
        ("code/a.py", False),
        ("code/b.py", False),
    ]


@both_ways
@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero"),
        ("import sys; sys.exit(3)", "exited with status 3"),
        ("import os; os._exit(3)", "exited with status 3"),
        pytest.param("import os; os.abort()", "signal 6", marks=posix),
        ("x = (", "SyntaxError"),
        ("import json; json.loads('')", "JSONDecodeError"),
        ("input()", "EOFError"),
    ],
)
def test_a_failure_is_reported_at_the_authors_line(site, statement, message, fresh):
    site.post(
        "[1](=s.x) and 0.5", f"import sys; print('out'); print('err', file=sys.stderr)\n{statement}"
    )
    [problem] = site.check(fresh=fresh).problems
    assert (problem.code, problem.file, problem.line) == ("script-failed", "code/s.py", 2)
    assert message in problem.message
    assert ("err" in problem.detail) == (message != "SyntaxError")


def test_a_failure_caches_and_publishes_nothing(site):
    site.post("x", "print(1)").pin().build()
    before = site.files()
    outcome = site.write({"code/s.py": "print(2)\nraise ValueError('no')"}).cli("build")
    assert outcome.status == 1 and "Traceback" not in outcome.text
    assert site.files() == before
    assert site.ran() == ["code/s.py"]


def test_a_failure_in_a_fence_or_helper_points_into_it(site):
    site.post("```python run\nx = 1\n```\n\ntext\n\n```python run\nimport helper\nhelper.f()\n```")
    problem = site.write({"code/helper.py": "def f():\n    raise KeyError"}).problem()
    assert (problem.file, problem.line, problem.detail) == (
        "code/helper.py",
        2,
        "called from posts/a.md:13",
    )
    problem = site.write({"code/helper.py": b""}).problem()
    assert (problem.file, problem.line) == ("posts/a.md", 13)


@posix
@both_ways
def test_the_time_limit_ends_the_script_and_its_children(site, fresh, wait_until):
    script = """
    import subprocess, sys, time
    child = subprocess.Popen(["sleep", "600"], start_new_session=True)
    with open("pid", "w") as file: file.write(str(child.pid))
    time.sleep(600)
    """
    site.write({"site.toml": "timeout = 2"}).post("x", script)
    [problem] = site.check(fresh=fresh).problems
    assert (problem.code, problem.line) == ("script-failed", 4)
    assert "time limit of 2 s" in problem.message
    pid = int(site.read("pid"))
    wait_until(lambda: not psutil.pid_exists(pid) or psutil.Process(pid).status() == "zombie")


def test_reading_what_another_script_writes_is_refused(site):
    site.write(
        {"code/w.py": "open('x.txt', 'w').write('1')", "posts/b.md": "---\nscripts: w.py\n---\n"}
    )
    site.post("x", "import os\nopen('x.txt').read()")
    for _ in range(2):  # whichever ran first, and from the cache too
        problem = site.problem("bad-input")
        assert (problem.file, problem.line) == (
            "code/s.py",
            2,
        ) and "code/w.py writes" in problem.message
    site.post("x", "open('x.txt', 'w').write('2')\nopen('x.txt').read()").pin()


def test_two_scripts_with_one_claim_name_are_refused(site):
    site.write(
        {"code/a/s.py": "", "code/b/s.py": "", "posts/a.md": "---\nscripts: a/s.py, b/s.py\n---\n"}
    )
    assert "code/a/s.py and code/b/s.py" in site.problem("bad-input").message


@pytest.mark.parametrize(
    ("raw", "shown"),
    [
        (b"long line\rab\n", "abng line\n"),
        (b"long line\r\x1b[Kab", "ab"),
        (b"a\nb\n\x1b[1A\x1b[2Kc\n", "a\nc\n"),
        (b"12\b\b34\r\n\xff", "34\n\ufffd"),
        (b"\x1b]8;;http://x\x07link\x1b]8;;\x07\x00", "link"),
    ],
)
def test_output_is_what_a_terminal_would_show(raw, shown):
    assert as_shown(raw) == shown


@both_ways
def test_a_file_left_open_is_still_written(site, fresh):
    script = "import numpy\nme = open(__file__, 'rb')\nkept = open('x.txt', 'wb')\nkept.write(b'x')"
    site.post("x", script).check(fresh=fresh)
    assert site.read("x.txt") == "x"


@both_ways
def test_finalisers_run_at_the_end(site, fresh):
    script = "import numpy\nclass Last:\n    def __del__(self): print('bye')\nlast = Last()"
    assert site.post("x", script).printed(fresh=fresh) == ["bye"]


def _many_scripts(site, script):
    names = [f"s{n}.py" for n in range(5)]
    site.write({f"code/{name}": script for name in names})
    site.write({"posts/a.md": f"---\nscripts: {', '.join(names)}\n---\n"})


@pytest.mark.skipif(sys.platform != "linux", reason="only there are scripts forked")
def test_the_workers_of_many_scripts_import_numpy_once(site):
    _many_scripts(site, "import numpy, os, time\ntime.sleep(0.1)\nprint(os.getppid(), id(numpy))")
    assert site.cli("pin", "--jobs", "2").status == 0
    printed = [
        line.split()[1:] for line in site.read("posts/a.pins").split("\n") if line[:1] == "|"
    ]
    workers, modules = map(set, zip(*printed, strict=True))
    assert (len(workers), len(modules)) == (2, 1)


@posix
def test_a_killed_build_takes_the_scripts_of_every_worker_with_it(site, tmp_path, wait_until):
    (tmp_path / "pids").mkdir()
    note = f"os.mkdir(f'{tmp_path}/pids/{{os.getpid()}}')"
    _many_scripts(site, f"import os, time\n{note}\ntime.sleep(60)")
    with site.start("pin", "--jobs", "2") as build:
        wait_until(lambda: len(os.listdir(tmp_path / "pids")) == 2)
        build.kill()
    pids = [int(name) for name in os.listdir(tmp_path / "pids")]
    wait_until(lambda: not any(map(psutil.pid_exists, pids)), seconds=20)
