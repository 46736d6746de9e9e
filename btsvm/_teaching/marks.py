"""Mark a class, and write the table, the feedback and the page of written answers."""

import csv
import re
from collections import Counter
from pathlib import Path
from typing import Any

from joblib import delayed

from btsvm._teaching.files import RUBRICS, page
from btsvm._teaching.handins import HandIn, read_handins
from btsvm._teaching.running import run
from btsvm._utils.parallel import run_jobs
from btsvm.exercises._judging import RIGHT


def mark(source: Path, out: Path, timeout: float) -> str:
    """Mark the hand-ins in `source` into the folder `out`. Returns what to tell the user."""
    if not 0 < timeout < float("inf"):
        raise ValueError(f"--timeout must be a number of seconds above 0, but it is {timeout:g}.")
    if out.exists() and any(out.iterdir()):
        raise ValueError(f"{out} is not empty, and marks are never overwritten. Name a new folder.")
    handins = read_handins(source)
    rubrics = {
        name: rubric for set_ in _set_work(handins) for name, rubric in RUBRICS[set_].items()
    }
    out.mkdir(parents=True, exist_ok=True)
    jobs = [delayed(_results)(handin, timeout) for handin in handins]
    # Threads are enough, since the work is done in the kernels' processes.
    results = run_jobs(jobs, "Marking", n_jobs=-1, backend="threading")

    (out / "feedback").mkdir()
    # The byte-order mark tells Excel that this is UTF-8.
    with (out / "marks.csv").open("x", encoding="utf-8-sig", errors="replace", newline="") as file:
        table = csv.writer(file)
        table.writerow(["student", *rubrics, "total", "note"])
        for number, (handin, result) in enumerate(zip(handins, results, strict=True), 1):
            points = {name: outcome["points"] for name, outcome in result.items()}
            total, note = sum(points.values()) if result else "", " ".join(handin.notes)
            table.writerow([_text(handin.student), *map(points.get, rubrics), total, note])
            name = re.sub(r'[\x00-\x20<>:"/\\|?*.]+', "_", handin.student)[:50]
            feedback = page("feedback", handin=handin, result=result, rubrics=RUBRICS, total=total)
            (out / f"feedback/{number:03}-{name}.html").write_bytes(feedback)
    (out / "written.html").write_bytes(page("written", handins=handins, rubrics=rubrics))
    marked, noted = sum(map(bool, results)), sum(bool(handin.notes) for handin in handins)
    return f"Marked {marked} of {len(handins)} hand-ins, {noted} with a note: {out / 'marks.csv'}"


def _set_work(handins: list[HandIn]) -> list[str]:
    """The lessons that the class was set, going by what came in. Others are wrong notebooks."""
    counts = Counter(handin.lesson for handin in handins if handin.lesson)
    lessons = sorted(name for name in counts if counts[name] > max(counts.values()) / 2)
    for handin in handins:
        if handin.lesson and lessons != [handin.lesson]:
            note = f"These are the exercises of lesson {handin.lesson}."
            if handin.lesson not in lessons:
                handin.lesson, note = "", f"Not marked: the wrong notebook. {note}"
            handin.notes.append(note)
    return lessons


def _results(handin: HandIn, timeout: float) -> dict[str, dict[str, Any]]:
    """Each checked exercise's points and verdict. What went wrong goes in the hand-in's notes."""
    if not handin.lesson:
        return {}
    try:
        steps = run(handin, timeout)
    except Exception as error:  # One hand-in must never cost the class its marks.
        handin.notes.append(f"Not marked: {type(error).__name__}: {error}")
        return {}
    troubles = [f"{s.exercise or 'The opening'}: a cell {s.trouble}." for s in steps if s.trouble]
    handin.notes += dict.fromkeys(" ".join(trouble.split()) for trouble in troubles)
    results = {}
    for name in dict.fromkeys(step.exercise for step in steps if step.is_check):
        verdicts = [s.verdict for s in steps if s.exercise == name and s.verdict]
        said = RIGHT if RIGHT in verdicts else next(iter(verdicts), "✗ could not be checked.")
        points = RUBRICS[handin.lesson][name]["points"] * (said == RIGHT)
        results[name] = {"points": points, "verdict": said}
    return results


def _text(value: str) -> str:
    """Keep a spreadsheet from taking a name for a formula."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
