"""Hand-ins from a folder or a zip: whose each is, and which exercises it holds."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile

from btsvm._teaching.files import RUBRICS

NAME_PROMPT, ANSWER_PROMPT = "Your name:", "Your answer:"
HEADING = re.compile(r"^#+ (?:Exercise )?([\dS]+\.\d+|Capstone) ·", re.MULTILINE)

_MOST_MB_IN_ALL, _MOST_MB_EACH = 1000, 50
_MOODLE = re.compile(r"([^/]+?)_\d+_assignsubmission_")
_CANVAS = re.compile(r"(?:^|/)([^/_]+)_(?:LATE_|late_)?\d{3,}_\d{3,}_[^/]*$")
_PROMPTS = re.compile(rf"^{ANSWER_PROMPT}|\*?Double-click here and write your answer\.\*?")


@dataclass
class HandIn:
    """A file. `sections` holds its cells as (kind, source), under their exercise or under ""."""

    path: PurePosixPath
    student: str = ""
    lesson: str = ""
    sections: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def written(self, exercise: str) -> str:
        """The prose under an exercise's heading, even if it was typed as comments in code."""
        cells = self.sections.get(exercise, [])
        parts = [text for kind, text in cells if kind != "code" or text.startswith("#")]
        return "\n\n".join(_PROMPTS.sub("", part).strip() for part in parts).strip()


def read_handins(source: Path) -> list[HandIn]:
    """Every hand-in, by student. One that cannot be marked has a note and no lesson."""
    handins = [
        _read(path, opener)
        for path, opener in _files(source)
        if not any(re.match(r"\.[^.]|__MACOSX$", part) for part in path.parts)
    ]
    if not handins:
        raise ValueError(f"There are no files in {source}.")
    for handin in handins:
        handin.student = _student(handin, handins)
    # What a student sent along with their notebook is no hand-in of its own.
    served = {handin.student for handin in handins if handin.lesson}
    handins = [h for h in handins if h.student not in served or h.lesson or _is_ipynb(h)]
    students = Counter(handin.student for handin in handins)
    for handin in handins:
        if students[handin.student] > 1:
            handin.student += f" ({handin.path})"
            handin.notes.append("One of several files under this name.")
    return sorted(handins, key=lambda handin: handin.student.casefold())


def _is_ipynb(handin: HandIn) -> bool:
    return handin.path.suffix.lower() == ".ipynb"


def _files(source: Path) -> Iterator[tuple[PurePosixPath, Callable[[], IO]]]:
    """Each file's path and a way to open it. A zip is never unpacked, so its paths lead nowhere."""
    if source.is_dir():
        for path in filter(Path.is_file, sorted(source.rglob("*"))):
            yield PurePosixPath(path.relative_to(source).as_posix()), partial(path.open, "rb")
        return
    try:
        # macOS writes names in UTF-8 without saying so.
        archive = ZipFile(source, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        archive = ZipFile(source)
    except BadZipFile:
        raise ValueError(f"{source} is neither a folder nor a whole zip.") from None
    with archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        if sum(member.file_size for member in members) > _MOST_MB_IN_ALL * 10**6:
            raise ValueError(f"{source} unpacks to more than the limit of {_MOST_MB_IN_ALL} MB.")
        for member in members:
            yield PurePosixPath(member.filename.replace("\\", "/")), partial(archive.open, member)


def _read(path: PurePosixPath, opener: Callable[[], IO]) -> HandIn:
    try:
        with opener() as file:
            content = file.read(_MOST_MB_EACH * 10**6 + 1)
        if len(content) > _MOST_MB_EACH * 10**6:
            return HandIn(path, notes=[f"Not marked: larger than {_MOST_MB_EACH} MB."])
        cells = [(c["cell_type"], "".join(c["source"])) for c in json.loads(content)["cells"]]
    except Exception:  # Each way in which a file can be broken has an error of its own.
        return HandIn(path, notes=["Not marked: not a notebook, or cut short or unreadable."])
    handin, exercise = HandIn(path), ""
    for kind, text in cells:
        if kind != "code" and (heading := HEADING.search(text)):
            # Keep only what a student typed below the question's hint.
            exercise, text = heading[1], text.partition("</details>")[2]
        handin.sections.setdefault(exercise, []).append((kind, text))
    checked = re.findall(r"""check\(["'](.+?)["']""", "\n".join(text for _, text in cells))
    found = {name: len({*handin.sections, *checked} & set(RUBRICS[name])) for name in RUBRICS}
    if any(found.values()):
        handin.lesson = max(found, key=found.__getitem__)
    else:
        handin.notes.append("Not marked: the wrong notebook, with none of the course's exercises.")
    return handin


def _student(handin: HandIn, everyone: list[HandIn]) -> str:
    """The name that Moodle or Canvas gave, or else the file's own, after any that was typed."""
    path = handin.path
    if match := _MOODLE.search(str(path)) or _CANVAS.search(str(path)):
        return match[1]
    folder = [other for other in everyone if other.path.parent == path.parent]
    has_own_folder = path.parent.name and sum(map(_is_ipynb, folder)) <= 1
    name = path.parent.name if has_own_folder and len(folder) < len(everyone) else path.stem
    # Excel would turn a bare student number, such as 00123, into another number.
    name = str(path) if name[:1].isdigit() else name
    boxes = [text for _, text in handin.sections.get("", []) if text.startswith(NAME_PROMPT)]
    typed = " ".join("".join(boxes[:1]).removeprefix(NAME_PROMPT).split())[:80]
    return f"{typed} ({name})" if typed not in ("", name) else name
