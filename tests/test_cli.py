import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from jupyterlab.labapp import LabApp

from btsvm import _cli

ROOT = Path(__file__).parents[1]
LESSON = "09_your_own_data.ipynb"


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def matching(*patterns):
    course = ROOT / "notebooks"
    return {p.relative_to(course).as_posix() for pattern in patterns for p in course.glob(pattern)}


def test_the_course_is_copied_and_solutions_come_only_when_asked_for(tmp_path):
    folder = tmp_path / "my course/课程"
    _cli.main([str(folder), "--no-open"])
    assert files_in(folder) >= matching("*.ipynb", "exercises/*.ipynb", "data/*.csv")
    assert (folder / LESSON).read_bytes() == (ROOT / "notebooks" / LESSON).read_bytes()
    before = files_in(folder)
    _cli.main([str(folder), "--no-open", "--solutions"])
    assert files_in(folder) - before == matching("solutions/*.ipynb") != set()


def test_a_second_run_adds_what_is_missing_and_overwrites_nothing(tmp_path, capsys):
    _cli.main([str(tmp_path), "--no-open"])
    (tmp_path / LESSON).write_text("my work")
    (tmp_path / "data/apples.csv").unlink()
    _cli.main([str(tmp_path), "--no-open"])
    assert (tmp_path / LESSON).read_text() == "my work"
    assert (tmp_path / "data/apples.csv").exists()
    assert "added: 1," in capsys.readouterr().out.splitlines()[-1]


def test_what_running_the_lessons_leaves_behind_is_not_copied(tmp_path, monkeypatch):
    for name in ["a.ipynb", "results/run-1/verdict.txt", ".ipynb_checkpoints/a.ipynb"]:
        path = tmp_path / "source" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o444)
    monkeypatch.setattr(_cli, "_course", lambda: tmp_path / "source")
    _cli.main([str(tmp_path / "copy"), "--no-open"])
    assert files_in(tmp_path / "copy") == {"a.ipynb"}
    assert (tmp_path / "copy/a.ipynb").stat().st_mode & 0o200


def test_an_interrupted_copy_leaves_no_half_file(tmp_path, monkeypatch):
    def interrupt(path):
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "read_bytes", interrupt)
    with pytest.raises(KeyboardInterrupt):
        _cli.main([str(tmp_path), "--no-open"])
    assert files_in(tmp_path) == set()


@pytest.mark.parametrize("name, cause", [("file", "is a file"), ("file/below", "cannot copy")])
def test_a_folder_that_cannot_be_made_gets_a_sentence(tmp_path, name, cause):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match=cause):
        _cli.main([str(tmp_path / name), "--no-open"])


def test_jupyterlab_is_given_the_folder_and_no_other_setting(tmp_path, monkeypatch):
    launches = []
    monkeypatch.setattr(LabApp, "launch_instance", launches.append)
    monkeypatch.chdir(tmp_path)
    _cli.main(["course"])
    assert launches == [[str(tmp_path / "course")]]


def test_a_built_wheel_holds_the_data_and_the_lessons(tmp_path):
    build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT]
    subprocess.run(build, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = (
        "from btsvm import _cli, datasets; print(_cli.__file__, len(datasets.load_letter()[0]));"
        "_cli.main(['course', '--no-open', '--solutions'])"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        text=True,
    )
    assert printed.startswith(f"{tmp_path / 'site/btsvm/_cli.py'} 20000")
    expected = matching("*.ipynb", "exercises/*.ipynb", "solutions/*.ipynb", "data/*.csv")
    assert files_in(tmp_path / "course") >= expected
    assert not (tmp_path / "site/btsvm/_course/results").exists()
