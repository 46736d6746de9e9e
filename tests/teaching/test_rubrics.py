"""The rubrics, the checks and the notebooks have to speak of the same exercises and names."""

import ast
import inspect
from pathlib import Path

import nbformat
import pytest

from btsvm._teaching.files import RUBRICS
from btsvm._teaching.handins import HEADING
from btsvm.exercises._judging import marker

SOLUTIONS = sorted((Path(__file__).parents[2] / "notebooks/solutions").glob("*.ipynb"))
each = pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: path.stem)


def sections(path):
    """Each exercise's lines of code, parsed."""
    found = {}
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type == "markdown" and (heading := HEADING.search(cell.source)):
            found[heading[1]] = []
        elif cell.cell_type == "code" and found:
            found[list(found)[-1]] += ast.parse(cell.source).body
    return found


def asked(lines):
    calls = [line.value for line in lines if ast.unparse(line).startswith("check(")]
    return [name.id for call in calls for name in call.args[1:]]


def assigned(lines):
    targets = [target for line in lines for target in getattr(line, "targets", [])]
    return {node.id for target in targets for node in ast.walk(target) if hasattr(node, "id")}


@each
def test_the_marker_looks_for_the_names_that_the_notebook_checks(path):
    rubrics, found = RUBRICS[path.name[:2].replace("su", "S")], sections(path)
    assert list(rubrics) == list(found)
    for name, rubric in rubrics.items():
        if "ask" in rubric:
            assert not asked(found[name])
            assert sum(points for points, _ in rubric["rubric"]) == rubric["points"]
        else:
            names = rubric.get("names", list(inspect.signature(marker(name)).parameters))
            assert names == asked(found[name])


@each
def test_no_exercise_overwrites_the_answer_to_another(path):
    found = sections(path)
    for name in {name for lines in found.values() for name in asked(lines)}:
        owners = [exercise for exercise, lines in found.items() if name in assigned(lines)]
        assert len(owners) <= 1, name
