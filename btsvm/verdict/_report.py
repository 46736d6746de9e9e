"""report.html: one page that holds all its own pictures, and prints well."""

from base64 import b64encode
from typing import Any

import numpy as np
import pandas as pd

from btsvm._utils.pages import render
from btsvm.study import Trial
from btsvm.study._folds import mean_sizes
from btsvm.study._measures import mean_curves, scores_in
from btsvm.study._trial import record_of
from btsvm.verdict._evidence import Evidence


def rows_of(table: pd.DataFrame) -> list[tuple[Any, ...]]:
    """The header, and then each row with its names in front."""
    rows = [(*table.index.names, *table.columns)]
    for names, *values in table.itertuples():
        rows.append((*(names if table.index.nlevels > 1 else [names]), *values))
    return rows


def curves(trial: Trial) -> tuple[dict[str, Any], Any, float]:
    """Each model's mean curves, the class that they are about, and its share of the rows."""
    record, (classes, counts) = record_of(trial), np.unique(trial.y, return_counts=True)
    if record is None or (trial.pos_label is None and len(classes) > 2):
        return {}, None, 0
    labels, rarer = classes.tolist(), int(counts[1] <= counts[0])
    place = rarer if trial.pos_label is None else labels.index(trial.pos_label)
    truths, found = [trial.y[test] == labels[place] for _, test in trial.folds], {}
    for name in [name for name in record.answers if name in trial.predictions]:
        pairs = zip(truths, map(scores_in, record.answers[name]), strict=True)
        folds = [(t, s[:, place]) for t, s in pairs if s is not None and t.any() and not t.all()]
        if folds:
            found[name] = mean_curves(folds, np.linspace(0, 1, 201))
    return found, labels[place], np.concatenate(truths).mean()


def page(
    found: Evidence, findings: list[str], tables: dict[str, Any], pictures: dict[str, bytes]
) -> str:
    return render(
        "verdict/report.html",
        found=found,
        findings=findings,
        tables=tables,
        rows={name: rows_of(table) for name, table in tables.items()},
        pictures={name: b64encode(png).decode() for name, png in pictures.items()},
        fold_sizes=mean_sizes(found.trial.folds),
    )
