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

# The joint score counts a block's pairs, which keeps dense blocks tight, but also turns their
# quiet members away. BY_DEGREE leaves that out. MODULARITY is the links beyond those expected.
JOINT, BY_DEGREE, MODULARITY = range(3)

# What the score needs to know of a node or a block. `links` and `heft` are those inside it, and
# `volume` sums the degrees. No two nodes that can only be in S are linked, nor two of T, so they
# are also tallied apart; `squares` sums the squared degrees of the others.
TALLY = np.dtype(
    [(name, np.float64) for name in ("links", "heft", "squares", "score")]
    + [(name, np.int32) for name in ("volume", "s_volume", "t_volume")]
    + [(name, np.int32) for name in ("size", "s_size", "t_size", "part")],
    align=True,
)
Tallies = NDArray[np.void]
Tally = Any


def copied(tallies: Tallies) -> Tallies:
    """A copy, made as bytes, which is several times faster than field by field."""
    return tallies.view(np.uint8).copy().view(TALLY)


def naming_table(n_nodes: int) -> Floats:
    """What a block of each size saves in naming its nodes, less the cost of stating its density."""
    sizes = np.arange(n_nodes + 1.0)
    return gammaln(sizes + 1) - np.log(np.maximum(sizes, 1)) - (sizes > 1)


@subroutine
def spread_with(block: Tally, node: Tally, sign: int) -> float:
    """The sum of k_i·k_j over a block's ordered pairs that can be linked; see `fit_with`."""
    volume = 1.0 * (block.volume + sign * node.volume)
    in_s = 1.0 * (block.s_volume + sign * node.s_volume)
    in_t = 1.0 * (block.t_volume + sign * node.t_volume)
    return volume * volume - in_s * in_s - in_t * in_t - block.squares - sign * node.squares


@subroutine
def pairs_with(block: Tally, node: Tally, sign: int) -> float:
    """The number of a block's pairs that can be linked; see `fit_with`."""
    size = block.size + sign * node.size
    in_s, in_t = block.s_size + sign * node.s_size, block.t_size + sign * node.t_size
    return 0.5 * (size * (size - 1) - in_s * (in_s - 1) - in_t * (in_t - 1))


@subroutine
def fit_with(
    block: Tally, node: Tally, sign: int, links: float, heft: float, rate: float, rule: int
) -> float:
    """A block's log likelihood ratio, if outside it i and j link at 2·rate·k_i·k_j.

    A node with these `links` to the block has joined it (`sign` 1), left it (−1) or neither (0).
    """
    links = block.links + sign * (node.links + links)
    heft = block.heft + sign * (node.heft + heft)
    expected = rate * spread_with(block, node, sign)
    if rule == MODULARITY:
        return links + heft - expected
    if links == 0:
        return 0.0
    fit = 0.5 * heft * heft / links if heft > 0 else 0.0
    if links <= expected:
        return fit
    pairs = pairs_with(block, node, sign)
    fit += links * math.log(links / expected)
    if rule == BY_DEGREE:
        return fit - links + expected
    if pairs > links:
        fit += (pairs - links) * math.log((pairs - links) / (pairs - expected))
    return fit


@subroutine
def include(block: Tally, node: Tally, sign: int, links: float, heft: float) -> None:
    """Let a node with these links to the block join (1) or leave (−1)."""
    block.links += sign * (node.links + links)
    block.heft += sign * (node.heft + heft)
    block.volume += sign * node.volume
    block.s_volume += sign * node.s_volume
    block.t_volume += sign * node.t_volume
    block.s_size += sign * node.s_size
    block.t_size += sign * node.t_size
    block.squares += sign * node.squares
    block.size += sign * node.size
    block.part = node.part


@subroutine
def outside_rate(whole: Tally, links_inside: float, spread_inside: float) -> float:
    """The best `rate` for the pairs between blocks."""
    spread = spread_with(whole, whole, 0)
    # One link's worth of the overall rate keeps this defined when no link runs between blocks.
    per_link = spread / max(whole.links, 1.0)
    return (whole.links - links_inside + 1) / max(spread - spread_inside + per_link, 1e-9)


@subroutine
def outside_fit(whole: Tally, rate: float) -> float:
    """What it costs to give every pair of a part this `rate`, before blocks take their own."""
    pairs = pairs_with(whole, whole, 0)
    expected = min(rate * spread_with(whole, whole, 0), whole.links)
    if expected == whole.links:
        return 0.0
    unlinked = pairs - whole.links
    fit = whole.links * math.log(expected / whole.links)
    return fit + unlinked * math.log((pairs - expected) / unlinked) if unlinked > 0 else fit
