"""Private cells, hidden outputs, a notebook's metadata and the names of folders stay at home."""

import io
import json
import shutil
import zipfile

import nbformat
import pytest

from pinpress.documents.private_cells import STAND_IN
from pinpress.model.runs import Script
from pinpress.privacy.paths import Paths
from pinpress.site.html.printing import Prints
from tests.conftest import notebook
from tests.site.test_secrets import code, every_byte, fresh, printed, run, saved, script

BODY = "unspoken = 0.7315 * len('hush')\nprint('rate', unspoken)"
PROSE = "The rate is 2.926, from 0.7315."
PRIVATE = {
    "a tag": run(code(BODY, tags=["private"]), f"md:{PROSE}"),
    "an option": run(f"#| private: true\n#| echo: true\n{BODY}", f"md:{PROSE}"),
    "an option further down": run(f"# Mine.\n#|private:true\n{BODY}", f"md:{PROSE}"),
    "broken options": run(f"#| fig-cap: a: b: c\n#| private: true\n{BODY}", f"md:{PROSE}"),
    "a listed tag": run(f"#| tags: [a, private]\n{BODY}", f"md:{PROSE}"),
    "Quarto": {"posts/a.qmd": f"```{{python}}\n#| private: true\n{BODY}\n```\n\n{PROSE}\n"},
    "in braces": {"posts/a.qmd": f"```{{python, private=TRUE}}\n{BODY}\n```\n\n{PROSE}\n"},
    "percent": {"posts/a.py": f'# %% tags=["private"]\n{BODY}\n# %% [markdown]\n# {PROSE}\n'},
    "a fence": {"posts/a.md": f"```python run\n#| private: true\n{BODY}\n```\n\n{PROSE}\n"},
}


@pytest.mark.parametrize("how", PRIVATE)
def test_a_private_cell_shows_its_output_and_its_code_nowhere(site, how):
    page = fresh(site, PRIVATE[how]).published()
    assert "rate 2.926" in page.text
    assert b"hush" not in every_byte(site)
    assert "Not included: the code of its private cells." in page.text
    archive = zipfile.ZipFile(io.BytesIO(site.files()["posts/a/a.zip"]))
    assert b"private cells is left out" in archive.read("README.txt")
    first, last = site.check(downloads=True).notes
    assert first.endswith("has private cells")
    assert last.startswith("downloads: 0 of 1")


def test_a_receipt_may_lead_to_the_last_line_of_a_private_cell_that_ends_the_post(site):
    cell = "#| private: true\nword = 'hush'\nmomentum = 0.8125"
    page = fresh(site, run(cell, "md:The momentum is 0.8125.")).published()
    [anchor] = {a["href"].partition("#")[2] for a in page.all("a") if "_n1" in a["href"]}
    assert f'id="{anchor}"' in site.read("public/posts/a/a.ipynb.html")
    assert b"hush" not in every_byte(site)


def test_a_receipt_does_not_name_a_private_cells_output_by_its_code(site):
    cell = code("[x * 1.37 for x in get('hush')]", tags=["private"])
    prose = "md:Their mean is 8.476, and the sum is 33.902. The first is 4.407."
    page = fresh(site, run("get = lambda _: (3.217, 4.981, 7.443, 9.105)", cell, prose)).published()
    assert "as the mean of “…”" in page.text
    assert "Printed by a.ipynb: “[4.407" in page.text
    assert b"hush" not in every_byte(site)


def test_no_public_line_is_credited_with_what_a_private_cell_computed(site):
    first = "a = 0\nprint(f'loss {a:.3f}')"
    cell = code("print(f'loss {5 / 12:.3f}')", tags=["private"])
    page = fresh(site, run(first, cell, "md:The loss is 0.417.")).published()
    assert "Printed by a.ipynb: “loss 0.417”" in page.text and "Computed by" not in page.text
    script = Script("s.py", f"b = 0\n{STAND_IN}\nprint(f'gain {{b:.3f}}')")
    assert Prints(script).behind("gain 0.778", "0.778") == (3, "b")


HIDDEN = "Seen.\n\n::: {.content-hidden}\nA hush.\n\n$\\newcommand{\\R}{r}$"
AFTER = "More hush.\n:::\n\nAfter."
OWN = "#| private: true\n'hush'"


def as_comments(text):
    return "# %% [markdown]\n" + "".join(f"# {line}\n" for line in text.split("\n"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.qmd",
            f"{HIDDEN}\n\n```{{python}}\nx = 1\n```\n\n```{{python}}\n{OWN}\n```\n{AFTER}",
        ),
        ("a.ipynb", notebook(f"md:{HIDDEN}", "x = 1", OWN, "md:All hush.", f"md:{AFTER}")),
        ("a.py", f"{as_comments(HIDDEN)}# %%\nx = 1\n# %%\n{OWN}\n{as_comments(AFTER)}"),
    ],
    ids=["Quarto", "Jupyter", "percent"],
)
def test_a_hidden_blocks_prose_is_in_no_download_and_its_code_and_macros_are(site, name, text):
    fresh(site, {f"posts/{name}": text}).published()
    assert b"hush" not in every_byte(site)
    copy = site.read(f"public/posts/a/{name}")
    assert all(kept in copy for kept in ("Seen.", "x = 1", "newcommand", "After."))
    assert copy.count(":::") == 2


def test_a_hidden_block_that_is_never_closed_is_left_out_to_the_end(site):
    text = "```{python}\nx = 1\n```\n\n::: hidden\nA hush.\n\n- hush\n- hush"
    fresh(site, {"posts/a.qmd": text}).published()
    assert b"hush" not in every_byte(site)


def test_a_span_that_is_meant_to_be_hidden_is_warned_of_as_published(site):
    [warning] = fresh(site, {"posts/a.qmd": "So [this]{.content-hidden}."}).check().warnings
    assert warning.help.startswith("readers will see it")


def test_a_kernels_name_has_no_home_folder(site):
    kernel = {"name": "b", "language": "python", "display_name": "Python (/home/marta/envs/b)"}
    fresh(site, saved(code("1"), kernelspec=kernel)).published()
    assert "Python (~/envs/b)" in site.read("public/posts/a/a.ipynb")


def test_a_cell_that_says_no_is_not_private(site):
    assert "hush" in fresh(site, run(f"#| private: false\n{BODY}")).published().text


def test_a_cell_that_is_made_private_later_leaves_the_site(site):
    fresh(site, run(code(BODY))).published()
    site.write(run(code(BODY, tags=["private"]))).build()
    assert b"hush" not in every_byte(site)


def test_a_saved_warning_does_not_quote_a_private_line(site):
    warning = printed("x.py:1: UserWarning: old\n  f('hush')\n", "stderr")
    page = fresh(site, saved(code("f('hush')", warning, tags=["private"]))).published()
    assert "UserWarning: old" in page.text
    assert b"hush" not in every_byte(site)


def test_a_private_cell_of_an_included_or_a_copied_notebook_is_left_out(site):
    cells = notebook(
        "print('seen')", code("'hush'", printed("late"), tags=["private"]), ("3", ["after"])
    )
    post = "Title: A\nDate: 2020-01-01\n\n{% notebook n.ipynb cells[:1] %}\n"
    files = {"posts/a.md": post, "posts/notebooks/n.ipynb": cells}
    fresh(site, files, 'from = "pelican"').published("a.html")
    assert b"hush" not in every_byte(site)
    assert b'"after"' not in site.files()["a/n.ipynb"]
    site.write({"static/n.ipynb": cells}).build()
    assert b"hush" not in every_byte(site)
    assert b'"after"' in site.files()["n.ipynb"]


def test_the_published_notebook_is_valid_and_has_only_what_it_needs(site):
    shown = {"text/plain": "a table", "application/vnd.google.colaboratory.intrinsic+json": {}}
    result = {"output_type": "display_data", "data": shown, "metadata": {"user": "ada"}}
    cells = (
        code("a", result, tags=["x"], papermill={}),
        code("b", printed("b"), tags=["remove-cell"]),
    )
    fresh(site, saved(*cells, papermill={"input_path": "x"}, widgets={})).published()
    copy = json.loads(site.files()["posts/a/a.ipynb"])
    nbformat.validate(copy)
    assert list(copy["metadata"]) == ["kernelspec"]
    plain = result | {"data": {"text/plain": "a table"}, "metadata": {}}
    assert copy["cells"][1:] == [code("a", plain, tags=["x"]), code("b", tags=["remove-cell"])]


def test_of_a_hidden_output_only_the_line_that_a_receipt_quotes_goes_out(site):
    source = "#| output: false\nprint('accuracy', 9137 / 10000)\nprint('hu' + 'sh')"
    page = fresh(
        site, saved(code(source, printed("accuracy 0.9137\nhush\n")), "md:The accuracy is 0.9137.")
    ).published()
    assert b"hush" not in every_byte(site)
    assert any(a.get("href", "").endswith("#O1-1") for a in page.all("a"))
    listing = site.page("posts/a/a.ipynb.html")
    assert {"class": "shown", "id": "O1-1"} in listing.all("span")
    assert "accuracy 0.9137" in listing.text


def test_a_download_with_hidden_outputs_is_still_proved(site):
    fresh(site, run("#| output: false\nprint('one')", "print('two')")).published()
    result = site.check(downloads=True)
    assert (result.problems, result.notes[-1][:17]) == ((), "downloads: 1 of 1")


def test_a_saved_warning_names_no_home_folder(site):
    warning = printed("/home/ada/lib/x.py:1: UserWarning: old\n", "stderr")
    assert "~/lib/x.py:1" in fresh(site, saved(code("f()", warning))).published().text
    assert b"/home/ada" not in every_byte(site)


PRINTS = """import os
print("rows in", os.path.abspath("data/a.csv"), 4817)
print(os.path.expanduser("~"))
"""
QUOTES = 'It has 4,817 rows.\n\n{{ output("s.py") }}'


def copied(site, new_site):
    other = new_site()
    shutil.copytree(site.root, other.root, dirs_exist_ok=True)
    return other


def test_a_printed_path_is_relative_so_the_site_builds_in_another_folder(site, new_site):
    fresh(site, script(PRINTS, QUOTES))
    assert site.printed() == ["rows in data/a.csv 4817", "~"]
    assert site.check(downloads=True).problems == ()
    other = copied(site, new_site)
    assert other.build().warnings == ()
    assert str(other.root).encode() not in every_byte(other)


def test_a_table_of_paths_is_rewritten(site):
    source = (
        "import os, pandas\nfiles = pandas.DataFrame({'file': [os.path.abspath('data/a.csv')]})"
    )
    fresh(site, script(source, '{{ table("s.py", "files") }}')).published()
    assert str(site.root).encode() not in every_byte(site) + site.files("posts")["a.pins"]


@pytest.mark.parametrize("frozen", [False, True])
def test_what_an_earlier_release_stored_with_whole_paths_holds(site, new_site, monkeypatch, frozen):
    fresh(site, script(PRINTS, QUOTES))
    with monkeypatch.context() as earlier:
        earlier.setattr(Paths, "in_text", lambda _, text: text)
        site.pin()
        assert not frozen or site.cli("freeze", "a").status == 0
    shutil.rmtree(site.root / ".pinpress")
    assert str(site.root) in site.read("posts/a.pins")
    for each in (site, copied(site, new_site)):
        assert each.build().warnings == ()
        assert ("4,817", "traced") in each.accounts()
    assert str(site.root).encode() not in every_byte(site)
    assert site.check(fresh=True).problems == ()


def test_saved_outputs_that_name_the_sites_folder_hold_in_another(site, new_site):
    output = printed(f"rows in {site.root}/data/a.csv 4817\n")
    fresh(site, saved(code("f()", output), "md:It has 4,817 rows.")).published()
    assert str(site.root).encode() not in every_byte(site) + site.files("posts")["a.pins"]
    other = copied(site, new_site)
    assert other.build().warnings == ()
    other.replace("posts/a.ipynb", "a.csv", "b.csv")
    assert "output-changed" in other.codes()
