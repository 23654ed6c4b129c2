"""A notebook's cells, with the outputs that its file has saved."""

import pytest

CODE = 'print(f"test loss {loss:.4f}")'


@pytest.fixture
def book(project, editor):
    cells = (
        "md:# Fit",
        "loss = 4162 / 10000",
        (CODE, ["test loss 0.4162\n"]),
        "md:Hi.\n\n😀 The test loss is 0.416.",
    )
    project.notebook(*cells, path="fit.ipynb")
    return editor.open_notebook(project.root / "fit.ipynb")


def test_a_number_is_underlined_and_changed_in_its_cell(project, book):
    prose, saved = book.cells[3], project.read("fit.ipynb")
    assert prose.underlined == []
    assert [text for _, text in prose.type("0.416", "0.461").underlined] == ["0.461"]
    assert book.cells[0].underlined == []
    prose.fix("0.461", "Change 0.461 to 0.416").comes_to()
    assert prose.text.endswith("😀 The test loss is 0.416.")
    assert project.read("fit.ipynb") == saved


def test_a_number_leads_to_its_cell_when_cells_come_and_go(book):
    prose = book.cells[3]
    assert "cell 2:1" in prose.hover("0.416")
    added = book.insert(0, "markdown", "So 12 + 13 = 26.")
    assert added.underlined == [("arithmetic", "26")]
    assert "cell 3:1" in prose.hover("0.416")
    assert prose.definitions("0.416") == [("fit.ipynb#c2", 1, "loss = 4162 / 10000")]
    assert list(prose.hints()) == ["0.416"]
    book.delete(0)
    book.editor.until(lambda: book.editor.published[added.uri]["diagnostics"] == [])


def test_a_moved_cell_keeps_its_outputs(book):
    book.delete(2)
    book.insert(0, "code", CODE)
    assert "test loss 0.4162" in book.cells[3].hover("0.416")
    assert book.cells[0].underlined == []


def test_outputs_are_out_of_date_from_an_edit_of_code_until_the_save(project, book):
    book.cells[1].type("4162", "5162")
    book.cells[1].comes_to("out-of-date")
    assert "out of date" in book.cells[3].hover("0.416")
    cells = (
        "md:# Fit",
        book.cells[1].text,
        (CODE, ["test loss 0.5162\n"]),
        f"md:{book.cells[3].text}",
    )
    project.notebook(*cells, path="fit.ipynb")
    book.cells[1].comes_to()
    book.editor.until(lambda: book.cells[3].diagnostics)
    assert "0.516" in book.cells[3].diagnostics[0]["message"]


def test_a_post_has_its_saved_outputs_until_it_is_run(site, editor):
    site.notebook(
        "loss = 4162 / 10000", (CODE, ["test loss 0.4162\n"]), "md:The test loss is 0.416. X"
    )
    book = editor.open_notebook(site.root / "posts/a.ipynb")
    assert "saved outputs" in book.cells[0].diagnostics[0]["message"]
    prose = book.cells[2]
    assert "test loss 0.4162" in prose.hover("0.416")
    prose.run().type("X", "[?](=").complete("[?](=", "loss")
    assert prose.text.endswith("[0.416](=loss)")
    assert "out of date" not in prose.hover("0.416")


def test_a_damaged_file_gets_a_diagnostic_until_it_is_saved_again(project, book):
    whole = project.read("fit.ipynb").encode()
    assert book.cells[1].underlined == []
    project.write({"fit.ipynb": whole[:200]})
    book.cells[1].comes_to("bad-input")
    project.write({"fit.ipynb": whole})
    book.cells[1].comes_to()
