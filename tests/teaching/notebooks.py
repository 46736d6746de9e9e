"""Hand-ins for the tests, in the form in which the first release handed out exercises 03."""

import json

BLANK = {
    "3.1": ["low = ...\nhigh = ..."],
    "3.2": ['def wilson_interval(correct, total, confidence):\n    """Ends."""\n    return ...'],
    "3.3": ["covered = ..."],
    "3.4": ["low = ...\nhigh = ..."],
    "3.5": ["rows = ..."],
}
RIGHT = {
    "3.1": ["low, high = 0.786, 0.957"],
    "3.2": [
        "def wilson_interval(x, n, confidence):\n"
        "    zz = norm.ppf(0.5 + confidence / 2) ** 2\n"
        "    return sorted(np.roots([n + zz, -2 * x - zz, x * x / n]))"
    ],
    "3.3": ["covered = 0.876"],
    "3.4": ["low, high = 0.706, 0.870"],
    "3.5": ["rows = 664"],
}
ARGUMENTS = {"3.1": "low, high", "3.2": "wilson_interval", "3.3": "covered"}
ARGUMENTS |= {"3.4": "low, high", "3.5": "rows"}
SETUP = "import numpy as np\nfrom scipy.stats import norm\n\nfrom btsvm.exercises import check"
PROMPT = "*Double-click here and write your answer.*"


def released(answers, *, check='check("{}", {})', prose=PROMPT, without_heading=(), last=()):
    """The file's text. `answers` gives each exercise's code cells."""
    cells = [("markdown", "# Exercises 03 · Confidence intervals"), ("code", SETUP)]
    for name, sources in answers.items():
        if name not in without_heading:
            hint = "<details><summary>Hint</summary>\n\nA hint.\n\n</details>"
            cells.append(("markdown", f"## Exercise {name} · A title\n\nA task.\n\n{hint}"))
        cells += [("code", source) for source in sources]
        cells += [("code", check.format(name, ARGUMENTS[name]))] if check else []
    cells += [("markdown", "## Exercise 3.6 · Referee a claim\n\nA task."), ("markdown", prose)]
    return text([*cells, *[("code", source) for source in last]])


def text(cells):
    cells = [{"cell_type": kind, "source": source.splitlines(True)} for kind, source in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells})
