"""Random integers that inline into a kernel's inner loop: Steele, Lea and Flood's SplitMix64.

A climb spends about two nanoseconds on a proposal, less than one call to a NumPy generator.
"""

import numpy as np

from netsieve.compiled import subroutine


def kernel_seed(rng: np.random.Generator) -> int:
    """A starting state for `draw_below`."""
    return int(rng.integers(2**62))


@subroutine
def draw_below(state: int, bound: int) -> tuple[int, int]:
    """The next state, and an integer from 0 to `bound` − 1, for `bound` under 2³²."""
    advanced = np.uint64(state) + np.uint64(0x9E3779B97F4A7C15)
    bits = (advanced ^ (advanced >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    drawn = ((bits >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32)
    return np.int64(advanced), np.int64(drawn)  # type: ignore[return-value]
