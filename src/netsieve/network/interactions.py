"""A network's interactions, as they were recorded."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Counts, Floats, Nodes, kernel
from netsieve.errors import InputError

MAX_CAST_PAIRS = 500_000_000


@dataclass(frozen=True, eq=False)
class Interactions:
    """Interactions as they were recorded: in order, with their loops and repeats.

    `ends` holds node numbers, one interaction after another. Each has two ends unless `offsets`
    is given: interaction i is then `ends[offsets[i]:offsets[i + 1]]`, such as a film's cast.
    `weights` and `times`, where present, hold one value an interaction.
    """

    ends: Nodes
    offsets: Counts | None = None
    directed: bool = False
    weights: Floats | None = None
    times: NDArray[Any] | None = None

    def __len__(self) -> int:
        return len(self.ends) // 2 if self.offsets is None else len(self.offsets) - 1

    def pairs(self) -> Nodes:
        """An (m, 2) array of node numbers. A cast gives every pair of its members."""
        if self.offsets is None:
            return self.ends.reshape(-1, 2)
        sizes = np.diff(self.offsets)
        n_pairs = int((sizes * (sizes - 1) // 2).sum())
        if n_pairs > MAX_CAST_PAIRS:
            raise InputError(
                f"these interactions join {n_pairs:,} pairs of nodes; "
                f"the limit is {MAX_CAST_PAIRS:,}"
            )
        return _cast_pairs(self.ends, self.offsets, n_pairs)


@kernel
def _cast_pairs(ends: Nodes, offsets: Counts, n_pairs: int) -> Nodes:
    pairs = np.empty((n_pairs, 2), np.int32)
    row = 0
    for cast in range(len(offsets) - 1):
        for i in range(offsets[cast], offsets[cast + 1]):
            for j in range(i + 1, offsets[cast + 1]):
                pairs[row, 0] = ends[i]
                pairs[row, 1] = ends[j]
                row += 1
    return pairs
