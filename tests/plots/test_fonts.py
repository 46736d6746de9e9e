import io
import warnings

import matplotlib as mpl
import pytest
from matplotlib.figure import Figure

from btsvm.plots import fonts
from btsvm.plots.fonts import fonts_for


def draw(label, families):
    with mpl.rc_context({"font.family": families}):
        figure = Figure(figsize=(1, 1))
        figure.text(0, 0, label, weight="bold")
        figure.savefig(io.BytesIO())


def test_plain_labels_need_no_other_font():
    assert fonts_for(["oak", 3, "two\nlines"]) == mpl.rcParams["font.family"]


def test_another_font_is_found_for_a_character_that_the_default_lacks(caplog):
    # Matplotlib's own STIX fonts have this letter, and its default font does not.
    label = "\N{SCRIPT SMALL G}"
    with pytest.warns(UserWarning, match="Glyph"):
        draw(label, ["DejaVu Sans"])
    families = fonts_for([label])
    draw(label, families)
    assert len(families) == 2
    assert not caplog.records


def test_a_character_in_no_font_is_reported_once(monkeypatch):
    monkeypatch.setattr(fonts, "_reported", set())
    label = "a\U0003fff0\U0003fff1"
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for _ in range(2):
            draw(label, fonts_for([label]))
    assert [str(warning.message)[:26] for warning in caught] == ["No installed font can draw"]
