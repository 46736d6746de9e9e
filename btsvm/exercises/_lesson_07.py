"""Checks for lesson 07, testing the paper."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.stats import binom
from scipy.stats import t as student

from btsvm.datasets import load_ecoli
from btsvm.exercises._marking import expect, expect_choice, expect_ends
from btsvm.intervals import wilson
from btsvm.metrics import summary
from btsvm.study import contenders, run_folds


def exercise_1(t: float, verdict: str) -> None:
    gap, s, J = 0.05, 0.07, 20
    slips = [
        (gap / (s / math.sqrt(J)), "That is the plain paired t. These folds share rows."),
        (gap / (s * math.sqrt(1 / J + 1 / 5)), "Divide the test rows by the training rows."),
        (gap / (s * math.sqrt(1 / 5 + 1 / 4)), "J counts the folds of all the repeats."),
        (gap / s, "Divide by the standard error of the mean, not by s."),
    ]
    expect("t", t, gap / (s * math.sqrt(1 / J + 1 / 4)), within=0.01, slips=slips)
    advice = {
        "replicated": "A positive gap is not enough. Does its interval clear zero?",
        "not replicated": "That needs evidence against the claim. Is the interval below zero?",
    }
    expect_choice("verdict", verdict, "cannot tell", advice)


def exercise_2(pooled_macro_f1: Callable[..., float]) -> None:
    y = np.repeat(["a", "b", "c"], [12, 6, 2])
    predictions = np.array([list("aaaaaaaaaaaabbbaaacc"), list("aaaaaaaaccccbbbbbbcc"), ["a"] * 20])
    scores = [summary(y, repeat) for repeat in predictions]
    weighted = [summary(y, repeat, class_weight="support")["mean_of_f"] for repeat in predictions]
    means, as_one = pd.DataFrame(scores).mean(), summary(np.tile(y, 3), predictions.ravel())
    slips = [
        (means["accuracy"], "That is accuracy. Macro F1 counts every class equally."),
        (means["f_of_means"], "That is the F of the means. Macro F1 is the mean of the Fs."),
        (np.mean(weighted), "That weighs each class by its size. Count them equally."),
        (scores[0]["mean_of_f"], "That is only the first repeat. Average them all."),
        (as_one["mean_of_f"], "That scores all the repeats as one. Score each, then average."),
    ]
    given = pooled_macro_f1(y, predictions)
    expect("The result on a small example", given, means["mean_of_f"], slips=slips)


def exercise_3(optimism: float) -> None:
    counts = np.arange(171)
    # The largest of eight counts exceeds c unless all eight are at most c.
    best = float(np.sum(1 - binom.cdf(counts, 170, 0.75) ** 8)) / 170
    slips = [
        (best, "That is the winner's score. Take off its true accuracy."),
        (0, "That is the average candidate. Keep the best of the eight in each search."),
    ]
    expect("optimism", optimism, best - 0.75, within=0.003, slips=slips)


def exercise_4(low: float, high: float) -> None:
    trial = run_folds({"svm": contenders()["svm"]}, *load_ecoli())
    right, scores = trial.summary().loc["svm"], trial.fold_accuracy["svm"]
    correct = trial.predictions["svm"] == trial.y
    pooled = wilson(correct.sum(), correct.size)
    once = wilson(round(correct.mean() * len(trial.y)), len(trial.y))
    plain = student.interval(0.95, len(scores) - 1, scores.mean(), scores.sem())
    slips = [
        (pooled, "That still counts every row four times."),
        (plain, "That takes the 20 folds to be independent, but they share rows."),
        (once, "That is Wilson's for one test set. Use the spread of the 20 folds."),
    ]
    expect_ends("{}", (low, high), (right["low"], right["high"]), slips)


def exercise_5(flaw: str) -> None:
    advice = {
        "leak": "Every step that learns is inside a pipeline, and nothing is chosen by score.",
        "folds": "`run_folds` gives both models the same stratified folds.",
        "test": "`compare` makes the corrected t test, which suits repeated folds.",
    }
    expect_choice("flaw", flaw, "rival", advice)
