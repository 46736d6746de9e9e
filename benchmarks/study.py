"""The full study: five tuned contenders on seven real data sets and six simulations.

Each part's measurements are saved in study.json as it ends. The marked tables of docs/results.md
are rewritten from that file at the end; the prose around them is left alone.
"""

import argparse
import json
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from study_report import MEASUREMENTS, write_report

from btsvm import BinaryTreeSVC, DynamicWeightedEnsemble
from btsvm.comparison import mcnemar
from btsvm.datasets import load_car, load_ecoli, load_glass, load_letter, make_simulation
from btsvm.preprocessing import preprocessor
from btsvm.progress import progress
from btsvm.study import Candidate, CautiousSearch, contenders, run_folds

SEED = 0
TRAINING_ROWS = 3500


def letter_sample() -> tuple[pd.DataFrame, pd.Series]:
    X, y = load_letter()
    X, _, y, _ = train_test_split(X, y, train_size=2000, stratify=y, random_state=SEED)
    return X, y


# Each data set's loader, and its repeats of five folds.
REAL: dict[str, tuple[Callable[[], Any], int]] = {
    "glass": (load_glass, 4),
    "ecoli": (load_ecoli, 4),
    "iris": (partial(load_iris, return_X_y=True, as_frame=True), 2),
    "wine": (partial(load_wine, return_X_y=True, as_frame=True), 2),
    "car": (load_car, 1),
    "digits": (partial(load_digits, return_X_y=True, as_frame=True), 1),
    "letter": (letter_sample, 1),
}


def real(name: str) -> dict[str, Any]:
    """Nested cross-validation of the tuned contenders, each tested against the ensemble."""
    load, n_repeats = REAL[name]
    X, y = load()
    trial = run_folds(contenders(tuned=True), X, y, n_repeats=n_repeats, random_state=SEED)
    models = trial.summary().to_dict("index")
    for model, scores in models.items():
        test = trial.compare("ensemble", model)
        by_fold = [f1_score(*fold, average="macro") for fold in trial.by_fold(model)]
        scores.update(gap=test.difference, p=test.p_value, f1_by_fold=np.mean(by_fold))
    return {"rows": len(y), "classes": y.nunique(), "repeats": n_repeats, "models": models}


def menu(name: str) -> dict[str, Any]:
    """Each of the ensemble's candidates on the same outer folds, and three rules for choosing."""
    load, n_repeats = REAL[name]
    X, y = load()
    tuned = contenders(tuned=True)["ensemble"]
    candidates = tuned["model"].candidates
    models = {label: make_pipeline(preprocessor(), one.model) for label, one in candidates.items()}
    models["untuned"] = contenders()["ensemble"]
    trial = run_folds(models, X, y, n_repeats=n_repeats, random_state=SEED)

    def searched(pipeline: Any) -> list[CautiousSearch]:
        return [
            clone(pipeline).fit(X.iloc[train], y.iloc[train])["model"]
            for train, _ in progress(trial.folds, "Searching")
        ]

    # The outer scores of the ensembles are known by now, so only their stand-ins need fitting.
    trees = {label: Candidate(candidate.stand_in) for label, candidate in candidates.items()}
    searches = searched(tuned.set_params(model__candidates=trees))
    from_rbf = searched(tuned.set_params(model__candidates={"RBF, plain": None} | trees))
    rules = {
        "cautious rule": [search.choice_ for search in searches],
        "cautious rule, from plain RBF": [search.choice_ for search in from_rbf],
        "best inner score": [search.scores_["accuracy"].idxmax() for search in searches],
    }
    folds = trial.fold_accuracy
    accuracy = folds.mean().to_dict()
    for rule, choices in rules.items():
        accuracy[rule] = np.mean([folds.at[fold, choice] for fold, choice in enumerate(choices)])
    return {"accuracy": accuracy, "choices": rules["cautious rule"]}


def simulations() -> list[dict[str, Any]]:
    """The tuned contenders on the paper's six simulations."""
    results = []
    for n_classes, balanced in progress(
        [(k, b) for k in (4, 8, 10) for b in (True, False)], "Sets"
    ):
        X, y, best = make_simulation(n_classes, balanced=balanced, random_state=SEED)
        train, test = slice(TRAINING_ROWS), slice(TRAINING_ROWS, None)
        models = contenders(tuned=True)
        answers = {name: m.fit(X[train], y[train]).predict(X[test]) for name, m in models.items()}
        answers["ceiling"] = best[test]
        scores = {
            name: {
                "accuracy": np.mean(predicted == y[test]),
                "macro_f1": f1_score(y[test], predicted, average="macro"),
                "p": mcnemar(y[test], answers["ensemble"], predicted).p_value,
            }
            for name, predicted in answers.items()
        }
        choice = models["ensemble"]["model"].choice_
        results.append(dict(classes=n_classes, balanced=balanced, choice=choice, models=scores))
    return results


def thirty_classes() -> dict[str, float]:
    """Both shapes of tree, with the linear kernel, on 30 simulated classes."""
    X, y, best = make_simulation(30, random_state=SEED)
    train, test = slice(TRAINING_ROWS), slice(TRAINING_ROWS, None)
    scores = {"ceiling": np.mean(best[test] == y[test])}
    for structure in progress(["balanced", "skewed"], "Trees"):
        tree = BinaryTreeSVC(kernel="linear", structure=structure)
        model = make_pipeline(preprocessor(), DynamicWeightedEnsemble(tree, random_state=SEED))
        scores[structure] = model.fit(X[train], y[train]).score(X[test], y[test])
    return scores


def one_vs_one(penalty: float, gammas: tuple[float, ...] = ()) -> dict[str, Any]:
    """Four kinds of ensemble, and one tuned on training rows, against one-vs-one on Letter.

    Given `gammas`, all models use the one that suits one-vs-one best on training rows.
    """
    X, y = load_letter()
    X, X_test, y, y_test = train_test_split(X, y, train_size=5000, stratify=y, random_state=SEED)
    prepare = preprocessor().fit(X)
    Z, Z_test = prepare.transform(X), prepare.transform(X_test)
    kernel: dict[str, Any] = {"C": penalty}
    if gammas:
        kernel |= (
            GridSearchCV(SVC(C=penalty), {"gamma": gammas}, refit=False).fit(Z, y).best_params_
        )
    ensembles = {
        f"{structure}, {routing}": DynamicWeightedEnsemble(
            BinaryTreeSVC(**kernel, structure=structure, routing=routing), random_state=SEED
        )
        for routing in ("hard", "soft")
        for structure in ("skewed", "balanced")
    }
    fit, validate = slice(TRAINING_ROWS), slice(TRAINING_ROWS, None)
    sweeps = {
        name: clone(model)
        .fit(Z[fit], y[fit])
        .sweep(Z[validate], y[validate], threshold=[0.8, 1.0], n_neighbors=[7, 3, 1])
        .set_index(["threshold", "n_neighbors"])["accuracy"]
        for name, model in progress(ensembles.items(), "Validating")
    }
    name, threshold, n_neighbors = pd.concat(sweeps).idxmax()
    tuned = clone(ensembles[name]).set_params(
        threshold=threshold, n_neighbors=n_neighbors, n_estimators=50
    )
    models = {"one tree": BinaryTreeSVC(**kernel), **ensembles}
    models |= {"tuned": tuned, "one-vs-one": SVC(**kernel)}
    scores = {
        label: model.fit(Z, y).score(Z_test, y_test)
        for label, model in progress(models.items(), "Testing")
    }
    choice = f"{name}, C = {threshold:g}, K = {n_neighbors}"
    setting = f"{penalty}, γ = {kernel['gamma']}" if gammas else penalty
    return {"penalty": setting, "choice": choice, "accuracy": scores}


PARTS: dict[str, Callable[[], Any]] = {
    **{name: partial(real, name) for name in REAL},
    "simulations": simulations,
    "thirty-classes": thirty_classes,
    "one-vs-one": lambda: [one_vs_one(penalty) for penalty in (1, 10)],
    "one-vs-one-gamma": lambda: [one_vs_one(10, gammas=(0.03125, 0.0625, 0.125, 0.25))],
    "ecoli-menu": partial(menu, "ecoli"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--tables", action="store_true", help="only rewrite the tables")
    options = parser.parse_args()
    if unknown := [name for name in options.parts if name not in PARTS]:
        parser.error(f"no part is named {unknown[0]!r}; choose from {', '.join(PARTS)}")
    for name in [] if options.tables else options.parts or PARTS:
        start = time.process_time()
        result = PARTS[name]()
        seconds = round(time.process_time() - start)
        saved = json.loads(MEASUREMENTS.read_text()) if MEASUREMENTS.exists() else {}
        saved[name] = {"cpu_seconds": seconds, "result": result}
        MEASUREMENTS.write_text(json.dumps(saved, indent=1) + "\n")
        print(f"{name}: {seconds} CPU seconds", flush=True)
    write_report()


if __name__ == "__main__":
    main()
