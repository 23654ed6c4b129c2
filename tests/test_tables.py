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
