"""The verdict's sentences on what a score hides, and on what it takes for granted."""

from typing import Any

import pandas as pd

from btsvm._utils.wording import joined, listed
from btsvm.study import Trial
from btsvm.verdict._evidence import Evidence

_FEW_GROUPS = 20
_MOST_DOUBTS, _MOST_MISSED = 6, 3


def on_doubts(trial: Trial) -> list[str]:
    if not (doubts := trial.doubts):
        return []
    sentences = [doubt.message for doubt in doubts[:_MOST_DOUBTS]]
    if rest := [one.kind if one.column is None else one.column for one in doubts[_MOST_DOUBTS:]]:
        sentences.append(f"There are doubts about {listed(rest)} too, in trial.doubts.")
    return [*sentences, "Until that is settled, do not trust the figures that follow."]


def on_missed_classes(found: Evidence) -> list[str]:
    recalls = pd.DataFrame({name: table["recall"] for name, table in found.by_class.items()})
    worst = recalls.min(axis=1).sort_values(kind="stable")
    missed, sentences = worst.index[worst < 0.5].tolist(), []
    for label in missed[:_MOST_MISSED]:
        row = recalls.loc[label]
        who = joined([f"{name} (recall {value:.2f})" for name, value in row[row < 0.5].items()])
        if len(row) > 2 and (row < 0.5).all():
            who = f"every model (recall at most {row.max():.2f})"
        sentences.append(f"Class {label!r} is mostly missed by {who}.")
    if rest := missed[_MOST_MISSED:]:
        sentences.append(f"Some model mostly misses {listed(rest)} too.")
    if missed and found.trial.scoring == "accuracy":
        balanced, leader = recalls.mean(), found.leader
        if balanced.max() > balanced[leader] + 0.05:
            sentences.append(
                f"Accuracy hides that, and may rank the models wrongly: with the classes counted "
                f"equally, {balanced.idxmax()} scores {balanced.max():.2f} and {leader} "
                f"{balanced[leader]:.2f}. If rare rows matter, pass scoring='balanced_accuracy'."
            )
    return sentences


def on_rare_classes(counts: pd.Series, n_splits: int) -> list[str]:
    sentences = []
    if rare := counts.index[counts.between(2, n_splits - 1)].tolist():
        have, their = ("has", "its") if len(rare) == 1 else ("have", "their")
        sentences.append(
            f"{_classes(rare)} {have} fewer rows than the {n_splits} folds, so {their} precision "
            "and recall, and with them macro F1, are unreliable."
        )
    if single := counts.index[counts == 1].tolist():
        have = "has" if len(single) == 1 else "each have"
        sentences.append(
            f"{_classes(single)} {have} only one row, which no model can get right: when it is "
            "tested, there is none to learn from."
        )
    return sentences


def on_folds(found: Evidence) -> list[str]:
    trial, counts, n = found.trial, found.counts, len(found.trial.folds)
    sentences = on_rare_classes(counts, min(trial.n_splits, 10))
    effect = {
        "f1_macro": "where the absent class counts as 0",
        "balanced_accuracy": "which is scored on the other classes",
    }.get(trial.scoring)
    lacking = sum(len(set(trial.y[test])) < len(counts) for _, test in trial.folds)
    if effect and lacking:
        sentences.append(f"In {lacking} of the {n} folds a class is not in the test set, {effect}.")
    if lone := sum(len(set(trial.y[train])) == 1 for train, _ in trial.folds):
        sentences.append(
            f"In {lone} of the {n} folds the training rows held one class, which every model was "
            "taken to predict."
        )
    for name in trial.predictions if trial.scoring == "precision" else ():
        if silent := sum(trial.pos_label not in said for _, said in trial.by_fold(name)):
            sentences.append(
                f"In {silent} of the {n} folds {name} never says {trial.pos_label!r}, and its "
                "precision counts as 0."
            )
    return sentences


def on_intervals(found: Evidence) -> list[str]:
    """Own up where benchmarks/honesty.py shows the corrected t to be too sure of itself."""
    trial, ties, counts, sentences = found.trial, found.ties, found.counts, []
    if ties.groups is not None and ties.groups.max() + 1 < _FEW_GROUPS:
        sentences.append(
            f"With fewer than {_FEW_GROUPS} groups, the intervals may be too narrow and the tests "
            "too bold."
        )
    if ties.time is not None:
        name = found.leader if found.model is None else found.model
        first, last = found.fold_scores[name].iloc[[0, -1]]
        sentences.append(
            f"The intervals are for the past, and under fast drift the future can fall outside "
            f"them: {name} scored {first:.2f} in the first fold and {last:.2f} in the last."
        )
    if trial.n_splits <= counts.min() < min(50, len(trial.y) / (2.5 * len(counts))):
        sentences.append(
            f"With {counts.min()} rows in the rarest class, the intervals may be too narrow and "
            "the tests too bold: treat a p-value near 0.05 as no more than a hint."
        )
    if len(trial.y) < 30:
        sentences.append("With fewer than 30 rows, treat all this as a first look.")
    return sentences


def on_assumptions(found: Evidence) -> str:
    rows = "the rows are independent, future rows will be like them"
    if found.ties.groups is not None:
        rows = "the groups are independent, new groups will be like them"
    if found.ties.time is not None:
        rows = "the future will drift no faster than the past did"
    audit = "The audit raised no doubt, which proves nothing. " * (not found.trial.doubts)
    audit = audit if found.record else "The table was not audited. "
    return f"{audit}All this assumes that {rows}, and each feature is known before the label."


def _classes(names: list[Any]) -> str:
    return f"Class{'es' * (len(names) > 1)} {listed(names)}"
