"""Write the student copies in notebooks/exercises from notebooks/solutions."""

import ast
import copy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_raw_cell

from btsvm._teaching.files import RUBRICS
from btsvm._teaching.handins import ANSWER_PROMPT, HEADING, NAME_PROMPT

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
POINTS = {name: rubric["points"] for lesson in RUBRICS.values() for name, rubric in lesson.items()}
HANDING_IN = (
    "Click in the box below, and type your name. Written answers go in boxes like it. "
    "If you hand this notebook in, it is run afresh from top to bottom, "
    "so keep each answer under its own heading."
)


def blank(answer: str, check: str) -> str:
    """Keep of an answer only the names that its self-check asks for, with `...` to fill in."""
    asked = {node.id for node in ast.walk(ast.parse(check)) if isinstance(node, ast.Name)}
    lines = answer.splitlines()
    kept = {}
    for node in ast.parse(answer).body:
        if isinstance(node, ast.FunctionDef) and node.name in asked:
            first = node.body[0]
            end = first.end_lineno if ast.get_docstring(node) else first.lineno - 1
            kept[node.name] = "\n".join([*lines[node.lineno - 1 : end], "    return ...\n\n"])
        elif isinstance(node, ast.Assign):
            for target in ast.walk(node.targets[0]):
                if isinstance(target, ast.Name) and target.id in asked:
                    kept[target.id] = f"{target.id} = ..."
    return "\n".join(kept.values()).strip()


def student_copy(solutions: NotebookNode) -> NotebookNode:
    """The notebook with points and blanks to fill in, and no `reasoning` cells or outputs."""
    notebook = copy.deepcopy(solutions)
    cells = [cell for cell in notebook.cells if "reasoning" not in cell.metadata.get("tags", [])]
    cells[0].source = cells[0].source.replace("# Solutions", "# Exercises", 1)
    cells[2:2] = [  # after the title and the imports
        new_markdown_cell(HANDING_IN, id="handing-in"),
        new_raw_cell(f"{NAME_PROMPT} ", id="student-name"),
    ]
    for cell, following in zip(cells, [*cells[1:], None], strict=True):
        is_answer = "answer" in cell.metadata.get("tags", [])
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            if is_answer:
                cell.source = blank(cell.source, following.source)
        elif is_answer:
            # One click starts typing in a raw cell. In a markdown cell, keys can run as shortcuts.
            cell.cell_type, cell.source = "raw", f"{ANSWER_PROMPT} "
        elif heading := HEADING.match(cell.source):
            title, _, task = cell.source.partition("\n")
            points = POINTS[heading[1]]
            worth = f"{points} point{'s' * (points > 1)}" + " for the plan" * ("Capstone" in title)
            cell.source = f"{title}\n\n*{worth}*\n{task}"
    notebook.cells = cells
    return notebook


if __name__ == "__main__":
    for path in sorted((NOTEBOOKS / "solutions").glob("*.ipynb")):
        nbformat.write(student_copy(nbformat.read(path, 4)), NOTEBOOKS / "exercises" / path.name)
