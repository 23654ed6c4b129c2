import os
import py_compile
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from pinpress.model.runs import Project
from pinpress.run.probes import is_prose
from tests.conftest import posix
from tests.run.inputs import UNSEEN_ONCE

CHILD = "import subprocess, sys\nsubprocess.run([sys.executable, '-c', %r])"


@pytest.mark.parametrize(
    ("script", "change"),
    [
        ("import helper; print(helper.X)", {"code/helper.py": "X = 2"}),
        ("from pkg import sub; print(sub.X)", {"code/pkg/sub.py": "X = 2"}),
        ("print(open('data/x.txt').read())", {"data/x.txt": "2"}),
        ("import numpy; print(numpy.loadtxt('data/x.txt'))", {"data/x.txt": "2"}),
        ("import os; os.chdir('data'); print(open('x.txt').read())", {"data/x.txt": "2"}),
        ("import glob; print(len(glob.glob('data/*.txt')))", {"data/y.txt": "2"}),
        (
            "import pathlib; print(len([*pathlib.Path('data').rglob('*.txt')]))",
            {"data/d/y.txt": "2"},
        ),
        ("import os; print(os.path.exists('data/y.txt'))", {"data/y.txt": "2"}),
        ("import pathlib; print(pathlib.Path('data/y.txt').is_file())", {"data/y.txt": "2"}),
        ("import os; print(os.path.getsize('data/x.txt'))", {"data/x.txt": "22"}),
        ("import os; print([e.stat().st_size for e in os.scandir('data')])", {"data/x.txt": "22"}),
        (
            "try: import maybe\nexcept ImportError: print('none')",
            {"code/maybe.py": "print('some')"},
        ),
        ("import colorsys; print(hasattr(colorsys, 'X'))", {"code/colorsys.py": "X = 1"}),
        ("import json; print(hasattr(json, 'X'))", {"code/json.py": "X = 1"}),
        (CHILD % "print(open('da' + 'ta/x' + '.txt').read())", {"data/x.txt": "2"}),
        (CHILD % "import glob; print(len(glob.glob('posts/*.md')))", {"posts/b.md": "2"}),
        pytest.param(
            "import ctypes; print(ctypes.CDLL('libc.so.6').access(b'data/y', 0))",
            {"data/y": "2"},
            marks=posix,
        ),
        pytest.param(
            "import os\nif not os.fork(): print(open('data/x.txt').read()); os._exit(0)\nos.wait()",
            {"data/x.txt": "2"},
            marks=posix,
        ),
        (
            "import matplotlib; print(matplotlib.rcParams['font.size'])",
            {"matplotlibrc": "font.size: 7"},
        ),
        ("print(open('../outside.txt').read())", {"../outside.txt": "2"}),
    ],
)
def test_a_script_runs_again_when_what_it_looked_at_changes(site, script, change):
    site.write(
        {
            "code/helper.py": "X = 1",
            "code/pkg/sub.py": "X = 1",
            "data/x.txt": "1",
            "../outside.txt": "1",
        }
    )
    site.post("x", script).pin().check()
    assert site.ran() == []
    result = site.write(change).check()
    assert [ran.script for ran in result.ran] == ["code/s.py"]
    assert [problem.code for problem in result.problems] == ["output-changed"]


def test_a_database_counts(site):
    def store(value):
        with closing(sqlite3.connect(site.root / "x.db")) as database:
            database.execute(f"pragma user_version = {value}")

    store(1)
    site.post(
        "x",
        "import sqlite3\nprint(sqlite3.connect('x.db').execute('pragma user_version').fetchall())",
    ).pin()
    store(2)
    assert site.printed() == ["[(2,)]"]


def test_a_package_with_native_readers_is_assumed_to_read_everything(site):
    site.write({"data/x.txt": "1"}).post("x", "import pyromark").pin()
    assert site.ran() == []
    assert site.write({"data/x.txt": "2"}).ran() == ["code/s.py"]


def test_only_the_variables_that_it_read_count(site, monkeypatch):
    site.post("x", "import os, pandas\nprint(os.getenv('MINE'))").pin()
    monkeypatch.setenv("OTHER", "1")
    assert site.ran() == []
    monkeypatch.setenv("MINE", "secret-value")
    assert [ran.reason for ran in site.check().ran] == ["$MINE changed"]
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert [ran.reason for ran in site.check().ran] == ["the environment changed"]


def test_a_package_version_counts(site, tmp_path, monkeypatch):
    (tmp_path / "lib/thing-1.0.dist-info").mkdir(parents=True)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "lib"))
    site.post("x", "print(1)").pin()
    (tmp_path / "lib/thing-1.0.dist-info").rename(tmp_path / "lib/thing-1.1.dist-info")
    assert [ran.reason for ran in site.check().ran] == ["Python or a package changed"]


@pytest.mark.parametrize(
    "script",
    [
        "import helper\nprint(helper.X)",
        CHILD % "import sys; sys.path.append('code'); import helper; print(helper.X)",
    ],
)
def test_a_stale_pyc_is_not_believed(site, script):
    helper = site.write({"code/helper.py": "X = 1"}).root / "code/helper.py"
    py_compile.compile(helper)
    stamp = helper.stat()
    helper.write_text("X = 2")
    os.utime(helper, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert site.post("x", script).printed() == ["2"]


def test_nothing_runs_for_prose_or_another_posts_files(site):
    site.write({"data/x.txt": "1", "code/helper.py": "import matplotlib.pyplot as plt"})
    fence = (
        "```python run\nimport helper, tempfile\n"
        "with tempfile.TemporaryDirectory() as d: open(d + '/x', 'w')\n```"
    )
    site.post(fence, CHILD % "print(1)").pin().build()
    site.post("New words.\n\n" + fence.replace("run", "run hide"), CHILD % "print(1)")
    assert site.build().ran == ()
    assert "New words" in site.page().text and "tempfile" not in site.page().text
    site.write({"data/x.txt": "2", "code/t.py": "x = 1", "posts/b.md": "[1](=t.x)"})
    assert site.ran() == ["code/s.py", "code/t.py"]  # s.py starts a program, so it might read them


@pytest.mark.own_workers
def test_a_moved_checkout_hits_unless_the_script_printed_its_place(site, tmp_path):
    site.write(
        {
            "data/x.txt": "1",
            "code/t.py": "print(__file__)",
            "posts/b.md": "---\nscripts: t.py\n---\n",
        }
    )
    site.post(
        "x",
        "import pathlib, matplotlib.pyplot\n"
        "(pathlib.Path(__file__).resolve().parents[1] / 'data/x.txt').read_text()",
    ).pin()
    moved = tmp_path / "far/away"
    shutil.copytree(site.root, moved, copy_function=shutil.copy)
    shutil.rmtree(site.root)
    site.root = moved
    assert site.ran() == ["code/t.py"]


def test_a_run_whose_input_changed_meanwhile_is_not_kept(site):
    site.write({"data/n": "1"}).post(
        "x", "n = open('data/n').read()\nopen('data/n', 'w').write(n + '1')"
    ).check()
    site.write({"data/n": "1"})
    assert site.ran() == ["code/s.py"]


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data.replace(b"hello", b"jello")]
)
def test_a_damaged_entry_is_a_miss(site, damage):
    site.post('{{ output("s.py") }}', "print('hel' + 'lo')").pin().build()
    before = site.files()
    for path, data in site.files(".pinpress").items():
        (site.root / ".pinpress" / path).write_bytes(damage(data))
    shutil.rmtree(site.root / "public")
    assert len(site.build().ran) == 1
    assert site.files() == before


def test_old_entries_are_dropped_and_recent_ones_kept(site):
    for version in range(5):
        site.post("x", f"x = {version}").check()
    assert site.post("x", "x = 3").ran() == []
    assert site.post("x", "x = 0").ran() == ["code/s.py"]
    site.post("x").build()
    assert site.files(".pinpress/runs") == {}


def test_fresh_ignores_the_cache(site):
    assert site.post("x", "x = 1").pin().ran(fresh=True) == ["code/s.py"]


def test_a_build_with_nothing_to_run_imports_no_numpy(site):
    script = "import pandas as pd\nt = pd.DataFrame({'a': [0.5]})"
    site.post('[0.5](=s.t.loc[0, "a"])\n{{ table("s.py", "t") }}', script).pin().build()
    site.replace("posts/a.md", "[0.5]", "Now [0.50]")
    program = "import pinpress, sys; print(pinpress.build().ok, 'numpy' in sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=site.root, capture_output=True, text=True
    )
    assert done.stdout == "True False\n"


def test_a_result_stands_only_while_what_it_wrote_is_as_it_left_it(site):
    save = (
        "import matplotlib.pyplot as plt\nplt.plot([1, 2], color=%r)\nplt.savefig('posts/plot.png')"
    )
    site.post("![x](plot.png)", save % "red").pin().build()
    red = site.files()["posts/plot.png"]
    assert site.ran() == []
    site.write({"code/s.py": save % "blue"}).build()
    site.write({"code/s.py": save % "red"}).build()
    assert site.files()["posts/plot.png"] == red
    (site.root / "posts/plot.png").unlink()
    assert [ran.reason for ran in site.build().ran] == ["posts/plot.png, which it writes, changed"]


@pytest.mark.parametrize("name", UNSEEN_ONCE)
def test_these_are_seen_too(site, name):
    script, prepare = UNSEEN_ONCE[name]
    prepare(site, 1)
    site.post("x", script).pin().check()
    assert site.ran() == []
    prepare(site, 2)
    assert site.codes() == ["output-changed"]


@pytest.mark.own_workers
def test_a_package_that_was_reinstalled_at_the_same_version_counts(site, tmp_path, monkeypatch):
    def install(value):
        record = f"thing.py,sha256={value},5\n"
        info = {"METADATA": "Name: thing\nVersion: 1.0\n", "RECORD": record}
        site.write({f"../lib/thing-1.0.dist-info/{name}": text for name, text in info.items()})

    install(1)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "lib"))
    monkeypatch.syspath_prepend(tmp_path / "lib")
    site.post("x", "def never():\n    import thing").pin()
    assert site.ran() == []
    install(2)
    assert [ran.reason for ran in site.check().ran] == ["the package thing changed"]


@pytest.mark.parametrize("script", ["import pandas as pd\npd.Series(['a'])", "import polars"])
def test_a_new_run_of_ci_is_no_change(site, script, monkeypatch):
    site.post("x", script).pin()
    monkeypatch.setenv("GITHUB_RUN_ID", "2")
    assert site.ran() == []


@pytest.mark.parametrize(("folders", "expected"), [(("posts",), True), ((), False)])
def test_a_script_with_cells_is_prose_only_in_a_site(site, folders, expected):
    site.write({"posts/a.py": "# %%\npass"})
    assert is_prose(Project(str(site.root), prose=folders), "posts/a.py") == expected


def test_the_interpreter_that_a_package_looks_for_is_no_input(site):
    site.post("Text.", "import zoneinfo, sysconfig; print(1)").pin()
    [entry] = (site.root / ".pinpress/runs").iterdir()
    assert os.fsencode(os.path.realpath(sys.executable)) not in entry.read_bytes()
