"""The joint score of a partition: how much better than the degrees it explains the links.

Each block has its own density, and the pairs between blocks share one. The score is the log
likelihood ratio of that model against the degrees alone, less the cost of naming the blocks.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from netsieve.compiled import Floats, subroutine

# What the score needs to know of a node or a block. `volume` and `squares` sum the degrees and
# their squares; `links` and `heft` are those inside it.
TALLY = np.dtype(
    [
        ("links", np.float64),
        ("heft", np.float64),
        ("volume", np.float64),
        ("squares", np.float64),
        ("score", np.float64),
        ("size", np.int32),
        ("part", np.int32),
    ],
    align=True,
)
Tallies = NDArray[np.void]
Tally = Any


def naming_table(n_nodes: int) -> Floats:
    """What a block of each size saves in naming its nodes, less the cost of stating its density."""
    sizes = np.arange(n_nodes + 1.0)
    return gammaln(sizes + 1) - np.log(np.maximum(sizes, 1)) - (sizes > 1)


@subroutine
def block_fit(
    links: float, heft: float, volume: float, squares: float, size: int, rate: float
) -> float:
    """The log likelihood ratio of a block, if outside it i and j link at 2·rate·k_i·k_j."""
    fit = 0.5 * heft * heft / links if heft > 0 and links > 0 else 0.0
    expected = rate * (volume * volume - squares)
    if links <= expected or links == 0:
        return fit
    pairs = 0.5 * size * (size - 1.0)
    fit += links * math.log(links / expected)
    if pairs > links:
        fit += (pairs - links) * math.log((pairs - links) / (pairs - expected))
    return fit


@subroutine
def fit_of(block: Tally, rate: float) -> float:
    """`block_fit` of a block as it is."""
    return block_fit(block.links, block.heft, block.volume, block.squares, block.size, rate)


@subroutine
def fit_with(block: Tally, node: Tally, sign: int, links: float, heft: float, rate: float) -> float:
    """`block_fit` once a node with these links to the block has joined (1) or left (−1)."""
    return block_fit(
        block.links + sign * (node.links + links),
        block.heft + sign * (node.heft + heft),
        block.volume + sign * node.volume,
        block.squares + sign * node.squares,
        block.size + sign * node.size,
        rate,
    )


@subroutine
def include(block: Tally, node: Tally, sign: int, links: float, heft: float) -> None:
    """Let a node with these links to the block join (1) or leave (−1)."""
    block.links += sign * (node.links + links)
    block.heft += sign * (node.heft + heft)
    block.volume += sign * node.volume
    block.squares += sign * node.squares
    block.size += sign * node.size
    block.part = node.part


@subroutine
def outside_rate(whole: Tally, links_inside: float, spread_inside: float) -> float:
    """The best `rate` for the pairs between blocks. A spread is volume² − squares."""
    spread = whole.volume * whole.volume - whole.squares
    # One link's worth of the overall rate keeps this defined when no link runs between blocks.
    per_link = spread / max(whole.links, 1.0)
    return (whole.links - links_inside + 1) / max(spread - spread_inside + per_link, 1e-9)


@subroutine
def outside_fit(whole: Tally, rate: float) -> float:
    """What it costs to give every pair of a part this `rate`, before blocks take their own."""
    pairs = 0.5 * whole.size * (whole.size - 1.0)
    expected = min(rate * (whole.volume * whole.volume - whole.squares), whole.links)
    if expected == whole.links:
        return 0.0
    unlinked = pairs - whole.links
    fit = whole.links * math.log(expected / whole.links)
    return fit + unlinked * math.log((pairs - expected) / unlinked) if unlinked > 0 else fit
