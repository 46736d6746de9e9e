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


@contextmanager
def moving(explorer, **values):
    """Yield the artists that a setting adds to the scene, with no time spent on painting."""
    explorer._is_drawing = True
    explorer.set(**values)
    explorer._is_drawing = False
    if (key := [explorer[name] for name in explorer._scene_controls]) != explorer._scene_key:
        explorer._keep_scene()
        explorer._scene_key = key
    still = set(explorer._artists())
    explorer.report = explorer._draw_frame()
    artists = [artist for artist in explorer._artists() if artist not in still]
    try:
        yield artists
    finally:
        for artist in artists:
            artist.remove()
