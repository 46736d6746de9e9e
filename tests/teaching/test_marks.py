"""One small class, marked for real. Each kernel costs seconds, so a hand-in has several faults."""

import csv
import html
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest

from btsvm._teaching import marks
from btsvm._teaching.cli import main
from tests.teaching.notebooks import BLANK, RIGHT, released, text

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
FULL = {"3.1": "2", "3.2": "3", "3.3": "2", "3.4": "2", "3.5": "2"}
PROSE = "Only <b>150</b> patients & <script>one</script> hospital"
HELPER = "from btsvm.intervals import wilson\n"


def todays_copy():
    """The exercises as they are handed out now, filled in from the solutions."""
    name = "03_confidence_intervals.ipynb"
    notebook = nbformat.read(NOTEBOOKS / "exercises" / name, 4)
    solved = {cell.id: cell for cell in nbformat.read(NOTEBOOKS / "solutions" / name, 4).cells}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = solved[cell.id].source
        elif cell.cell_type == "raw":
            cell.source += "Today's words"
    return nbformat.writes(notebook)


def the_class():
    untidy = {
        "3.1": [*RIGHT["3.1"], *BLANK["3.1"], f"{HELPER}wilson(45, 50)"],
        "3.2": RIGHT["3.2"] * 2,
        "3.3": ["share = 0.876", "open('litter.txt', 'w').close()", "covered = share"],
        "3.4": RIGHT["3.4"],
        "3.5": BLANK["3.5"],
    }
    errors = {"3.1": ["low, high = 1 / 0"], "3.3": ["exit()"], "3.5": ["rows = int(input())"]}
    fatal = {
        "3.2": ["def wilson_interval(*arguments):\n    while True:\n        print('again')"],
        "3.3": ["import os\nos._exit(1)"],
    }
    borrowed = {"3.1": [f"{HELPER}low, high = wilson(45, 50)"], "3.2": ["wilson_interval = wilson"]}
    return {
        "李雷": todays_copy(),
        "=Ticks": released(BLANK, check='print("Exercise {}: ✓ right.")'),
        "Untidy": released(
            untidy, check="", prose=PROSE, without_heading=["3.4"], last=RIGHT["3.5"]
        ),
        "Errors": released(RIGHT | errors),
        "Fatal": released(RIGHT | fatal),
        "Borrower": released(RIGHT | borrowed | {"3.5": ["while True:\n    pass"]}),
        "Cut": released(RIGHT)[:400],
        "Essay": "No notebook at all",
        "Lesson": text([("markdown", "# 03 · Confidence intervals"), ("code", "1 + 1")]),
        "Other": (NOTEBOOKS / "exercises/04_comparing_models.ipynb").read_text("utf-8"),
    }


def rows_of(out):
    with (out / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    with ZipFile(folder / "moodle.zip", "w") as archive:
        for number, (name, content) in enumerate(the_class().items()):
            archive.writestr(f"{name}_{number}_assignsubmission_file/work.ipynb", content)
    before = (folder / "moodle.zip").read_bytes()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        main(["mark", "moodle.zip", "out", "--timeout", "5"])
    assert (folder / "moodle.zip").read_bytes() == before
    assert sorted(path.name for path in folder.iterdir()) == ["moodle.zip", "out"]
    return folder / "out"


@pytest.mark.parametrize(
    ("student", "lost", "notes"),
    [
        ("李雷", [], []),
        ("Untidy", [], []),
        ("'=Ticks", list(FULL), []),
        ("Errors", ["3.1", "3.3", "3.5"], ["ZeroDivisionError", "SystemExit", "StdinNotImpl"]),
        ("Fatal", ["3.2", "3.3"], ["3.2: a cell ran for more than 5 s", "3.3: a cell killed"]),
        ("Borrower", ["3.1", "3.2", "3.5"], ["3.5: a cell ran for more than 5 s"]),
    ],
)
def test_only_the_faulty_exercises_are_lost(out, student, lost, notes):
    row, expected = rows_of(out)[student], FULL | dict.fromkeys(lost, "0")
    assert {name: row[name] for name in FULL} == expected
    assert int(row["total"]) == sum(map(int, expected.values()))
    assert all(note in row["note"] for note in notes) and row["note"].count("a cell") == len(notes)


@pytest.mark.parametrize(
    ("student", "note"),
    [
        ("Cut", "cut short"),
        ("Essay", "not a notebook"),
        ("Lesson", "wrong notebook"),
        ("Other", "wrong notebook. These are the exercises of lesson 04"),
    ],
)
def test_what_cannot_be_marked_gets_a_row_with_a_note(out, student, note):
    row = rows_of(out)[student]
    assert note in row["note"] and row["total"] == row["3.1"] == ""


def test_the_table_opens_in_excel(out):
    header = "student,3.1,3.2,3.3,3.4,3.5,3.6,total,note\r\n"
    assert (out / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbf" + header.encode())


def test_each_student_has_a_page_with_the_checks_advice(out):
    assert len(list(out.glob("feedback/*.html"))) == len(the_class())
    page = html.unescape(next(out.glob("feedback/*Borrower.html")).read_text("utf-8"))
    assert "4 of 11" in " ".join(page.split())
    assert "the helper's own result" in page and "lets btsvm do the work" in page


def test_written_answers_stand_beside_the_rubric_and_stay_text(out):
    page = (out / "written.html").read_text("utf-8")
    assert html.escape(PROSE) in page and "<script>" not in page
    assert ">Today's words<" in page and "each counted ten times" in page
    assert page.count("No answer.") == 4 and "Double-click" not in page


def test_marks_are_never_overwritten(out):
    before = (out / "marks.csv").read_bytes()
    with pytest.raises(SystemExit, match="never overwritten"):
        main(["mark", str(out.parent / "moodle.zip"), str(out)])
    assert (out / "marks.csv").read_bytes() == before


@pytest.mark.parametrize("timeout", ["0", "-3", "nan", "inf"])
def test_a_senseless_timeout_is_refused(tmp_path, timeout):
    with pytest.raises(SystemExit, match="--timeout must be"):
        main(["mark", str(tmp_path), str(tmp_path / "out"), "--timeout", timeout])


def test_a_failure_of_the_marker_costs_one_row_and_no_path_leads_outside(tmp_path, monkeypatch):
    def run(handin, timeout):
        raise RuntimeError("no kernel")

    monkeypatch.setattr(marks, "run", run)
    (tmp_path / "a/b").mkdir(parents=True)
    with ZipFile(tmp_path / "a/b/in.zip", "w") as archive:
        for name in ["../up.ipynb", f"{tmp_path}/absolute.ipynb", "..\\back.ipynb"]:
            archive.writestr(name, released(RIGHT))
    out = tmp_path / "a/b/out"
    main(["mark", str(tmp_path / "a/b/in.zip"), str(out)])
    assert [row["note"] for row in rows_of(out).values()] == [
        "Not marked: RuntimeError: no kernel"
    ] * 3
    files = [path for path in tmp_path.rglob("*") if path.is_file() and out not in path.parents]
    assert files == [tmp_path / "a/b/in.zip"]
