"""Choose a file, its label column, the folds and the measure, and see what was read."""

import hashlib
import html
import itertools
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

import ipywidgets
import pandas as pd

from btsvm._tables.reader import LabelNeeded, Table, contents, parse
from btsvm._utils.origin import Origin, origin_of
from btsvm._utils.wording import listed
from btsvm.study import Trial
from btsvm.study._measures import MEASURES
from btsvm.study._trial import record_of
from btsvm.widgets import _display
from btsvm.widgets._controls import labelled

_HINT = _display.hint(
    "Run the notebook to choose your own file.",
    widget_class="btsvm-picker",
    hint_class="btsvm-picker-hint",
    css=".btsvm-picker .widget-html-content { font-size: 15px; line-height: 1.35; }",
)

# Jupyter drops a larger message before the kernel sees it, so this can only be said in advance.
_UPLOAD_LIMIT = (
    "<small>An upload is kept beside this notebook. One over 10 MB never arrives: drag it into "
    "JupyterLab's file list, and type its name.</small>"
)
_MENUS = {
    "target": "label column",
    "groups": "group column",
    "time": "date column",
    "scoring": "measure",
    "pos_label": "about class",
    "leave_out": "leave out",
}


class _NothingToAnalyse(ValueError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, which would only hide the sentence."""
        return [str(self)]


@dataclass
class _Choice:
    path: str
    menus: dict[str, Any] = field(default_factory=lambda: dict.fromkeys(_MENUS))
    in_code: dict[str, Any] = field(default_factory=lambda: dict.fromkeys(_MENUS))


class TablePicker:
    """Type a path or upload a file, pick its columns, and see what `read_table` makes of it.

    The choice lasts as long as the kernel: made again with the same `path`, a picker opens where
    the last one was left. So running its cell again, or the whole page, loses nothing.

    Parameters
    ----------
    path, target
        The file to open with, and its label column, which by default is the last.
    groups, time, scoring, pos_label : optional
        What the other menus open with, as `btsvm.study.run_folds` takes them.
    leave_out : list of str, optional
        Columns to do without: a leak, or dates whose order does not matter.
    **options
        Those of `btsvm.datasets.read_table`, such as ``decimal=","``. They apply to uploads too.

    Attributes
    ----------
    controls : dict
        The `path` box, the `upload` button, and a menu for each argument from `target` on.
    report : str
        What was read, or why nothing was.

    Examples
    --------
    >>> print(TablePicker("nowhere.csv").report)
    nowhere.csv was not read. No such file or directory.
    """

    _choices: ClassVar[dict[str, _Choice]] = {}

    def __init__(
        self,
        path: str | os.PathLike[str],
        target: str | None = None,
        *,
        groups: str | None = None,
        time: str | None = None,
        scoring: str | None = None,
        pos_label: Any = None,
        leave_out: Sequence[str] | None = None,
        **options: Any,
    ) -> None:
        self._choice = choice = self._choices.setdefault(os.fspath(path), _Choice(os.fspath(path)))
        given = dict(
            zip(_MENUS, [target, groups, time, scoring, pos_label, leave_out], strict=True)
        )
        choice.menus |= {name: to for name, to in given.items() if to != choice.in_code[name]}
        choice.in_code = given
        self._keep = pd.Series(options.pop("keep", []), dtype=object).tolist()
        self._options = options
        self._table: Table | None = None
        self._data: tuple[pd.DataFrame, pd.Series] | None = None
        self._stills: list[Any] = []
        self._filling, self._digest, self.report = False, "", ""
        self.controls: dict[str, Any] = {
            "path": ipywidgets.Text(
                choice.path,
                placeholder="type a path, then press Enter",
                continuous_update=False,
                **labelled("file"),
            ),
            "upload": ipywidgets.FileUpload(description="or upload", layout={"width": "auto"}),
            **{name: ipywidgets.Dropdown(**labelled(label)) for name, label in _MENUS.items()},
        }
        self.controls["leave_out"] = ipywidgets.SelectMultiple(rows=3, **labelled("leave out"))
        self._view = ipywidgets.HTML()
        panel = ipywidgets.GridBox(
            list(self.controls.values()),
            layout={"grid_template_columns": "repeat(4, minmax(0, 1fr))", "grid_gap": "0 10px"},
        )
        self._box = ipywidgets.VBox(
            [panel, ipywidgets.HTML(_UPLOAD_LIMIT), self._view], layout={"max_width": "1000px"}
        )
        self._box.add_class("btsvm-picker")
        self._read()
        for control in self.controls.values():
            control.observe(self._on_change, names="value")
        # Enter on an unchanged path changes no value, and still has to read the file afresh.
        self.controls["path"].on_msg(lambda _, message, __: self._on_enter(message))

    def data(self, *, file_rows: bool = False) -> tuple[pd.DataFrame, pd.Series]:
        """The features and labels now chosen, or a ValueError if that file could not be read.

        X includes the group or date column. With `file_rows`, the index is the file's row numbers.
        """
        if self._data is None:
            raise _NothingToAnalyse(self.report)
        X, y = (part.copy() if file_rows else part.reset_index(drop=True) for part in self._data)
        return X, y

    @property
    def folds(self) -> dict[str, Any]:
        """The chosen `groups` and `time`, as arguments for `run_folds`, `audit` or an explorer."""
        return {name: self.controls[name].value for name in ("groups", "time")}

    @property
    def measure(self) -> dict[str, Any]:
        """The chosen `scoring` and `pos_label`, as arguments for `run_folds`."""
        return {name: self.controls[name].value for name in ("scoring", "pos_label")}

    def check(self, made: pd.DataFrame | Trial) -> None:
        """Stop with one sentence unless a table or trial comes from what the picker shows now."""
        if self._data is None:
            raise _NothingToAnalyse(self.report)
        record = record_of(made) if isinstance(made, Trial) else None
        origin = record.origin if record else origin_of(made)
        if origin.get("reading") != origin_of(self._data[0])["reading"]:
            raise _NothingToAnalyse(
                "The file or a menu has changed: run the cells below the picker again, in order."
            )

    def _on_change(self, change: Any) -> None:
        name = next(name for name, one in self.controls.items() if one is change["owner"])
        if self._filling:
            return
        if name == "path":
            # "Copy as path" on Windows adds the quotes.
            self._open(change["new"].strip().strip('"') or self._choice.path)
        elif name == "upload":
            for file in change["new"]:
                self._receive(file["name"], bytes(file["content"]))
        else:
            # Folds follow groups or time, and a new label has other classes and other features.
            undone = {
                "groups": ["time"],
                "time": ["groups"],
                "target": ["groups", "time", "pos_label"],
            }
            if change["new"] is not None:
                self._choice.menus |= dict.fromkeys(undone.get(name, []))
            self._choice.menus[name] = change["new"]
            self._split()

    def _on_enter(self, message: dict[str, Any]) -> None:
        if message.get("event") == "submit":
            self._read()

    def _receive(self, name: str, data: bytes) -> None:
        # Emptied, so that the same file can be uploaded again.
        self.controls["upload"].value = ()
        try:
            self._open(_kept(name, data))
        except OSError as error:
            self._table = None
            self._say(f"{name} could not be kept in this folder. {error.strerror}.")

    def _open(self, path: str) -> None:
        if path != self._choice.path:
            self._choice.path, self._choice.menus = path, dict.fromkeys(_MENUS)
        self._read()

    def _read(self) -> None:
        self._table = None
        self._say(f"Reading {self._choice.path}… If you interrupt this, run the cell again.")
        try:
            data = contents(self._choice.path)
            self._digest = hashlib.sha256(data).hexdigest()
            self._table = parse(data, **self._options)
        except (OSError, ValueError) as error:
            cause = f"{error.strerror}." if isinstance(error, OSError) else error
            self._say(f"{self._choice.path} was not read. {cause}")
        self._split()

    def _split(self) -> None:
        path, menus = self._choice.path, self._choice.menus
        self._fill(menus["target"], [])
        if self._table is None:
            return
        self._say(f"Reading {path}… If you interrupt this, run the cell again.")
        ties = [menus[name] for name in ("groups", "time") if menus[name] is not None]
        try:
            if unknown := set(menus["leave_out"] or ()) - set(self._table.cells):
                raise ValueError(f"leave_out names {listed(unknown)}, which is not a column.")
            X, y, notes = self._table.split(menus["target"], [*self._keep, *ties])
        except LabelNeeded:
            self._say(f"Which column of {path} is the label? Choose it from the menu.")
            return
        except ValueError as error:
            self._say(f"{path} was not read. {error}")
            return
        counts = y.value_counts().sort_index().sort_values(ascending=False, kind="stable")
        self._fill(y.name, counts.index.tolist()[::-1])
        for name in ("scoring", "pos_label"):
            if menus[name] not in (None, self.controls[name].value) and self.controls[name].options:
                self._say(f"{path} was not read. The menu has no {name} {menus[name]!r}.")
                return
        classes = ", ".join(f"{label}: {count:,}" for label, count in counts.head(12).items())
        unwanted = [name for name in self.controls["leave_out"].value if name not in ties]
        X = X.drop(columns=unwanted, errors="ignore")
        if (features := X.drop(columns=ties)).empty:
            self._say(f"No column of {path} is left to predict {y.name} from.")
            return
        if unwanted:
            notes.insert(0, f"Left out {listed(unwanted, 20)}, as you asked.")
        self._say(
            f"{path}: {len(X):,} rows, {features.shape[1]:,} "
            f"feature{'s' * (features.shape[1] > 1)}, "
            f"and {len(counts)} classes of {y.name} ({classes}{', …' * (len(counts) > 12)}).",
            [f"Folds follow column {name!r}, which is no feature." for name in ties] + notes,
            _describe(features),
        )
        reading = [self._digest, path, self._options, *(self.controls[n].value for n in _MENUS)]
        left_out = origin_of(X).get("left_out", {})
        X.attrs["btsvm"] = Origin(
            source=Path(path).name,
            reading=repr(reading),
            left_out={name: left_out[name] for name in left_out if name not in unwanted},
        )
        self._data = X, y

    def _fill(self, target: Any, classes: list[Any]) -> None:
        """Make the controls show the choice. The rarest class is the first."""
        names, menus = [] if self._table is None else list(self._table.cells), self._choice.menus
        others = [("none", None), *((name, name) for name in names if name != target)]
        # The lesson's SVM gives no chances, so the measures that need them are left to code.
        measures = [(one.words, name) for name, one in MEASURES.items() if one.highest > 0]
        measure = MEASURES.get(menus["scoring"], MEASURES["accuracy"])
        classes = [(str(label), label) for label in classes if measure.about_one_class]
        lists: dict[str, list] = {
            "groups": others,
            "time": others,
            "scoring": measures,
            "pos_label": classes,
        }
        self._filling = True
        try:
            self.controls["path"].value = self._choice.path
            self.controls["target"].options = names
            self.controls["target"].value = str(target) if str(target) in names else None
            for name, options in lists.items():
                control, values = self.controls[name], [value for _, value in options]
                control.options, control.disabled = options, not options
                if options:
                    control.index = values.index(menus[name]) if menus[name] in values else 0
            self.controls["leave_out"].options = rest = [name for _, name in others[1:]]
            self.controls["leave_out"].value = [n for n in rest if n in (menus["leave_out"] or ())]
        finally:
            self._filling = False

    def _say(self, headline: str, notes: list[str] | None = None, table: str = "") -> None:
        """Show a report. The data of the last one goes with it, so that it is never stale."""
        self._data = None
        self.report = "\n".join([headline, *(notes or [])])
        items = "".join(f"<li>{html.escape(note)}</li>" for note in notes or [])
        self._view.value = (
            '<div class="tex2jax_ignore mathjax_ignore" tabindex="0" '
            'style="max-height:440px;overflow:auto">'
            f"<p><b>{html.escape(headline)}</b></p><ul>{items}</ul>{table}</div>"
        )
        # The still copy is what a saved page shows, so it follows the live one.
        for still in self._stills:
            still.update(self._still, raw=True)

    @property
    def _still(self) -> dict[str, str]:
        return {"text/html": self._view.value, "text/plain": self.report}

    def _ipython_display_(self) -> None:
        self._stills.append(_display.show(self._still, self._box, _HINT))


def _kept(name: str, data: bytes) -> str:
    """Save an upload in the working folder, under a name that no other contents have."""
    wanted = Path(Path(name).name)
    for number in itertools.count(1):
        path = wanted if number == 1 else wanted.with_stem(f"{wanted.stem} ({number})")
        if not os.path.lexists(path):
            with path.open("xb") as file:
                file.write(data)
        if path.is_file() and path.read_bytes() == data:
            break
    return str(path)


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
