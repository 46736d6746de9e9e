"""Sliders and menus, labelled alike."""

from collections.abc import Iterable
from typing import Any

import ipywidgets


def labelled(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "initial"},
        "layout": {"width": "auto"},
    }


def slider(
    label: str, value: float, low: float, high: float, step: float = 1, readout: str | None = None
) -> Any:
    whole = isinstance(step, int)
    kind = ipywidgets.IntSlider if whole else ipywidgets.FloatSlider
    readout = readout or (",d" if whole else ".2f")
    return kind(value, min=low, max=high, step=step, readout_format=readout, **labelled(label))


def stepped(label: str, value: Any, options: Iterable[Any]) -> Any:
    """A slider over uneven steps: values, or (label, value) pairs."""
    return ipywidgets.SelectionSlider(options=list(options), value=value, **labelled(label))


def menu(label: str, value: Any, options: Iterable[Any]) -> Any:
    """A drop-down of values, or of (label, value) pairs."""
    return ipywidgets.Dropdown(options=list(options), value=value, **labelled(label))
