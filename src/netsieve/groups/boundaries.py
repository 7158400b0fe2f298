"""Whether a group's boundary could be better. Evidence alone cannot say: half of a real group is
real, and so is the union of two. So each change is weighed against the group as it is."""

import math
from typing import NamedTuple

import numpy as np

from netsieve.compiled import Counts, Floats, Nodes
from netsieve.groups.arena import Arena
from netsieve.groups.finder import LEAST_SIZE_OF_PARENT, Family, Finder
from netsieve.groups.judging.evidence import REAL_EVIDENCE, Judge
from netsieve.groups.judging.members import log_odds_of_members
from netsieve.groups.pairs import Pairs, sums
from netsieve.groups.proposing.partition import Manner

# Pieces that hold less of a group than this lie inside it, and do not replace it.
LEAST_SHARE_IN_PIECES = 0.75
# A stray is at least nine times as likely not to belong as to belong.
STRAY_LOG_ODDS = -np.log(9)


class Boundary(NamedTuple):
    """The pieces to split a group into, the place of a group to merge it with, and its strays."""

    pieces: list[Nodes]
    partner: int | None
    strays: Nodes


def boundaries_of(judge: Judge, pairs: Pairs) -> list[Boundary]:
    """The better boundaries of pairs of the network's nodes."""
    evidence = judge.evidence(pairs)
    changes = (
        _pieces(judge, pairs, evidence),
        _partners(judge, pairs, evidence),
        _strays(judge, pairs, evidence),
    )
    return [Boundary(*boundary) for boundary in zip(*changes, strict=True)]


def _pieces(judge: Judge, pairs: Pairs, evidence: Floats) -> list[list[Nodes]]:
    """The groups inside each, if they are real given it and together have more evidence."""
    pieces: list[list[Nodes]] = [[] for _ in evidence]
    placed = judge.arena.placed(pairs)
    large = np.flatnonzero(placed.sizes >= LEAST_SIZE_OF_PARENT)
    if not len(large):
        return pieces
    finder = Finder(judge, True, Manner(judge.court.keep_degrees, 1.0, False, lambda: None), 0, map)
    family = Family(judge.court, placed.taken(large), large)
    children, own, owners, _ = finder.children(family, 1, math.log(len(large)))[0]

    def total(values: Floats | Counts) -> Floats:
        return sums(owners, values, pairs.n_pairs)

    splits = (np.bincount(owners, minlength=pairs.n_pairs) > 1) & (
        total(own) > evidence + REAL_EVIDENCE
    )
    splits &= total(children.sizes) >= LEAST_SHARE_IN_PIECES * pairs.sizes
    for child in np.flatnonzero(splits[owners]):
        pieces[owners[child]].append(children.members(child))
    return pieces


def _partners(judge: Judge, pairs: Pairs, evidence: Floats) -> list[int | None]:
    """Each group's closest other, if their union has more evidence than the two have apart."""
    closest = _closest(judge.arena, judge.arena.placed(pairs))
    asked = np.flatnonzero(closest >= 0)
    both = pairs.taken(np.column_stack((asked, closest[asked])).ravel())
    unions = Pairs.gathered(len(asked), both.owners() // 2, both.nodes, both.roles)
    apart = np.maximum(evidence, 0)
    merges = judge.evidence(unions) > apart[asked] + apart[closest[asked]] + REAL_EVIDENCE
    partners = dict(zip(asked[merges].tolist(), closest[asked[merges]].tolist(), strict=True))
    return [partners.get(place) for place in range(pairs.n_pairs)]


def _closest(arena: Arena, pairs: Pairs) -> Counts:
    """For each pair, the other with which it has the most surprising number of links, or −1."""
    from scipy.sparse import csr_array

    graph, n = arena.graph, arena.graph.n_nodes
    holds = csr_array((np.ones(len(pairs.nodes)), pairs.nodes, pairs.offsets), (pairs.n_pairs, n))
    adjacency = csr_array((np.ones(len(graph.indices)), graph.indices, graph.indptr), (n, n))
    between = (holds @ adjacency @ holds.T).tocoo()
    volume = holds @ graph.degrees
    expected = volume[between.row] * volume[between.col] / max(len(graph.indices), 1)
    surprise = (between.data - expected) / np.sqrt(volume[between.col])
    ranked = np.argsort(surprise, kind="stable")
    ranked = ranked[(between.row != between.col)[ranked]]
    closest = np.full(pairs.n_pairs, -1)
    closest[between.row[ranked]] = between.col[ranked]
    return closest


def _strays(judge: Judge, pairs: Pairs, evidence: Floats) -> list[Nodes]:
    """The members who link as outsiders do, if the group is real and stronger without them."""
    is_stray = log_odds_of_members(judge.arena, pairs) < STRAY_LOG_ODDS
    without = judge.evidence(pairs.keeping(~is_stray))
    gains = without > np.maximum(evidence, REAL_EVIDENCE)
    strays = pairs.keeping(is_stray & gains[pairs.owners()])
    return [strays.members(place) for place in range(pairs.n_pairs)]
