import pytest

SCRIPT = """
import functools
import matplotlib.pyplot as plt
import pandas as pd

@functools.cache
def evaluate():
    # region inner
    return "deep"
    # endregion

class Model:
    def fit(self): ...

print("hello")
results = pd.DataFrame({"name": ["<a>"], "loss": [0.41621]})
plt.figure("shown"); plt.title("one"); plt.show()
plt.title("two"); plt.savefig("saved.png"); plt.savefig("saved.pdf"); plt.clf()
plt.title("three"); plt.savefig("again.png"); plt.close()
plt.title("four")
"""


def test_the_four_calls(site):
    calls = [
        'code("s.py", "evaluate")',
        'code("s.py", "inner")',
        'code("s.py", "Model.fit")',
        'output("s.py")',
    ]
    calls += [
        'table("s.py", "results", digits=2)',
        'figure("s.py", "shown", alt="A & B", caption="*So* $\\beta$")',
    ]
    calls += ['figure("s.py", "saved")', 'figure("s.py", "again")', 'figure("s.py", 4)']
    site.post("Text\n" + "\n".join("{{ " + call + " }}" for call in calls), SCRIPT).pin().build()
    page, files = site.page(), site.files()
    assert '@functools.cache def evaluate(): return "deep"' in page.text
    for shown in ("def fit(self): ...", "hello", "<a>0.42", "Figure 1. So β", "Figure 4."):
        assert shown in page.text
    assert "region" not in page.text
    assert page.all("img")[0]["alt"] == "A & B"
    for number, title in enumerate([b"one", b"two", b"three", b"four"], 1):
        assert b"<!-- %s -->" % title in files[f"posts/a/figure-{number}.svg"]
    assert files["code/s.py"] == (site.root / "code/s.py").read_bytes()
    assert "../../code/s.py.html#L5" in [a.get("href") for a in page.all("a")]
    assert 'id="L5"' in site.page("code/s.py.html").html


def test_what_a_call_names_must_exist(site):
    calls = [
        'code("s.py", "evalute")',
        'figure("s.py", "shwon")',
        'figure("s.py", 5)',
        'table("s.py", "result")',
    ]
    problems = site.post("\n".join("{{ " + call + " }}" for call in calls), SCRIPT).check().problems
    helps = [problem.help for problem in problems if problem.code == "bad-input"]
    assert [
        word in help
        for word, help in zip(["`evaluate`", "`shown`", "draws 4", "`results`"], helps, strict=True)
    ] == [True] * 4


def test_run_fences_are_one_script_shown_block_by_block(site):
    site.post(
        """
        ```python run
        x = 0.25
        print("first")
        ```
        Between, [0.25](=post.x).

        - item
          ```python run hide
          import matplotlib.pyplot as plt
          plt.plot([x])
          print("second")
          ```

        ```python
        raise SystemExit("never run")
        ```
        """
    ).pin().build()
    text = site.page().text
    order = [
        text.index(part)
        for part in ("x = 0.25", "a.py Full script first", "Between", "second", "Figure 1")
    ]
    assert order == sorted(order)
    assert "plt.plot" not in text
    assert site.read("public/posts/a/a.py").startswith(
        'x = 0.25\nprint("first")\n\nimport matplotlib'
    )


@pytest.mark.parametrize("template", ["blocks/output.html", "post.html", "home.html"])
def test_a_template_of_the_same_name_replaces_the_engines(site, template):
    site.post('{{ output("s.py") }}', "print(1)").write(
        {f"templates/{template}": "MINE {{ site.title }}"}
    ).pin().build()
    assert (
        "MINE Blog"
        in site.page("index.html" if template == "home.html" else "posts/a/index.html").text
    )


@pytest.mark.parametrize("text", ["\n{{ nothing }}", "\n{% if %}", '\n{% include "gone.html" %}'])
def test_a_templates_fault_is_reported_once_at_its_line(site, text):
    site.write({"posts/a.md": "x", "posts/b.md": "y", "templates/post.html": text.encode()})
    problem = site.problem("bad-input")
    assert (problem.file, problem.line) == ("templates/post.html", 2)


def test_a_static_file_replaces_the_engines(site):
    site.write({"static/style.css": "p {}", "static/.nojekyll": ""}).build()
    assert (site.read("public/style.css"), site.read("public/.nojekyll")) == ("p {}", "")
