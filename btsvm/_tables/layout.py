"""Find the table among a file's rows: below its titles, above its totals, under its header."""

import re
from collections import Counter
from itertools import islice, pairwise
from statistics import median

import pandas as pd

from btsvm._tables.files import Rows
from btsvm._tables.numbers import is_gap, is_number, split_unit
from btsvm._utils.wording import listed, named

_TOTAL = re.compile(
    r"((grand |sub-?)?totals?|sum|mean|average|summe|gesamt|合计|总计|小计|平均值?)[:：]?", re.I
)


def find_table(rows: Rows, header: bool | None, notes: list[str]) -> pd.DataFrame:
    """The cells as strings, under their column names, indexed by row number in the file."""
    if not rows:
        raise ValueError("The file is empty.")
    widths = Counter(len(cells) for cells in rows.values() if len(cells) > 1)
    if not widths:
        raise ValueError(
            "The file has one column, and a table needs a label and a feature. If something "
            "other than , ; | tab or space divides its cells, give separator=."
        )
    width = widths.most_common(1)[0][0]
    body = _without_margins(rows, width)
    names = _take_header(body, header, notes)
    if not body:
        raise ValueError("The file has a header but no rows of data.")
    heading = None if names is None else rows[names]
    for number in _totals(body) + [n for n, cells in body.items() if cells == heading]:
        body.pop(number, None)
    if others := [number for number in rows if number not in body and number != names]:
        texts = [" ".join(filter(None, rows[number])) for number in others]
        notes.append(f"Left out {named('row', others)}, not part of the data: {listed(texts)}.")
    table = _rectangle(body, width)
    if heading is None:
        table = table.loc[:, (table != "").any()]
        return table.set_axis([f"column {i + 1}" for i in range(table.shape[1])], axis=1)
    return _with_names(table, heading, notes)


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _without_margins(rows: Rows, width: int) -> Rows:
    """The rows from the header or first record to the last record, comments aside."""
    full = median(_filled(cells) for cells in rows.values() if len(cells) == width)

    def is_title(cells: list[str]) -> bool:
        sparse = _filled(cells) <= max(1, full / 2) and not is_number(next(filter(None, cells)))
        return sparse or len(cells) < max(2, width - 1)

    def is_footer(cells: list[str]) -> bool:
        alone = _filled(cells) == 1 and full > 2
        return alone or (len(cells) != width and not any(map(is_number, cells[:2])))

    body = {n: cells for n, cells in rows.items() if len(cells) == width or cells[0][:1] != "#"}
    for number in list(body)[:-1]:
        if not is_title(body[number]):
            break
        del body[number]
    while len(body) > 1 and is_footer(body[next(reversed(body))]):
        body.popitem()
    return body


def _take_header(body: Rows, header: bool | None, notes: list[str]) -> int | None:
    """Remove the header from `body`, with any rows of units or groups, and return its number."""
    if header is False:
        return None
    top = list(islice(body.items(), 1000))
    wordy: list[int] = []
    for place, (_, cells) in enumerate(top[: min(10, len(top) - 1)]):
        signs = _signs(cells, [row for _, row in top[place + 1 :]])
        if not signs["word"] or signs["familiar"]:
            break
        if not signs["number"]:
            wordy = [number for number, _ in top[: place + 1]]
    if wordy:
        names = max(
            wordy, key=lambda number: len({c for c in body[number] if c and not is_number(c)})
        )
        for number in wordy:
            del body[number]
        return names
    number, cells = top[0]
    signs = _signs(cells, [row for _, row in top[1:]])
    if header or _reads_as_names(cells, signs):
        if not header and (signs["number"] or signs["familiar"]):
            notes.append(
                f"Took row {number} as the header: {listed(cells)}. If it is data, give "
                "header=False."
            )
        del body[number]
        return number
    notes.append(
        f"Found no header, so the columns are numbered. If row {number} is one "
        f"({listed(cells)}), give header=True."
    )
    return None


def _signs(cells: list[str], below: list[list[str]]) -> Counter[str]:
    """Count how the cells of one row compare with the columns beneath them."""
    signs: Counter[str] = Counter()
    below = [row for row in below if row != cells]  # Joined files repeat their header.
    for place, cell in enumerate(cells):
        column = [row[place] for row in below if place < len(row) and not is_gap(row[place])]
        if is_gap(cell) or not column:
            continue
        if 2 * sum(is_number(split_unit(value)[0]) for value in column[:40]) > len(column[:40]):
            word = "familiar" if cell in column else "word"
            signs["number" if is_number(split_unit(cell)[0]) else word] += 1
        elif len(set(column)) < len(column) or cell in column:
            signs["familiar" if cell in column else "new"] += 1
    return signs


def _reads_as_names(cells: list[str], signs: Counter[str]) -> bool:
    if not signs["number"]:
        return signs["word"] + signs["new"] >= signs["familiar"]
    if signs["familiar"]:
        return False
    # Numbers can be names too: years, wavelengths, or 0, 1, 2.
    numbers = [float(cell) for cell in cells if re.fullmatch(r"\d+(\.\d+)?", cell)]
    steps = {round(after - before, 6) for before, after in pairwise(numbers)}
    even = len(steps) == 1 and steps != {0}
    return bool(signs["word"] or (even and (signs["new"] or numbers[:4] == [0, 1, 2, 3])))


def _totals(body: Rows) -> list[int]:
    """Last rows that open with a word such as "Total", unless that is an everyday value."""
    found = []
    for number in islice(reversed(body), 3):
        place, word = next((i, cell) for i, cell in enumerate(body[number]) if cell)
        if (
            _TOTAL.fullmatch(word)
            and sum(cells[place : place + 1] == [word] for cells in body.values()) == 1
        ):
            found.append(number)
    return found


def _rectangle(body: Rows, width: int) -> pd.DataFrame:
    # A separator at the end of most lines makes no column.
    shortest = min(map(len, body.values()))
    if shortest < width and not any(any(cells[shortest:]) for cells in body.values()):
        width = shortest
    for number, cells in body.items():
        if len(cells) < width or any(cells[width:]):
            raise ValueError(
                f"Row {number} has {len(cells)} cells, but most rows have {width}: "
                f"{listed(cells, 8)}. Look for a stray or missing separator, or give separator=."
            )
    cells_by_row = [cells[:width] for cells in body.values()]
    return pd.DataFrame(cells_by_row, index=list(body), columns=range(width), dtype=object)


def _with_names(table: pd.DataFrame, names: list[str], notes: list[str]) -> pd.DataFrame:
    width = table.shape[1]
    while len(names) < width and (table[width - 1] == "").all():
        width -= 1
    if len(names) == width - 1 and table[0].is_unique and not table[0].str.contains("[.,]").any():
        names = ["", *names]  # R writes no name above its row names.
    if len(names) < width or any(names[width:]):
        raise ValueError(
            f"The header has {len(names)} names, but the rows have {width} cells: "
            f"{listed(names, 8)}. Look for a stray or missing separator."
        )
    columns = {}
    for place, typed in enumerate(names[:width]):
        name, filled = typed or f"column {place + 1}", table[place][table[place] != ""]
        if not typed and 4 * len(filled) < len(table):
            if len(filled):
                notes.append(f"Left out unnamed {name}, which holds only {listed(filled)}.")
            continue
        while name in columns or (name != typed and name in names):
            name += f" ({place + 1})"
        if name != typed:
            fault = f"repeats the name {typed!r}" if typed else "has no name"
            notes.append(f"Column {place + 1} {fault}, so it is called {name!r}.")
        columns[name] = table[place]
    return pd.DataFrame(columns, dtype=object)
