"""The account that an ensemble gives of one decision."""

import html
from dataclasses import dataclass
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from btsvm._utils.arrays import Array, Indices


@dataclass(frozen=True, repr=False, eq=False)
class Explanation:
    """One row's way through steps 3 and 4. In a notebook it shows as a table.

    Attributes
    ----------
    votes : ndarray
        Each tree's label for the row.
    agreement : float
        The leading class's share of the votes.
    weighted : bool
        Whether the row reached step 4. If not, the next three say what step 4 would have used.
    neighbors : ndarray
        The positions of the K nearest training rows, nearest first.
    error_rates : ndarray
        Each tree's error rate on those rows.
    weights : ndarray
        Each tree's weight.
    label
        The prediction.
    """

    votes: NDArray
    agreement: float
    weighted: bool
    neighbors: Indices
    error_rates: Array
    weights: Array
    label: Any

    def table(self) -> pd.DataFrame:
        """For each class that got a vote: its trees, their mean error rate and total weight."""
        trees = pd.DataFrame({"class": self.votes, "rate": self.error_rates, "w": self.weights})
        columns = {"votes": ("w", "size")}
        if self.weighted:
            columns |= {"mean error rate": ("rate", "mean"), "total weight": ("w", "sum")}
        table = trees.groupby("class").agg(**columns)
        return table.sort_values("votes", ascending=False, kind="stable").round(2)

    def _sentence(self) -> str:
        step = "the weights of step 4 decide" if self.weighted else "the vote decides"
        return f"The leading class has {self.agreement:.0%} of the votes, so {step}: {self.label}."

    def __repr__(self) -> str:
        return f"{self._sentence()}\n{self.table().to_string()}"

    def _repr_html_(self) -> str:
        body = f"<p>{html.escape(self._sentence())}</p>{self.table().to_html(border=0)}"
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'
