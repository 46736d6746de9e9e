"""The course's explorers, one module to a subject."""

from btsvm.widgets.ensemble import EnsembleExplorer

__all__ = ["EnsembleExplorer"]
