"""The audit's search for groups: which rows are alike, and does that give their label away?"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics.pairwise import euclidean_distances

from btsvm._utils.arrays import Indices


class Likeness:
    """Distances from the first few rows of a shuffled table to all rows outside their group.

    Only those few are a sample. Sampling all the rows would part the members of a small group.
    """

    def __init__(self, table: pd.DataFrame, y: Indices, groups: Indices | None) -> None:
        self.table, self.y = table, y
        self.probes = np.arange(min(len(y), 1000, 15_000_000 // len(y)))
        groups = np.arange(len(y)) if groups is None else groups
        self.own_group = groups[self.probes, None] == groups
        numbers = table.select_dtypes(float)
        self.z = ((numbers - numbers.mean()) / numbers.std()).fillna(0).astype(np.float32)

    def group_columns(self) -> list[int]:
        """The columns that mark groups, those with the most groups first."""
        # Groups are several, and none of them holds most of the rows.
        shares = {j: self.table[j].value_counts(normalize=True) for j in self.table}
        chance = {j: share @ share for j, share in shares.items()}
        suspects = [j for j in shares if chance[j] <= 0.25 and len(shares[j]) <= 0.8 * len(self.y)]
        if len(self.y) < 30 or not suspects or self.table.shape[1] < 2:
            return []
        distances = self._distances(list(self.table))
        # With the column counted, neighbours can only agree on it more often. That rules most out.
        agreement = {j: self._agreement(j, distances.argmin(axis=1)) for j in suspects[:500]}
        likely = [j for j in agreement if _stands_out(*agreement[j], chance[j])]
        likely.sort(key=lambda j: (-len(shares[j]), is_measured(self.table[j])))
        return [j for j in likely[:10] if self._marks_groups(j, distances, chance[j])]

    def has_clumps(self) -> bool:
        """Whether most rows have a few near twins, then a wide gap, and another label beyond it."""
        measured = [j for j in self.z if self.table[j].nunique() > max(20, len(self.y) / 20)]
        if len(measured) < 3 or len(self.y) < 60:
            return False
        distances = self._distances(measured)
        nearest = np.argpartition(distances, range(21), axis=1)[:, :21]
        squares = np.take_along_axis(distances, nearest, axis=1).clip(1e-4, 1e9)
        # Among rows that are spread smoothly, this is about the same for every neighbour's rank.
        steps = (np.diff(np.log(squares)) * np.arange(1, 21)).mean(axis=0)
        return steps[:12].max() > 3 * steps[12:].mean() and self._helps(*nearest.T[[0, -1]])

    def _marks_groups(self, j: int, distances: NDArray, chance: float) -> bool:
        by_others = distances - self._part(j)
        nearest = by_others.argmin(axis=1)
        same, next_value = self._agreement(j, nearest)
        if not _stands_out(same, next_value, chance) or (is_measured(self.table[j]) and same < 0.9):
            return False
        codes = pd.factorize(self.table[j])[0]
        by_others[codes[self.probes, None] == codes] = np.inf
        # A few large groups may be an ordinary category, unless they let a row's label be copied.
        return (same > 0.8 and chance < 0.05) or self._helps(nearest, by_others.argmin(axis=1))

    def _agreement(self, j: int, nearest: Indices) -> tuple[float, float]:
        """How often a neighbour has a row's own value, and how often the next one up or down."""
        codes = pd.factorize(self.table[j], sort=True)[0]
        own, theirs = codes[self.probes], codes[nearest]
        return np.mean((own == theirs) & (own >= 0)), np.mean(abs(own - theirs) == 1)

    def _helps(self, inside: Indices, outside: Indices) -> bool:
        """Whether the first neighbours have a row's label clearly more often than the second."""
        gain = (self.y[inside] == self.y[self.probes]) * 1 - (
            self.y[outside] == self.y[self.probes]
        )
        return gain.mean() > 0.05 and gain.sum() > 3 * np.sqrt(np.count_nonzero(gain))

    def _distances(self, columns: list[Any]) -> NDArray[np.float32]:
        distances = np.where(self.own_group, np.float32(np.inf), np.float32(0))
        if (z := self.z[[j for j in columns if j in self.z]].to_numpy()).size:
            distances += euclidean_distances(z[self.probes], z, squared=True)
        for j in [j for j in columns if j not in self.z][:100]:
            distances += self._part(j)
        return distances

    def _part(self, j: int) -> NDArray:
        if j in self.z:
            z = self.z[j].to_numpy()
            return (z[self.probes, None] - z) ** 2
        codes = self.table[j].cat.codes.to_numpy()
        return (codes[self.probes, None] != codes) * np.float32(2)


def is_measured(column: pd.Series) -> bool:
    """Whether it holds fractions, as a name, a code or a count does not."""
    return column.dtype == float and bool((column % 1 > 0).any())


def _stands_out(same: float, next_value: float, chance: float) -> bool:
    # A measurement that is tied to other columns agrees with the next value nearly as often.
    return same >= min(0.9, 0.15 + 6 * chance) and same >= 4 * next_value
