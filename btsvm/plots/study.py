"""Figures for a contest between models."""

import pandas as pd
from matplotlib.axes import Axes

from btsvm.plots.style import GREY, MODEL_COLORS, PALE, _axes, literal


def plot_scores(summary: pd.DataFrame, *, title: str = "", ax: Axes | None = None) -> Axes:
    """Each model's accuracy as a dot, with its interval as a bar.

    Parameters
    ----------
    summary : DataFrame
        A row for each model, with `accuracy`, `low` and `high`, as `Trial.summary` gives.

    Examples
    --------
    >>> summary = pd.DataFrame({"accuracy": [0.8], "low": [0.7], "high": [0.9]}, index=["svm"])
    >>> plot_scores(summary).get_xlabel()
    'accuracy, with its interval'
    """
    ax = _axes(ax, (8.6, min(4.2, 1.4 + 0.4 * len(summary))))
    places = range(len(summary))
    colors = [MODEL_COLORS.get(name, GREY) for name in summary.index]
    ax.hlines(places, summary["low"], summary["high"], colors=colors, linewidth=4, alpha=0.55)
    ax.scatter(summary["accuracy"], places, color=colors, s=90, zorder=3)
    for place, accuracy in enumerate(summary["accuracy"]):
        ax.annotate(
            f"{accuracy:.3f}",
            (accuracy, place),
            xytext=(0, 7),
            textcoords="offset points",
            ha="center",
            fontsize=10,
        )
    ax.set_yticks(places, [literal(name) for name in summary.index])
    ax.set(ylim=(len(summary) - 0.5, -0.8), xlabel="accuracy, with its interval")
    ax.set_title(literal(title))
    ax.grid(axis="x", color=PALE)
    ax.set_axisbelow(True)
    return ax
