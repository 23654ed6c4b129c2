from pinpress.snapshots.comparing import diff


def test_a_diff_says_which_output_is_new_and_which_is_gone():
    assert diff({"output a.py": ("1",)}, {"output b.py": ("1",)}).split("\n") == [
        "[output a.py] is gone",
        "[output b.py] is new",
    ]


def test_a_diff_starts_at_the_first_change_however_far_down():
    same = tuple(f"step {n}" for n in range(2000))
    assert diff({"log": (*same, "loss 0.5")}, {"log": (*same, "loss 0.4")}).split("\n") == [
        "[log]",
        " step 1999",
        "-loss 0.5",
        "+loss 0.4",
    ]
