"""A link to a figure that the page can't show."""

import pytest


@pytest.mark.parametrize(("options", "link"), [("", "fig-x"), ("#| fig-subcap: [a]\n", "fig-x-1")])
def test_the_link_names_why_the_figure_is_left_out(site, options, link):
    chart = '{"application/vnd.plotly.v1+json": {"data": "none"}}'
    cell = f"#| label: fig-x\n{options}display({chart}, raw=True)"
    site.notebook(f"md:See @{link}, and @fig-y.", cell).cli("pin")
    result = site.check()
    left_out, unknown = result.problems
    [cause] = (warning for warning in result.warnings if warning.code == "dropped-output")
    assert left_out.message == f"`{link}` leads nowhere, because {cause.message}"
    assert left_out.help == cause.help and "nothing has the label `fig-y`" in unknown.message
