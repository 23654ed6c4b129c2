"""A typed table is matched as a whole with a table of results."""

import json
import random

import pytest

MODELS = ["ridge", "lasso", "random_forest", "knn", "svm_rbf", "gbm", "mlp"]
METRICS = ["accuracy", "macro_f1", "auc", "recall", "precision"]


def markdown(head, *rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


def check(project, table, results, name="r.csv", command="check"):
    project.write({"a.md": table, name: results})
    return project.json(command, "a.md", "--against", name)


def as_file(rng, values):
    records = [{"model": m} | {k: values[m, k] for k in METRICS} for m in MODELS]
    lines = [["model", *METRICS], *(map(str, record.values()) for record in records)]
    return rng.choice(
        [
            ("r.csv", "\n".join(map(",".join, lines))),
            ("r.json", json.dumps(records)),
            ("r.json", json.dumps({m: {k: values[m, k] for k in METRICS} for m in MODELS})),
            ("r.jsonl", "\n".join(map(json.dumps, records))),
        ]
    )


@pytest.mark.parametrize("seed", range(40))
def test_any_copy_of_a_true_table_passes_and_a_spoiled_cell_is_reported_at_its_place(project, seed):
    rng = random.Random(seed)
    values = {(m, k): round(rng.uniform(0.3, 0.95), 6) for m in MODELS for k in METRICS}
    name, results = as_file(rng, values)
    models, metrics = (rng.sample(names, rng.randint(2, len(names))) for names in (MODELS, METRICS))
    spell = rng.choice(
        [str, str.upper, lambda name: name.replace("_", " ").title(), "**{}**".format]
    )
    unit, form = rng.choice([("", "{:.3f}"), ("", "{:.1%}"), (" (%)", "{:.2%}"), ("", "{:.2f}")])
    turned = rng.random() < 0.5

    def typed(shown):
        cell = {key: form.format(value).rstrip("%" if unit else "") for key, value in shown.items()}
        head = ["Model", *(spell(k) + unit for k in metrics)]
        grid = [head, *([spell(m), *(cell[m, k] for k in metrics)] for m in models)]
        return markdown(*(zip(*grid, strict=True) if turned else grid))

    report = check(project, typed(values), results, name)
    assert report["problems"] == report["warnings"] == []
    assert {number["account"] for number in report["numbers"]} <= {"traced", "worked"}
    key = rng.choice(models), rng.choice(metrics)
    other = rng.choice(
        [values[key] + 0.021, *(v for v in values.values() if abs(v - values[key]) > 0.02)]
    )
    spoiled = typed(values | {key: other})
    [problem] = check(project, spoiled, results, name)["problems"]
    row, column = (models.index(key[0]), metrics.index(key[1]))[:: -1 if turned else 1]
    line = spoiled.split("\n")[problem["line"] - 1]
    assert (problem["line"], line[: problem["column"]].count("|")) == (row + 3, column + 2)
    project.cli("fix", "a.md", "--against", name)
    assert project.read("a.md") == typed(values)


def test_every_cell_may_be_off_and_pin_refuses_it(project):
    rows = [[m, *(f"0.{n + 3}{k}17" for k in range(5))] for n, m in enumerate(MODELS)]
    stale = markdown(["model", *METRICS], *([c.replace("17", "42") for c in row] for row in rows))
    results = "\n".join(map(",".join, [["model", *METRICS], *rows]))
    assert len(check(project, stale, results)["problems"]) == 35
    assert project.cli("pin", "a.md", "--against", "r.csv").status == 1


SEEDS = [("ridge", 0.81), ("ridge", 0.83), ("ridge", 0.85), ("knn", 0.70), ("knn", 0.74)]
SPREAD = markdown(["model", "acc"], ["ridge", "0.830 ± 0.020"], ["knn", "0.720 ± 0.028"])


@pytest.mark.parametrize(
    ("table", "name", "results"),
    [
        (SPREAD, "r.csv", ",acc,acc\n,mean,std\nmodel,,\nridge,0.83,0.02\nknn,0.72,0.02828\n"),
        (SPREAD, "r.csv", "model,acc_mean,acc_std\nridge,0.83,0.02\nknn,0.72,0.02828\n"),
        (
            SPREAD,
            "r.jsonl",
            "\n".join(
                json.dumps({"model": m, "seed": n, "acc": x}) for n, (m, x) in enumerate(SEEDS)
            ),
        ),
        (
            markdown(["command", "Mean [ms]"], ["ridge", "38.2"], ["knn", "720"]),
            "r.csv",
            "command,mean\nridge,0.03821\nknn,0.7202\n",
        ),
        (
            markdown(["model", "acc"], ["ridge", "0.830"], ["knn", "0.720"]),
            "r.csv",
            'model,layers,acc\nridge,"64,32",0.83\nknn,16,0.72\n',
        ),
    ],
    ids=["two header rows", "two columns", "seeds", "a unit", "a quoted list"],
)
def test_these_match_and_a_slip_in_them_shows(project, table, name, results):
    report = check(project, table, results, name)
    assert report["problems"] == report["warnings"] == []
    assert {number["account"] for number in report["numbers"]} <= {"traced", "worked"}
    [problem] = check(project, table.replace("720", "760"), results, name)["problems"]
    assert "720" in problem["message"].partition("gives")[2]


RESULTS = "model,auc,loss\nridge,0.812,0.431\nlasso,0.774,0.502\n"
TRUE = [["ridge", "0.812", "0.431"], ["lasso", "0.774", "0.502"]]
OFF = [["ridge", "0.791", "0.455"], ["lasso", "0.763", "0.519"]]


def test_an_invented_row_is_reported(project):
    table = markdown(["model", "auc", "loss"], *TRUE, ["magic", "0.991", "0.107"])
    [warning] = check(project, table, RESULTS)["warnings"]
    assert warning["line"] == 5 and "this row matches none" in warning["message"]


@pytest.mark.parametrize(
    "lead", ["The paper reported:", markdown(["model", "auc", "loss"], *TRUE) + "\n\nLast year:"]
)
def test_a_table_of_other_results_is_left_alone(project, lead):
    table = f"{lead}\n\n{markdown(['model', 'auc', 'loss'], *OFF)}"
    project.write({"a.md": table, "r.csv": RESULTS}).cli("fix", "a.md", "--against", "r.csv")
    assert project.read("a.md") == table


def test_between_two_files_that_fit_alike_fix_writes_nothing(project):
    table = markdown(["model", "auc", "loss"], *OFF)
    project.write({"a.md": table, "r.csv": RESULTS, "s.csv": RESULTS.replace("0.8", "0.7")})
    outcome = project.cli("fix", "a.md", "--against", "r.csv", "--against", "s.csv")
    assert outcome.status == 1 and project.read("a.md") == table


AUC = markdown(["Model", "AUC"], ["Ridge", "0.812"], ["Random forest", "0.720"])
REPORT = """\
              precision    recall  f1-score   support

         cat      0.812     0.655     0.725        40
         dog      0.720     0.844     0.777        45
"""
BY_CLASS = markdown(
    ["Class", "Precision", "F1"], ["cat", "0.812", "0.725"], ["dog", "0.720", "0.777"]
)
LAYOUTS = {
    "a remark": (
        AUC.replace("Ridge", "Ridge (baseline)"),
        "r.csv",
        "model,auc\nridge,0.812\nrandom_forest,0.72",
    ),
    "initials": (AUC, "r.csv", "model,auc\nridge,0.812\nrf,0.720"),
    "a longer header": (
        AUC,
        "r.csv",
        "model,cv_auc,test_auc\nridge,0.7,0.812\nrandom forest,0.6,0.720",
    ),
    "a part of the rows": (
        AUC,
        "r.csv",
        "set,model,auc\nold,ridge,0.7\nold,random forest,0.6\n"
        "new,ridge,0.812\nnew,random forest,0.720",
    ),
    "nested": (
        AUC.replace("AUC", "Test AUC"),
        "r.json",
        json.dumps(
            {
                m: {"train": {"auc": 0.99}, "test": {"auc": x}}
                for m, x in (("ridge", 0.812), ("random_forest", 0.72))
            }
        ),
    ),
    "merged headers": (
        markdown(
            ["model", "test auc", "test loss"],
            ["ridge", "0.812", "0.431"],
            ["knn", "0.720", "0.502"],
        ),
        "r.csv",
        "model,train,,test,\n,auc,loss,auc,loss\nridge,0.9,0.1,0.812,0.431\nknn,0.95,0.2,0.720,0.502",
    ),
    "two full headers": (
        markdown(["model", "test auc"], ["ridge", "0.812"], ["knn", "0.720"]),
        "r.csv",
        "model,train,test\nname,auc,auc\nridge,0.9,0.812\nknn,0.95,0.720",
    ),
    "means of groups": (
        markdown(["Arm", "Mean score"], ["placebo", "0.812"], ["treated", "0.720"]),
        "r.csv",
        "who,arm,score\nann,placebo,0.802\nbo,placebo,0.822\ncy,treated,0.701\ndi,treated,0.739",
    ),
    "a report": (BY_CLASS, "r.txt", REPORT),
    "one column": (
        markdown(["Metric", "Value"], ["AUC", "0.812"], ["F1-score", "0.720"], ["Loss", "0.431"]),
        "r.json",
        '{"auc": 0.812, "f1": 0.72, "loss": 0.431}',
    ),
    "a list": (
        "- **AUC**: 0.812\n- **Recall**: 0.720",
        "r.csv",
        "model,auc,recall\na,0.7,0.6\nb,0.812,0.720",
    ),
    "an interval": ("It has a CI of [0.612, 0.720].", "r.json", '{"ci_lo": 0.612, "ci_hi": 0.72}'),
    "another language": (
        markdown(
            ["Modèle", "Aire", "Perte"],
            ["ridge", "0.812", "0.431"],
            ["lasso", "0.774", "0.502"],
            ["knn", "0.720", "0.617"],
        ),
        "r.csv",
        RESULTS + "knn,0.720,0.617",
    ),
}


@pytest.mark.parametrize(("table", "name", "results"), LAYOUTS.values(), ids=LAYOUTS)
def test_these_layouts_match_and_a_slip_in_them_shows(project, table, name, results):
    test_these_match_and_a_slip_in_them_shows(project, table, name, results)


def test_two_typed_columns_never_share_one_of_the_results(project):
    head = ["model", "F1 (new data)", "F1 (old data)"]
    table = markdown(head, ["ridge", "0.812", "0.644"], ["lasso", "0.774", "0.601"])
    assert check(project, table, "model,f1\nridge,0.812\nlasso,0.774")["problems"] == []
    project.write({"r.csv": "model,f1\nridge,0.833\nlasso,0.795"}).cli(
        "fix", "a.md", "--against", "r.csv"
    )
    assert project.read("a.md") == table


def test_a_value_with_fewer_digits_neither_fails_nor_mends_a_cell(project):
    table = markdown(
        ["model", "auc", "gap"], ["ridge", "0.812", "0.004"], ["lasso", "0.774", "0.120"]
    )
    assert (
        check(project, table, "model,auc,gap\nridge,0.812,0.00\nlasso,0.774,0.12")["problems"] == []
    )


@pytest.mark.parametrize("shown", ["73.67%", "73.67"])
def test_a_column_may_hold_percentages_beside_fractions(project, shown):
    table = markdown(["Metric", "Value"], ["F1", "61.95%"], ["AUC", "84.15%"], ["Accuracy", shown])
    results = "metric,value\nf1,0.6195\nauc,0.8415\naccuracy,73.67"
    assert check(project, table, results)["problems"] == []
    project.write({"r.csv": results.replace("73.67", "75.12")}).cli(
        "fix", "a.md", "--against", "r.csv"
    )
    assert project.read("a.md") == table.replace("73.67", "75.12")


def fixed(project, table, results):
    project.write({"a.md": table, "r.csv": results}).cli("fix", "a.md", "--against", "r.csv")
    return project.read("a.md")


@pytest.mark.parametrize(("header", "is_rewritten"), [("mean acc", True), ("acc", False)])
def test_a_mean_over_other_rows_is_written_only_under_a_header_that_says_so(
    project, header, is_rewritten
):
    results = (
        "model,data,acc\nridge,iris,0.8123\nridge,wine,0.7345\nknn,iris,0.6567\nknn,wine,0.5789"
    )
    table = markdown(["model", header], ["ridge", "0.783"], ["knn", "0.628"])
    mended = table.replace("0.783", "0.773").replace("0.628", "0.618")
    assert fixed(project, table, results) == (mended if is_rewritten else table)


@pytest.mark.parametrize(("header", "is_rewritten"), [("Average", True), ("mean latency", False)])
def test_a_column_called_mean_is_not_the_mean_of_whatever_a_header_names(
    project, header, is_rewritten
):
    results = "model,mean,std\nridge,0.8123,0.0111\nlasso,0.8345,0.0222\nknn,0.8567,0.0333\n"
    rows = ["ridge", "0.712", "0.011"], ["lasso", "0.734", "0.022"], ["knn", "0.756", "0.033"]
    table = markdown(["model", header, "std"], *rows)
    assert (fixed(project, table, results) != table) == is_rewritten


def test_a_column_of_gains_is_not_held_to_the_column_that_gained(project):
    results = "model,auc,loss\nridge,0.8123,0.7011\nlasso,0.8345,0.7222\nknn,0.8567,0.7433\n"
    rows = ["ridge", "0.701", "0.252"], ["lasso", "0.722", "0.274"], ["knn", "0.743", "0.296"]
    report = check(project, markdown(["model", "loss", "auc gain"], *rows), results)
    assert "mismatch" not in [found["code"] for found in report["problems"] + report["warnings"]]
