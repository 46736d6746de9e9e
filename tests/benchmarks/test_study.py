import json
import sys

import pytest
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB

from benchmarks import study, study_report


def test_a_partial_run_replaces_its_own_figures_and_keeps_the_rest(monkeypatch, tmp_path):
    before, saved = study.load_results(), tmp_path / "study.json"
    monkeypatch.setattr(study, "MEASUREMENTS", saved)
    monkeypatch.setattr(study, "write_report", lambda: None)
    monkeypatch.setattr(study, "contenders", lambda **_: {"svm": GaussianNB(), "ensemble": None})
    monkeypatch.setattr(sys, "argv", ["study", "iris", "--models", "svm"])
    study.main()
    after, folds = (
        json.loads(saved.read_text()),
        RepeatedStratifiedKFold(n_repeats=2, random_state=0),
    )
    expected = cross_val_score(GaussianNB(), *study.REAL["iris"][0](), cv=folds)
    assert after["iris"]["models"].pop("svm")["folds"] == pytest.approx(expected)
    del before["iris"]["models"]["svm"]
    assert after == before


def test_the_stored_figures_are_those_of_the_studys_parts():
    assert set(study_report.load_results()) == set(study.parts([]))


def test_an_unknown_part_is_named(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["study", "glas"])
    with pytest.raises(SystemExit):
        study.main()
    assert "no part is named 'glas'" in capsys.readouterr().err
