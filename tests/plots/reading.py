"""Read a figure as its reader does: by legend, colour and position."""

import numpy as np
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D


def texts(labels):
    return [label.get_text() for label in labels]


def colors_of(colors):
    return [to_hex(color).upper() for color in colors]


def points(artist):
    return np.asarray(artist.get_xydata() if isinstance(artist, Line2D) else artist.get_offsets())


def curves(ax):
    """The points of each line that the legend names."""
    named = texts(ax.get_legend().texts)
    return {one.get_label(): points(one).tolist() for one in ax.lines if one.get_label() in named}


def color_of(artist):
    color = artist.get_color() if hasattr(artist, "get_color") else artist.get_facecolor()
    return to_hex(color if isinstance(color, str) else np.reshape(color, (-1, 4))[0]).upper()


def by_key(legend, artists):
    """For each entry of a legend, the artists that wear its colour."""
    return {
        text.get_text(): [one for one in artists if color_of(one) == color_of(key)]
        for text, key in zip(legend.texts, legend.legend_handles, strict=True)
    }
