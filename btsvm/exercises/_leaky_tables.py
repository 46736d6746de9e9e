"""Made-up tables for lesson 10's exercises. Reading this file gives their leaks away."""

import numpy as np
import pandas as pd

from btsvm._utils.arguments import check_option

_ROWS = 240


def leaky_table(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """The features and labels of "loans", "leaves" or "pumps". Each hides one leak.

    Examples
    --------
    >>> X, y = leaky_table("loans")
    >>> X.shape, y.name
    ((240, 5), 'defaulted')
    """
    check_option("name", name, ["loans", "leaves", "pumps"])
    rng = np.random.default_rng(0)
    plant = rng.permutation(_ROWS) % 40
    y = pd.Series(plant % 2 == 1)
    a, b, c, d = rng.normal(0.5 * y, size=(4, _ROWS))
    if name == "loans":
        fee = np.where(y, rng.normal(30, 5, _ROWS), np.nan)
        rent = np.where(rng.random(_ROWS) < 0.4, np.nan, 900 + 150 * d)
        columns = {"income": 40 - 8 * a, "rent": rent, "debt": 20 + 5 * b, "fee": fee}
        return pd.DataFrame({**columns, "age": 45 - 7 * c}).round(1), y.rename("defaulted")
    if name == "leaves":
        sizes = 10 + np.c_[a, b, c, d][plant] + rng.normal(0.2 * y, 0.2, (4, _ROWS)).T
        leaves = pd.DataFrame(sizes, columns=["length", "width", "green", "gloss"]).round(2)
        tags = {"tray": rng.integers(12, size=_ROWS), "tag": plant, "photo": np.arange(_ROWS) // 6}
        return leaves.assign(**tags), y.rename("blighted")
    # A pump that broke down stood still, so its meter had run less by the end of the year.
    hours = rng.uniform(5000, 60_000, _ROWS)
    later = hours + np.where(y, rng.uniform(500, 2000, _ROWS), rng.uniform(7500, 8500, _ROWS))
    columns = {"heat": 60 + 5 * a, "meter 1": hours, "noise": 70 + 4 * b, "meter 2": later}
    return pd.DataFrame({**columns, "flow": 30 - 3 * c}).round(1), y.rename("broke down")
