"""Kills, Ctrl-C, full disks, rival builds and oversized input, against the real command."""

import os
import random
import signal
import subprocess
import threading
import time
from contextlib import suppress

import psutil
import pytest

from pinpress.run import local

pytestmark = pytest.mark.own_workers

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")


def running_in(folder):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            found += [process] * (process.cwd() == str(folder))
    return found


def holds_the_site(process):
    with suppress(psutil.Error):
        return any(file.path.endswith("lock") for file in psutil.Process(process.pid).open_files())
    return False


@pytest.mark.parametrize("batch", range(4))
def test_a_hundred_kills_at_random_moments(site, batch, wait_until):
    def version(n):
        site.write(
            {"code/s.py": f"x = {n}.5\nprint(x)"}
            | {f"posts/p{k}.md": f"v{n}" for k in range(n, 20)}
        )
        (site.root / "posts/p0.md").unlink(missing_ok=True) if n else None

    states, took = [], {}
    site.post("It is [0.5](=s.x).", "")
    for n in (0, 1):
        version(n)
        for command in ("fix", "pin", "build"):
            start = time.monotonic()
            assert site.start(command).communicate()[0]
            took[command] = time.monotonic() - start
        states.append((site.files(), site.read("posts/a.md"), site.read("posts/a.pins")))
    assert states[0] != states[1]
    rng, hits = random.Random(batch), 0
    for kill in range(25):
        version(kill % 2)
        victim = rng.choice(["fix", "pin", "build", "build"])
        for command in ("fix", "pin", "build"):
            if command == victim:
                with site.start(command, "--fresh") as process:
                    # From when it holds the site, since a kill during start-up proves nothing.
                    while process.poll() is None and not holds_the_site(process):
                        time.sleep(0.002)
                    time.sleep(took[command] * rng.uniform(0, 0.6))
                    live = holds_the_site(process)
                    process.kill()
                hits += live and process.returncode == -signal.SIGKILL
                wait_until(lambda: not running_in(site.root))
                site.check()  # any command mends what a kill left
                now = site.files(), site.read("posts/a.md"), site.read("posts/a.pins")
                assert all(part in whole for part, *whole in zip(now, *states, strict=True))
            assert site.cli(command).status == 0
        assert site.files() == states[kill % 2][0]
    assert hits >= 10


@pytest.mark.parametrize("fresh", [[], ["--fresh"]])
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_script_outlives_an_interrupted_build(site, how, fresh, wait_until):
    site.post("x").build()
    before = site.files()
    site.post(
        "x",
        "import subprocess\nsubprocess.Popen(['sleep', '600'])\n"
        "open('started', 'w')\nwhile True: pass",
    )
    process = site.start(
        *fresh,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until((site.root / "started").exists)
    os.killpg(process.pid, how)
    assert process.communicate()[0] == ("interrupted\n" if how == signal.SIGINT else "")
    wait_until(lambda: not running_in(site.root))
    assert site.files() == before


@pytest.mark.parametrize("command", ["build", "fix", "pin"])
def test_when_files_cannot_grow_nothing_is_lost(site, command):
    site.post("[0.5](=s.x) " + "word " * 2000, "x = 0.5\nprint('line\\n' * 2000)").pin().build()
    site.replace(
        *{
            "build": ("posts/a.md", "word", "term"),
            "fix": ("posts/a.md", "0.5", "0.4"),
            "pin": ("code/s.py", "line", "text"),
        }[command]
    )
    site.check()
    before = site.files(), site.files("posts")
    process = site.start(
        command,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)),
        # Python would keep a .pyc file that the limit cut short, and fail on it ever after.
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    text = process.communicate()[0]
    assert process.returncode == 1 and "free some space" in text and "Traceback" not in text
    assert (site.files(), site.files("posts")) == before
    assert site.cli(command).status == 0


NO_MORE_PROCESSES = """
import os, subprocess
def refuse(*_, **__): raise OSError(11, "No more processes")
os.fork = subprocess.Popen = refuse
"""


def refuse(*_, **__):
    raise OSError(11, "No more processes")


@pytest.mark.parametrize("process", ["the worker", "a fork", "a new interpreter"])
def test_a_process_that_the_system_will_not_start_is_no_fault_of_the_script(
    site, monkeypatch, process
):
    site.post("x", "print(1)")
    with monkeypatch.context() as patch:
        python, option, program = local.python_command("pinpress.run.worker")
        command = [python, option, NO_MORE_PROCESSES + program]
        patch.setattr(local, "python_command", lambda _: command)
        if process == "the worker":
            patch.setattr(subprocess, "Popen", refuse)
        status, text = site.cli("pin", *["--fresh"] * (process == "a new interpreter"))
    assert status == 1 and text.count("error[") == 1 and "free some space" not in text
    assert "code/s.py:1:1: error[bad-input]: the system would not start a process" in text
    assert "No more processes" in text
    assert site.printed() == ["1"]


def test_a_build_that_cannot_fork_does_all_of_the_work_itself(site, monkeypatch):
    site.write({f"posts/p{n}.md": f"Post {n}." for n in range(60)})
    refused = []
    monkeypatch.setattr(os, "fork", lambda: refuse(refused.append(1)))
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    site.build(jobs=2)
    assert refused and all(f"posts/p{n}/index.html" in site.files() for n in range(60))


def test_two_builds_take_turns(site):
    site.post("x", "import time\ntime.sleep(0.5)").pin()
    site.replace("code/s.py", "0.5", "0.6")
    texts = [process.communicate()[0] for process in [site.start(), site.start()]]
    assert sorted("ran code/s.py" in text for text in texts) == [False, True]
    assert all("built 1 post" in text for text in texts)


BOMB = "a: &a [x, x]\n" + "".join(
    f"{'b' * n}: &{'b' * n} [{', '.join(['*' + ('b' * (n - 1) or 'a')] * 9)}]\n"
    for n in range(1, 12)
)
OVER = {
    "post": {"posts/a.md": "word " * 500_000},
    "front matter": {"posts/a.md": "---\nx: " + "a" * 60_000 + "\n---\n"},
    "quotes": {"posts/a.md": ">" * 50_000 + " x"},
    "lists": {"posts/a.md": "- " * 20_000 + "x"},
    "emphasis": {"posts/a.md": "*a **b " * 5_000 + "c" + "** d*" * 5_000},
    "yaml depth": {"posts/a.md": "---\nx: " + "[" * 20_000 + "\n---\n"},
    "yaml aliases": {"posts/a.md": f"---\n{BOMB}---\n"},
    "toml depth": {"site.toml": "x = " + "[" * 20_000},
    "math depth": {"posts/a.md": "$" + "{" * 5_000 + "x" + "}" * 5_000 + "$"},
    "math commands": {"posts/a.md": "$" + "\\sqrt" * 3_000 + " x$"},
    "power": {"posts/a.md": "9^9^9 = 1"},
    "claim power": {"posts/a.md": "[1](=9**9**9)"},
    "output": {"posts/a.md": "```python run\nprint('x' * 2_000_000)\n```"},
    "endless output": {"posts/a.md": "```python run\nwhile True: print('x' * 10_000)\n```"},
    "variable": {"posts/a.md": "```python run\nx = range(10**12)\n```\n[1](=post.x[1])"},
}


@pytest.mark.parametrize("name", OVER)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(site, name):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    process = site.write(OVER[name]).start("check", preexec_fn=cap, stdin=subprocess.DEVNULL)
    text = process.communicate()[0]
    assert process.returncode == 1 and "limit" in text and "Traceback" not in text
    assert len(text) < 2000
