"""A fair contest: five whole pipelines, an equal search for each, and folds that they all share."""

from btsvm.study._contenders import contenders
from btsvm.study._search import Candidate, CautiousSearch
from btsvm.study._trial import Trial, run_folds

__all__ = ["Candidate", "CautiousSearch", "Trial", "contenders", "run_folds"]
