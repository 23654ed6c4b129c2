import os
import re
import socket
import sqlite3
import sys
import time
from contextlib import closing
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest

from pinpress.gathering.caching import locked
from pinpress.model.runs import Progress
from pinpress.run.environment import core_count
from tests.conftest import Page, posix

pytestmark = pytest.mark.own_workers


def get(url, **headers):
    try:
        with build_opener(ProxyHandler({})).open(Request(url, headers=headers)) as response:
            return response.status, response.read().decode()
    except HTTPError as error:
        with error:
            return error.code, error.read().decode()


def test_a_save_rebuilds_and_problems_show_over_the_page(site, serve, wait_until):
    site.post("First [0.5](=s.x).", "x = 0.5").pin().write(
        {"posts/wip.md": "---\ndraft: true\n---\nSoon"}
    )
    url = serve(site)
    assert url.startswith("http://127.0.0.1:")
    wait_until(shows(url, 'class="checked"'))
    status, page = get(url + "posts/a")
    assert status == 200 and "First" in page and "pinpress-problems" not in page
    assert "Soon" in get(url + "posts/wip/")[1]

    wait, version = re.search(r'wait = "/(.*?\?(\w+))"', page).groups()
    site.post("Second [0.5](=s.x) `<b>`.", "x = 0.7")
    assert wait_until(lambda: get(url + wait)[1] != version)
    page = wait_until(
        lambda: "gives 0.7" in (text := get(url + "posts/a/")[1]) and "Second" in text and text
    )
    assert "<b>`" not in page
    site.write({"code/s.py": "x = 0.5"})
    wait_until(lambda: "pinpress-problems" not in get(url + "posts/a/")[1])

    assert not (site.root / "public").exists()
    site.build()
    assert not any(b"<script" in data or b"Soon" in data for data in site.files().values())


def test_a_warm_worker_is_replaced_when_what_it_loaded_changes(site, serve, wait_until):
    site.post(
        '{{ output("s.py") }}', "import matplotlib\nprint('size', matplotlib.rcParams['font.size'])"
    )
    url = serve(site)
    site.write({"matplotlibrc": "font.size: 7"})
    assert wait_until(lambda: "<samp>size 7.0" in get(url + "posts/a/")[1])


def test_only_the_built_site_is_served_and_only_as_localhost(site, serve):
    url = serve(site.post("x"))
    assert get(url + "posts/a.md")[0] == get(url + "%2e%2e/posts/a.md")[0] == 404
    assert get(url, Host="example.org")[0] == 403


def test_a_port_in_use_is_wrong_usage(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert site.cli("serve", "--port", str(taken.getsockname()[1])).status == 2


def shows(url, text):
    return lambda: text in get(url + "posts/a/")[1]


def test_a_deleted_posts_page_goes_though_the_site_has_a_problem(site, serve, wait_until):
    site.post("1 + 1 = 3").write({"posts/b.md": "```python run\n1;\n```"}).cli("pin")
    url = serve(site)
    assert get(url + "posts/b/")[0] == 200
    (site.root / "posts/b.md").unlink()
    wait_until(lambda: get(url + "posts/b/")[0] == 404)
    assert "orphan-snapshot" in dict(site.warnings())


def test_a_save_replaces_a_run_that_it_makes_obsolete(site, serve, wait_until):
    url = serve(site.post('{{ output("s.py") }}', "print('first')"))
    site.write(
        {"code/s.py": "import os\nopen('../pid', 'w').write(str(os.getpid()))\nwhile True: pass"}
    )
    wait_until(shows(url, "running code/s.py"))
    wait_until(lambda: (site.root / "../pid").exists() and site.read("../pid"))
    site.write({"code/s.py": "print('mended')"})
    wait_until(shows(url, "<samp>mended"))
    wait_until(lambda: not shows(url, "running code/s.py")())
    wait_until(lambda: not psutil.pid_exists(int(site.read("../pid"))))


def test_a_save_of_prose_lets_a_run_go_on(site, serve, wait_until):
    url = serve(site.post("x", "pass"))
    script = (
        "import time, psutil\nopen('../runs', 'a').write(f'{psutil.Process().pid} ')\nnice = "
        "psutil.Process().nice()\nwhile psutil.Process().nice() == nice: time.sleep(0.02)"
    )
    site.write({"code/s.py": script})
    wait_until(lambda: (site.root / "../runs").exists() and site.read("../runs"))
    site.replace("posts/a.md", "\nx", "\nNew words")
    wait_until(shows(url, "New words"))
    [pid] = site.read("../runs").split()
    psutil.Process(int(pid)).nice(psutil.IDLE_PRIORITY_CLASS if os.name == "nt" else 19)
    wait_until(lambda: not shows(url, "running code/s.py")())
    assert site.read("../runs").split() == [pid]


@pytest.mark.parametrize("path", ["../outside.txt", "both.txt", "new/deep/x.txt"])
def test_an_edit_to_any_file_that_a_script_reads_reloads(site, serve, wait_until, path):
    script = (
        f"import os\ntext = open({path!r}).read() if os.path.exists({path!r}) else ''\nprint(text)"
    )
    script += "\nopen('both.txt', 'w').write(text)" if path == "both.txt" else ""
    url = serve(site.write({"both.txt": "one"}).post('{{ output("s.py") }}', script))
    wait_until(shows(url, "Output of"))  # or the script may write its old text over the new
    for text in ("two", "three"):
        site.write({path: text})
        wait_until(shows(url, f"<samp>{text}"))


def test_what_a_build_does_itself_sets_off_no_other(site, serve, wait_until):
    with closing(sqlite3.connect(site.root / "x.db")) as database:
        database.execute("pragma journal_mode = wal")
    script = (
        "open('../runs', 'a').write('x')\nimport sqlite3\n"
        "sqlite3.connect('x.db').execute('select * from gone')"
    )
    serve(site.write({"env/pyvenv.cfg": "", "env/lib/a.py": ""}).post("x", script))
    wait_until((site.root / "../runs").exists)
    site.write({"env/lib/a.py": "changed"})
    time.sleep(1.5)
    assert site.read("../runs") == "x"


def test_a_command_says_that_it_waits(site):
    with locked(site.post("x").root, Progress()):
        process = site.start("pin")
        assert "waiting" in process.stdout.readline()
    process.communicate()


HELD_UP = "import psutil, time\nwhile not psutil.Process().nice(): time.sleep(0.02)\n"
NOTES_ITS_RUN = "import os\nwith open('../runs', 'a') as runs: runs.write(f'{os.getpid()} ')\n"


def runs(site):
    return site.read("../runs").split() if (site.root / "../runs").exists() else []


@posix
def test_no_edit_waits_for_a_running_script_and_its_old_output_stays(site, serve, wait_until):
    site.post('Old words\n\n{{ output("s.py") }}', "print('first')").pin()
    url = serve(site.write({"posts/b.md": "Other"}))
    site.write({"code/s.py": NOTES_ITS_RUN + HELD_UP + "print('second')"})
    [pid] = wait_until(lambda: runs(site))
    site.write({"posts/b.md": "```python run\nprint('another')\n```"})
    site.replace("posts/a.md", "Old words", "New words")
    wait_until(lambda: "<samp>another" in get(url + "posts/b/")[1] and shows(url, "New words")())
    assert shows(url, "<samp>first")() and shows(url, "running code/s.py (the script changed)")()
    assert "posts/a.md:" not in get(url + "posts/a/")[1]
    os.setpriority(os.PRIO_PROCESS, int(pid), 1)
    wait_until(shows(url, "<samp>second"))
    assert runs(site) == [pid]


def test_a_failed_script_runs_again_only_when_what_it_read_has_changed(site, serve, wait_until):
    script = NOTES_ITS_RUN + "print(1 / int(open('data/n').read()), 'it is')"
    url = serve(site.write({"data/n": "0"}).post('Old\n\n{{ output("s.py") }}', script))
    wait_until(shows(url, "ZeroDivisionError"))
    site.replace("posts/a.md", "Old", "New words")
    wait_until(lambda: shows(url, "New words")() and shows(url, "ZeroDivisionError")())
    assert len(runs(site)) == 1
    site.write({"data/n": "4"})
    wait_until(shows(url, "<samp>0.25"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.parametrize("below", [[], ["print('old')"]])
def test_an_edit_below_the_running_cell_lets_it_go_on(site, serve, wait_until, below):
    slow = NOTES_ITS_RUN.replace("../", "../../") + HELD_UP
    url = serve(site.notebook(slow, *below))
    [pid] = wait_until(lambda: runs(site))
    site.notebook(slow, "print('zeppelin', 'cell')")
    wait_until(shows(url, "zeppelin"))
    os.setpriority(os.PRIO_PROCESS, int(pid), 1)
    wait_until(shows(url, "zeppelin cell"))
    assert runs(site) == [pid]


def test_warnings_show_in_the_browser(site, serve):
    page = get(serve(site.post("{{< youtube x >}}")) + "posts/a/")[1]
    assert "1 warning<" in page and "warning[unsupported]" in page


@pytest.mark.parametrize("ending", ["-journal", "-wal", "-shm"])
def test_a_name_that_ends_like_sqlites_files_is_watched(site, serve, wait_until, ending):
    script = f"print(open('data/lab{ending}').read())"
    url = serve(site.write({f"data/lab{ending}": "one"}).post('{{ output("s.py") }}', script))
    wait_until(lambda: shows(url, "<samp>one")() and not shows(url, "running code")())
    for words in ("First words", "Second words"):
        site.write({f"posts/lab{ending}/index.md": words})
        wait_until(lambda words=words: words in get(f"{url}posts/lab{ending}/")[1], seconds=20)
    site.write({f"data/lab{ending}": "two"})
    wait_until(shows(url, "<samp>two"), seconds=20)


def status(url):
    return re.search(r'(?s)<div id="pinpress-running".*?>(.*?)</div>', get(url)[1])[1]


def with_slow_scripts(site, number):
    site.write({f"code/slow{n}.py": NOTES_ITS_RUN + HELD_UP for n in range(number)})
    listed = ", ".join(f"slow{n}.py" for n in range(number))
    return site.write({"posts/slow.md": f"---\nscripts: [{listed}]\n---\n"})


@posix
def test_a_quick_script_goes_past_slow_ones_and_the_page_says_what_waits(site, serve, wait_until):
    url = serve(with_slow_scripts(site, core_count() + 1))
    wait_until(lambda: len(runs(site)) == core_count())
    wait_until(lambda: re.search(r"running .*; waiting to run: code/slow\d+.py$", status(url)))
    for word in ("quick", "again"):
        site.post('{{ output("s.py") }}', f"print({word!r})")
        wait_until(shows(url, f"<samp>{word}"))
    assert len(runs(site)) == core_count()


@posix
def test_with_jobs_given_no_more_run_and_the_page_says_so(site, wait_until):
    with with_slow_scripts(site, 1).start("serve", "--port", "0", "--jobs", "1") as process:
        try:
            url = next(line for line in process.stdout if line.startswith("serving")).split()[1]
            [pid] = wait_until(lambda: runs(site))
            site.post('{{ output("s.py") }}', "print('quick')")
            wait_until(lambda: status(url).endswith("waiting to run: code/s.py"))
            os.setpriority(os.PRIO_PROCESS, int(pid), 1)
            wait_until(lambda: shows(url, "<samp>quick")() and not status(url))
        finally:
            process.terminate()


def test_the_page_says_that_another_command_has_the_site(site, serve, wait_until):
    url = serve(site.post("Old words"))
    with locked(site.root, Progress()):
        site.post("New words")
        wait_until(lambda: "waiting for another" in status(url))
    wait_until(lambda: shows(url, "New words")() and not status(url))


@pytest.mark.parametrize("settings", ["", 'url = "https://a.test/blog/"'])
def test_the_404_pages_links_lead_somewhere_from_any_depth(site, serve, settings):
    site.write({"site.toml": settings, "pages/404.md": "Try [this](../posts/a.md)."})
    url = serve(site.post("x"))
    for address in (url + "posts/gone/deep/", url + "404.html"):
        tags = Page(get(address)[1]).tags
        links = {
            urljoin(address, attrs["href"]) for _, attrs in tags if attrs.get("href", "#")[0] != "#"
        }
        assert any("/posts/a/" in link for link in links)
        assert all(link.startswith(url) and get(link)[0] == 200 for link in links), links
