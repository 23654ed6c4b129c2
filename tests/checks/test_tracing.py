import random

import pytest

from tests.checks.conftest import prints


def test_a_new_post_or_number_is_unpinned_and_rewording_is_not(site):
    site.post("The loss is 0.416.", prints("loss 0.416", "gap 0.064"))
    assert site.codes() == ["unpinned"]
    site.pin().replace("posts/a.md", "The loss is 0.416.", "New.\n\n- 0.416, we found. Yes, 0.416.")
    assert site.codes() == []
    site.replace("posts/a.md", "New.", "The gap is 0.064.")
    assert site.codes() == ["unpinned"]


def test_a_tie_stays_with_its_place_though_the_number_is_printed_elsewhere(site):
    site.post("It is 0.416.", prints("l2 loss 0.416", "l1 loss 0.5")).pin()
    pins = site.read("posts/a.pins")
    site.write({"code/s.py": prints("l2 loss 0.421", "l1 loss 0.416")})
    assert site.problem("drift").message == "the prose says 0.416, the code gives 0.421"
    assert site.cli("pin").status == 1
    assert site.read("posts/a.pins") == pins


@pytest.mark.parametrize(
    ("before", "moved", "changed"),
    [
        (["a 0.416", "b 0.5"], ["new", "b 0.5", "a   0.416"], ["a 0.421", "b 0.416"]),
        (["0.1 0.416", "0.2 0.5"], ["0.3 0.9", "0.2 0.5", "0.1 0.416"], ["0.1 0.421", "0.2 0.416"]),
        (
            ["lam 0.1 loss 0.416"],
            ["lam 0.2 loss 0.5", "lam 0.1 loss 0.416"],
            ["lam 0.1 loss 0.421"],
        ),
        (
            ["A", "loss 0.416 acc 0.8", "B", "loss 0.5 acc 0.7"],
            ["B", "loss 0.5 acc 0.7", "A", "note", "loss 0.416 acc 0.8"],
            ["A", "loss 0.421 acc 0.8", "B", "loss 0.416 acc 0.7"],
        ),
        (
            ["epoch 1", "loss 0.5", "epoch 2", "loss 0.416"],
            ["epoch 0", "loss 0.9", "epoch 1", "loss 0.5", "epoch 2", "loss 0.416"],
            ["epoch 1", "loss 0.416", "epoch 2", "loss 0.421"],
        ),
        (["[0.416 1.   ]"], ["[ 0.416 -0.5  ]"], ["[0.421 0.416]"]),
    ],
)
def test_moved_lines_move_no_tie_and_a_moved_value_is_a_drift(site, before, moved, changed):
    site.post("It is 0.416.", prints(*before)).pin()
    assert site.write({"code/s.py": prints(*moved)}).codes() == ["output-changed"]
    assert "gives 0.421" in site.write({"code/s.py": prints(*changed)}).problem("drift").message


def test_a_table_cell_is_known_by_its_row_and_column(site):
    script = "import pandas as pd\nt = pd.DataFrame(%s, columns=['name', 'loss'])"
    site.post(
        'It is 0.416.\n{{ table("s.py", "t", digits=3) }}', script % "[['a', .416], ['b', .5]]"
    ).pin()
    assert site.write({"code/s.py": script % "[['b', .5], ['a', .416]]"}).codes() == [
        "output-changed"
    ]
    assert site.write({"code/s.py": script % "[['b', .416], ['a', .5]]"}).codes() == [
        "drift",
        "output-changed",
    ]


@pytest.mark.parametrize(
    ("prose", "before", "after"),
    [
        ("We ran 2000 steps.", "n = 2000", "n = 3000"),
        ("The count: 2000.", "n = 2000", "n = 3000"),
        ("It is 7%.", "x = 0.07", "x = 0.08"),
        ("A gap of 0.131.", "x = -0.131", "x = 0.131"),
        ("It is 0.416.", "d = {'a': 0.416, 'b': 1}", "d = {'a': 1, 'b': 0.416}"),
        ("So 0.480 - 0.416 = 0.064.", "x = 0.416", "x = 0.421"),
    ],
)
def test_these_drift(site, prose, before, after):
    site.post(prose, before).pin().build()
    assert site.write({"code/s.py": after}).codes() == ["drift"]


def test_an_edited_input_of_a_sum_is_noticed_though_the_sum_holds(site):
    site.post("So 998.2 / 27.8 ≈ 36.", "a = 998.2").pin().replace("posts/a.md", "998.2", "998.3")
    assert site.codes() == ["unpinned"]
    assert site.pin().codes() == []


def test_a_tie_outranks_the_given_list(site):
    site.post("It is 0.416.", "x = 0.416").pin()
    assert site.post("It is 0.416.", "x = 0.5", "given: [0.416]").codes() == ["drift"]


def test_a_year_is_left_alone_when_its_twin_drifts(site):
    site.post("In 2000, we took 2000 steps.", "steps = 2000").pin().write(
        {"code/s.py": "steps = 3000"}
    )
    assert site.cli("fix").status == 0
    assert "In 2000, we took 3000 steps." in site.read("posts/a.md")


def test_a_renamed_label_offers_retie_which_touches_only_that_line(site):
    site.post("One 0.416.\n\nTwo 0.416.", prints("loss 0.416")).pin()
    site.write({"code/s.py": prints("error 0.416")})
    assert "pin --retie posts/a.md:5" in site.cli("check").text
    assert site.cli("pin").status == 1
    assert site.cli("pin", "--retie", "posts/a.md:5").status == 1
    assert site.cli("pin", "--retie", "posts/a.md:5", "--retie", "posts/a.md:7").status == 0
    assert site.codes() == []
    assert site.cli("pin", "--retie", "posts/a.md:6").status == 2


def test_retie_does_not_pass_a_number_that_nothing_gives(site):
    site.post("It is 0.416.", "x = 0.416").pin().write({"code/s.py": "x = 0.5"})
    assert "unaccounted" in site.cli("pin", "--retie", "posts/a.md:5").text


def test_taking_the_scripts_away_does_not_free_a_tied_number(site):
    site.post("It is 0.416.", "x = 0.416").pin().post("It is 0.416.")
    assert site.codes() == ["drift"]
    site.post("It is gone.").pin()
    assert not (site.root / "posts/a.pins").exists()


def test_changed_output_is_shown_as_a_diff(site):
    site.post("Words.", prints("same", "loss 0.416")).pin().write(
        {"code/s.py": prints("same", "loss 0.421")}
    )
    assert "-loss 0.416\n+loss 0.421" in site.problem("output-changed").detail


@pytest.mark.parametrize(
    ("after", "codes"),
    [
        (["x 0.30000000000000004 3e-17", "took 9 s"], []),
        (["x 0.300001 1e-16", "took 1 s"], ["output-changed"]),
        (["x 0.3 1e-11", "took 1 s"], ["output-changed"]),
    ],
)
def test_noise_and_volatile_lines_are_no_change(site, after, codes):
    site.post("Words.", prints("x 0.3 1e-16", "took 1 s"), "volatile: ['^took']").pin()
    assert site.write({"code/s.py": prints(*after)}).codes() == codes


def test_nothing_traces_to_a_volatile_line(site):
    assert site.post("1.25", prints("took 1.25"), "volatile: took").problem().code == "unaccounted"


def test_retie_leaves_the_sound_ties_of_its_line_alone(site):
    site.post("The loss is 0.416 and the gain 0.731.", prints("loss 0.416", "gain 0.731")).pin()
    site.write({"code/s.py": prints("error 0.416", "gain 0.731", "the gain 0.731")})
    assert site.cli("pin", "--retie", "posts/a.md:5").status == 0
    assert '"s.py" "prints gain"' in site.read("posts/a.pins")
    site.write({"code/s.py": prints("miss 0.416", "gain 0.731", "the gain 0.731")})
    assert site.cli(*site.problem("drift").help.split("`")[1].split()[2:]).status == 0


def test_output_changed_points_at_the_cell_that_changed(site):
    site.notebook("print(1.5)", "md:Words.", "print(2.5)").pin()
    site.replace("posts/a.ipynb", "2.5", "3.5")
    assert site.problem("output-changed").cell == 3


def test_pin_refuses_one_post_whole_and_pins_the_others(site):
    site.post("0.999", "x = 0.5").write({"posts/b.md": "[0.5](=s.x)"})
    assert site.cli("pin").status == 1
    assert [path.name for path in site.root.glob("posts/*.pins")] == ["b.pins"]


@pytest.mark.parametrize("seed", range(4))
def test_no_sequence_of_changes_and_pins_lets_a_stale_number_through(site, seed):
    rng = random.Random(seed)
    pool = ["0.416", "0.421", "0.430", "0.512", "0.777"]
    names = ["alpha", "beta", "gamma"]
    values = dict(zip(names, rng.sample(pool, 3), strict=True))

    def script():
        return prints(*(f"{name} {values[name]}" for name in rng.sample(names, 3)))

    site.post("\n\n".join(f"The {name} is {values[name]} today." for name in names), script()).pin()
    for _ in range(8):
        values = dict(zip(names, rng.sample(pool, 3), strict=True))
        site.write({"code/s.py": script()})
        fixed = rng.random() < 0.5 and site.cli("fix").status == 0
        pinned = site.cli("pin").status == 0
        true = all(f"{name} is {values[name]}" in site.read("posts/a.md") for name in names)
        assert pinned == true == site.check().ok
        assert true or not fixed


def test_a_printed_count_is_not_a_cell_of_the_data_that_rounds_to_it(site):
    script = (
        "import pandas as pd\n"
        "hives = pd.DataFrame({'site': 'oak', 'hive': range(3), 'kg': 17.6, 'n': 4.5})\n"
        "hives.loc[1:, 'kg'] = 25.2\n"
        "over = 6 * 3\n"
        "print(f'hives over the line: {over} of', len(hives) * 100)\n"
    )
    [number] = site.post("We had 18 hives over the line.", script).pin().check().numbers
    assert (number.account, number.value) == ("traced", "18")
    assert "17.6" not in site.read("posts/a.pins").partition("[results")[0]
