"""A quiz as Moodle's GIFT, or as papers to print and their key."""

import html
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from btsvm._teaching.files import LESSONS, bank, page
from btsvm._teaching.questions import Question, variants


def write_quiz(names: Sequence[str], out: Path, count: int, seed: int) -> str:
    """Write the file, and a key beside it if it is for printing. Returns what to tell the user."""
    if out.suffix.lower() not in (".gift", ".html"):
        raise ValueError(f"--out must end in .gift or .html, but it is {out}.")
    if count < 1:
        raise ValueError(f"--variants must be at least 1, but it is {count}.")
    quiz = {lesson: variants(lesson, count, seed) for lesson in map(_lesson, names)}
    if out.suffix.lower() == ".gift":
        files = {out: "\n\n".join([*_gift(quiz), ""]).encode()}
    else:
        papers = list(zip(*[each for lesson in quiz.values() for each in lesson], strict=True))
        title = "; ".join(bank(lesson)["title"] for lesson in quiz)
        files = {
            out: page("papers", title=title, papers=papers),
            out.with_stem(f"{out.stem}-key"): page("key", title=title, papers=papers, seed=seed),
        }
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise ValueError(f"{path} exists, and holds something else. Choose another name.")
    out.parent.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        path.write_bytes(content)
    return f"Wrote {' and '.join(map(str, files))}."


def _lesson(name: str) -> str:
    lesson = "S" if name.lower() in ("s", "background") else name.zfill(2)
    if lesson not in LESSONS:
        raise ValueError(f"There is no quiz for lesson {name!r}. Choose from {', '.join(LESSONS)}.")
    return lesson


def _gift(quiz: dict[str, list[list[Question]]]) -> Iterator[str]:
    for lesson, questions in quiz.items():
        for first, *others in questions:
            # A drawn question has a category to itself, from which Moodle can pick at random.
            drawn = first.within is not None
            group = first.name if drawn else "Seen in the lesson" if first.closing else "Concepts"
            yield f"$CATEGORY: btsvm/{bank(lesson)['title']}/{group}"
            for number, question in enumerate([first, *others] if drawn else [first], 1):
                title = f"{lesson} {question.name}" + f" {number}" * drawn
                yield f"::{_escaped(title)}::[html]{_escaped(question.ask)} {_answers(question)}"


def _answers(question: Question) -> str:
    lines = ["{" if question.within is None else "{#"]
    for text, why, right in question.choices:
        if question.within is None:
            answer = f"{'=' if right else '~'}{_escaped(text)}"
        else:
            answer = f"=%{100 * right}%{text}:{question.within:g}"
        lines.append(f"{answer}#{_escaped(why)}")
    return "\n".join([*lines, "}"])


def _escaped(text: str) -> str:
    return re.sub(r"[~=#{}:\\]", r"\\\g<0>", html.escape(text, quote=False))
