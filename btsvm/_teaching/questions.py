"""Questions from the bank, with their numbers drawn and their choices shuffled."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import numpy as np

import btsvm
from btsvm._teaching.files import bank


class Choice(NamedTuple):
    text: str
    why: str
    right: bool


@dataclass
class Question:
    """One to choose from or, if it has a tolerance `within`, one to answer with a number."""

    name: str
    ask: str
    choices: list[Choice]
    within: float | None
    closing: bool


def variants(lesson: str, count: int, seed: int) -> list[list[Question]]:
    """For each of a lesson's questions, `count` variants. No other lesson affects them."""
    return [
        list(itertools.islice(_variants(entry, Random(f"{seed} {lesson} {entry['name']}")), count))
        for entry in bank(lesson)["question"]
    ]


def _variants(entry: dict[str, Any], rng: Random) -> Iterator[Question]:
    asked: set[str] = set()
    while True:
        if "draw" in entry:
            # Numbers come round again only when fresh ones are hard to find.
            for _ in range(50):
                question = _drawn(entry, rng)
                if question.ask not in asked:
                    break
            asked.add(question.ask)
        else:
            pairs = [entry["right"], *entry["wrong"]]
            choices = [Choice(text, why, not place) for place, (text, why) in enumerate(pairs)]
            rng.shuffle(choices)
            question = Question(entry["name"], entry["ask"], choices, None, "closing" in entry)
        yield question


def _drawn(entry: dict[str, Any], rng: Random) -> Question:
    """A draw in which no slip could pass for the answer, or for another slip."""
    formulas, whys = zip(entry["right"], *entry["wrong"], strict=True)
    decimals = entry["decimals"]
    within = 10**-decimals if decimals else 0
    for _ in range(1000):
        names: dict[str, Any] = {"btsvm": btsvm, "np": np}
        for name, options in entry["draw"].items():
            names[name] = rng.choice(eval(options, names))
        values = [round(float(eval(formula, names)), decimals) + 0.0 for formula in formulas]
        if np.diff(sorted(values)).min() > 2.5 * within:
            precision = f" Give {decimals} decimals." if decimals else ""
            choices = [
                Choice(f"{value:.{decimals}f}", why.format_map(names), not place)
                for place, (value, why) in enumerate(zip(values, whys, strict=True))
            ]
            ask = entry["ask"].format_map(names) + precision
            return Question(entry["name"], ask, choices, within, closing=False)
    raise ValueError(f"The answers to {entry['name']!r} are too close to tell apart.")
