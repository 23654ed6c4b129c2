"""The server's side of the review in the browser: who may write, and what is refused."""

import json
import re
from html import unescape
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from pinpress import limits
from pinpress.commands.web.desk import Desk
from pinpress.commands.web.posts import Posts
from pinpress.gathering.locking import writing
from pinpress.model.results import Result
from pinpress.run.runner import Runner
from pinpress.site.previewing import Preview, preview
from tests.browser.reviewing import OUTPUT, RERUN, SETTINGS, commit, reviewing, scored
from tests.conftest import Page


class Client:
    """Speaks to a real server as its page does, but for the headers that a test spoils."""

    def __init__(self, address):
        self.place = urlsplit(address)
        settings = re.search(r'data-settings="(.*?)"', self.get(self.place.path)[1].decode())
        self.settings = json.loads(unescape(settings[1]))

    def get(self, path):
        return self._send("GET", path, None, {})

    def post(self, route, content, **spoiled):
        headers = {"Origin": f"http://{self.place.netloc}", "X-Token": self.settings["token"]}
        headers = {name: value for name, value in (headers | spoiled).items() if value is not None}
        body = json.dumps({"path": self.settings["path"], **content})
        return self._send("POST", f"/.pinpress/review/{route}", body, headers)

    def _send(self, method, path, body, headers):
        connection = HTTPConnection(self.place.netloc)
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()


@pytest.mark.own_workers
def test_a_write_is_taken_only_from_the_page_and_only_for_a_document_under_review(site):
    scored(site, f"We dropped 37.{OUTPUT}").write({"posts/b.md": "Words.", "notes.md": "Words."})
    with reviewing(site, "a") as (process, address):
        client, before = Client(address), site.files("posts")
        listening = [
            c.laddr.ip for c in psutil.Process(process.pid).net_connections() if not c.raddr
        ]
        assert listening == ["127.0.0.1"]
        version = json.loads(client.post("state", {})[1])["version"]
        edit = {"version": version, "do": "edit", "passage": 0, "text": "Changed."}
        another = f"elsewhere.test:{client.place.port}"
        refusals = [
            (403, {}, {"X-Token": None}),
            (403, {}, {"X-Token": "é" + client.settings["token"]}),
            (403, {}, {"Origin": None}),
            (403, {}, {"Origin": "http://127.0.0.1:1"}),
            (403, {}, {"Origin": f"http://{another}", "Host": another}),
            (404, {"path": "posts/b.md"}, {}),
            (404, {"path": "notes.md"}, {}),
            (404, {"path": "posts/../code/s.py"}, {}),
            (413, {}, {"Content-Length": str(limits.REQUEST_BYTES + 1)}),
            (413, {"text": "x" * limits.REQUEST_BYTES}, {}),
            (411, {}, {"Content-Length": "-1"}),
            (409, {"version": "old"}, {}),
            (400, {"passage": -1}, {}),
            (400, {"text": "\ud800"}, {}),
            (400, {"do": "delete"}, {}),
        ]
        statuses = [client.post("act", edit | more, **spoiled)[0] for _, more, spoiled in refusals]
        assert statuses == [status for status, _, _ in refusals]
        assert client.post("state", {}, **{"X-Token": None})[0] == 403
        assert site.files("posts") == before and site.read("notes.md") == "Words."
        assert client.post("act", edit)[0] == 200 and "Changed." in site.read("posts/a.md")


@pytest.mark.own_workers
def test_of_a_folder_only_the_pictures_that_its_documents_show_are_served(project):
    text = "![a](plots/a.png) ![b](../outside.png) [c](secret.txt)"
    files = ("plots/a.png", "plots/unnamed.png", "../outside.png", "secret.txt")
    project.write({"README.md": text} | dict.fromkeys(files, b"bytes"))
    with reviewing(project, "README.md") as (_, address):
        client = Client(address)
        statuses = [client.get(f"/.pinpress/review/documents/{path}")[0] for path in files]
        assert statuses == [200, 404, 404, 404]
        assert client.get("/.pinpress/review/files/../desk.py")[0] == 404


def test_wrong_usage_is_refused_before_anything_is_served(site):
    site.post("Words.")
    assert "no post `nope`" in site.cli("review", "--web", "nope").text
    assert site.cli("review", "--web", "--no-run").status == 2
    assert site.cli("review", "--port", "1").status == 2


class Layer:
    """The same requests, with no server between."""

    def __init__(self, site, path="posts/a.md"):
        self.site, self.path, self.desk = site, path, Desk(site.root, Posts())
        self.build()

    def build(self):
        self.desk.posts.follow(preview(self.site.root, Runner(), Preview(Result())))
        self.state = self.ask("state").content

    def ask(self, route, **content):
        return self.desk.reply(route, json.dumps({"path": self.path, **content}).encode())

    def act(self, do, **content):
        reply = self.ask("act", version=self.state["version"], do=do, **content)
        self.state = self.ask("state").content
        return reply.content.get("error", "")

    def values(self, part="body"):
        return re.findall(r'data-value="(\d+)">(.*?)<', self.state[part])


def test_a_click_names_the_value_that_was_clicked_among_equal_ones(site):
    script = """
        import pandas as pd
        print("precision 0.5, recall 0.5")
        rows = pd.MultiIndex.from_tuples([("cv", "ridge"), ("cv", "lasso")])
        pd.DataFrame({"loss": [0.5, 0.5], "gain": [0.5, 0.5]}, rows)
    """
    layer = Layer(site.notebook("md:We got 0.7.", script), "posts/a.ipynb")
    sources = []
    for id, _ in layer.values():
        assert not layer.act("choice", number=0, values=[int(id)], choice=0)
        sources.append(re.search(r'bound .*\n +"post" "(.*?)"', site.read("posts/a.pins"))[1])
        assert layer.state["numbers"][0]["lights"] == [int(id)] and not layer.act("undo")
    cells = [
        f"shows {column} of {row}" for row in ("ridge", "lasso") for column in ("loss", "gain")
    ]
    assert [source.replace("cv, ", "") for source in sources[2:]] == cells
    assert "precision" in sources[0] and "recall" in sources[1]
    assert not (site.root / "posts/a.pins").exists()


def test_outputs_stay_text_before_and_after(site):
    script = "print('<b>' + open('data/x').read(), 0.25)"
    site.write({"data/x": "<i>old"}).post(f"A `<u>` of 0.25.{OUTPUT}", script).pin()
    state = Layer(site.write({"data/x": "<script>new"})).state
    for html in (state["body"], state["results"]):
        page = Page(html)
        assert "<b><i>old 0.25" in page.text and "<b><script>new 0.25" in page.text
        assert not {"b", "i", "u", "script"} & {tag for tag, _ in page.tags}


def test_after_a_pin_the_old_output_comes_from_git(site):
    commit(scored(site, f"So ridge wins.{OUTPUT}").pin())
    site.write({"data/scores.txt": RERUN}).pin()
    assert "as last committedridge accuracy 0.913" in Page(Layer(site).state["body"]).text


@pytest.mark.parametrize(
    ("path", "words"), [("posts/a.md", "saved elsewhere"), ("posts/a.pins", "written elsewhere")]
)
@pytest.mark.parametrize("action", [{"do": "given", "number": 1}, {"do": "undo"}, {"do": "pin"}])
def test_nothing_is_written_over_a_file_that_has_changed(site, path, words, action):
    layer = Layer(scored(site, f"We dropped 37 and then 41.{OUTPUT}"))
    assert not layer.act("given", number=0)
    site.write({path: (site.root / path).read_bytes() + b"\n"})
    before = site.files("posts")
    assert words in layer.act(**action) and site.files("posts") == before


def test_no_answer_is_taken_about_results_that_the_page_did_not_show(site):
    layer = Layer(scored(site, f"We dropped 37.{OUTPUT}"))
    shown = layer.state
    site.write({"data/scores.txt": RERUN})
    layer.build()
    layer.state = shown
    assert "results have changed" in layer.act("given", number=0)
    site.write({"code/s.py": "1 / 0"})
    layer.build()
    assert "has failed" in layer.act("given", number=0) and "has failed" in layer.act("pin")
    assert not (site.root / "posts/a.pins").exists()


def test_a_post_whose_code_was_just_saved_waits_for_its_run(site):
    layer = Layer(
        site.write({"site.toml": SETTINGS}).post("Just 37.\n```python run\nprint(1)\n```")
    )
    site.replace("posts/a.md", "print(1)", "print(2)")
    layer.state = layer.ask("state").content
    assert layer.state["hindrance"] == "running" and "running" in layer.act("given", number=0)
    layer.build()
    assert not layer.act("given", number=0)


def test_an_answer_does_not_wait_for_another_command(site):
    layer = Layer(scored(site, f"We dropped 37.{OUTPUT}"))
    with writing([site.root / "posts"]):
        assert "another pinpress command" in layer.act("given", number=0)
    assert not layer.act("given", number=0)


def test_a_pin_is_refused_while_a_number_is_open(site):
    layer = Layer(scored(site, f"We dropped 37.{OUTPUT}"))
    assert "posts/a.md:5: 37" in layer.act("pin") and not (site.root / "posts/a.pins").exists()


@pytest.mark.parametrize(
    ("text", "after"),
    [
        ("- **One**\n  new\n  three", b"- **One**\r\n  new\r\n  three\n\nEnd"),
        ("- One", b"- One\n\nEnd"),
        ("", b"\n\nEnd"),
    ],
)
def test_an_edit_keeps_every_other_byte(site, text, after):
    head = b"\xef\xbb\xbfStart\r\n\r\n"
    layer = Layer(site.write({"posts/a.md": head + b"- **One**\r\n  two\r\n  three\n\nEnd"}))
    assert layer.state["passages"][1] == "- **One**\n  two\n  three"
    assert not layer.act("edit", passage=1, text=text)
    assert site.files("posts")["a.md"] == head + after


@pytest.mark.parametrize("text", ["```python run\n1\n```", '{{ output("other.py") }}'])
def test_an_edit_that_would_run_code_is_refused(site, text):
    layer = Layer(site.post("Words.").write({"code/other.py": "1"}))
    before = site.files("posts")
    assert "code" in layer.act("edit", passage=0, text=text) and site.files("posts") == before


def test_every_number_and_passage_is_marked_wherever_it_stands(site):
    prose = """
        # Heading 11

        A [link 12](https://a.test/), $x = 13$ and a note.[^n]

        | head | b |
        |---|---|
        | 14 | **15** |

        ![Alt 16](data:,)

        [^n]: Note 17.
    """
    state = Layer(site.post(prose, front="title: Title 9\nsummary: Some 10")).state
    html = state["title"] + state["summary"] + state["body"]
    marked = dict(re.findall(r'data-number="(\d+)">(\d+)<', html))
    assert marked == {str(n): number["text"] for n, number in enumerate(state["numbers"])}
    assert len(marked) == 9
    assert {*map(int, re.findall(r'data-passage="(\d+)"', html))} == {
        *range(len(state["passages"]))
    }


def test_a_false_claim_in_words_is_shown_at_its_passage(site):
    prose = "Start.\n\nRidge is [worse](=s.scores['ridge'] < s.scores['lasso'])."
    [fault] = Layer(scored(site, prose)).state["faults"]
    assert fault["passage"] == 1 and fault["stops"]


def test_saving_a_description_does_not_confirm_the_caption_on_its_line(site):
    call = '{{ figure("s.py", alt="A line", caption="It falls.") }}'
    script = "import matplotlib.pyplot as plt\nplt.plot([2, 1])"
    site.post(call, script).pin().write({"code/s.py": script.replace("1", "3")})
    layer = Layer(site)
    assert not layer.act("edit", passage=0, text=call.replace("A line", "One line"), confirm=True)
    assert [doubt["passage"] for doubt in layer.state["doubts"]] == [1]


def test_the_page_is_told_to_load_again_for_a_template_and_not_for_prose(site):
    layer = Layer(site.post("Words."))
    first = layer.desk.frame
    site.post("Other words.")
    layer.build()
    assert layer.desk.frame == first
    site.write({"templates/home.html": "Mine."})
    layer.build()
    assert layer.desk.frame != first
