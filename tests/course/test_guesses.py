"""Every guess has its answer in a fold, and on a later slide."""

import re
from pathlib import Path

import nbformat
import pytest
from jupyter_core.paths import jupyter_path
from nbformat.v4 import new_markdown_cell, new_notebook

from tests.course.test_notebooks import LESSONS, cells, each
from tools.guesses import OPENING, fold_answers, is_spoiler

GUESS = "> **Guess first"


def starts_slide(cell):
    return cell.metadata.get("slideshow", {}).get("slide_type") == "slide"


def has_heading(cell):
    return cell.cell_type == "markdown" and re.search(r"^#+ ", cell.source, re.MULTILINE)


def may_precede_the_fold(cell):
    """Only the means of finding out: an explorer, what to try in it, and silent code."""
    if cell.cell_type == "markdown":
        return cell.source.startswith("**Try this.**")
    return not cell.outputs or "btsvm-hint" in str(cell.outputs)


def faults(cells):
    for place, cell in enumerate(cells):
        if is_spoiler(cell) and (GUESS in cell.source or has_heading(cell)):
            yield place, "a guess or a heading is folded away"
        if GUESS not in cell.source:
            continue
        later = cells[place + 1 :]
        fold = next((n for n, one in enumerate(later) if is_spoiler(one)), None)
        if fold is None or not all(map(may_precede_the_fold, later[:fold])):
            yield place, 'the answer lacks the tag "spoiler"'
        elif not any(map(starts_slide, later[: fold + 1])):
            yield place, "the answer is on the slide of its guess"


@each(LESSONS)
def test_every_answer_is_hidden(path):
    assert list(faults(cells(path))) == []


def answer(text="Yes.", tags=("spoiler",), kind="slide"):
    metadata = {"tags": list(tags), "slideshow": {"slide_type": kind}}
    return new_markdown_cell(text, metadata=metadata)


@pytest.mark.parametrize(
    "after", [[], [answer(tags=[]), answer()], [answer(kind="-")], [answer("## Yes")]]
)
def test_an_answer_on_show_is_noticed(after):
    guess = new_markdown_cell(f"{GUESS}:** is it?")
    assert list(faults([guess, *after])) and not list(faults([guess, answer()]))


def test_a_web_page_gets_one_fold_for_each_answer():
    page = new_notebook(cells=[answer("a"), answer("b"), answer("c", tags=[]), answer("d")])
    folded = [cell.source for cell in fold_answers(page).cells]
    assert folded == [OPENING, "a", "b", "</details>", "c", OPENING, "d", "</details>"]


def test_lesson_00_stores_no_claim_to_be_ready():
    assert "You are ready" not in str(nbformat.read(LESSONS[0], 4))


def test_installing_the_course_gives_jupyterlab_the_extension_that_folds():
    folders = map(Path, jupyter_path("labextensions", "btsvm"))
    assert any((folder / "static/classroom.js").is_file() for folder in folders)
