"""Put the bank's closing questions in lessons: those named, or else all that have a bank."""

import copy
import html
import sys
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from btsvm._teaching.questions import Question, variants

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
LESSONS = [
    *sorted(path for path in NOTEBOOKS.glob("[0-9][0-9]_*.ipynb") if path.name[:2] != "00"),
    NOTEBOOKS / "background/support_vector_machines.ipynb",
]
ID = "closing-question-"
OPENING = (
    "## Test yourself\n\nChoose an answer, then click it to see whether you are right, and why."
)


def folded(number: int, question: Question) -> str:
    """Plain folds need no kernel, script or style, so they work wherever a notebook is shown."""
    parts = [f"**Question {number}.** {html.escape(question.ask, quote=False)}"]
    for letter, choice in zip("ABCDE", question.choices, strict=False):
        text, why = (html.escape(part, quote=False) for part in (choice.text, choice.why))
        verdict = "**✓ Right.**" if choice.right else "**✗ No.**"
        parts.append(
            f"<details><summary>{letter}. {text}</summary>\n\n{verdict} {why}\n\n</details>"
        )
    return "\n\n".join(parts)


def closed(notebook: NotebookNode, name: str) -> NotebookNode:
    """The lesson in the file `name`, with a slide for each question before its further reading."""
    lesson = name[:2] if name[:2].isdigit() else "S"
    questions = [question for (question,) in variants(lesson, 1, seed=0) if question.closing]
    slides = [
        new_markdown_cell(
            f"{OPENING}\n\n" * (number == 1) + folded(number, question),
            id=f"{ID}{number}",
            metadata={"slideshow": {"slide_type": "slide"}},
        )
        for number, question in enumerate(questions, 1)
    ]
    notebook = copy.deepcopy(notebook)
    cells = [cell for cell in notebook.cells if not cell.id.startswith(ID)]
    places = [i for i, cell in enumerate(cells) if cell.source.startswith("## Further reading")]
    if not places:
        raise ValueError(f'{name} has no cell that starts with "## Further reading".')
    notebook.cells = [*cells[: places[0]], *slides, *cells[places[0] :]]
    return notebook


if __name__ == "__main__":
    for path in [Path(name) for name in sys.argv[1:]] or LESSONS:
        before = nbformat.read(path, 4)
        if (after := closed(before, path.name)) != before:
            nbformat.write(after, path)
            print(f"Updated {path.name}")
