import re
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import sklearn
from matplotlib.figure import Figure
from PIL import Image
from python_calamine import CalamineWorkbook
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import make_pipeline

from btsvm.plots._report import draw_curves
from btsvm.preprocessing import preprocessor
from btsvm.study import run_folds
from btsvm.verdict import _report, save_results, verdict
from tests.verdict.test_verdict import MISTAKES, RIVALS, trial_with
from tests.worlds import clinic, patients

NAMES = ["=1+1", "<b>$x$", "#N/A", "a\x1bb"]


def test_saved_names_are_text_and_saved_numbers_are_right(tmp_path):
    trial = trial_with(NAMES, **MISTAKES)
    run = save_results(trial, Figure((1, 1)), tmp_path / "results")
    book = openpyxl.load_workbook(run / "tables.xlsx")
    assert {cell.data_type for sheet in book for row in sheet.rows for cell in row} == {"s", "n"}
    assert [cell.value for cell in book["confusion"][1]][1:4] == ["#N/A", "<b>$x$", "=1+1"]
    scores = pd.read_excel(run / "tables.xlsx", "scores", engine="calamine", index_col=0)
    np.testing.assert_allclose(scores["accuracy"], [0.8, 0.6, 0.95, 0.78])
    assert (run / "verdict.txt").read_text(encoding="utf-8").strip() == verdict(trial)
    with Image.open(run / "figure.png") as picture:
        assert picture.size == (200, 200)


def test_saving_never_overwrites(tmp_path):
    (tmp_path / "run-9").mkdir()
    (tmp_path / "run-9/verdict.txt").write_text("mine")
    (tmp_path / "run-notes").touch()
    assert save_results(trial_with(**MISTAKES), Figure((1, 1)), tmp_path).name == "run-10"
    assert (tmp_path / "run-9/verdict.txt").read_text() == "mine"


@pytest.mark.parametrize(
    "classes", [[10**17 + 1, 10**17 + 2], ["a\uffff", "a\ufffe"], ["_x000D_", "b\x1b"]]
)
def test_odd_labels_survive_the_workbook(tmp_path, classes):
    y = np.resize(classes, 400)
    run = save_results(run_folds(RIVALS, clinic()[0], y, n_repeats=1), Figure((1, 1)), tmp_path)
    sheet = CalamineWorkbook.from_path(run / "tables.xlsx").get_sheet_by_name("confusion")
    assert sheet.to_python()[0][2:] == sorted(map(str, classes))
    assert openpyxl.load_workbook(run / "tables.xlsx")["confusion"].max_row == 5


@pytest.mark.parametrize("first", ["ensemble", ("near", 1)])
def test_a_tuple_for_a_name_gets_a_sentence_and_leaves_no_folder(first, tmp_path):
    models = dict.fromkeys([first, ("near", 3)], DummyClassifier())
    trial = run_folds(models, *clinic(n_rows=60, share=0.5), n_repeats=1)
    with pytest.raises(ValueError, match="Name models with text"):
        save_results(trial, folder=tmp_path)
    assert not list(tmp_path.iterdir())


def test_home_an_axes_and_a_failed_save(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    trial = trial_with(**MISTAKES)
    assert save_results(trial, Figure((1, 1)).subplots(), "~/out") == tmp_path / "out/run-1"
    with pytest.raises(ValueError, match="Figure or Axes"):
        save_results(trial, "results", "~/out")
    write = Path.write_bytes

    def fill_the_disk(path, data):
        if path.suffix == ".png":
            raise OSError("No space left")
        write(path, data)

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        save_results(trial, Figure((1, 1)), "~/out")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["run-1"]


def test_the_report_is_whole_alone_and_keeps_text_as_text(tmp_path):
    X, y = patients()
    X, y = X.rename(columns={"patient": "<i>who"}), y.replace("ill", "<i>$ill").rename("<i>label")
    models = {"<i>$line": make_pipeline(preprocessor(clip=3), RIVALS["balanced"])} | RIVALS
    trial = run_folds(models, X, y, n_repeats=1, random_state=7, scoring="roc_auc")
    run = save_results(trial, folder=tmp_path, source="<i>file")
    page = (run / "report.html").read_text("utf-8")
    assert "<i>" not in page and "<script" not in page
    assert re.findall(r'(?:src|href)="(.{11})', page) == ["data:image/"] * 2
    assert re.findall("<h2>(\\w+)", page) == [
        *("Doubts", "Verdict", "Scores", "Tests", "ROC", "Confusion", "Methods")
    ]
    for text in [
        "'&lt;i&gt;label' in &lt;i&gt;file",
        "seed 7",
        f"scikit-learn {sklearn.__version__}",
        "preprocessor(clip=3, n_features=None), then LogisticRegression(class_weight='balanced')",
        "".join(f"<td>{value:.3f}</td>" for value in trial.summary().loc["near"]),
    ]:
        assert text in page
    assert "<i>file" in (run / "verdict.txt").read_text("utf-8")


def test_each_drawn_curve_has_its_own_models_area():
    trial = run_folds(RIVALS, *clinic(), n_repeats=1)
    curves, label, share = _report.curves(trial)
    assert (label, share) == ("ill", 0.1)
    figure = draw_curves(curves, label, share)
    names = [text.get_text() for text in figure.legends[0].get_texts()]
    for ax, scoring in zip(figure.axes, ["roc_auc", "average_precision"], strict=True):
        areas = {
            n: np.trapezoid(*line.get_data()[::-1]) for n, line in zip(names, ax.lines, strict=True)
        }
        for name, expected in trial.rescored(scoring, "ill").fold_scores.mean().items():
            assert areas[name] == pytest.approx(expected, abs=0.005)


def test_a_model_that_was_taken_out_of_a_trial_gets_no_curve():
    trial = run_folds(RIVALS, *clinic(), n_repeats=1)
    del trial.predictions["near"]
    assert list(_report.curves(trial)[0]) == ["balanced"]
