"""What an explorer paints, which it otherwise removes as soon as it is painted."""

from contextlib import contextmanager


@contextmanager
def frame(explorer):
    """Yield the figure's axes, holding only the present frame's lines and collections."""
    axes = explorer._figure.axes
    for artist in [artist for ax in axes for artist in (*ax.lines, *ax.collections)]:
        artist.remove()
    explorer._draw_frame()
    yield axes
    explorer._keep_scene()
