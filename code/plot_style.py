"""One look for all the plots, with text that is still legible on a phone."""

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

BLUE, ORANGE, GREY = "#1d5fa8", "#c8590a", "#6b7078"


def new_plot(name: str, height: float = 3.4) -> Axes:
    plt.rcParams.update({"font.size": 11.5, "legend.frameon": False, "lines.linewidth": 2})
    axes = plt.figure(name, figsize=(6.2, height), layout="constrained").add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return axes
