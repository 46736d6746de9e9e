"""Tests of whether a difference between models is more than luck.

Scores and labels may be lists, arrays or pandas objects. They are paired by position.
"""

from btsvm.comparison._results import Comparison, Ranking
from btsvm.comparison._tests import (
    corrected_t,
    five_by_two,
    friedman,
    holm,
    independent_z,
    mcnemar,
    paired_t,
)

__all__ = [
    "Comparison",
    "Ranking",
    "corrected_t",
    "five_by_two",
    "friedman",
    "holm",
    "independent_z",
    "mcnemar",
    "paired_t",
]
