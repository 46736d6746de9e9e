import pytest
from matplotlib.cbook import is_math_text
from matplotlib.text import Text

from tests.widgets.explorers import NAMED


@pytest.mark.parametrize("kind", NAMED)
def test_a_dollar_sign_in_a_name_stays_text(kind):
    figure = NAMED[kind]("$x_$")._figure
    shown = [text.get_text() for text in figure.findobj(Text) if "x_" in text.get_text()]
    assert shown and not any(map(is_math_text, shown))
