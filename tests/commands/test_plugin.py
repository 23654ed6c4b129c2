def test_each_post_is_a_test_that_fails_as_the_build_does(site):
    site.post("[0.5](=s.x)", "x = 0.5").write(
        {"posts/b.md": "fine", "posts/c.md": "---\ndraft: true\n---\n1 + 1 = 3"}
    ).pin()
    assert "2 passed, 1 skipped" in site.pytest().text
    outcome = site.write({"code/s.py": "x = 0.7"}).pytest()
    assert outcome.status == 1 and "1 failed, 1 passed" in outcome.text
    assert site.cli("build").text.partition("\n\n")[0] in outcome.text
    assert site.pytest("posts/b.md").status == 0


def test_a_fault_of_the_whole_site_fails_its_posts(site):
    outcome = site.write({"posts/a.md": "x", "site.toml": "title = 1"}).pytest()
    assert "1 failed" in outcome.text and "site.toml:1" in outcome.text


def test_it_stays_out_of_other_projects(site):
    site.write(
        {
            "posts/a.md": "1 + 1 = 3",
            "test_it.py": "def test(): ...",
            "fixtures/site.toml": "",
            "fixtures/posts/a.md": "1 + 1 = 3",
        }
    )
    outcome = site.pytest()
    assert outcome.status == 0 and "1 passed" in outcome.text
    assert not list(site.root.rglob(".pinpress"))
