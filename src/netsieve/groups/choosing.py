"""Choose the groups of one level: the best reading of each block, with its outsiders, once."""

import math
from typing import NamedTuple

import numpy as np

from netsieve.compiled import Counts, Floats
from netsieve.groups.arena import Arena
from netsieve.groups.claims import claims_of
from netsieve.groups.judging.evidence import REAL_EVIDENCE, Court
from netsieve.groups.judging.members import fit_of_nodes
from netsieve.groups.pairs import Pairs
from netsieve.groups.proposing.blocks import Blocks
from netsieve.groups.proposing.shapes import shapes_of

# A proposal is the same group again if better ones cover more than half of its links.
LEAST_NEW_SHARE = 0.5


class Judged(NamedTuple):
    """Pairs of an arena's nodes, with their evidence there."""

    pairs: Pairs
    evidence: Floats

    @classmethod
    def joined(cls, batches: "list[Judged]") -> "Judged":
        pairs, evidence = zip(*batches, strict=True)
        return cls(Pairs.joined(pairs), np.concatenate(evidence))

    def taken(self, places: Counts) -> "Judged":
        return Judged(self.pairs.taken(places), self.evidence[places])


def best_readings(court: Court, blocks: Blocks, chosen: Counts) -> Judged:
    """For each chosen block, its reading with most evidence. Background counts only as a shape."""
    arena, pairs, is_background = (
        court.arena,
        blocks.pairs.taken(chosen),
        blocks.is_background[chosen],
    )
    readings, block = pairs, np.arange(pairs.n_pairs)
    if not blocks.twins_together:
        shapes, block_of_shape = shapes_of(arena, pairs, is_background)
        readings, block = Pairs.joined([readings, shapes]), np.append(block, block_of_shape)
        if arena.directed:
            readings = Pairs.joined([readings, arena.with_twins(pairs)])
            block = np.append(block, np.arange(pairs.n_pairs))
        order = np.argsort(block, kind="stable")
        readings, block = readings.taken(order), block[order]
    judged = Judged(readings, evidence := court.evidence(readings))
    is_plain = readings.summed(readings.roles != arena.roles[readings.nodes]) == 0
    # Given its degree, a stray can seem to add evidence. So a block gives way to its trimmed self.
    growth = readings.sizes - pairs.sizes[block]
    has_strays = np.zeros(pairs.n_pairs, bool)
    has_strays[block[is_plain & (growth < 0) & (evidence >= REAL_EVIDENCE)]] = True
    is_nothing = is_background[block] & is_plain
    merit = evidence + REAL_EVIDENCE * is_nothing
    merit[is_plain & (growth == 0) & has_strays[block]] = -np.inf
    best = np.lexsort((-merit, block))[np.searchsorted(block, np.arange(pairs.n_pairs))]
    return judged.taken(best[~is_nothing[best]])


def bars_to_join(arena: Arena, judged: Judged, bar: float) -> Floats:
    """The log odds that each node needs to join a group: high if it has a real one already."""
    pairs, bars = judged.pairs, np.zeros(arena.graph.n_nodes)
    # Among many nodes and groups, some links come together by chance.
    to_overlap = REAL_EVIDENCE + math.log(pairs.n_pairs + 1)
    bars[pairs.nodes[(judged.evidence >= bar)[pairs.owners()]]] = to_overlap
    return bars


def with_outsiders(court: Court, judged: Judged, bars: Floats, bar: float) -> Judged:
    """Add to each pair the nodes that link to it as its members do, so that groups may overlap."""
    arena, pairs = court.arena, judged.pairs
    fit = fit_of_nodes(arena, pairs, bars)
    if not len(fit.pair):
        return judged
    changed, place = np.unique(fit.pair, return_inverse=True)
    before = pairs.taken(changed)
    owners, nodes = np.append(before.owners(), place), np.append(before.nodes, fit.node)
    grown = Pairs.gathered(len(changed), owners, nodes, np.append(before.roles, fit.role))
    if arena.directed:
        # One outsider that only sends, or only receives, does not make a community another kind.
        is_community = arena.with_twins(before).sizes == before.sizes
        both = Pairs.joined([grown, arena.with_twins(grown)])
        grown = both.taken(np.arange(len(changed)) + len(changed) * is_community)
    evidence = court.evidence(grown)
    places = np.arange(pairs.n_pairs)
    places[changed[evidence >= bar]] = pairs.n_pairs + np.flatnonzero(evidence >= bar)
    return Judged.joined([judged, Judged(grown, evidence)]).taken(places)


def without_doubles(arena: Arena, judged: Judged) -> Judged:
    """Drop pairs that repeat better ones. A union has more evidence, but less for each link."""
    pairs = judged.pairs
    # Pairs with no node in common have no link in common.
    is_shared = np.bincount(pairs.nodes, minlength=1)[pairs.nodes] > 1
    rivals = np.flatnonzero(pairs.summed(is_shared) > 1)
    if not len(rivals):
        return judged
    links = claims_of(arena.graph, pairs.taken(rivals)).links
    rivals = rivals[np.argsort(-judged.evidence[rivals] / np.maximum(links, 1), kind="stable")]
    is_kept = np.ones(pairs.n_pairs, bool)
    is_kept[rivals] = claims_of(arena.graph, pairs.taken(rivals), LEAST_NEW_SHARE).taken > 0
    return judged.taken(np.flatnonzero(is_kept))
