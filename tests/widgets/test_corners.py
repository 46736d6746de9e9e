"""With the controls at their ends, all data is drawn or marked as cut, and legends stay clear."""

from itertools import product

import numpy as np
import pytest
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, StepPatch
from matplotlib.path import Path

from btsvm.widgets.costs import CostExplorer
from btsvm.widgets.explorer import Explorer
from tests.support import ends
from tests.widgets.explorers import EVERY
from tests.widgets.frames import moving

# These choose a model, which is slow, and move nothing towards an edge.
HELD = {"data", "max_samples", "weighting", "class_distance", "routing", "n_classes"}


def outlines(artist):
    """An artist's data, in pixels."""
    if isinstance(artist, Line2D | StepPatch):
        return [artist.get_transform().transform_path(artist.get_path())]
    if isinstance(artist, PathCollection):
        return [Path(artist.get_offset_transform().transform(artist.get_offsets()))]
    if isinstance(artist, LineCollection | PolyCollection):
        return [artist.get_transform().transform_path(path) for path in artist.get_paths()]
    return []


def test_no_explorer_is_left_out():
    own = {kind for kind in Explorer.__subclasses__() if kind.__module__.startswith("btsvm.")}
    assert own == set(EVERY)


@pytest.mark.parametrize("kind", EVERY)
def test_at_every_corner(kind):
    explorer = EVERY[kind]()
    choices = {name: ends(one) for name, one in explorer.controls.items() if name not in HELD}
    for corner in product(*choices.values()):
        with moving(explorer, **dict(zip(choices, corner, strict=True))) as artists:
            cuts = [one for one in artists if one.get_label() == "_cut"]
            marked = [point for one in cuts for point in outlines(one)[0].vertices]
            for artist in artists:
                if not (paths := outlines(artist)):
                    continue
                box, legend = artist.axes.bbox, artist.axes.get_legend()
                if legend:
                    key = legend.get_window_extent()
                    filled = isinstance(artist, Patch | PolyCollection)
                    assert not any(path.intersects_bbox(key, filled) for path in paths), corner
                points = np.concatenate([path.vertices for path in paths])
                # The valley of cost is a formula, which has no end to show.
                if kind is not CostExplorer or len(points) == 1:
                    shown = points.clip(box.min, box.max)
                    for point in shown[np.abs(shown - points).max(axis=1) > 1]:
                        assert any(np.allclose(point, mark) for mark in marked), corner
