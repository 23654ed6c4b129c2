"""What cells and fences show, with the libraries that make it."""

import re

import pytest

FRAME = '{"species": ["gull", "tern"], "mass": [812.5, 121.25]}'


def fence(code, flags="run"):
    return f"```python {flags}\n{code}\n```\n"


def saved(site, forms, front=""):
    return site.notebook(
        f"md:---\nrun: false\n{front}\n---", ("x", [forms]), "md:After"
    ).published()


@pytest.mark.parametrize(
    "code",
    [
        f"import pandas as pd\npd.DataFrame({FRAME})",
        f"import polars as pl\npl.DataFrame({FRAME})",
        f"import pandas as pd\npd.DataFrame({FRAME}).style.highlight_max(subset='mass')",
    ],
)
def test_a_frame_is_a_table_whose_numbers_are_facts(site, code):
    page = site.notebook(code, "md:The mass of a gull is 812.5.").published()
    assert "812.5" in page.prose.partition("<table")[2] and "<style" not in page.prose
    assert ("yellow" in page.prose) == ("style" in code)
    assert site.accounts() == [("812.5", "traced")] and site.warnings() == []


def test_a_regression_summary_is_steady_and_can_be_quoted(site):
    fit = """
    import numpy as np, pandas as pd, statsmodels.formula.api as smf
    x = np.arange(30.0)
    model = smf.ols("y ~ x", pd.DataFrame({"x": x, "y": x + 5 * np.sin(x)})).fit()
    model.summary()
    """
    site.notebook(fit, 'md:R² is 0.857, and the slope is [0.98](=post.model.params["x"]).')
    assert len(site.published().all("table")) >= 3
    assert site.check(fresh=True).problems == ()


@pytest.mark.parametrize(
    "code",
    [
        f"import seaborn as sns\nsns.barplot({FRAME}, x='species', y='mass')",
        f"import seaborn.objects as so\nso.Plot({FRAME}, x='species', y='mass').add(so.Bar())",
        f"import altair as alt, pandas as pd\n"
        f"alt.Chart(pd.DataFrame({FRAME})).mark_bar().encode(x='species', y='mass')",
    ],
)
@pytest.mark.parametrize("in_a_fence", [False, True])
def test_a_chart_is_one_picture(site, code, in_a_fence):
    page = (site.post(fence(code, "run show")) if in_a_fence else site.notebook(code)).published()
    assert len(page.all("img")) == 1 and "<script" not in page.html and "<samp" not in page.prose
    assert [code for code, _ in site.warnings() if code != "script-warning"] == []


PLOTLY = "import plotly.graph_objects as go\nfigure = go.Figure(go.Bar(y=[1, 2]))\n"
BOKEH = "from bokeh.plotting import figure, show\nplot = figure(); plot.line([1, 2], [1, 2])\n"


@pytest.mark.parametrize(
    "code", [PLOTLY + "figure", PLOTLY + "figure.show()", BOKEH + "show(plot)", BOKEH + "plot"]
)
@pytest.mark.parametrize("in_a_fence", [False, True])
def test_a_chart_that_needs_a_browser_is_named_and_opens_none(site, code, in_a_fence):
    page = (site.post(fence(code)) if in_a_fence else site.notebook(code)).published()
    assert [code for code, _ in site.warnings()] == [
        "dropped-output"
    ] and "<script" not in page.html


def test_only_an_interactive_post_keeps_scripts(site):
    page = site.notebook("md:---\ninteractive: true\n---", PLOTLY + "figure").published()
    assert "Plotly.newPlot" in page.prose and site.warnings() == []


def test_formulas_and_markdown(site):
    markdown = "from IPython.display import Markdown\nMarkdown('**b** $y^2$ <script>x</script>')"
    page = site.notebook("import sympy\nsympy.sqrt(sympy.Symbol('x'))", markdown).published()
    assert "<msqrt>" in page.prose and "<strong>b</strong>" in page.prose and "<msup>" in page.prose
    assert "<script" not in page.html


@pytest.mark.parametrize(
    "html",
    [
        "</div></div></main><p>shown",
        "<style>body { display: none }</style><p>shown</p>",
        '<p onclick="x()" style="position: fixed; background: url(//b.test/x)">shown<a '
        'href="javascript:x()">.</a>',
        "<script>x()</script><table><tr><td>shown<!--",
        '<h1 id="_main" class="masthead">shown</h1><base href="//b.test/"><form '
        'action="//b.test/">',
    ],
)
def test_html_can_neither_restyle_nor_break_the_page(site, html):
    prose = saved(site, {"text/html": html, "text/plain": "x"}).prose
    assert "shown" in prose and "After" in prose
    assert not re.search(
        r"<(style|script|base|form|h1|!--)|</main|onclick|position|b\.test|javascript|_main|masthead",
        prose,
    )
    assert prose.count("</div>") == prose.count("<div") + 1


def test_an_svg_is_a_file_with_no_script(site):
    saved(
        site,
        {
            "image/svg+xml": (
                '<svg width="30pt" height="15pt" onload="x()"><script>x()</script></svg>'
            )
        },
    )
    assert "x()" not in site.read("public/posts/a/figure-1.svg")
    assert site.page().all("img")[0]["width"] == "40"


@pytest.mark.parametrize(
    "forms",
    [
        {"image/png": "bm90IGEgcGljdHVyZQ=="},
        {"application/vnd.jupyter.widget-view+json": {}, "text/plain": "Slider()"},
        {"text/html": '<iframe src="https://b.test/"></iframe>'},
        {"application/pdf": "AAAA"},
    ],
)
def test_what_cannot_be_shown_is_named(site, forms):
    saved(site, forms)
    assert [code for code, _ in site.warnings()] == ["dropped-output"]


def test_a_file_that_an_output_shows_is_published(site):
    site.write({"posts/pic.gif": "GIF"})
    saved(site, {"text/html": '<img src="pic.gif">'})
    assert "posts/pic.gif" in site.files()


def test_a_fence_says_what_it_does_not_show(site):
    site.post(fence("x = 0.25\nx") + fence("len('a')") + fence("x * 2", "run show"))
    assert site.printed() == ["0.5"]
    [warning] = [w for w in site.check().warnings if w.code != "no-url"]
    assert (warning.code, warning.line) == ("dropped-output", 7) and "run show" in warning.help


PLOT = "import matplotlib.pyplot as plt, numpy as np\nfigure, axes = plt.subplots()\n"


@pytest.mark.parametrize("in_a_fence", [False, True])
def test_an_animation_is_no_empty_figure(site, in_a_fence):
    code = PLOT + (
        "from matplotlib.animation import FuncAnimation\nkept = FuncAnimation(figure, "
        "lambda n: axes.plot([n]), 3)"
    )
    page = (site.post(fence(code)) if in_a_fence else site.notebook(code)).published()
    assert page.all("img") == [] and [code for code, _ in site.warnings()] == ["dropped-output"]


def test_a_legend_outside_and_a_background_are_kept(site):
    line = PLOT + "axes.plot([1], label='a long label')\n"
    outside = "axes.legend(bbox_to_anchor=(1.1, 1), loc='upper left');"
    colour = "figure.savefig('x.png', facecolor='#123456')"
    page = site.post(
        fence(line + "axes.legend();") + fence(line + outside) + fence(line + colour)
    ).published()
    plain, wider, _ = (int(image["width"]) for image in page.all("img"))
    assert wider > plain == 614 and "#123456" in site.read("public/posts/a/figure-3.svg")


def test_dense_parts_are_drawn_in_pixels(site):
    site.post(
        fence(PLOT + "axes.scatter(*np.random.default_rng(0).normal(size=(2, 100_000)))")
    ).published()
    assert len(site.files()["posts/a/figure-1.svg"]) < 1_000_000 and site.warnings() == []


def test_a_large_figure_is_named(site):
    saved(site, {"image/svg+xml": f"<svg>{'<g/>' * 300_000}</svg>"})
    assert [code for code, _ in site.warnings()] == ["large-figure"]


def test_a_figure_that_was_saved_and_closed_is_let_go(site):
    code = (
        "import gc, weakref\naxes.plot([1]); figure.savefig('x.png'); plt.close(figure)\nalive "
        "= weakref.ref(figure)\ndel figure, axes\ngc.collect()\nprint(alive())"
    )
    site.post('{{ figure("s.py", "x") }}', PLOT + code)
    assert site.printed() == ["None"]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("import warnings\nwarnings.warn('did not converge')", "did not converge"),
        (PLOT + "axes.set_title('字');", "Glyph"),
    ],
)
def test_a_scripts_warning_is_shown_and_shown_again(site, code, words):
    site.post("x", code).pin()
    for _ in range(2):
        [(kind, message)] = site.warnings()
        assert kind == "script-warning" and words in message
    assert site.post("x", code, "ignore: [script-warning]").warnings() == []


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        ("pd.DataFrame({'p': [3.2e-9, 0.5]})", ["3.2e-09", "0.500"]),
        ("pd.DataFrame({'n': [12, None]})", ["12", "nan"]),
        ("pd.DataFrame({'a': [0.25]}).style", ["0.250"]),
        ("pl.DataFrame({'a': [0.25]})", ["0.250"]),
        ("pd.DataFrame({'a': pd.Series([10 ** 5000], dtype=object)})", ["1" + "0" * 5000]),
    ],
    ids=range(5),
)
def test_a_table_hides_nothing(site, value, shown):
    site.post(
        '{{ table("s.py", "t", digits=3) }}', f"import pandas as pd, polars as pl\nt = {value}"
    )
    assert re.findall(r"<td[^>]*>(.*?)</td>", site.published().prose) == shown


def test_a_fence_runs_or_says_why_not(site):
    site.post(
        fence("print('ran')", "hide run")
        + "```r run\n1\n```\n"
        + fence("raise SystemExit(0)")
        + fence("print('no')")
    )
    assert site.printed() == ["ran"]
    assert [code for code, _ in site.warnings()] == ["unsupported", "dropped-output"]


def test_a_links_card_is_clipped_as_its_figure_is(site):
    from PIL import Image

    site.write({"site.toml": 'url = "https://a.test/"'})
    code = "import matplotlib.pyplot as plt\nplt.plot([0, 1], [0, 9], 'r', lw=9)\nplt.ylim(0, 1)"
    site.post(f"```python run\n{code}\n```").published()
    card = Image.open(site.root / "public/posts/a/figure-1.png").convert("RGB")
    above_the_axes, all_of_it = (card.crop((0, 0, card.width, rows)) for rows in (40, card.height))
    assert (255, 0, 0) in {colour for _, colour in all_of_it.getcolors(1 << 20)}
    assert above_the_axes.getcolors() == [(40 * card.width, (255, 255, 255))]
