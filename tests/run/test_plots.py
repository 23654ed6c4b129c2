"""What a figure plots is summed up so that its looks and noise are no change, and its data is."""

from contextlib import closing

import numpy as np
import pytest
from matplotlib.figure import Figure

from pinpress.model.plots import same_data
from pinpress.run.child.plots import plotted_in
from pinpress.run.runner import Runner
from pinpress.site.content.subjects import post_subjects
from pinpress.site.workspace import open_site

Y = np.random.default_rng(0).uniform(1, 9, 12)
X, NAMES = np.arange(12.0), list("abcdefghijkl")


def grid(y):
    return y.reshape(3, 4)


# Each draws the values `y`, in a plain way or in a `styled` one.
PLOTS = {
    "line": lambda ax, y, styled: ax.plot(y, "ro--" if styled else "-", label="loss"),
    "line, along x": lambda ax, y, styled: ax.plot(y, X),
    "line of categories": lambda ax, y, styled: ax.plot(NAMES, y),
    "dates": lambda ax, y, styled: ax.plot(np.datetime64("2026-01-01") + np.arange(12), y),
    "logarithmic": lambda ax, y, styled: ax.semilogy(y * 10.0 ** (X - 9)),
    "many lines": lambda ax, y, styled: [ax.plot(y + n, label=f"run {n}") for n in range(40)],
    "threshold": lambda ax, y, styled: ax.axhline(y[5]),
    "bars": lambda ax, y, styled: ax.bar(NAMES, y, 0.5 if styled else 0.8),
    "bars, lying": lambda ax, y, styled: ax.barh(NAMES, y, color="r" if styled else "b"),
    "stacked bars": lambda ax, y, styled: ax.bar(X, Y, bottom=y),
    "histogram": lambda ax, y, styled: ax.hist(Y, weights=y, rwidth=0.7 if styled else None),
    "outline": lambda ax, y, styled: ax.hist(Y, weights=y, histtype="step"),
    "dots": lambda ax, y, styled: ax.scatter(X, y, s=80 if styled else 9, marker="xo"[styled]),
    "coloured dots": lambda ax, y, styled: ax.scatter(X, Y, c=y, cmap="gray" if styled else None),
    "bubbles": lambda ax, y, styled: ax.scatter(X, Y, s=y * (9 if styled else 4)),
    "error bars": lambda ax, y, styled: ax.errorbar(X, Y, y, capsize=3 if styled else 0),
    "band": lambda ax, y, styled: ax.fill_between(X, 0, y, alpha=0.3 if styled else 1),
    "box": lambda ax, y, styled: ax.boxplot(y[3:6]),
    "violin": lambda ax, y, styled: ax.violinplot(y),
    "pie": lambda ax, y, styled: ax.pie(y, labels=NAMES, startangle=90 * styled),
    "image": lambda ax, y, styled: ax.imshow(grid(y), cmap="gray" if styled else None),
    "mesh": lambda ax, y, styled: ax.pcolormesh(grid(y)),
    "contours": lambda ax, y, styled: ax.contour(grid(y), levels=[3, 5, 7]),
    "hexagons": lambda ax, y, styled: ax.hexbin(X, Y, y, gridsize=7),
    "arrows": lambda ax, y, styled: ax.quiver(X, Y, y, Y),
    "stems": lambda ax, y, styled: ax.stem(y),
    "inset": lambda ax, y, styled: ax.inset_axes((0, 0, 0.5, 0.5)).plot(y),
    "3d line": lambda ax, y, styled: ax.plot(X, Y, y),
    "3d dots": lambda ax, y, styled: ax.scatter(X, Y, y),
    "3d surface": lambda ax, y, styled: ax.plot_surface(grid(X), grid(Y), grid(y)),
}


def drawn(draw, size=(6, 4), **options):
    figure = Figure(size)
    draw(figure.add_subplot(**options))
    return plotted_in(figure)


def plot(name, y, styled=False):
    def draw(axes):
        PLOTS[name](axes, y, styled)
        if styled:
            axes.set(title="A title", xlabel="across", xlim=(-5, 50))
            axes.grid()
            axes.annotate("look", (1, 1))
            for image in axes.images:
                axes.figure.colorbar(image)
            if name == "line":
                axes.legend()
                axes.set_xticks([0, 5, 10])
            axes.figure.draw_without_rendering()

    options = {"projection": "3d"} if name.startswith("3d") else {}
    return drawn(draw, (9, 3) if styled else (6, 4), **options)


@pytest.mark.parametrize("name", PLOTS)
def test_looks_and_noise_are_no_change_and_one_value_is(name):
    before = plot(name, Y)
    noise = 1 + np.random.default_rng(1).uniform(-1e-7, 1e-7, 12)
    assert 0 < len(before) <= 24
    assert same_data(before, plot(name, Y * noise, styled=True))
    assert not same_data(before, plot(name, Y * (1 + 0.01 * (X == 5))))


@pytest.mark.parametrize("size", [1, 3, 100, 10_000])
def test_the_margin_between_noise_and_a_change(size):
    rng = np.random.default_rng(size)
    for _ in range(25):
        y = rng.normal(size=size) * 10 ** rng.uniform(-6, 6)
        moved, largest = y.copy(), abs(y).max()
        moved[rng.integers(size)] += largest / 500
        noisy = y * (1 + rng.uniform(-1e-6, 1e-6, size))
        before, *after = (drawn(lambda ax, v=v: ax.plot(v)) for v in (y, noisy, moved, y * 1.001))
        assert [same_data(before, other) for other in after] == [True, False, False]


def labelled(axes, names):
    axes.plot([1, 2])
    axes.set_xticks([0, 1], names)


CHANGES = {
    "a category": lambda ax, new: ax.bar(["a", "c" if new else "b"], [1, 2]),
    "the order of categories": lambda ax, new: ax.bar(list("ba" if new else "ab"), [1, 2]),
    "the order of values": lambda ax, new: ax.bar(["a", "b"], [2, 1] if new else [1, 2]),
    "a tick's label": lambda ax, new: labelled(ax, ["a", "c" if new else "b"]),
    "a slice's label": lambda ax, new: ax.pie([1, 2], labels=["a", "c" if new else "b"]),
    "a series' label": lambda ax, new: ax.plot([1, 2], label="lasso" if new else "ridge"),
    "a label in the legend": lambda ax, new: ax.legend(ax.plot([1, 2]), ["b" if new else "a"]),
    "a dot's group": lambda ax, new: ax.scatter(X[:3], Y[:3], color=list("rbb" if new else "rrb")),
    "a missing value": lambda ax, new: ax.plot([1, np.nan if new else 0, 2]),
    "one more value": lambda ax, new: ax.plot([0] * (2 + new)),
    "an image's shape": lambda ax, new: ax.imshow(Y.reshape((4, 3) if new else (3, 4))),
    "a day": lambda ax, new: ax.plot(np.datetime64("2026-01-01") + np.arange(12) + new, Y),
}


@pytest.mark.parametrize("name", CHANGES)
def test_this_is_a_change(name):
    old, again, new = (drawn(lambda ax, n=n: CHANGES[name](ax, n)) for n in (0, 0, 1))
    assert old == again and not same_data(old, new)


def test_values_that_are_all_noise_are_no_change():
    assert same_data(*(drawn(lambda ax, y=y: ax.plot(y)) for y in ([1e-16, 0], [-3e-17, 2e-16])))


def summaries(plotted):
    return [(p.label, p.kind, p.count, p.low, p.high, p.mean) for p in plotted]


def test_a_summary_has_the_values_that_a_reader_reads_off():
    def draw(axes):
        axes.barh(["a", "b"], [3, 5], label="rise")
        axes.plot([7, np.nan, 9], ["a", "a", "b"])
        axes.plot([])
        axes.plot([50], visible=False)

    assert summaries(drawn(draw)) == [("rise", "bars", 2, 3, 5, 4), ("", "line", 2, 7, 9, 8)]


def figures(site):
    """As the checks get them."""
    with closing(Runner(None, None, False)) as runner, open_site(site.root, runner) as workspace:
        [subject], _ = post_subjects(workspace, [], all_posts=True)
    assert not subject.obstacles
    return [figure for run in subject.facts.runs.values() for figure in run.result.drawn]


START, DRAW = "import matplotlib.pyplot as plt", "plt.bar(['a', 'b'], [3, 5]);"
POSTS = {
    "script": (lambda site: site.post("x", f"{START}\n{DRAW}"), 0),
    "fence": (
        lambda site: site.post(f"```python run\n{START}\n```\n```python run\n{DRAW}\n```"),
        1,
    ),
    "cell": (lambda site: site.notebook(START, "md:Words.", "print(1)", DRAW), 2),
    "cleared cell": (
        lambda site: site.notebook(
            f"{START}\nfrom IPython.display import clear_output\nplt.plot([1]); plt.show()\n"
            f"clear_output()\n{DRAW}"
        ),
        0,
    ),
    "cell that shows a saved file": (
        lambda site: site.notebook(
            f"{START}\nfrom IPython.display import Image\n{DRAW}\n"
            "plt.savefig('a.png'); plt.close()\nImage('a.png')",
            "Image('a.png', width=9)",
        ),
        0,
    ),
}


@pytest.mark.parametrize("name", POSTS)
def test_a_run_gives_each_figures_data_with_its_cell_also_when_frozen(site, name):
    write, cell = POSTS[name]
    [figure] = figures(write(site))
    assert (figure.cell, summaries(figure.plotted)) == (cell, [("", "bars", 2, 3, 5, 4)])
    assert site.pin().cli("freeze", "a").status == 0
    assert [(f.cell, f.plotted) for f in figures(site)] == [(cell, figure.plotted)]


LIBRARIES = """
    import matplotlib.pyplot as plt, numpy as np, pandas as pd, seaborn as sns

    styled, shift = {}, {}
    sns.set_theme(palette="dark" if styled else "deep")
    y = np.random.default_rng(0).normal(size=60) + shift * (np.arange(60) < 20)
    data = pd.DataFrame({{"g": list("ab") * 30, "x": np.arange(60) // 6, "y": y}})
    width = 0.4 if styled else 0.8
    for draw in (
        lambda: sns.barplot(data, x="g", y="y", width=width),
        lambda: sns.lineplot(data, x="x", y="y", hue="g"),
        lambda: sns.regplot(data, x="x", y="y"),
        lambda: sns.stripplot(data, x="g", y="y"),
        lambda: sns.boxplot(data, x="g", y="y", width=width),
        lambda: sns.heatmap(data.pivot_table("y", "g", "x"), annot=styled),
        lambda: plt.boxplot(y, widths=width, patch_artist=styled),
        lambda: data.groupby("g").y.mean().plot.bar(width=width, rot=45 * styled),
    ):
        plt.figure()
        draw()
"""


def test_plots_of_seaborn_and_pandas_with_their_bootstraps_and_jitter(site):
    before, styled, shifted = (
        [figure.plotted for figure in figures(site.post("x", LIBRARIES.format(*how)))]
        for how in ((False, 0), (True, 0), (False, 0.5))
    )
    assert list(map(same_data, before, styled)) == [True] * 8
    assert list(map(same_data, before, shifted)) == [False] * 8
    assert before[6][0].kind == "boxes"
