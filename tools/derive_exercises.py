"""Write the student copies in notebooks/exercises from notebooks/solutions."""

import ast
import copy
from pathlib import Path

import nbformat
from nbformat import NotebookNode

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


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
    """The notebook without its `reasoning` cells, its `answer` cells blank, and no outputs."""
    notebook = copy.deepcopy(solutions)
    cells = [cell for cell in notebook.cells if "reasoning" not in cell.metadata.get("tags", [])]
    cells[0].source = cells[0].source.replace("# Solutions", "# Exercises", 1)
    for cell, following in zip(cells, [*cells[1:], None], strict=True):
        is_answer = "answer" in cell.metadata.get("tags", [])
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            if is_answer:
                cell.source = blank(cell.source, following.source)
        elif is_answer:
            cell.source = "*Double-click here and write your answer.*"
    notebook.cells = cells
    return notebook


if __name__ == "__main__":
    for path in sorted((NOTEBOOKS / "solutions").glob("*.ipynb")):
        nbformat.write(student_copy(nbformat.read(path, 4)), NOTEBOOKS / "exercises" / path.name)
