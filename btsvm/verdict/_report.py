"""report.html: one page that holds all its own pictures, and prints well."""

import base64
from collections.abc import Iterator
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from btsvm._utils.wording import joined, listed
from btsvm.study import Trial
from btsvm.study._measures import mean_curves, scores_in
from btsvm.study._trial import record_of
from btsvm.verdict._paragraph import the_folds, the_measure, the_rows, the_task

_STYLE = """
body { font: 11pt/1.5 system-ui, sans-serif; color: #222; max-width: 48em; margin: 2em auto;
  padding: 0 1em; overflow-wrap: break-word }
h1 { font-size: 1.5em; line-height: 1.2 } h2 { font-size: 1.15em; margin-top: 1.8em }
h2, h2 + p { break-after: avoid } tr, img, li { break-inside: avoid } img { max-width: 100% }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: 1em 0 }
th, td { padding: .15em .7em; text-align: right; border-bottom: 1px solid #ddd }
th[scope=row], th.name { text-align: left } thead th { border-bottom: 2px solid #222 }
.scrolls { overflow-x: auto } .doubts { border-left: 5px solid #D55E00; padding-left: 2em }
dt { font-weight: bold } dd { font-size: .85em; margin-bottom: .5em }
@page { margin: 2cm } @media print { body { margin: 0; font-size: 10pt } .wide { font-size: 6pt }
  .wide :is(th, td) { padding: .1em .3em } }
"""


def rows_of(table: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """The header, and then each row with its names in front."""
    yield (*table.index.names, *table.columns)
    for names, *values in table.itertuples():
        yield (*(names if table.index.nlevels > 1 else [names]), *values)


def curves(trial: Trial) -> tuple[dict[str, Any], Any, float]:
    """Each model's mean curves, the class that they are about, and its share of the rows."""
    record, (classes, counts) = record_of(trial), np.unique(trial.y, return_counts=True)
    if record is None or (trial.pos_label is None and len(classes) > 2):
        return {}, None, 0
    labels = classes.tolist()
    # With no class named, it is the rarer of the two.
    place = (
        int(counts[1] <= counts[0]) if trial.pos_label is None else labels.index(trial.pos_label)
    )
    truths, found = [trial.y[test] == labels[place] for _, test in trial.folds], {}
    for name, answers in record.answers.items():
        pairs = zip(truths, map(scores_in, answers), strict=True)
        folds = [(t, s[:, place]) for t, s in pairs if s is not None and t.any() and not t.all()]
        if folds:
            found[name] = mean_curves(folds, np.linspace(0, 1, 201))
    return found, labels[place], np.concatenate(truths).mean()


def page(
    trial: Trial,
    findings: list[str],
    tables: dict[str, pd.DataFrame],
    pictures: dict[str, bytes],
    source: Any,
    model: Any,
    margin: float | None,
) -> str:
    record, measure = record_of(trial), the_measure(trial)
    title = f"Which model predicts {the_task(trial, source) or 'the label'} best?"
    parts = [_tag("h1", title)]
    if doubts := "".join(_tag("li", doubt.message) for doubt in trial.doubts):
        parts += [
            _tag("h2", "Doubts"),
            _tag("p", "Until these are settled, do not trust the rest."),
        ]
        parts.append(f'<ul class="doubts">{doubts}</ul>')
    parts += [_tag("h2", "Verdict"), _tag("p", " ".join(findings)), _tag("h2", "Scores")]
    parts += [
        _tag("p", f"Mean {measure} over the folds, its 95% interval, and pooled macro F1."),
        _table(tables["scores"]),
        _image(pictures["scores"], "The trial's figure"),
    ]
    if len(tables["tests"]):
        about = f"Differences in {measure}, with 95% intervals. Judge by holm_p."
        parts += [_tag("h2", "Tests"), _tag("p", about), _table(tables["tests"])]
    if "curves" in pictures:
        about = "Each curve is the mean over the folds. A model that gives no scores has none."
        parts += [_tag("h2", "ROC and precision–recall curves"), _tag("p", about)]
        parts.append(_image(pictures["curves"], "Each model's ROC and precision–recall curve"))
    whose = "each model" if model is None else model
    parts += [
        _tag("h2", "Confusion matrix"),
        _tag("p", f"The out-of-fold predictions of {whose} in the first repeat."),
        _table(tables["confusion"]),
        _table(tables["classes"]),
        _tag("h2", "Methods"),
        _tag("p", _methods(trial, source, model, margin)),
    ]
    if record:
        settings = [_tag("dt", name) + _tag("dd", text) for name, text in record.settings.items()]
        parts += [
            f"<dl>{''.join(settings)}</dl>",
            _tag("p", "All other settings were the defaults."),
        ]
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{_tag('title', title)}<style>{_STYLE}</style></head>\n<body><main>\n"
        + "\n".join(parts)
        + "\n</main></body></html>\n"
    )


def _methods(trial: Trial, source: Any, model: Any, margin: float | None) -> str:
    record, names = record_of(trial), list(trial.predictions)
    n_train, n_test = np.mean([[len(side) for side in fold] for fold in trial.folds], axis=0)
    sentences = [
        f"We evaluated {joined(names)} at predicting {the_task(trial, source) or 'the label'} "
        f"({the_rows(trial)}), using {the_folds(trial)}.",
        f"On average a fold trained on {n_train:,.0f} rows and tested {n_test:,.0f}.",
        f"The measure was {the_measure(trial)}, averaged over the folds.",
        "Intervals and t tests use the variance correction of Nadeau and Bengio (2003), with "
        f"{len(trial.folds) - 1} degrees of freedom.",
    ]
    if record and (record.ties.groups is not None or record.ties.time is not None):
        sentences.append("For folds of this kind that correction is a heuristic.")
        if trial.n_repeats > 1 and trial.n_splits > 1 and record.ties.groups is not None:
            sentences.append(f"To be safe, its term 1/J counted one repeat, J = {trial.n_splits}.")
    if len(names) > 1:
        tested = "All pairs of models were" if model is None else f"The {model} model was"
        against = " against each of the others" * (model is not None)
        sentences.append(f"{tested} tested{against} at the 5% level, under Holm's (1979) method.")
    if margin is not None:
        sentences.append(f"Equivalence means that a 90% interval lay within ±{margin:g}.")
    if record:
        sentences.insert(1, f"The folds {record.made_by}, and were the same for every model.")
        sentences += [
            f"The features were {listed(record.features, 30)}.",
            f"The software was {joined([' '.join(one) for one in record.versions.items()])}.",
            "Each fold fitted a fresh copy of each model, with these settings:",
        ]
    return " ".join(sentences)


def _tag(name: str, text: Any, attributes: str = "") -> str:
    return f"<{name}{attributes}>{escape(str(text), quote=False)}</{name}>"


def _image(png: bytes, alt: str) -> str:
    return f'<img alt="{escape(alt)}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'


def _table(table: pd.DataFrame) -> str:
    def cell(column: Any, value: Any) -> str:
        if column in ("p_value", "holm_p") and value < 0.001:
            return "< 0.001"
        return (
            "no test" if pd.isna(value) else f"{value:.3f}" if isinstance(value, float) else value
        )

    (header, *rows), n = rows_of(table), table.index.nlevels
    head = "".join(_tag("th", name, ' class="name"' * (j < n)) for j, name in enumerate(header))
    body = "".join(
        "<tr>"
        + "".join(_tag("th", name, ' scope="row"') for name in row[:n])
        + "".join(_tag("td", cell(*pair)) for pair in zip(header[n:], row[n:], strict=True))
        + "</tr>"
        for row in rows
    )
    wide = " wide" * (len(header) > 12)
    return f'<div class="scrolls{wide}"><table><thead><tr>{head}</tr></thead>{body}</table></div>'
