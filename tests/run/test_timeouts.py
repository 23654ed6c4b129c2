"""A post's own time limit."""

import pytest

SLOW = "import time\ntime.sleep(0.6)\nprint('done')"


def test_a_posts_timeout_lifts_the_sites(site):
    site.write({"site.toml": "timeout = 0.2"}).post("Text", SLOW).problem("script-failed")
    assert site.post("Text", SLOW, "timeout: 60").printed() == ["done"]


@pytest.mark.parametrize("front", ["timeout: 0.2", "execute:\n  timeout: 0.2"])
def test_a_posts_timeout_stops_its_cells(site, front):
    site.post("```python run\nimport time\ntime.sleep(60)\n```", front=front)
    assert site.problem("script-failed").message.endswith("time limit of 0.2 s")


def test_a_shared_script_gets_the_longest_limit(site):
    site.write({"posts/b.md": "---\nscripts: [s.py]\ntimeout: 0.2\n---\nText"})
    site.post("Text", SLOW, "timeout: 60").pin().build()


def test_a_timeout_that_is_no_number_gets_a_warning(site):
    site.post("Text", "print('done')", "timeout: 5 minutes").pin()
    [(code, message)] = site.warnings()
    assert code == "unsupported" and "`timeout` that is no number of seconds" in message
