"""Choose among the proposals: the best reading of each block, if it passes, and then within it."""

import math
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
from netsieve.groups.proposing.partition import Manner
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

    def in_order(self) -> "Chosen":
        """The same pairs, level by level, and within a level by falling evidence."""
        depths: list[int] = []
        for parent in self.parents.tolist():
            depths.append(0 if parent < 0 else depths[parent] + 1)
        return self.taken(np.lexsort((-self.evidence, np.array(depths))))


@dataclass(frozen=True)
class Finder:
    """The default search. Unless `tested`, the top level also keeps what does not pass."""

    judge: Judge
    tested: bool
    manner: Manner
    seed: int
    run: Mapper

    def find(self) -> Chosen:
        """The groups of the whole network, and those inside them to any depth."""
        court = self.judge.court
        pairs, evidence, blocks = self.level(court, 0, REAL_EVIDENCE if self.tested else -np.inf)
        nothing = np.full(pairs.n_pairs, -1), np.full(pairs.n_pairs, np.nan)
        levels = [(court.arena.in_network(pairs), evidence, *nothing)]
        places, n_found = np.arange(pairs.n_pairs), pairs.n_pairs
        # The background is searched like a parent, but what it hides belongs to the top level.
        hiding = _hiding_places(court.arena, blocks, pairs)
        pairs, places = (
            Pairs.joined([pairs, hiding]),
            np.append(places, np.full(hiding.n_pairs, -1)),
        )
        for depth in count(1):
            large = np.flatnonzero(pairs.sizes >= LEAST_SIZE_OF_PARENT)
            if not len(large):
                break
            court, pairs, in_parent = self.children(court, pairs.taken(large), depth)
            in_network = court.arena.in_network(pairs)
            evidence = self.judge.evidence(in_network)
            real = np.flatnonzero(evidence >= REAL_EVIDENCE)
            pairs = pairs.taken(real)
            parents = places[large][court.arena.parts_of(pairs)]
            levels.append((in_network.taken(real), evidence[real], parents, in_parent[real]))
            places, n_found = n_found + np.arange(len(real)), n_found + len(real)
        batches, *columns = zip(*levels, strict=True)
        evidence, parents, in_parent = map(np.concatenate, columns)
        score = float(blocks.scores.sum())
        return Chosen(Pairs.joined(batches), evidence, parents, in_parent, score).in_order()

    def children(self, court: Court, parents: Pairs, depth: int) -> tuple[Court, Pairs, Floats]:
        """The court whose parts are the `parents`, the groups in it, and their evidence there."""
        inner = Court(court.arena.inside(parents), court.keep_degrees)
        # Naming a child starts with naming its parent.
        cost = math.log(parents.n_pairs)
        pairs, evidence, _ = self.level(inner, depth, REAL_EVIDENCE + cost)
        return inner, pairs, evidence - cost

    def level(self, court: Court, depth: int, bar: float) -> tuple[Pairs, Floats, Blocks]:
        """The groups of each part whose evidence reaches `bar`, that evidence, and the blocks."""
        arena = court.arena

        def search(twins_together: bool) -> tuple[Pairs, Floats, Blocks]:
            rng = stream(self.seed, "search", depth, twins_together)
            blocks = blocks_of(arena, twins_together, depth == 0, self.manner, rng)
            pairs, evidence = _best_readings(court, blocks, with_background=depth == 0)
            self.manner.pause()
            return *_with_outsiders(court, pairs, evidence, bar), blocks

        # With direction, communities show best if a node sends and receives in one block.
        found = list(self.run(search, (True, False))) if arena.directed else [search(False)]
        pairs = Pairs.joined([batch for batch, _, _ in found])
        evidence = np.concatenate([values for _, values, _ in found])
        is_proper = pairs.sizes < np.diff(arena.starts)[arena.parts_of(pairs)]
        passed = np.flatnonzero((evidence >= bar) & (is_proper | (depth == 0)))
        chosen = passed[_distinct(arena, pairs.taken(passed), evidence[passed])]
        return pairs.taken(chosen), evidence[chosen], found[0][2]


def _hiding_places(arena: Arena, blocks: Blocks, groups: Pairs) -> Pairs:
    """The background outside the groups, unless it is most of what was searched already."""
    background = blocks.pairs.taken(np.flatnonzero(blocks.is_background))
    background = background.keeping(~np.isin(background.nodes, groups.nodes, kind="table"))
    volumes = background.summed(arena.graph.degrees[background.nodes])
    return background.taken(np.flatnonzero(volumes < arena.graph.n_links))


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
    # Given its degree, a stray can seem to add evidence. So a block gives way to its trimmed self.
    is_trimmed = is_plain & (readings.sizes < pairs.sizes[block]) & (evidence >= REAL_EVIDENCE)
    gives_way = is_plain & ~is_trimmed & np.isin(block, block[is_trimmed])
    is_nothing = is_background[block] & is_plain
    merit = np.where(gives_way, -np.inf, evidence + REAL_EVIDENCE * is_nothing)
    best = np.lexsort((-merit, block))[np.searchsorted(block, np.arange(pairs.n_pairs))]
    best = best[~is_nothing[best]]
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
