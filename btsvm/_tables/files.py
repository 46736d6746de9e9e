"""From the bytes of a text file or a workbook to rows of cells, all of them strings."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any
from xml.etree.ElementTree import ParseError

import chardet
import openpyxl

from btsvm._utils.wording import listed, named

MAX_BYTES, MAX_COLUMNS = 100_000_000, 2000

# The rows that hold anything, by their number in the file.
Rows = dict[int, list[str]]


def check_size(n_bytes: int, what: str = "The file") -> None:
    if n_bytes > MAX_BYTES:
        raise ValueError(
            f"{what} has {n_bytes / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:,.0f} MB. "
            "Save a sample of its rows."
        )


def decode(data: bytes, encoding: str | None, notes: list[str]) -> str:
    era = chardet.EncodingEra.MODERN_WEB
    used = encoding or chardet.detect(data, encoding_era=era, max_bytes=len(data))["encoding"]
    if used is None:
        raise ValueError("The file is neither text nor an .xlsx workbook. Save it as CSV or .xlsx.")
    try:
        text = data.decode(used)
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"The file cannot be read as {used}: {error}. Give encoding=.") from None
    if not (encoding or text.isascii() or used.lower().startswith("utf")):
        words = re.findall(r"[A-Za-z]{0,20}[^\x00-\x7f]\w{0,20}", text[:100_000])
        notes.append(
            f"The file is not UTF-8, so its encoding is a guess: {used}. If words such as "
            f"{listed(list(dict.fromkeys(words))[:3])} look wrong, give encoding='cp1252', 'gbk' "
            "or whichever it is."
        )
    return text.removeprefix("\ufeff")


def text_rows(text: str, separator: str | None, notes: list[str]) -> tuple[Rows, str]:
    if re.match(r'\s*(\[\s*)?\{\s*"|\s*<(\?xml|!doctype|html|table)', text, re.IGNORECASE):
        raise ValueError("The file is JSON, XML or HTML. Save the table as CSV or .xlsx.")
    lines = io.StringIO(text, newline=None).readlines()
    if declared := re.match(r'"?sep=(.)"?\s', text[:10] + "\n", re.IGNORECASE):
        separator, lines[0] = separator or declared[1], "\n"
    separator = separator or _separator([line for line in lines[:500] if line.strip()])
    reader, rows, number, wrapped = _reader(lines, separator), {}, 1, []
    try:
        for cells in reader:
            if any(cells := _tidy(cells)):
                rows[number] = cells
            if reader.line_num > number:
                wrapped.append(number)
                if "".join(lines[number - 1 : reader.line_num]).count('"') % 2:
                    raise csv.Error("a quotation mark is never closed")
            number = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"Row {number} cannot be read: {error}. Check its quotes.") from None
    if wrapped:
        notes.append(f"Quoted text runs over several lines, in {named('row', wrapped)}.")
    return rows, separator


def _reader(lines: Iterable[str], separator: str) -> Any:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(lines: list[str]) -> str:
    """The mark that cuts most lines into the same number of cells.

    `csv.Sniffer` is no help here: titles and decimal commas both mislead it.
    """

    def agreeing(mark: str) -> int:
        widths = Counter(len(next(_reader([line[:100_000]], mark))) for line in lines)
        return max((count for width, count in widths.items() if width > 1), default=0)

    fit = {mark: agreeing(mark) for mark in "\t;|, "}
    plausible = [mark for mark in fit if 2 * fit[mark] >= max(fit.values())]
    if not re.search(r"(?<!\d),|,(?!\d)|,\d+[,.]", "".join(lines[len(lines) // 2 :])):
        plausible = [mark for mark in plausible if mark != ","] or plausible  # decimal commas
    return max(plausible, key=lambda mark: (mark != " ", fit[mark]))


def _tidy(cells: list[str]) -> list[str]:
    if any(cells[MAX_COLUMNS:]):
        raise ValueError(f"The table has {len(cells):,} columns, and the limit is {MAX_COLUMNS:,}.")
    return [unicodedata.normalize("NFC", cell).strip("\0\u200b\ufeff").strip() for cell in cells]


def workbook_rows(data: bytes, sheet: str | None, notes: list[str]) -> Rows:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(sum(part.file_size for part in archive.infolist()), "Unpacked, the workbook")
        # openpyxl warns of styles and extensions that it skips. None of them holds a value.
        with warnings.catch_warnings(action="ignore"):
            return _chosen_sheet(data, sheet, notes)
    except (zipfile.BadZipFile, KeyError, OSError, ParseError):
        raise ValueError(
            "The file is a damaged workbook, or another kind of archive. Save it as CSV or .xlsx."
        ) from None


def _chosen_sheet(data: bytes, sheet: str | None, notes: list[str]) -> Rows:
    values, formulas = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=stored)
        for stored in (True, False)
    )
    names = [page.title for page in values.worksheets]
    if sheet is not None and sheet not in names:
        raise ValueError(f"No sheet is named {sheet!r}. There are {listed(names, 30)}.")
    shown = [name for name in names if values[name].sheet_state == "visible"] or names
    found = {name: _sheet_rows(values[name]) for name in ([sheet] if sheet else shown)}
    name = max(found, key=lambda name: sum(len(cells) - 1 for cells, _ in found[name].values()))
    if others := [other for other in found if other != name and found[other]]:
        notes.append(
            f"Read the largest sheet, {name!r}, and not {listed(others)}. Give sheet= for another."
        )
    _check_formulas(formulas[name], {n: gaps for n, (_, gaps) in found[name].items() if gaps})
    rows = {number: cells for number, (cells, _) in found[name].items() if cells}
    width = max(map(len, rows.values()), default=0)
    return {number: cells + [""] * (width - len(cells)) for number, cells in rows.items()}


def _numbered(page: Any) -> Iterator[tuple[int, Any]]:
    page.reset_dimensions()  # Some programs record the wrong size, which would cut rows off.
    return enumerate(page.iter_rows(), 1)


def _sheet_rows(page: Any) -> dict[int, tuple[list[str], list[int]]]:
    """Each row's cells, and the places where a formula might lack its value."""
    rows = {}
    for number, row in _numbered(page):
        cells = _tidy([_as_text(cell.value) for cell in row])
        while cells and not cells[-1]:
            cells.pop()
        gaps = [i for i, cell in enumerate(row) if cell.value is None and cell.data_type == "n"]
        if cells:
            rows[number] = cells, gaps
    return rows


def _check_formulas(page: Any, gaps: dict[int, list[int]]) -> None:
    for number, row in islice(_numbered(page), max(gaps, default=0)):
        for place in gaps.get(number, []):
            if row[place].data_type == "f":
                raise ValueError(
                    f"Cell {row[place].coordinate} holds a formula with no stored value. "
                    "Open the workbook in a spreadsheet program and save it again."
                )


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # A fourth decimal keeps a stored 1.234 from ever passing for 1234.
        return re.sub(r"^-?[1-9]\d{0,2}\.\d{3}$", r"\g<0>0", repr(value)).removesuffix(".0")
    return "" if value is None else str(value)
