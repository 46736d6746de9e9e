"""The `btsvm` command: copy the course into a folder, and open it in JupyterLab."""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

_PACKAGE = Path(__file__).parent


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="btsvm",
        description="Copy the course into DIR and open JupyterLab there. "
        "Run again, it adds what is missing and never overwrites a file.",
    )
    parser.add_argument("folder", metavar="DIR", help="your own folder for the course")
    parser.add_argument("--no-open", action="store_true", help="only copy")
    parser.add_argument("--solutions", action="store_true", help="add the exercises' solutions")
    options = parser.parse_args(arguments)
    folder, course = Path(os.path.expanduser(options.folder)), _course()
    if str(folder).startswith("~"):
        sys.exit(f"btsvm: {folder.parts[0]} is nobody's home folder. For your own, start with ~/.")
    if not course.is_dir():
        sys.exit("btsvm: this installation has no lessons. Install the package again.")
    try:
        folder = folder.absolute()
        if folder.exists() and not folder.is_dir():
            sys.exit(f"btsvm: {folder} is a file. Name a folder, new or existing.")
        files = sorted(_files(course, options.solutions))
        added = sum(_add(course / file, folder / file) for file in files)
    except OSError as error:
        sys.exit(f"btsvm: cannot copy the course to {error.filename or folder}: {error.strerror}.")
    print(f"The course is in {folder} (files added: {added}, kept: {len(files) - added}).")
    if not options.no_open:
        _open_lab(folder)


def _course() -> Path:
    """The lessons: inside the package once installed, and beside it in a checkout."""
    installed = _PACKAGE / "_course"
    return installed if installed.is_dir() else _PACKAGE.parent / "notebooks"


def _files(course: Path, solutions: bool) -> Iterator[Path]:
    unwanted = {"results", "__pycache__"} | (set() if solutions else {"solutions"})
    for path in course.rglob("*"):
        file = path.relative_to(course)
        if path.is_file() and not any(part in unwanted or part[0] == "." for part in file.parts):
            yield file


def _add(source: Path, target: Path) -> bool:
    """Copy a file unless something has its name. The copy is writable even if the source is not."""
    if os.path.lexists(target):
        return False
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        file = target.open("xb")
    except FileExistsError:
        return False  # Another run is copying it.
    try:
        with file:
            file.write(source.read_bytes())
    except BaseException:
        target.unlink()  # A later run would take half a notebook for the student's work.
        raise
    return True


def _open_lab(folder: Path) -> None:
    # In this process, so that Ctrl+C reaches the server and the kernels get this environment.
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    LabApp.launch_instance([str(folder)])
