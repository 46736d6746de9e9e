"""Fold the answers to a lesson's guesses on a web page, as the extension does in JupyterLab."""

from itertools import groupby

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

OPENING = '<details class="btsvm-answer"><summary>Made your guess? Show the answer</summary>'


def is_spoiler(cell: NotebookNode) -> bool:
    return "spoiler" in cell.metadata.get("tags", [])


def fold_answers(notebook: NotebookNode) -> NotebookNode:
    """Put each run of spoilers in one fold. myst-nb's own tags fold only code, cell by cell."""
    cells = []
    for folded, run in groupby(notebook.cells, is_spoiler):
        if folded:
            cells += [new_markdown_cell(OPENING), *run, new_markdown_cell("</details>")]
        else:
            cells += run
    notebook.cells = cells
    return notebook
