import pytest

from pinpress.model.outputs import Output
from pinpress.model.plots import Plotted
from pinpress.model.runs import Figure, RunResult
from pinpress.privacy.paths import Paths, former_folder


@pytest.fixture(autouse=True)
def _home(monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, "/srv/me")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("read /home/ada/blog/data/a.csv.", "read data/a.csv."),
        ("PosixPath('/home/ada/blog')", "PosixPath('.')"),
        ("in /home/ada/blog/", "in ./"),
        ("~/blog/data/a.csv", "data/a.csv"),
        ("/home/ada/blog-old/a.csv", "~/blog-old/a.csv"),
        ("/home/b.c/lib/x.py:3: UserWarning", "~/lib/x.py:3: UserWarning"),
        ("/Users/ada", "~"),
        ("/srv/me/.cache and /srv/mead", "~/.cache and /srv/mead"),
        (r"C:\Users\Ada King\x.py", r"~\x.py"),
        (r"'C:\\Users\\ada\\x.py'", r"'~\\x.py'"),
        ("PATH=/bin:/home/ada/bin", "PATH=/bin:~/bin"),
        ("file:///home/ada/x", "file://~/x"),
        ("\x1b[0;32m/home/ada/x.py", "\x1b[0;32m~/x.py"),
        ("<td>/home/ada/x</td>", "<td>~/x</td>"),
    ],
)
def test_the_sites_folder_becomes_relative_and_a_home_folder_a_tilde(text, expected):
    assert Paths("/home/ada/blog").in_text(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "https://a.test/home/about/ and https://home/ada/",
        "GET /home/index.html",
        "data/home/ada/x",
        "<blog></blog>",
        "/blogs/x",
    ],
)
def test_what_is_no_such_path_stays(text):
    assert Paths("/blog").in_text(text) == text


def test_a_table_stays_in_line():
    table = ["              file  rows", "0  /home/ada/a.csv    12", "1       /tmp/b.csv   345"]
    assert Paths().in_text("\n".join(table)).split("\n")[1] == "0          ~/a.csv    12"


def test_the_folder_that_two_lines_differ_by():
    assert former_folder("read /srv/old blog/data/a.csv", "read data/a.csv") == "/srv/old blog"
    assert former_folder("in ~/blog, then", "in ., then") == "~/blog"
    assert former_folder("read /srv/blog/data/a.csv", "read data/b.csv") is None
    assert former_folder("read data/a.csv", "read a.csv") is None


def test_what_a_figure_plots_is_kept_and_its_label_rewritten():
    def result(label):
        plotted = (Plotted(*(label if name == "label" else 1 for name in Plotted._fields)),)
        output = Output("display", {"image/png": "/home/ada/AAAA"}, plotted=plotted)
        return RunResult(cells=((output,),), figures=(Figure((), b"", 0, plotted=plotted),))

    assert Paths().in_result(result("/home/ada/a.csv")) == result("~/a.csv")
