"""The helper behind the btsvm course: a model, and the tools to judge it."""

from importlib import import_module
from types import ModuleType

from btsvm.ensemble import DynamicWeightedEnsemble
from btsvm.tree import BinaryTreeSVC

__all__ = ["BinaryTreeSVC", "DynamicWeightedEnsemble"]

_ON_FIRST_USE = {"datasets", "preprocessing", "study", "verdict", "plots", "widgets"}
_ON_FIRST_USE |= {"resampling", "metrics", "intervals", "comparison"}


def __getattr__(name: str) -> ModuleType:
    # A script that only wants the classifier should not pay for matplotlib and ipywidgets.
    if name in _ON_FIRST_USE:
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
