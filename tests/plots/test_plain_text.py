"""Whatever the user writes is drawn as written, and never as mathematics."""

import importlib
import inspect
import pkgutil

import pytest
from matplotlib.cbook import is_math_text
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text

import btsvm.plots
from btsvm.plots.plane import plot_rows
from btsvm.plots.style import literal
from tests.plots.figures import X, calls

NAME = "$x_$"
CALLS = calls(NAME)
FUNCTIONS = [
    function
    for found in pkgutil.iter_modules(btsvm.plots.__path__, "btsvm.plots.")
    for name, function in vars(importlib.import_module(found.name)).items()
    if name.startswith("plot_") and function.__module__ == found.name
]


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_dollar_sign_stays_text(function, ax):
    arguments, keywords = CALLS[function]
    titled = "title" in inspect.signature(function).parameters
    function(*arguments, **keywords, **({"title": NAME} if titled else {}), ax=ax)
    shown = [text.get_text() for text in ax.figure.findobj(Text) if "x_" in text.get_text()]
    assert not any(map(is_math_text, shown))
    assert not titled or ax.get_title() == literal(NAME)
    ax.figure.set_layout_engine("none")
    ax.figure.draw_without_rendering()


def test_a_title_that_the_caller_escaped_gains_no_backslash(ax):
    assert plot_rows(X, [0, 0, 1, 1], title=literal(NAME), ax=ax).get_title() == literal(NAME)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_legend_keeps_a_name_that_starts_with_an_underscore(function):
    def keys(name):
        (arguments, keywords), ax = calls(name)[function], Figure().subplots()
        titled = "title" in inspect.signature(function).parameters
        function(*arguments, **keywords, **({"title": ""} if titled else {}), ax=ax)
        return [text.get_text() for key in ax.figure.findobj(Legend) for text in key.texts]

    shown = [key.replace("\u200b", "") for key in keys("_odd")]
    assert shown == [key.replace("Odd", "_odd") for key in keys("Odd")]
