"""After Run All, any cell of a lesson can be run again. test_browser.py tries it for real."""

import dis
from types import CodeType

import nbformat
import pytest

from tests.course.test_notebooks import LESSONS, each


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


@each(LESSONS)
def test_no_later_cell_takes_over_a_name_that_an_earlier_one_needs(path):
    cells = nbformat.read(path, 4).cells
    assert stale_names([cell.source for cell in cells if cell.cell_type == "code"]) == set()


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
