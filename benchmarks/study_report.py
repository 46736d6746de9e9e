"""Turn the measurements in study.json into the marked tables of docs/results.md."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from btsvm.comparison import friedman, holm
from btsvm.plots import use_style
from btsvm.plots.comparison import plot_critical_difference

MEASUREMENTS = Path(__file__).with_name("study.json")
PAGE = Path(__file__).parents[1] / "docs" / "results.md"
DATA_SETS = ["glass", "ecoli", "iris", "wine", "car", "digits", "letter"]

# Accuracy and F1, as Li Tao and Zhang Jingxiao report them.
PAPER = {
    ("glass", "ensemble"): (0.74, 0.65),
    ("glass", "random forest"): (0.63, 0.36),
    ("glass", "gradient boosting"): (0.69, 0.61),
    ("ecoli", "ensemble"): (0.87, 0.68),
    ("ecoli", "random forest"): (0.86, 0.53),
    ("ecoli", "gradient boosting"): (0.87, 0.56),
}

Results = dict[str, Any]


def markdown(head: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    head = list(head)
    lines = [head, ["---"] * len(head), *rows]
    cells = [[f"{c:.3f}" if isinstance(c, float) else str(c) for c in line] for line in lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def best_in_bold(scores: pd.Series) -> list[str]:
    rounded = scores.round(3)
    return [f"**{s:.3f}**" if s == rounded.max() else f"{s:.3f}" for s in rounded]


def signed(value: float) -> str:
    return f"{value:+.3f}".replace("-", "−")


def shown_p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def by_model(entries: Iterable[Results], measure: str) -> pd.DataFrame:
    return pd.DataFrame([{m: s[measure] for m, s in e["models"].items()} for e in entries])


def real(results: Results, measure: str) -> pd.DataFrame:
    scores = by_model([results[name] for name in DATA_SETS], measure)
    return scores.set_axis([name.title() for name in DATA_SETS])


def real_table(results: Results, measure: str) -> str:
    scores = real(results, measure)
    scores.loc["Mean"] = scores.mean()
    return markdown(["", *scores], ([name, *best_in_bold(s)] for name, s in scores.iterrows()))


def sizes(results: Results) -> str:
    entries = {name.title(): results[name] for name in DATA_SETS}
    rows = ([n, f"{e['rows']:,}", e["classes"], f"{e['repeats']}×5"] for n, e in entries.items())
    return markdown(["", "Rows", "Classes", "Outer folds"], rows)


def gaps(results: Results) -> str:
    gap, p = (real(results, measure).drop(columns="ensemble") for measure in ("gap", "p"))
    rows = []
    for name, adjusted in zip(gap.index, holm(p), strict=True):
        cells = zip(gap.loc[name], p.loc[name], adjusted, strict=True)
        rows.append(
            [name, *(f"{signed(g)} ({shown_p(r)}){' †' * int(a < 0.05)}" for g, r, a in cells)]
        )
    return markdown(["", *gap], rows)


def beside_the_paper(results: Results) -> str:
    rows = []
    for (name, model), (accuracy, f1) in PAPER.items():
        ours = results[name]["models"][model]
        interval = "{accuracy:.3f} ({low:.3f} to {high:.3f})".format(**ours)
        f1s = ours["macro_f1"], ours["f1_by_fold"], f"{f1:.2f}"
        rows.append([name.title(), model, interval, f"{accuracy:.2f}", *f1s])
    head = ["Accuracy (95% interval)", "Paper's", "Macro F1, pooled", "By fold", "Paper's F1"]
    return markdown(["", "Model", *head], rows)


def simulation_table(results: Results, measure: str) -> str:
    scores = by_model(results["simulations"], measure)
    ceiling = scores.pop("ceiling")
    rows = (
        [
            f"{entry['classes']}, {'' if entry['balanced'] else 'un'}balanced",
            ceiling[row],
            *best_in_bold(scores.loc[row]),
            entry["choice"],
        ]
        for row, entry in enumerate(results["simulations"])
    )
    return markdown(["Classes", "Ceiling", *scores, "Ensemble's choice"], rows)


def thirty_classes(results: Results) -> str:
    return markdown(
        ["Ceiling", "Balanced tree", "Skewed tree"], [results["thirty-classes"].values()]
    )


def letter_runs(results: Results) -> list[dict[str, Any]]:
    return results["one-vs-one"] + results["one-vs-one-gamma"]


def one_vs_one(results: Results) -> str:
    entries = letter_runs(results)
    rows = ([e["penalty"], *best_in_bold(pd.Series(e["accuracy"])), e["choice"]] for e in entries)
    return markdown(["Penalty", *entries[0]["accuracy"], "Tuned setting"], rows)


def ecoli_menu(results: Results) -> str:
    entry = results["ecoli-menu"]
    chosen = Counter(entry["choices"])
    rows = ([name, score, chosen[name] or ""] for name, score in entry["accuracy"].items())
    return markdown(["Setting or rule", "Accuracy", "Times chosen, of 20"], rows)


def targets(results: Results) -> str:
    glass, ecoli = results["glass"]["models"], results["ecoli"]["models"]
    simulated, thirty = by_model(results["simulations"], "accuracy"), results["thirty-classes"]
    worst = simulated.loc[(simulated["ceiling"] - simulated["ensemble"]).idxmax()]
    goals = [
        ("Glass", "the paper's accuracy", 0.74, glass["ensemble"]["accuracy"]),
        ("Glass", "the paper's macro F1", 0.65, glass["ensemble"]["macro_f1"]),
        (
            "Glass",
            "the tuned forest's accuracy (an aim)",
            *(glass[model]["accuracy"] for model in ("random forest", "ensemble")),
        ),
        ("Ecoli", "the paper's accuracy", 0.87, ecoli["ensemble"]["accuracy"]),
        (
            "Ecoli",
            "the tuned forest's macro F1",
            *(ecoli[model]["macro_f1"] for model in ("random forest", "ensemble")),
        ),
        ("Worst of six simulations", "ceiling − 0.02", worst["ceiling"] - 0.02, worst["ensemble"]),
        (
            "30 classes, balanced tree",
            "ceiling − 0.02",
            thirty["ceiling"] - 0.02,
            thirty["balanced"],
        ),
    ]
    for entry in letter_runs(results):
        accuracy, where = entry["accuracy"], f"Letter, RBF, penalty {entry['penalty']}"
        goals.append((where, "one-vs-one − 0.01", accuracy["one-vs-one"] - 0.01, accuracy["tuned"]))
    rows = (
        [*goal, "met" if goal[3] >= goal[2] else f"**missed** by {goal[2] - goal[3]:.3f}"]
        for goal in goals
    )
    return markdown(["Where", "Target", "Needed", "Ensemble", ""], rows)


TABLES: dict[str, Callable[[Results], str]] = {
    "targets": targets,
    "sizes": sizes,
    "accuracy": lambda results: real_table(results, "accuracy"),
    "macro-f1": lambda results: real_table(results, "macro_f1"),
    "friedman": lambda results: repr(friedman(real(results, "accuracy"))),
    "gaps": gaps,
    "paper": beside_the_paper,
    "simulation-accuracy": lambda results: simulation_table(results, "accuracy"),
    "simulation-macro-f1": lambda results: simulation_table(results, "macro_f1"),
    "thirty-classes": thirty_classes,
    "one-vs-one": one_vs_one,
    "ecoli-menu": ecoli_menu,
}


def load_results() -> Results:
    return {part: saved["result"] for part, saved in json.loads(MEASUREMENTS.read_text()).items()}


def with_tables(page: str, results: Results) -> str:
    """The page, with fresh text between each ``<!-- study: name -->`` and ``<!-- end -->``."""
    return re.sub(
        r"<!-- study: (\S+) -->.*?<!-- end -->",
        lambda mark: f"<!-- study: {mark[1]} -->\n\n{TABLES[mark[1]](results)}\n\n<!-- end -->",
        page,
        flags=re.DOTALL,
    )


def write_report() -> None:
    results = load_results()
    PAGE.write_text(with_tables(PAGE.read_text("utf-8"), results), "utf-8")
    use_style()
    figure = Figure(figsize=(8.6, 3.6))
    plot_critical_difference(friedman(real(results, "accuracy")), ax=figure.subplots())
    figure.savefig(PAGE.parent / "images" / "critical-difference.png")
