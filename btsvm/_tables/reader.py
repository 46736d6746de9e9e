"""Read the user's own table."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from btsvm._tables import files as _files
from btsvm._tables.columns import features
from btsvm._tables.labels import labels
from btsvm._tables.layout import find_table
from btsvm._utils.arguments import check_option
from btsvm._utils.wording import listed


def read_table(
    path: str | os.PathLike[str],
    target: str | None = None,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> tuple[pd.DataFrame, pd.Series]:
    """Read features and labels from CSV, TSV, space-separated text or an .xlsx workbook.

    Titles, totals, identifiers, dates and rows with no label are left out. Whatever is left out or
    doubtful gets a warning that names it. The keyword arguments are needed only when a warning or
    an error asks for one.

    Parameters
    ----------
    path : str or path
        The file: at most 100 MB (unpacked, for a workbook), 2,000 columns and 200 classes.
    target : str, optional
        The name of the label column. By default it is the last.
    sheet : str, optional
        The sheet of a workbook. By default it is the largest.
    header : bool, optional
        Whether the table's first row names the columns. If not, they are "column 1" and so on.
    separator : str, optional
        The character between cells. A space stands for any run of spaces and tabs.
    decimal : {".", ","}, optional
        The decimal mark. The other one then marks thousands.
    encoding : str, optional
        The encoding of a text file, such as "cp1252" or "gbk".

    Returns
    -------
    X : DataFrame
        Columns of numbers or of text, with NaN where a value is missing.
    y : Series
        The labels as typed: text, or integers if every one is a plain integer.

    Raises
    ------
    ValueError
        If the file cannot be read safely. The message names the cause.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "leaves.csv")
    ...     _ = path.write_text("tree;length\\noak;7,5\\nash;?\\noak;6,25\\nash;4,0\\n")
    ...     X, y = read_table(path, target="tree")
    >>> X["length"].tolist(), y.tolist()
    ([7.5, nan, 6.25, 4.0], ['oak', 'ash', 'oak', 'ash'])
    """
    table = parse(
        contents(path),
        sheet=sheet,
        header=header,
        separator=separator,
        decimal=decimal,
        encoding=encoding,
    )
    X, y, notes = table.split(target)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return X, y


@dataclass
class Table:
    """A file's cells as strings, before a label column is chosen."""

    cells: pd.DataFrame
    separator: str
    decimal: str | None
    notes: list[str]

    def split(self, target: str | None) -> tuple[pd.DataFrame, pd.Series, list[str]]:
        names, notes = list(self.cells), list(self.notes)
        advice = f"The columns are {listed(names, 40)}."
        if target is not None and str(target) not in names:
            raise ValueError(f"No column is named {target!r}. {advice}")
        label = names[-1] if target is None else str(target)
        y = labels(self.cells[label], f"Choose another as target. {advice}", notes)
        X = features(self.cells.drop(columns=label), y.index, self.decimal, self.separator, notes)
        if not (X.nunique(dropna=False) > 1).any():
            raise ValueError(" ".join([f"No feature is left to predict {label!r} from.", *notes]))
        notes += [
            f"Column {name!r}: kept, though it matches the label exactly and may give it away."
            for name in X
            if len(y) >= 5 * y.nunique() and (X[name].factorize()[0] == y.factorize()[0]).all()
        ]
        return X.reset_index(drop=True), y.reset_index(drop=True), notes


def contents(path: str | os.PathLike[str]) -> bytes:
    file = Path(path).expanduser()
    if file.is_dir():
        raise ValueError(f"{str(path)!r} is a folder, not a file.")
    _files.check_size(file.stat().st_size)
    return file.read_bytes()


def parse(
    data: bytes,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Table:
    check_option("decimal", decimal, [None, ".", ","])
    if not isinstance(header, bool | None):
        raise ValueError(f"header must be True, False or None, not {header!r}.")
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise ValueError(f"separator must be one character, such as ';', not {separator!r}.")
    _files.check_size(len(data))
    if not data.strip():
        raise ValueError("The file is empty.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(
            "The file is an old .xls workbook, or has a password. Save it as CSV or plain .xlsx."
        )
    notes: list[str] = []
    if data.startswith(b"PK\x03\x04"):
        rows, separator = _files.workbook_rows(data, sheet, notes), ""
    else:
        rows, separator = _files.text_rows(_files.decode(data, encoding, notes), separator, notes)
    return Table(find_table(rows, header, notes), separator, decimal, notes)
