"""The helper behind the btsvm course: a model, and the tools to judge it."""

import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from btsvm.ensemble import DynamicWeightedEnsemble
from btsvm.tree import BinaryTreeSVC

__all__ = ["BinaryTreeSVC", "DynamicWeightedEnsemble"]

# Pickles from the first release name these modules.
sys.modules["btsvm._members"] = import_module("btsvm.ensemble._members")
sys.modules["btsvm._verdicts"] = import_module("btsvm.comparison._results")


def __getattr__(name: str) -> ModuleType:
    # A script that only wants the classifier should not pay for matplotlib and ipywidgets.
    if name.isidentifier() and not name.startswith("_") and find_spec(f"btsvm.{name}"):
        return import_module(f"btsvm.{name}")
    raise AttributeError(f"module 'btsvm' has no attribute {name!r}")
