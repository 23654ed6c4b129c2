"""What differs on Windows. Most of it holds anywhere, and `.ci/windows` runs it under Wine."""

import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from pinpress.run import environment
from tests.conftest import REPOSITORY

pytestmark = pytest.mark.own_workers

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


def pinpress(*arguments, **options):
    command = [sys.executable, "-m", "pinpress", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, **options)
    return done.returncode, (done.stdout + done.stderr).decode()


def test_the_starters_whole_loop(site):
    assert site.cli("init", str(site.root)).status == 0
    site.build()
    assert site.page("posts/cups/index.html").all("table")
    site.post("The loss is 0.416.", "print('loss 0.41621')").pin()
    site.replace("code/s.py", "0.41621", "0.52734")
    assert "drift" in site.codes() and site.cli("fix").status == 0
    assert "0.527" in site.published().text


@on_windows
def test_a_site_on_another_drive(site):
    if site.root.drive == REPOSITORY.drive:
        pytest.skip("the temporary folder is on this drive")
    site.post("It is [0.5](=s.x).", "x = 0.7")
    github = os.environ | {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(REPOSITORY)}
    status, text = pinpress("check", "a", "--site", site.root, cwd=REPOSITORY, env=github)
    assert status == 1 and "posts/a.md:5:8: error[drift]" in text and "Traceback" not in text


def test_a_minus_sign_reaches_a_pipe_and_a_page(site):
    site.post('It is [−0.5](=s.x).\n\n{{ output("s.py") }}', "x = -0.7\nprint('−→')")
    assert "the prose says −0.5" in pinpress("check", "--site", site.root)[1]
    assert site.cli("fix").status == 0 and "−→" in site.published().text


def test_a_scripts_children_end_with_it(site, wait_until):
    script = """
    import subprocess, sys, time
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    print(child.pid)
    time.sleep(0.5)
    """
    [pid] = site.post("x", script).printed()
    wait_until(lambda: has_ended(int(pid)))


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@on_windows
def test_a_tag_makes_no_reserved_name(site):
    site.post("x", front="tags: [aux, CON, auxiliary]").build()
    folders = {Path(path).parts[1] for path in site.files() if path.startswith("tags/")}
    assert "auxiliary" in folders and len(folders) == 4 and not folders & {"aux", "con"}


def test_an_environment_in_the_sites_own_folder_is_no_package_folder(monkeypatch):
    monkeypatch.setattr(environment.site, "getsitepackages", lambda: [sys.prefix, "packages"])
    assert sys.prefix not in environment.package_folders()
    assert "packages" in environment.package_folders()


def test_the_blogs_scripts_print_whatever_the_code_page():
    western = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONDONTWRITEBYTECODE": "1"}
    command = [
        sys.executable,
        "-c",
        "import sys; sys.path[0] = 'code'; import trials; print('λ −')",
    ]
    done = subprocess.run(command, cwd=REPOSITORY, env=western, capture_output=True)
    assert done.stdout.decode().strip() == "λ −", done.stderr
