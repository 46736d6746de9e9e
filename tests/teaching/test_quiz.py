import html
import re
import warnings

import pytest

from btsvm._teaching import quiz
from btsvm._teaching.cli import main
from btsvm._teaching.files import LESSONS
from btsvm._teaching.questions import Choice, Question, variants

with warnings.catch_warnings(action="ignore"):  # The parser is older than this Python.
    from pygiftparser.parser import parseFile


def written(path, *arguments):
    main(["quiz", *arguments, "--out", str(path)])
    return path.read_text("utf-8")


def plain(text):
    return html.unescape(re.sub(r"\\(.)", r"\1", text))


def test_another_parser_reads_every_question_back(tmp_path):
    gift = written(tmp_path / "all.gift", *LESSONS, "--variants", "3", "--seed", "5")
    ours = [
        question
        for lesson in LESSONS
        for each in variants(lesson, 3, 5)
        for question in (each[:1] if each[0].within is None else each)
    ]
    theirs = parseFile(gift.splitlines(keepends=True))
    assert len({question.title for question in theirs}) == len(ours)
    for question, parsed in zip(ours, theirs, strict=True):
        assert parsed.valid and plain(parsed.text) == question.ask
        for choice, answer in zip(question.choices, parsed.answers.answers, strict=True):
            assert (plain(answer.feedback), answer.fraction) == (choice.why, 100 * choice.right)
            if question.within is None:
                assert plain(answer.answer) == choice.text
            else:
                assert (answer.value, answer.tolerance) == (float(choice.text), question.within)


def test_gifts_own_signs_stay_text(tmp_path, monkeypatch):
    # This parser ends an answer even at an escaped }, which the bank does not use.
    odd = "a = {b ~ c # d: e -> <f> & g"
    question = Question(odd, odd, [Choice(odd, odd, True), Choice("h", "i", False)], None, False)
    monkeypatch.setattr(quiz, "variants", lambda *_: [[question]])
    (parsed,) = parseFile(written(tmp_path / "odd.gift", "03").splitlines(keepends=True))
    right, _ = parsed.answers.answers
    assert plain(parsed.text) == plain(right.answer) == plain(right.feedback) == odd


@pytest.mark.parametrize("suffix", ["gift", "html"])
def test_the_seed_fixes_the_file(tmp_path, suffix):
    first, again, other = (
        written(tmp_path / f"{name}.{suffix}", "3", "S", "--variants", "2", "--seed", seed)
        for name, seed in [("first", "7"), ("again", "7"), ("other", "8")]
    )
    assert first == again != other


def test_papers_hold_no_answers_and_the_key_fits_them(tmp_path):
    papers = html.unescape(written(tmp_path / "quiz.html", "03", "--variants", "2"))
    key = html.unescape((tmp_path / "quiz-key.html").read_text("utf-8"))
    bank = variants("03", 2, 0)
    sheets = zip(papers.split("<section")[1:], key.split("<section")[1:], range(2), strict=True)
    for paper, sheet, number in sheets:
        answers = re.findall(r"<th>([A-D]|[\d.]+)[<\xa0]", sheet)
        for each, item, answer in zip(bank, paper.split("<li><p>")[1:], answers, strict=True):
            question = each[number]
            if question.within is None:
                answer = re.findall("<li>(.*)</li>", item)["ABCD".index(answer)]
            assert item.startswith(question.ask)
            assert [answer] == [choice.text for choice in question.choices if choice.right]
            assert all(why in sheet and why not in paper for _, why, _ in question.choices)


def test_more_variants_than_there_are_numbers_come_round_again():
    *_, counting, _, _ = variants("05", 70, 0)
    assert len(counting) == 70 and 50 < len({question.ask for question in counting}) < 70


def test_an_edited_file_is_kept(tmp_path):
    assert written(tmp_path / "quiz.html", "03") == written(tmp_path / "quiz.html", "03")
    (tmp_path / "quiz-key.html").write_text("mine")
    with pytest.raises(SystemExit, match="holds something else"):
        written(tmp_path / "quiz.html", "03")
    assert (tmp_path / "quiz-key.html").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("a.gift", ["00"], "no quiz for lesson '00'"),
        ("a.pdf", ["03"], "must end in .gift or .html"),
        ("a.gift", ["03", "--variants", "0"], "at least 1"),
    ],
)
def test_bad_arguments_are_named(tmp_path, name, arguments, message):
    with pytest.raises(SystemExit, match=message):
        written(tmp_path / name, *arguments)
    assert not any(tmp_path.iterdir())
