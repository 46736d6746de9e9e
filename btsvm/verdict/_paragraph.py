"""The verdict: doubts first, then the scores, the tests, and what is still open."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from btsvm._utils.labels import as_labels
from btsvm._utils.wording import Paragraph, joined
from btsvm.study import Trial
from btsvm.study._measures import MEASURES
from btsvm.verdict import _caveats
from btsvm.verdict._evidence import Evidence
from btsvm.verdict._tests import pair_tests

_ALPHA = 0.05
_TRADED_FOR = {"recall": "precision", "specificity": "recall", "precision": "recall"}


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
    sentences = findings(Evidence(trial, model, margin))
    return Paragraph(" ".join(_caveats.on_doubts(trial) + sentences))


def findings(found: Evidence) -> list[str]:
    """The verdict's sentences, after the doubts."""
    return [
        f"The trial used {found.the_rows} and {found.the_folds}.",
        *([f"The task was to predict {found.the_task}."] if found.the_task else []),
        *_on_scores(found),
        *_caveats.on_missed_classes(found),
        *_on_pairs(found),
        *_caveats.on_folds(found),
        *_caveats.on_intervals(found),
        _caveats.on_assumptions(found),
    ]


def _on_scores(found: Evidence) -> list[str]:
    trial, model, measure = found.trial, found.model, found.measure
    summary, steady = found.summary, found.fold_scores.std() < 1e-12
    show = "{:.1%}".format if trial.scoring == "accuracy" else "{:.3f}".format

    def interval(name: Any) -> str:
        if steady[name]:
            return "(the same in every fold, so these folds give no interval)"
        return f"(95% interval {show(summary.at[name, 'low'])} to {show(summary.at[name, 'high'])})"

    means = summary[trial.scoring].sort_values(ascending=False, kind="stable")
    if model is None:
        scores = [f"{name} {show(mean)} {interval(name)}" for name, mean in means.items()]
        sentences = [f"By {found.the_measure}, the models averaged: {joined(scores)}."]
    else:
        unit = "right" if trial.scoring == "accuracy" else f"in {found.the_measure}"
        sentences = [
            f"The {model} model averaged {show(means[model])} {unit} {interval(model)}, with a "
            f"pooled macro F1 of {summary.at[model, 'macro_f1']:.2f}."
        ]
    names = list(means.index) if model is None else [model]
    baseline, to_beat = _baseline(trial)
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
    if other := _TRADED_FOR.get(trial.scoring):
        scores = [f"{n} {found.by_class[n].at[trial.pos_label, other]:.3f}" for n in means.index]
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


def _on_pairs(found: Evidence) -> list[str]:
    trial, model, margin, tests = found.trial, found.model, found.margin, found.tests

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

    same = pd.Series(False, tests.index)
    if margin is not None:
        ends = pair_tests(trial, model, 0.9)[["low", "high"]].abs().max(axis=1)
        # Models that never differed on n rows may still differ on 3 in n: the rule of three.
        same = ends.mask(ends == 0, 3 / len(trial.y)) < margin
    clear, open_ = tests[tests["holm_p"] < _ALPHA], tests[(tests["holm_p"] >= _ALPHA) & ~same]
    said = claims("beats", clear[clear["difference"] > 0], True)
    said += claims("loses to", clear[clear["difference"] < 0], True)
    if model is None and len(open_) > 2 and len(open_) + len(clear) == len(tests):
        said.append(f"no {'other pair' if said else 'two models'} can be told apart")
    else:
        said += claims("cannot be told apart from", open_, word="or")
    sentences = []
    if said:
        method = "By corrected t tests at the 5% level, with Holm's adjustment"
        method += f" for {len(tests)} pairs" * (model is None and len(tests) > 1)
        sentences.append(f"{method}, {'; '.join(said)}.")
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
