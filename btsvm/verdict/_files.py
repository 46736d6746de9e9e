"""Save a trial's evidence in a folder of its own."""

import io
import itertools
import os
import re
import shutil
from numbers import Integral
from pathlib import Path
from typing import Any

import openpyxl
import pandas as pd

from btsvm import metrics
from btsvm.study import Trial
from btsvm.verdict import _caveats, _paragraph, _report
from btsvm.verdict._evidence import Evidence
from btsvm.verdict._tests import by_rival

# What XML cannot hold, and an underscore that Excel would take for the start of such an escape.
_UNSTORABLE = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def save_results(
    trial: Trial,
    figure: Any = None,
    folder: str | os.PathLike[str] = "results",
    *,
    model: str | None = None,
    source: str | None = None,
    margin: float | None = None,
) -> Path:
    """Save a report, the tables, a figure and the verdict in a new folder, and return it.

    The new folder is run-1, run-2 and so on within `folder`, so nothing is overwritten. It holds
    report.html, figure.png, verdict.txt and tables.xlsx, whose sheets are the scores, the tests,
    and the classes and confusion matrix of the first repeat. No name in it can run as a formula.

    Parameters
    ----------
    trial, model, margin
        As in `verdict`.
    figure : Figure or Axes, optional
        By default, the scores with their intervals.
    folder : str or path
        It is made if need be.
    source : str, optional
        What the data is called. A table from `read_table` knows its file's name.

    Examples
    --------
    >>> import tempfile
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from btsvm.datasets import make_toy
    >>> from btsvm.study import run_folds
    >>> trial = run_folds({"Bayes": GaussianNB()}, *make_toy())
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     [save_results(trial, folder=folder).name for _ in range(2)]
    ['run-1', 'run-2']
    """
    # The one import against the grain. It is late, so that a verdict alone needs no matplotlib.
    from btsvm.plots._report import pictures

    if tuples := [name for name in trial.predictions if isinstance(name, tuple)]:
        raise ValueError(f"The name {tuples[0]} fits in no cell of a table. Name models with text.")
    found = Evidence(trial, model, margin, source)
    model, findings = found.model, _paragraph.findings(found)
    first = {name: trial.by_repeat(name)[0] for name in trial.predictions if model in (None, name)}
    tables = {
        "scores": found.summary.rename_axis("model"),
        "tests": by_rival(found.tests, model),
        "classes": _stacked(metrics.per_class, first, "class"),
        "confusion": _stacked(metrics.confusion, first, "true \\ predicted"),
    }
    if model is not None:
        tables["tests"].index.name = f"{model} minus"
    drawn = pictures(figure, tables["scores"], *_report.curves(trial))
    paragraph = " ".join(_caveats.on_doubts(trial) + findings)
    about = pd.DataFrame({"text": {"label": found.the_task or "unnamed", "verdict": paragraph}})
    files = {
        "report.html": _report.page(found, findings, tables, drawn).encode(errors="replace"),
        "tables.xlsx": _workbook(tables | {"about": about.rename_axis("about")}),
        "figure.png": drawn["scores"],
        "verdict.txt": f"{paragraph}\n".encode(errors="replace"),
    }
    run = _new_run(Path(folder).expanduser())
    try:
        for name, contents in files.items():
            (run / name).write_bytes(contents)
    except BaseException:
        shutil.rmtree(run)
        raise
    return run


def _stacked(measure: Any, answers: dict[str, tuple], axis: str) -> pd.DataFrame:
    """One model's table, or those of all the models one below another."""
    tables = {name: measure(*labels).rename_axis(axis) for name, labels in answers.items()}
    if len(tables) == 1:
        return next(iter(tables.values()))
    stack = pd.concat(tables, names=["model"])
    return stack.fillna(0).astype(int) if measure is metrics.confusion else stack


def _workbook(tables: dict[str, pd.DataFrame]) -> bytes:
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, table in tables.items():
        sheet = book.create_sheet(name)
        sheet.column_dimensions["A"].width = 22
        for row in _report.rows_of(table):
            sheet.append([_storable(value) for value in row])
        for cell in itertools.chain.from_iterable(sheet.rows):
            if isinstance(cell.value, str):
                cell.data_type = "s"  # openpyxl takes a leading = for a formula.
    book.save(file)
    return file.getvalue()


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        return _UNSTORABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
    if isinstance(value, Integral) and abs(int(value)) >= 10**11:
        return str(value)  # A spreadsheet shows only 11 digits of a number, and keeps 15.
    return None if pd.isna(value) else value


def _new_run(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    taken = [path.name.removeprefix("run-") for path in folder.glob("run-*")]
    number = max((int(n) for n in taken if n.isdecimal()), default=0)
    while True:
        number += 1
        try:
            (run := folder / f"run-{number}").mkdir()
        except FileExistsError:
            continue  # Another save took this number a moment ago.
        return run
