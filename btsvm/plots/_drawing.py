"""What the figures share, beside their colours."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

# Okabe and Ito's palette, which colour-blind readers can tell apart.
PALETTE = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#222222"]

STYLE: Any = {
    "figure.figsize": (8.6, 3.6),
    "figure.dpi": 100,
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "figure.titlesize": 14,
    "figure.titleweight": "bold",
    "font.size": 12,
    "axes.titlesize": 13,
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": plt.cycler(color=PALETTE),
    "legend.frameon": False,
    "legend.fontsize": 11,
    "lines.linewidth": 2.2,
}


def mark_cuts(ax: Axes, x: ArrayLike, y: ArrayLike, color: str, size: float = 9) -> None:
    """An arrowhead at the edge of the axes for each point that lies beyond it."""
    points = np.column_stack(np.broadcast_arrays(x, y))
    shown = points.clip(ax.viewLim.min, ax.viewLim.max)
    for marker, beyond in zip("<v>^", [*(points < shown).T, *(points > shown).T], strict=True):
        if beyond.any():
            ax.plot(*shown[beyond].T, marker, color=color, ms=size, clip_on=False, label="_cut")
