import subprocess
import sys

import pytest


def test_a_folder_with_one_post_builds(site):
    assert site.write({"posts/a.md": "Hello"}).cli().status == 0
    assert "Hello" in site.page().text
    assert "posts/a/index.html" in site.page("index.html").html


def test_check_publishes_nothing_and_takes_names_or_paths(site):
    site.write({"posts/a.md": "fine", "posts/b.md": "1 + 1 = 3"})
    names = ["a", "a.md", "posts/a.md", str(site.root / "posts/a.md"), "b"]
    assert [site.cli("check", name).status for name in names] == [0, 0, 0, 0, 1]
    assert not (site.root / "public").exists()


def test_site_stands_before_or_after_the_command(site, new_site):
    other = str(new_site().write({"posts/a.md": "1 + 1 = 3"}).root)
    assert (
        site.cli("--site", other, "check").status == site.cli("check", "--site", other).status == 1
    )
    assert site.cli("check").status == 0


@pytest.mark.parametrize(
    "arguments",
    [
        ["bild"],
        ["check", "nope"],
        ["--jobs", "0"],
        ["--site", "/no/such"],
        ["pin", "--retie", "a"],
        ["explain"],
        ["--url", "x"],
        ["new", "?"],
    ],
)
def test_wrong_usage_exits_2(site, arguments):
    outcome = site.write({"posts/a.md": "x"}).cli(*arguments)
    assert outcome.status == 2 and "error: " in outcome.text


@pytest.mark.parametrize("command", ["build", "check"])
def test_json_is_one_object_with_every_problem(site, command):
    site.post("[0.5](=s.x)\n\n1 + 1 = 3. [x](no.md) $\\foo$", "x = 0.7")
    report = site.json(command)
    assert [p["code"] for p in report["problems"]] == [
        "unpinned",
        "drift",
        "arithmetic",
        "broken-link",
        "bad-math",
    ]
    message = "the prose says 0.5, the code gives 0.7"
    assert report["problems"][1] == {
        "code": "drift",
        "file": "posts/a.md",
        "cell": None,
        "line": 5,
        "column": 2,
        "message": message,
    }
    assert report["numbers"][0] == {
        "file": "posts/a.md",
        "line": 5,
        "column": 2,
        "text": "0.5",
        "cell": None,
        "source_cell": None,
        "account": "bound",
        "source": "s.x",
    }


def test_the_build_says_what_ran_and_why(site):
    site.write({"data/x": "1"}).post("x", "open('data/x')").pin().write({"data/x": "2"})
    first, second = site.cli().text, site.cli().text
    assert "ran code/s.py in " in first and "(data/x changed)" in first
    assert "0 scripts ran, 1 cached, 0 files written" in second


def test_a_terminal_gets_live_progress(site, monkeypatch):
    pytest.importorskip("pty")
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    site.post("x", "import time\ntime.sleep(0.4)")
    program = "import pty, sys; pty.spawn([sys.executable, '-m', 'pinpress', 'check'])"
    shown = subprocess.run(
        [sys.executable, "-c", program],
        cwd=site.root,
        capture_output=True,
        stdin=subprocess.DEVNULL,
    ).stdout
    assert b"\x1b[2K" in shown and b"ran code/s.py" in shown


def test_github_actions_gets_annotations(site, monkeypatch):
    site.write({"posts/a,b.md": "x\n\n[50%](=0.7)"})
    assert "::error" not in site.cli().text
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(site.root.parent))
    expected = (
        "::error file=site/posts/a%2Cb.md,line=3,col=2,title=drift::the"
        " prose says 50%25, the code gives 70%25%0Ahelp"
    )
    assert expected in site.cli().text


def test_init_gives_a_site_that_builds_and_passes_pytest(site):
    assert site.cli("init", str(site.root)).status == 0
    done = subprocess.run([sys.executable, site.root / "build.py"], capture_output=True, text=True)
    assert "1 bound, 2 traced" in done.stdout and done.returncode == 0
    assert site.page("posts/tea/index.html").all("img")
    assert "2 passed" in site.pytest().text
    assert {".gitignore", ".github/workflows/pages.yml"} < set(site.files("."))


def test_init_and_new_overwrite_nothing(site):
    site.write({"site.toml": "# mine", "posts/a-b.md": "mine"})
    assert site.cli("init", str(site.root)).status == 0
    assert site.cli("new", "A b").status == 1
    assert site.files("posts") == {"a-b.md": b"mine"} and site.read("site.toml") == "# mine"
    assert site.cli("new", '../What: "it\'s" #1').status == 0
    site.replace("posts/what-its-1.md", "draft: true", "")
    site.build()
    assert '../What: "it\'s" #1' in site.page("posts/what-its-1/index.html").text
