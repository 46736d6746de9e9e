from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from btsvm._teaching import handins
from btsvm._teaching.handins import read_handins
from tests.teaching.notebooks import BLANK, released, text

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
WORK = released(BLANK)


def zipped(folder, files):
    with ZipFile(folder / "in.zip", "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return folder / "in.zip"


def loose(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, "utf-8")
    return folder


@pytest.mark.parametrize("pack", [zipped, loose])
@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["Zoë Ng_41_assignsubmission_file_/a.ipynb"], ["Zoë Ng"]),
        (["Иван Ли_42_assignsubmission_file_my_work.ipynb"], ["Иван Ли"]),
        (["ngzoe_LATE_1234_56789_03_ci-1.ipynb", "li_1235_56790_a.ipynb"], ["li", "ngzoe"]),
        (["week/ann.ipynb", "week/bo.ipynb"], ["ann", "bo"]),
        (["week/ann/03.ipynb", "week/bo/03.ipynb"], ["ann", "bo"]),
        (["00123.ipynb", "ann.txt"], ["00123.ipynb", "ann"]),
        (["ann.ipynb", ".ipynb_checkpoints/ann.ipynb", "__MACOSX/._ann.ipynb"], ["ann"]),
    ],
)
def test_students_are_named(tmp_path, pack, names, students):
    found = read_handins(pack(tmp_path, dict.fromkeys(names, WORK)))
    assert [(handin.student, handin.lesson) for handin in found] == [(s, "03") for s in students]


def test_namesakes_keep_a_row_each_and_a_stray_file_gets_none(tmp_path):
    files = {f"Li Na_{number}_assignsubmission_file/a.ipynb": WORK for number in (1, 2)}
    files["Li Na_1_assignsubmission_file/notes.pdf"] = "notes"
    first, second = read_handins(zipped(tmp_path, files))
    assert first.student != second.student and "several files" in second.notes[0]


@pytest.mark.parametrize(
    ("typed", "student"),
    [("Your name: علي ", "علي (a)"), ("Your name:\nAnn", "Ann (a)"), ("Your name: ", "a")],
)
def test_a_typed_name_is_read(tmp_path, typed, student):
    cells = [("raw", typed), ("markdown", "Run this."), ("markdown", "## Exercise 3.1 · By hand")]
    assert read_handins(loose(tmp_path, {"a.ipynb": text(cells)}))[0].student == student


def test_every_set_of_exercises_is_known_by_its_content_and_no_lesson_is(tmp_path):
    paths = sorted(NOTEBOOKS.glob("exercises/*.ipynb"))
    files = {f"x{i:02}.ipynb": path.read_text("utf-8") for i, path in enumerate(paths)}
    files["z.ipynb"] = (NOTEBOOKS / "03_confidence_intervals.ipynb").read_text("utf-8")
    found = read_handins(loose(tmp_path, files))
    assert [h.lesson for h in found] == [*[path.name[:2] for path in paths[:-1]], "S", ""]
    assert [h.student for h in found] == [name[:-6] for name in files]
    assert not any(h.written(name) for h in found for name in h.sections if name)


@pytest.mark.parametrize("content", ["", "[]", '{"cells": 3}', '{"cells": [{}]}', "[" * 10_000])
def test_json_that_is_no_notebook_gets_a_note(tmp_path, content):
    (handin,) = read_handins(loose(tmp_path, {"a.ipynb": content}))
    assert not handin.lesson and "not a notebook" in handin.notes[0]


def test_a_byte_order_mark_does_no_harm(tmp_path):
    assert read_handins(loose(tmp_path, {"a.ipynb": "\ufeff" + WORK}))[0].lesson == "03"


def test_sizes_have_limits(tmp_path, monkeypatch):
    archive = zipped(tmp_path, {"big.ipynb": WORK + " " * 2_000_000, "small.ipynb": WORK})
    monkeypatch.setattr(handins, "_MOST_MB_EACH", 1)
    big, small = read_handins(archive)
    assert "larger than 1 MB" in big.notes[0] and small.lesson == "03"
    monkeypatch.setattr(handins, "_MOST_MB_IN_ALL", 1)
    with pytest.raises(ValueError, match="more than the limit"):
        read_handins(archive)


def test_a_source_with_no_handins_is_refused(tmp_path):
    with pytest.raises(ValueError, match="no files"):
        read_handins(tmp_path)
    with pytest.raises(ValueError, match="neither a folder nor a whole zip"):
        read_handins(loose(tmp_path, {"a.ipynb": WORK}) / "a.ipynb")
