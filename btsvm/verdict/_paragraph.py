"""The verdict: doubts first, then the scores, the tests, and what is still open."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from btsvm._utils.arguments import check_positive
from btsvm._utils.labels import as_labels
from btsvm._utils.wording import Paragraph, joined
from btsvm.study import Trial
from btsvm.study._folds import describe
from btsvm.study._measures import MEASURES
from btsvm.study._table import Ties
from btsvm.study._trial import record_of
from btsvm.verdict import _caveats
from btsvm.verdict._tests import favourite, pair_tests

_ALPHA = 0.05


def class_advice(y: ArrayLike, n_splits: int = 5) -> str:
    """Say which classes have too few rows to appear in every test fold.

    Examples
    --------
    >>> print(class_advice(["oak"] * 9 + ["ash"] * 5))
    Every class has at least 5 rows, enough for 5 folds.
    """
    counts = pd.Series(as_labels(y)).value_counts().sort_index()
    enough = f"Every class has at least {counts.min():,} rows, enough for {n_splits} folds."
    return Paragraph(" ".join(_caveats.on_rare_classes(counts, n_splits)) or enough)


def verdict(trial: Trial, model: str | None = None, *, margin: float | None = None) -> str:
    """One plain paragraph on how good the models are, which are better, and what is in doubt.

    Parameters
    ----------
    trial : Trial
        From `btsvm.study.run_folds`.
    model : str, optional
        The model to test against the others, chosen before you saw the scores. With none named, it
        is "ensemble" if the trial has one. Otherwise all pairs are tested.
    margin : float, optional
        The largest gap that would not matter, such as 0.02 for two points. Two models are called
        equivalent when the 90% interval of their difference lies within it.

    Examples
    --------
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from btsvm.datasets import make_toy
    >>> from btsvm.study import run_folds
    >>> print(verdict(run_folds({"Bayes": GaussianNB()}, *make_toy()), "Bayes")[:44])
    The trial used 200 rows in 4 classes and 4×5
    """
    return Paragraph(" ".join(_caveats.on_doubts(trial) + findings(trial, model, margin)))


def findings(trial: Trial, model: Any, margin: float | None, source: Any = None) -> list[str]:
    """The verdict's sentences, after the doubts."""
    model = favourite(trial, model)
    if margin is not None:
        check_positive("margin", margin)
        if margin >= 1 and trial.scoring != "neg_log_loss":
            raise ValueError(f"margin must be below 1, such as 0.02 for two points, not {margin}.")
    return [
        f"The trial used {the_rows(trial)} and {the_folds(trial)}.",
        *[f"The task was to predict {task}." for task in [the_task(trial, source)] if task],
        *_on_scores(trial, model),
        *_caveats.on_missed_classes(trial, model),
        *_on_pairs(trial, model, margin),
        *_caveats.on_folds(trial),
        *_caveats.on_intervals(trial, model),
        _caveats.on_assumptions(trial),
    ]


def the_rows(trial: Trial) -> str:
    return f"{len(trial.y):,} rows in {len(np.unique(trial.y))} classes"


def the_task(trial: Trial, source: Any) -> str:
    """As in "'variety' in apples.csv". Empty if neither label nor file has a name."""
    record = record_of(trial)
    label = repr(str(record.label)) if record and record.label is not None else ""
    source = source or (record and record.origin.get("source"))
    return f"{label or 'the label'} in {source}" if source else label


def the_folds(trial: Trial) -> str:
    record = record_of(trial)
    return describe(trial.folds, trial.y, record.ties if record else Ties())


def the_measure(trial: Trial) -> str:
    measure = MEASURES[trial.scoring]
    return measure.words + f" for class {trial.pos_label!r}" * measure.about_one_class


def _on_scores(trial: Trial, model: Any) -> list[str]:
    summary, steady = trial.summary(), trial.fold_scores.std() < 1e-12
    show = "{:.1%}".format if trial.scoring == "accuracy" else "{:.3f}".format

    def interval(name: Any) -> str:
        if steady[name]:
            return "(the same in every fold, so these folds give no interval)"
        return f"(95% interval {show(summary.at[name, 'low'])} to {show(summary.at[name, 'high'])})"

    means = summary[trial.scoring].sort_values(ascending=False, kind="stable")
    if model is None:
        scores = [f"{name} {show(mean)} {interval(name)}" for name, mean in means.items()]
        sentences = [f"By {the_measure(trial)}, the models averaged: {joined(scores)}."]
    else:
        unit = "right" if trial.scoring == "accuracy" else f"in {the_measure(trial)}"
        sentences = [
            f"The {model} model averaged {show(means[model])} {unit} {interval(model)}, with a "
            f"pooled macro F1 of {summary.at[model, 'macro_f1']:.2f}."
        ]
    names = list(means.index) if model is None else [model]
    measure, (baseline, to_beat) = MEASURES[trial.scoring], _baseline(trial)
    guess = measure.guess.format(repr(trial.pos_label))
    if trial.doubts or baseline == measure.highest:
        sentences.append(f"{guess[0].upper()}{guess[1:]} scores {show(baseline)}.")
    else:
        clear = [name for name in names if summary.at[name, "low"] > to_beat + 1e-9]
        above = "above" if steady[names].all() else "clearly above"
        standing = f"That is {'not ' * (not clear)}{above}"
        if model is None:
            standing = f"{'All are' if clear else 'None is'} {above}"
            if 0 < len(clear) < len(names):
                standing = f"Only {joined(clear)} {'is' if len(clear) == 1 else 'are'} {above}"
        sentences.append(f"{standing} the {show(baseline)} of {guess}.")
    if other := {"recall": "precision", "specificity": "recall", "precision": "recall"}.get(
        trial.scoring
    ):
        tested = [(name, _caveats.by_class(trial, name)) for name in means.index]
        scores = [f"{name} {table.at[trial.pos_label, other]:.3f}" for name, table in tested]
        trade = f"{measure.words.capitalize()} can be bought at the cost of {other}"
        sentences.append(f"{trade}, which is: {joined(scores)}.")
    return sentences


def _baseline(trial: Trial) -> tuple[float, float]:
    """The best score that ignores the features, and the score to be clear of."""
    measure, tests = MEASURES[trial.scoring], [trial.y[test] for _, test in trial.folds]
    shares = pd.Series(np.concatenate(tests)).value_counts(normalize=True)
    if measure.about_one_class:
        shares = pd.Series([1 - shares[trial.pos_label], shares[trial.pos_label]])
    baseline = to_beat = float(measure.baseline(shares.to_numpy()))
    if trial.scoring == "balanced_accuracy":
        # In a fold that lacks a class, the mean is over the other classes.
        weights = [dict.fromkeys(present, 1 / len(present)) for present in map(set, tests)]
        baseline = to_beat = pd.DataFrame(weights).fillna(0).mean().max()
    if trial.scoring == "average_precision":
        # On a fold of n rows, random scores beat the class's share by about ln(n)/n.
        n = np.mean([len(test) for test in tests])
        to_beat += (1 - baseline) * np.log(n) / n
    return baseline, to_beat


def _on_pairs(trial: Trial, model: Any, margin: float | None) -> list[str]:
    def size(gap: float) -> str:
        return f"{100 * abs(gap):.1f} points" if trial.scoring == "accuracy" else f"{abs(gap):.3f}"

    def gaps(pairs: pd.DataFrame) -> str:
        return joined([f"{b} (by {size(gap)})" for (_, b), gap in pairs["difference"].items()])

    def claims(verb: str, pairs: pd.DataFrame, with_gaps: bool = False, word: str = "and") -> list:
        return [
            f"{'it' if model is not None else a} {verb} "
            + (gaps(own) if with_gaps else joined(list(own.index.get_level_values(1)), word))
            for a, own in pairs.groupby(level=0, sort=False)
        ]

    tests = pair_tests(trial, model)
    same = pd.Series(False, tests.index)
    if margin is not None:
        ends = pair_tests(trial, model, 0.9)[["low", "high"]].abs().max(axis=1)
        # Models that never differed on n rows may still differ on 3 in n: the rule of three.
        same = ends.mask(ends == 0, 3 / len(trial.y)) < margin
    clear, open_ = tests[tests["holm_p"] < _ALPHA], tests[(tests["holm_p"] >= _ALPHA) & ~same]
    found = claims("beats", clear[clear["difference"] > 0], True)
    found += claims("loses to", clear[clear["difference"] < 0], True)
    if model is None and len(open_) > 2 and len(open_) + len(clear) == len(tests):
        found.append(f"no {'other pair' if found else 'two models'} can be told apart")
    else:
        found += claims("cannot be told apart from", open_, word="or")
    sentences = []
    if found:
        method = "By corrected t tests at the 5% level, with Holm's adjustment"
        method += f" for {len(tests)} pairs" * (model is None and len(tests) > 1)
        sentences.append(f"{method}, {'; '.join(found)}.")
    if reach := open_[["low", "high"]].abs().to_numpy().max(initial=0):
        sentences.append(
            f"That does not make them equal: gaps of up to {size(reach)} fit these rows."
        )
    if margin is not None and len(tests):
        equal = "; ".join(claims("is equivalent to", tests[same])) or "no pair is shown to be alike"
        sentences.append(f"Within a margin of {size(margin)}, at the 5% level, {equal}.")
    if untested := "; ".join(claims("differs from", tests[tests["holm_p"].isna()], True)):
        sentences.append(
            f"{untested.replace('it ', 'It ', model is not None)} by the same amount in every "
            "fold, so that test cannot be made."
        )
    return sentences
