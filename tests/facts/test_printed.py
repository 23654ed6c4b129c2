"""Printed text becomes facts: values with names, units and lines, gathered into columns."""

import pytest

from pinpress.documents.reading import read_document
from pinpress.facts.index import Facts
from pinpress.model.outputs import Output
from pinpress.model.runs import Run, RunResult, Script

TABLE = "        rmse   mae\nridge   0.41  0.32\nlasso   0.52  0.43\n"


def facts_of(printed):
    run = Run(Script("s.py", "", "s.py"), RunResult(cells=((Output.printed(printed),),)))
    return Facts(read_document("a.md", b""), {"s": run})


def test_a_value_has_its_name_its_unit_and_its_line():
    found = facts_of("took 3.2 ms\nrecall 91.5%\n").all
    assert [(f.key, str(f.value), f.unit, f.origin.line) for f in found] == [
        ("prints took", "3.2", "ms", 1),
        ("prints recall", "0.915", "", 2),
    ]


@pytest.mark.parametrize(
    ("printed", "name", "rows"),
    [
        (TABLE, "mae", ["ridge", "lasso"]),
        ("train loss 0.41, test loss 0.52\n", "loss", ["train", "test"]),
        ("epoch 1 loss 0.9\nepoch 2 loss 0.7\n", "loss", ["epoch 1", "epoch 2"]),
    ],
)
def test_values_of_one_quantity_form_a_column(printed, name, rows):
    column = facts_of(printed).series[-1]
    assert (column.name, list(column.rows), column.is_a_column) == (name, rows, True)


def test_a_cell_is_found_again_when_rows_and_columns_have_moved():
    before = facts_of(TABLE)
    after = facts_of("         mae  rmse\nlasso   0.44  0.53\nridge   0.33  0.42\n")
    found = [after.find(before.place(fact)).item for fact in before.all]
    assert [str(fact.value) for fact in found] == ["0.42", "0.33", "0.53", "0.44"]
