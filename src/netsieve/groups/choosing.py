"""Choose among the proposals: the best reading of each block, if it passes, and then within it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from netsieve.compiled import Counts, Flags, Floats
from netsieve.groups.arena import Arena
from netsieve.groups.claims import claims_of
from netsieve.groups.judging.evidence import REAL_EVIDENCE, Court, Judge
from netsieve.groups.judging.members import fit_of_nodes
from netsieve.groups.pairs import Pairs
from netsieve.groups.proposing.blocks import Blocks, blocks_of
from netsieve.groups.proposing.shapes import shapes_of
from netsieve.streams import stream
from netsieve.workers import Mapper

# A proposal is the same group again if better ones cover more than half of its links.
LEAST_NEW_SHARE = 0.5
# In a smaller group no part can have enough evidence.
LEAST_SIZE_OF_PARENT = 10


class Chosen(NamedTuple):
    """Pairs of the network's nodes, parents first, with their evidence there and in their parents.

    `parents` holds places in `pairs`, or −1. `score` is the joint score of the top-level partition.
    """

    pairs: Pairs
    evidence: Floats
    parents: Counts
    evidence_in_parent: Floats
    score: float

    def taken(self, places: Counts) -> "Chosen":
        """The pairs in these places, which must include their parents."""
        new_place = np.full(len(self.parents) + 1, -1)
        new_place[places] = np.arange(len(places))
        parents, in_parent = new_place[self.parents[places]], self.evidence_in_parent[places]
        return Chosen(
            self.pairs.taken(places), self.evidence[places], parents, in_parent, self.score
        )


@dataclass(frozen=True)
class Finder:
    """The default search. Unless `tested`, the top level also keeps what does not pass."""

    judge: Judge
    tested: bool
    effort: float
    seed: int
    run: Mapper
    pause: Callable[[], None]

    def find(self) -> Chosen:
        """The groups of the whole network, and those inside them to any depth."""
        court = self.judge.court
        pairs, evidence, scores = self.level(court, 0, REAL_EVIDENCE if self.tested else -np.inf)
        in_network = court.arena.in_network(pairs)
        levels = [
            (in_network, evidence, np.full(len(evidence), -1), np.full(len(evidence), np.nan))
        ]
        n_before = 0
        for depth in count(1):
            large = np.flatnonzero(levels[-1][0].sizes >= LEAST_SIZE_OF_PARENT)
            if not len(large):
                break
            places, n_before = n_before + large, n_before + pairs.n_pairs
            court, pairs, in_parent = self.children(court, pairs.taken(large), depth)
            in_network = court.arena.in_network(pairs)
            evidence = self.judge.evidence(in_network)
            real = np.flatnonzero(evidence >= REAL_EVIDENCE)
            pairs = pairs.taken(real)
            parents = places[court.arena.parts_of(pairs)]
            levels.append((in_network.taken(real), evidence[real], parents, in_parent[real]))
        batches, *columns = zip(*levels, strict=True)
        chosen = Chosen(Pairs.joined(batches), *map(np.concatenate, columns), float(scores.sum()))
        depths = np.repeat(np.arange(len(batches)), [batch.n_pairs for batch in batches])
        return chosen.taken(np.lexsort((-chosen.evidence, depths)))

    def children(self, court: Court, parents: Pairs, depth: int) -> tuple[Court, Pairs, Floats]:
        """The court whose parts are the `parents`, the groups in it, and their evidence there."""
        inner = Court(court.arena.inside(parents), court.keep_degrees)
        # Naming a child starts with naming its parent.
        cost = math.log(parents.n_pairs)
        pairs, evidence, _ = self.level(inner, depth, REAL_EVIDENCE + cost)
        return inner, pairs, evidence - cost

    def level(self, court: Court, depth: int, bar: float) -> tuple[Pairs, Floats, Floats]:
        """The groups of each part whose evidence reaches `bar`, that evidence, and the scores."""
        arena = court.arena

        def search(twins_together: bool) -> tuple[Pairs, Floats, Floats]:
            rng = stream(self.seed, "search", depth, twins_together)
            blocks = blocks_of(
                arena, twins_together, court.keep_degrees, self.effort, rng, self.pause
            )
            pairs, evidence = _best_readings(court, blocks, with_background=depth == 0)
            self.pause()
            return *_with_outsiders(court, pairs, evidence, bar), blocks.scores

        # With direction, communities show best if a node sends and receives in one block.
        found = list(self.run(search, (True, False))) if arena.directed else [search(False)]
        pairs = Pairs.joined([batch for batch, _, _ in found])
        evidence = np.concatenate([values for _, values, _ in found])
        is_proper = pairs.sizes < np.diff(arena.starts)[arena.parts_of(pairs)]
        passed = np.flatnonzero((evidence >= bar) & (is_proper | (depth == 0)))
        chosen = passed[_distinct(arena, pairs.taken(passed), evidence[passed])]
        return pairs.taken(chosen), evidence[chosen], found[0][2]


def _best_readings(court: Court, blocks: Blocks, with_background: bool) -> tuple[Pairs, Floats]:
    """For each block, the reading with most evidence. The background counts only by its shape."""
    wanted = np.flatnonzero(~blocks.is_background | with_background)
    pairs, is_background = blocks.pairs.taken(wanted), blocks.is_background[wanted]
    shapes, block_of_shape = shapes_of(court.arena, pairs)
    block = np.append(np.arange(pairs.n_pairs), block_of_shape)
    order = np.argsort(block, kind="stable")
    readings, block = Pairs.joined([pairs, shapes]).taken(order), block[order]
    evidence = court.evidence(readings)
    is_plain = readings.summed(readings.roles != court.arena.roles[readings.nodes]) == 0
    handicap = np.where(is_background[block] & is_plain, REAL_EVIDENCE, 0.0)
    ranked = np.lexsort((-evidence - handicap, block))
    best = ranked[np.searchsorted(block, np.arange(pairs.n_pairs))]
    best = best[handicap[best] == 0]
    return readings.taken(best), evidence[best]


def _with_outsiders(
    court: Court, pairs: Pairs, evidence: Floats, bar: float
) -> tuple[Pairs, Floats]:
    """Add to each pair the nodes that link to it as its members do, so that groups may overlap."""
    arena = court.arena
    bars = np.zeros(arena.graph.n_nodes)
    # Among many nodes and groups, some links come together by chance.
    bars[pairs.nodes[(evidence >= bar)[pairs.owners()]]] = REAL_EVIDENCE + math.log(
        pairs.n_pairs + 1
    )
    fit = fit_of_nodes(arena, pairs, bars)
    grown = Pairs.gathered(
        pairs.n_pairs,
        np.append(pairs.owners(), fit.pair),
        np.append(pairs.nodes, fit.node),
        np.append(pairs.roles, fit.role),
    )
    changed = np.unique(fit.pair)
    grown = grown.taken(changed)
    new_evidence = court.evidence(grown)
    passes = new_evidence >= bar
    place = np.arange(pairs.n_pairs)
    place[changed[passes]] = pairs.n_pairs + np.flatnonzero(passes)
    return Pairs.joined([pairs, grown]).taken(place), np.append(evidence, new_evidence)[place]


def _distinct(arena: Arena, pairs: Pairs, evidence: Floats) -> Flags:
    """Which pairs are not another's double. A union has more evidence, but less for each link."""
    links = claims_of(arena.graph, pairs).links
    order = np.argsort(-evidence / np.maximum(links, 1), kind="stable")
    is_distinct = np.zeros(pairs.n_pairs, bool)
    is_distinct[order] = claims_of(arena.graph, pairs.taken(order), LEAST_NEW_SHARE).taken > 0
    return is_distinct
