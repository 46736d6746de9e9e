"""The dynamically weighted ensemble."""

from btsvm.ensemble._estimator import DynamicWeightedEnsemble

__all__ = ["DynamicWeightedEnsemble"]
