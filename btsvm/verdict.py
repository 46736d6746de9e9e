"""What a trial found: as a table, as a paragraph, and as files to keep."""

import html
import itertools
import math
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import openpyxl
import pandas as pd
from numpy.typing import ArrayLike
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from btsvm import metrics
from btsvm._utils.arguments import check_option
from btsvm._utils.wording import listed
from btsvm.comparison import holm
from btsvm.study import Trial

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["class_advice", "rival_tests", "save_results", "verdict"]

_ALPHA = 0.05


class _Paragraph(str):
    """A string that a notebook shows as a paragraph of plain text."""

    def _repr_html_(self) -> str:
        # The classes keep MathJax away from a name with dollar signs.
        return f'<p class="tex2jax_ignore mathjax_ignore">{html.escape(self)}</p>'


def class_advice(y: ArrayLike, n_splits: int = 5) -> str:
    """Say which classes have too few rows to appear in every test fold.

    Examples
    --------
    >>> print(class_advice(["oak"] * 9 + ["ash"] * 5))
    Every class has at least 5 rows, enough for 5 folds.
    """
    counts = pd.Series(np.asarray(y)).value_counts().sort_index()
    enough = f"Every class has at least {counts.min():,} rows, enough for {n_splits} folds."
    return _Paragraph(" ".join(_on_rare_classes(counts, n_splits)) or enough)


def rival_tests(trial: Trial, model: str = "ensemble") -> pd.DataFrame:
    """The corrected t test of `model` against each other model in the trial.

    Choose `model` before you see the scores. The winner, picked afterwards, has luck on its side.

    Returns
    -------
    DataFrame
        A row for each rival: the `difference` in accuracy (`model` minus rival), its 95% interval
        `low` to `high`, `p_value`, and `holm_p`, which allows for the number of rivals. Where every
        fold shows the same difference, other than 0, no test can be made and the last four are NaN.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from btsvm.datasets import make_toy
    >>> from btsvm.study import run_folds
    >>> trial = run_folds({"Bayes": GaussianNB(), "guess": DummyClassifier()}, *make_toy())
    >>> bool(rival_tests(trial, "Bayes").loc["guess", "holm_p"] < 0.05)
    True
    """
    check_option("model", model, trial.predictions)
    accuracy, rows = trial.fold_accuracy.mean(), {}
    for rival in accuracy.index.drop(model):
        try:
            test: Any = trial.compare(model, rival)
            rows[rival] = (test.difference, *test.interval, test.p_value)
        except ValueError:
            rows[rival] = (accuracy[model] - accuracy[rival], math.nan, math.nan, math.nan)
    columns = ["difference", "low", "high", "p_value"]
    tests = pd.DataFrame(list(rows.values()), index=list(rows), columns=columns, dtype=float)
    adjusted = holm(tests["p_value"].fillna(1)) if rows else np.empty(0)
    return tests.assign(holm_p=np.where(tests["p_value"].isna(), math.nan, adjusted))


def verdict(trial: Trial, model: str = "ensemble") -> str:
    """One plain paragraph on how good `model` is, and whether it beats the others.

    Examples
    --------
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from btsvm.datasets import make_toy
    >>> from btsvm.study import run_folds
    >>> print(verdict(run_folds({"Bayes": GaussianNB()}, *make_toy()), "Bayes")[:44])
    The trial used 200 rows in 4 classes and 4×5
    """
    tests = rival_tests(trial, model)
    own = trial.summary().loc[model]
    counts = pd.Series(trial.y).value_counts().sort_index()
    guess = counts.max() / counts.sum()
    interval = f"95% interval {own['low']:.1%} to {own['high']:.1%}"
    standing = "clearly above" if own["low"] > guess else "not clearly above"
    if trial.fold_accuracy[model].nunique() == 1:
        interval = "the same in every fold, so these folds give no interval"
        standing = "above" if own["accuracy"] > guess + 1e-9 else "not above"
    sentences = [
        f"The trial used {len(trial.y):,} rows in {len(counts)} classes and "
        f"{trial.n_repeats}×{trial.n_splits} stratified folds.",
        f"The {model} model averaged {own['accuracy']:.1%} right ({interval}), with a pooled "
        f"macro F1 of {own['macro_f1']:.2f}.",
        f"That is {standing} the {guess:.1%} of always guessing the commonest class.",
        *_on_rivals(tests),
        *_on_rare_classes(counts, trial.n_splits),
    ]
    if len(trial.y) < 30:
        sentences.append("With fewer than 30 rows, treat all this as a first look.")
    return _Paragraph(" ".join(sentences))


def _on_rivals(tests: pd.DataFrame) -> list[str]:
    def gaps(rivals: pd.DataFrame) -> str:
        points = 100 * rivals["difference"].abs()
        return _joined([f"{name} (by {gap:.1f} points)" for name, gap in points.items()])

    clear, open_ = tests[tests["holm_p"] < _ALPHA], tests[tests["holm_p"] >= _ALPHA]
    findings = [
        f"{verb} {gaps(rivals)}"
        for verb, rivals in [
            ("beats", clear[clear["difference"] > 0]),
            ("loses to", clear[clear["difference"] < 0]),
        ]
        if len(rivals)
    ]
    if len(open_):
        findings.append(f"cannot be told apart from {_joined(list(open_.index), 'or')}")
    sentences = []
    if findings:
        method = "By corrected t tests at the 5% level, with Holm's adjustment"
        sentences.append(f"{method}, it {'; it '.join(findings)}.")
    if reach := open_[["low", "high"]].abs().to_numpy().max(initial=0):
        sentences.append(
            f"That does not make them equal: gaps of up to {100 * reach:.1f} points fit these rows."
        )
    if len(untested := tests[tests["holm_p"].isna()]):
        sentences.append(
            f"It differs from {gaps(untested)} by the same amount in every fold, so that test "
            "cannot be made."
        )
    return sentences


def _on_rare_classes(counts: pd.Series, n_splits: int) -> list[str]:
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


def _classes(names: list[Any]) -> str:
    return f"Class{'es' * (len(names) > 1)} {listed(names)}"


def _joined(parts: list[Any], word: str = "and") -> str:
    *first, last = map(str, parts)
    return f"{', '.join(first)} {word} {last}" if first else last


def save_results(
    trial: Trial,
    figure: "Figure",
    folder: str | os.PathLike[str] = "results",
    *,
    model: str = "ensemble",
) -> Path:
    """Save the tables, the figure and the verdict in a new folder, and return it.

    The new folder is run-1, run-2 and so on within `folder`, so nothing is overwritten. It holds
    figure.png, verdict.txt and tables.xlsx, whose sheets are the scores, the tests, and `model`'s
    classes and confusion matrix in the first repeat. No name in it can run as a formula.

    Examples
    --------
    >>> import tempfile
    >>> from matplotlib.figure import Figure
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from btsvm.datasets import make_toy
    >>> from btsvm.study import run_folds
    >>> trial = run_folds({"Bayes": GaussianNB()}, *make_toy())
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     [save_results(trial, Figure(), folder, model="Bayes").name for _ in range(2)]
    ['run-1', 'run-2']
    """
    paragraph, predicted = verdict(trial, model), trial.predictions[model][0]
    book = _workbook(
        {
            "scores": trial.summary().rename_axis("model"),
            "tests": rival_tests(trial, model).rename_axis(f"{model} minus"),
            "classes": metrics.per_class(trial.y, predicted).rename_axis("class"),
            "confusion": metrics.confusion(trial.y, predicted).rename_axis("true \\ predicted"),
        }
    )
    run = _new_run(Path(folder))
    book.save(run / "tables.xlsx")
    figure.savefig(run / "figure.png", dpi=200)
    (run / "verdict.txt").write_text(paragraph + "\n", encoding="utf-8")
    return run


def _workbook(tables: dict[str, pd.DataFrame]) -> openpyxl.Workbook:
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, table in tables.items():
        sheet = book.create_sheet(name)
        sheet.column_dimensions["A"].width = 22
        for row in [(table.index.name, *table.columns), *table.itertuples()]:
            sheet.append([_storable(value) for value in row])
        for cell in itertools.chain.from_iterable(sheet.rows):
            if isinstance(cell.value, str):
                cell.data_type = "s"  # openpyxl takes a leading = for a formula.
    return book


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        return ILLEGAL_CHARACTERS_RE.sub("\N{REPLACEMENT CHARACTER}", value)
    return None if pd.isna(value) else value


def _new_run(folder: Path) -> Path:
    taken = [path.name.removeprefix("run-") for path in folder.glob("run-*")]
    run = folder / f"run-{max((int(n) for n in taken if n.isdecimal()), default=0) + 1}"
    run.mkdir(parents=True)
    return run
