"""What the verdict and the saved files draw on, each thing worked out once."""

from typing import Any

import numpy as np
import pandas as pd

from btsvm import metrics
from btsvm._utils.arguments import check_positive
from btsvm.study import Trial
from btsvm.study._folds import describe
from btsvm.study._measures import MEASURES
from btsvm.study._table import Ties
from btsvm.study._trial import record_of
from btsvm.verdict._tests import favourite, pair_tests


class Evidence:
    """A trial's scores and tests, and the words for its data, folds and measure."""

    def __init__(self, trial: Trial, model: Any, margin: float | None, source: Any = None) -> None:
        self.trial, self.model, self.margin = trial, favourite(trial, model), margin
        if margin is not None:
            check_positive("margin", margin)
            if margin >= 1 and trial.scoring != "neg_log_loss":
                raise ValueError(
                    f"margin must be below 1, such as 0.02 for two points, not {margin}."
                )
        self.record = record = record_of(trial)
        self.ties = record.ties if record else Ties()
        self.measure = MEASURES[trial.scoring]
        self.fold_scores, self.summary = trial.fold_scores, trial.summary()
        self.leader = self.fold_scores.mean().idxmax()
        self.tests = pair_tests(trial, self.model)
        self.counts = pd.Series(trial.y).value_counts().sort_index()
        self.by_class = {name: _by_class(trial, name) for name in trial.predictions}

        self.the_rows = f"{len(trial.y):,} rows in {len(self.counts)} classes"
        self.the_folds = describe(trial.folds, trial.y, self.ties)
        about = f" for class {trial.pos_label!r}" * self.measure.about_one_class
        self.the_measure = self.measure.words + about
        label = repr(str(record.label)) if record and record.label is not None else ""
        source = source or (record and record.origin.get("source"))
        # As in "'variety' in apples.csv". Empty if neither label nor file has a name.
        self.the_task = f"{label or 'the label'} in {source}" if source else label


def _by_class(trial: Trial, name: Any) -> pd.DataFrame:
    """`metrics.per_class` over all of a model's out-of-fold predictions."""
    table = metrics.per_class(*map(np.concatenate, zip(*trial.by_fold(name), strict=True)))
    return table[table["support"] > 0]
