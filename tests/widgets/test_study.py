import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from btsvm.datasets import load_ecoli, load_glass
from btsvm.study import run_folds
from btsvm.widgets.study import FoldExplorer
from tests.support import at_every_end


def test_the_explorer_reports_the_folds_best_score(monkeypatch):
    models = {"near": KNeighborsClassifier(1), "Bayes": GaussianNB()}
    data = {"Glass": load_glass(), "Ecoli": load_ecoli()}
    trials = {name: run_folds(models, *table, n_repeats=1) for name, table in data.items()}
    explorer = FoldExplorer(trials)
    for _ in at_every_end(explorer):
        X, y = data[explorer["data"]]
        train, test = trials[explorer["data"]].folds[explorer["fold"] - 1]
        scores = {
            name: model.fit(X.iloc[train], y.iloc[train]).score(X.iloc[test], y.iloc[test])
            for name, model in models.items()
        }
        best = max(scores, key=scores.get)
        assert f"with {scores[best]:.3f}: {best}" in explorer.report
    painted = []
    monkeypatch.setattr(explorer._figure, "draw_artist", painted.append)
    explorer.set(fold=3)
    names = [label.get_text() for label in explorer._ax.get_yticklabels()]
    drawn = {names[int(place)]: score for score, place in painted[0].get_offsets()}
    assert drawn == trials["Glass"].fold_accuracy.loc[2].to_dict()
    with pytest.raises(ValueError, match="as many folds"):
        FoldExplorer({})
