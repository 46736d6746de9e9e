"""Choose a file and its label column, and see what was read."""

import html
import os
from dataclasses import dataclass
from typing import Any, ClassVar

import ipywidgets
import pandas as pd

from btsvm._tables.reader import Table, contents, parse
from btsvm._utils.wording import listed
from btsvm.widgets import _display
from btsvm.widgets.explorer import _labelled

_HINT = _display.hint(
    "Run the notebook to choose your own file.",
    widget_class="btsvm-picker",
    hint_class="btsvm-picker-hint",
    css=".btsvm-picker .widget-html-content { font-size: 15px; line-height: 1.35; }",
)

# Jupyter drops a larger message before the kernel sees it, so this can only be said in advance.
_UPLOAD_LIMIT = (
    "<small>An upload over 10 MB never arrives. Drag such a file into JupyterLab's file list, "
    "and type its name.</small>"
)


@dataclass
class _Choice:
    source: str
    upload: bytes | None = None
    target: str | None = None
    target_in_code: str | None = None


class TablePicker:
    """Type a path or upload a file, pick its label column, and see what `read_table` makes of it.

    The choice lasts as long as the kernel: made again with the same `path`, a picker opens where
    the last one was left. So running its cell again, or the whole page, loses nothing.

    Parameters
    ----------
    path, target
        The file to open with, and its label column, which by default is the last.
    **options
        Those of `btsvm.datasets.read_table`, such as ``decimal=","``. They apply to uploads too.

    Attributes
    ----------
    controls : dict
        The `path` box, the `upload` button and the `target` menu.
    report : str
        What was read, or why nothing was.

    Examples
    --------
    >>> print(TablePicker("nowhere.csv").report)
    nowhere.csv was not read. No such file or directory.
    """

    _choices: ClassVar[dict[str, _Choice]] = {}

    def __init__(
        self, path: str | os.PathLike[str], target: str | None = None, **options: Any
    ) -> None:
        self._choice = choice = self._choices.setdefault(os.fspath(path), _Choice(os.fspath(path)))
        if target != choice.target_in_code:
            choice.target = choice.target_in_code = target
        self._options = options
        self._table: Table | None = None
        self._data: tuple[pd.DataFrame, pd.Series] | None = None
        self._filling = False
        self.report = ""
        self.controls: dict[str, Any] = {
            "path": ipywidgets.Text(
                choice.source if choice.upload is None else "",
                placeholder="type a path, then press Enter",
                continuous_update=False,
                **_labelled("file"),
            ),
            "upload": ipywidgets.FileUpload(description="or upload", layout={"width": "auto"}),
            "target": ipywidgets.Dropdown(**_labelled("label column")),
        }
        self._view = ipywidgets.HTML()
        panel = ipywidgets.GridBox(
            list(self.controls.values()),
            layout={"grid_template_columns": "repeat(3, minmax(0, 1fr))", "grid_gap": "0 14px"},
        )
        self._box = ipywidgets.VBox(
            [panel, ipywidgets.HTML(_UPLOAD_LIMIT), self._view], layout={"max_width": "900px"}
        )
        self._box.add_class("btsvm-picker")
        self._read()
        handlers = [self._on_path, self._on_upload, self._on_target]
        for control, handler in zip(self.controls.values(), handlers, strict=True):
            control.observe(handler, names="value")

    def data(self) -> tuple[pd.DataFrame, pd.Series]:
        """The features and labels now chosen, or a ValueError if that file could not be read."""
        if self._data is None:
            raise ValueError(self.report)
        X, y = self._data
        return X.copy(), y.copy()

    def _on_path(self, change: Any) -> None:
        # "Copy as path" on Windows adds the quotes.
        if path := change["new"].strip().strip('"'):
            self._open(path, None)

    def _on_upload(self, change: Any) -> None:
        for file in change["new"]:
            self.controls["path"].value = ""
            self._open(file["name"], bytes(file["content"]))

    def _on_target(self, change: Any) -> None:
        if not self._filling:
            self._choice.target = change["new"]
            self._split()

    def _open(self, source: str, upload: bytes | None) -> None:
        self._choice.source, self._choice.upload, self._choice.target = source, upload, None
        self._read()

    def _read(self) -> None:
        choice, self._table = self._choice, None
        self._say(f"Reading {choice.source}… A large file can take a minute.")
        try:
            data = contents(choice.source) if choice.upload is None else choice.upload
            self._table = parse(data, **self._options)
        except (OSError, ValueError) as error:
            self._refuse(error)
        names = [] if self._table is None else list(self._table.cells)
        target = next(reversed(names), None) if choice.target is None else str(choice.target)
        self._filling = True
        self.controls["target"].options = names
        self.controls["target"].value = target if target in names else None
        self._filling = False
        self._split()

    def _split(self) -> None:
        if self._table is None:
            return
        self._say(f"Reading {self._choice.source}… A large file can take a minute.")
        try:
            X, y, notes = self._table.split(self._choice.target)
        except ValueError as error:
            self._refuse(error)
            return
        counts = y.value_counts().sort_index().sort_values(ascending=False, kind="stable")
        classes = ", ".join(f"{label}: {count:,}" for label, count in counts.head(12).items())
        self._say(
            f"{self._choice.source}: {len(X):,} rows, {X.shape[1]:,} "
            f"feature{'s' * (X.shape[1] > 1)}, "
            f"and {len(counts)} classes of {y.name} ({classes}{', …' * (len(counts) > 12)}).",
            notes,
            _describe(X),
        )
        self._data = X, y

    def _refuse(self, error: Exception) -> None:
        cause = f"{error.strerror}." if isinstance(error, OSError) else error
        self._say(f"{self._choice.source} was not read. {cause}")

    def _say(self, headline: str, notes: list[str] | None = None, table: str = "") -> None:
        """Show a report. The data of the last one goes with it, so that it is never stale."""
        self._data = None
        self.report = "\n".join([headline, *(notes or [])])
        items = "".join(f"<li>{html.escape(note)}</li>" for note in notes or [])
        self._view.value = (
            '<div class="tex2jax_ignore mathjax_ignore" style="max-height:480px;overflow:auto">'
            f"<p><b>{html.escape(headline)}</b></p><ul>{items}</ul>{table}</div>"
        )

    def _ipython_display_(self) -> None:
        _display.show({"text/html": self._view.value, "text/plain": self.report}, self._box, _HINT)


def _describe(X: pd.DataFrame) -> str:
    """An HTML table of each feature's kind, gaps and values."""

    def line(tag: str, *cells: object) -> str:
        style = "text-align:left;padding:1px 20px 1px 0"
        return "".join(f'<{tag} style="{style}">{html.escape(str(c))}</{tag}>' for c in cells)

    lines = [line("th", "feature", "kind", "missing", "values")]
    for name, column in X.items():
        if pd.api.types.is_numeric_dtype(column):
            kind, values = "number", f"{column.min():g} to {column.max():g}"
        else:
            kind, values = "category", listed(column.dropna().unique())
        lines.append(line("td", name, kind, f"{column.isna().sum():,}", values))
    return "<table>" + "".join(f"<tr>{cells}</tr>" for cells in lines) + "</table>"
