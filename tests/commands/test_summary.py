def test_a_failed_build_says_what_to_do_in_order(site):
    site.write(
        {
            "code/s.py": "loss = 0.4213",
            "posts/a.md": "It is [0.416](=s.loss), not 0.999. So 1 + 1 = 3, [see](b.md).",
        }
    )
    assert site.cli("build").text.splitlines()[-4:-1] == [
        "to do: correct 2 numbers, then look at 1 number with no sure source,"
        " then mend 1 other problem, then pin 1 file",
        "to go through them in the browser, run `pinpress review --web`",
        "5 problems, 1 warning; nothing was published",
    ]
    assert "to do: correct 2 numbers" in site.cli("pin").text


def test_the_review_is_not_offered_for_what_it_cannot_settle(site):
    text = site.write({"posts/a.md": "[See](b.md)."}).cli("build").text
    assert "to do: mend 1 problem\n" in text and "review" not in text


def test_a_warning_is_something_to_do_only_under_strict(site):
    site.write({"posts/a.md": "---\ndate: 2999-01-01\n---\nHello"})
    assert "to do" not in site.cli("build").text
    assert "since --strict allows none" in site.cli("build", "--strict").text
