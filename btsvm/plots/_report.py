"""The pictures of a saved trial, drawn off screen."""

import io
from itertools import cycle
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from btsvm.plots._drawing import PALETTE, STYLE
from btsvm.plots.fonts import fonts_for
from btsvm.plots.study import plot_scores
from btsvm.plots.style import GREY, MODEL_COLORS, literal


def pictures(
    given: Any, summary: pd.DataFrame, curves: dict[str, Any], label: Any, share: float
) -> dict[str, bytes]:
    """PNG files: of the user's figure or else the scores, and of the curves if there are any."""
    found = {}
    if given is not None:
        if not isinstance(figure := getattr(given, "figure", None), Figure):
            raise ValueError(f"figure must be a matplotlib Figure or Axes, not {given!r}.")
        found["scores"] = _png(figure)
    with mpl.rc_context(STYLE):
        mpl.rcParams["font.family"] = fonts_for([*summary.index, repr(label)])
        if given is None:
            figure = Figure((8.6, 1.2 + 0.45 * len(summary)))
            plot_scores(summary, ax=figure.subplots())
            found["scores"] = _png(figure)
        if curves:
            found["curves"] = _png(draw_curves(curves, label, share))
    return found


def draw_curves(curves: dict[str, Any], label: Any, share: float) -> Figure:
    figure = Figure((8.6, 4.4))
    roc, precision_recall = figure.subplots(1, 2)
    spare = cycle(color for color in PALETTE if color not in map(MODEL_COLORS.get, curves))
    colors = [MODEL_COLORS.get(name) or next(spare) for name in curves]
    for (recalls, precisions), color in zip(curves.values(), colors, strict=True):
        grid = np.linspace(0, 1, len(recalls))
        roc.plot([0, *grid], [0, *recalls], color=color)
        precision_recall.plot(grid, precisions, color=color)
    roc.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1.2)
    precision_recall.axhline(share, linestyle="--", color=GREY, linewidth=1.2)
    roc.set(xlabel="false-positive rate", ylabel="recall", title="ROC")
    precision_recall.set(
        xlabel="recall", ylabel="precision", title="Precision and recall", ylim=roc.get_ylim()
    )
    figure.suptitle(literal(f"Finding class {label!r}"))
    names = [*map(literal, curves), "guessing"]
    figure.legend(roc.lines, names, loc="outside lower center", ncols=3)
    return figure


def _png(figure: Figure) -> bytes:
    figure.savefig(file := io.BytesIO(), format="png", dpi=200)
    return file.getvalue()
