"""After Run All, any cell of a lesson can be run again."""

import copy
import dis
import time
from types import CodeType

import nbformat
import pytest
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from tests.course.test_notebooks import LESSONS, each

# Repeating the few slower cells would double the cost. The test of names still covers them.
QUICK_SECONDS = 1


def names(code):
    """The global names that compiled code takes from outside itself, and those that it sets."""
    taken, given = set(), set()
    for step in dis.get_instructions(code):
        if step.opname == "STORE_NAME":
            given.add(step.argval)
        elif step.opname in ("LOAD_NAME", "LOAD_GLOBAL") and step.argval not in given:
            taken.add(step.argval)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            taken |= names(inner)[0] - given
    return taken, given


def stale_names(sources):
    """The names that some cell needs, and that mean something else by the end of the page."""
    taken, given = zip(*(names(compile(source, "cell", "exec")) for source in sources), strict=True)
    return {
        name
        for place, needs in enumerate(taken)
        for name in needs & set().union(*given[:place]) & set().union(*given[place:])
    }


def run_and_rerun(notebook, folder):
    """Run All, and then the quick cells from the last up, so that none mends things for another."""
    client, quick = NotebookClient(notebook, resources={"metadata": {"path": folder}}), []
    with client.setup_kernel():
        for place, cell in enumerate(notebook.cells):
            start = time.perf_counter()
            client.execute_cell(cell, place)
            if time.perf_counter() - start < QUICK_SECONDS:
                quick.append((copy.deepcopy(cell), place))
        for cell, place in reversed(quick):
            client.execute_cell(cell, place)


@each(LESSONS)
def test_no_later_cell_takes_over_a_name_that_an_earlier_one_needs(path):
    cells = nbformat.read(path, 4).cells
    assert stale_names([cell.source for cell in cells if cell.cell_type == "code"]) == set()


@each(LESSONS)
def test_cells_run_again_without_error(path):
    run_and_rerun(nbformat.read(path, 4), path.parent)


@pytest.mark.parametrize(
    ("sources", "stale"),
    [
        (["tree = 1", "print(tree)", "tree = 2"], {"tree"}),
        (["k = 1", "def f(): return [k for _ in 'ab']", "for k in 'ab': pass"], {"k"}),
        (["rows = [1, 2]", "rows = rows[1:]"], {"rows"}),
        (["d = 1; print(d)", "d = 2", "print(d, [n for n in 'ab'])", "n = 3"], set()),
    ],
)
def test_a_name_that_is_taken_over_is_noticed(sources, stale):
    assert stale_names(sources) == stale


def test_a_cell_that_uses_something_up_is_noticed(tmp_path):
    cells = map(nbformat.v4.new_code_cell, ["table = {'label': 1}", "table.pop('label')"])
    with pytest.raises(CellExecutionError, match="KeyError"):
        run_and_rerun(nbformat.v4.new_notebook(cells=list(cells)), tmp_path)
