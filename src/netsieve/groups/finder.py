"""The default search: propose, judge and choose in the network, and then inside each group."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from netsieve.compiled import Counts, Floats
from netsieve.groups.arena import Arena
from netsieve.groups.choosing import (
    Judged,
    bars_to_join,
    best_readings,
    with_outsiders,
    without_doubles,
)
from netsieve.groups.judging.evidence import REAL_EVIDENCE, Court, Judge
from netsieve.groups.pairs import IN_BOTH, Pairs, offsets_of
from netsieve.groups.proposing.blocks import Blocks, blocks_of
from netsieve.groups.proposing.partition import Manner
from netsieve.streams import stream
from netsieve.workers import Mapper

# In a smaller group no part can have enough evidence.
LEAST_SIZE_OF_PARENT = 10
# Work is cut into tasks by the sums of degrees alone, so that the threads change no result.
LEAST_VOLUME_TO_SHARE, MOST_VOLUME_OF_TASK = 20_000, 5_000_000
VAST_SHARE = 0.8
NO_PARENT = -1


class Chosen(NamedTuple):
    """Pairs of the network's nodes, parents first, with their evidence there and in their parents.

    `parents` holds places in `pairs`, or `NO_PARENT`.
    """

    pairs: Pairs
    evidence: Floats
    parents: Counts
    evidence_in_parent: Floats

    @classmethod
    def joined(cls, batches: Sequence[Chosen]) -> Chosen:
        pairs, evidence, parents, in_parent = zip(*batches, strict=True)
        columns = np.concatenate(evidence), np.concatenate(parents), np.concatenate(in_parent)
        return cls(Pairs.joined(pairs), *columns)

    def strongest(self, count: int) -> Chosen:
        """The first so many pairs: level by level, and within a level by falling evidence."""
        depths: list[int] = []
        for parent in self.parents.tolist():
            depths.append(0 if parent == NO_PARENT else depths[parent] + 1)
        places = np.lexsort((-self.evidence, np.array(depths)))[:count]
        new_place = np.full(len(depths) + 1, NO_PARENT)
        new_place[places] = np.arange(len(places))
        parents, in_parent = new_place[self.parents[places]], self.evidence_in_parent[places]
        return Chosen(self.pairs.taken(places), self.evidence[places], parents, in_parent)


class Family(NamedTuple):
    """Groups of a court's arena to be searched inside, and their places among those chosen."""

    court: Court
    parents: Pairs
    places: Counts


@dataclass(frozen=True)
class Finder:
    """Finds the groups of a judge's network. Unless `tested`, the top level keeps what fails."""

    judge: Judge
    tested: bool
    manner: Manner
    seed: int
    run: Mapper

    def find(self) -> tuple[Chosen, float]:
        """The groups to any depth, and the joint score of the partition behind the top level."""
        court = self.judge.court
        (pairs, evidence), blocks = self._level(court, 0, REAL_EVIDENCE if self.tested else -np.inf)
        no_parents = np.full(pairs.n_pairs, NO_PARENT), np.full(pairs.n_pairs, np.nan)
        found = [Chosen(court.arena.in_network(pairs), evidence, *no_parents)]
        # The background is searched like a parent, but what it hides belongs to the top level.
        hiding = _hiding_places(court.arena, blocks, pairs)
        places = np.append(np.arange(pairs.n_pairs), np.full(hiding.n_pairs, NO_PARENT))
        families = [Family(court, Pairs.joined([pairs, hiding]), places)]
        depth, n_found = 0, pairs.n_pairs
        while tasks := [task for family in families for task in _split(family)]:
            depth, families = depth + 1, []
            # Naming a child starts with naming its parent.
            cost = math.log(sum(task.parents.n_pairs for task in tasks))
            search = partial(replace(self, run=map).children, depth=depth, cost=cost)
            for chosen, inner, pairs in (self.run if len(tasks) > 1 else map)(search, tasks):
                found.append(chosen)
                families.append(Family(inner, pairs, n_found + np.arange(pairs.n_pairs)))
                n_found += pairs.n_pairs
        return Chosen.joined(found), float(blocks.scores.sum())

    def children(self, family: Family, depth: int, cost: float) -> tuple[Chosen, Court, Pairs]:
        """The groups that are real both in their parent and in the whole network.

        Also returns the court whose parts are the parents, and the same groups as pairs there.
        """
        arena = family.court.arena.inside(family.parents)
        inner = Court(arena, family.court.keep_degrees)
        (pairs, in_parent), _ = self._level(inner, depth, REAL_EVIDENCE + cost)
        in_network = arena.in_network(pairs)
        evidence = self.judge.evidence(in_network)
        real = np.flatnonzero(evidence >= REAL_EVIDENCE)
        pairs = pairs.taken(real)
        parents = family.places[arena.parts_of(pairs)]
        chosen = Chosen(in_network.taken(real), evidence[real], parents, in_parent[real] - cost)
        return chosen, inner, pairs

    def _level(self, court: Court, depth: int, bar: float) -> tuple[Judged, Blocks]:
        """The groups of each part whose evidence reaches `bar`, and the blocks behind them."""
        arena = court.arena

        def search(twins_together: bool, run: Mapper = map) -> tuple[Judged, Blocks]:
            rng = partial(stream, self.seed, "search", depth, twins_together)
            blocks = blocks_of(arena, twins_together, depth == 0, self.manner, rng)
            # A parent's own shape has been read already.
            wanted = np.flatnonzero(~blocks.is_background | (depth == 0))
            if not len(wanted):
                return Judged(blocks.pairs.taken(wanted), np.zeros(0)), blocks
            tasks = _shares(arena, blocks.pairs, wanted) if depth == 0 else [wanted]
            run = run if len(tasks) > 1 else map
            read = list(run(partial(best_readings, court, blocks), tasks))
            bars = bars_to_join(arena, Judged.joined(read), bar)
            grown = run(lambda judged: with_outsiders(court, judged, bars, bar), read)
            return Judged.joined(list(grown)), blocks

        # With direction, communities show best if a node sends and receives in one block.
        found = (
            list(self.run(search, (True, False))) if arena.directed else [search(False, self.run)]
        )
        judged = Judged.joined([batch for batch, _ in found])
        is_proper = judged.pairs.sizes < np.diff(arena.starts)[arena.parts_of(judged.pairs)]
        passed = np.flatnonzero((judged.evidence >= bar) & (is_proper | (depth == 0)))
        return without_doubles(arena, judged.taken(passed)), found[0][1]


def find_groups(finder: Finder) -> tuple[Judge, Chosen, float]:
    """What a finder finds, and the judge whose evidence that is.

    A shape that holds most of the nodes may be what a crawl left. If it is gone once the network
    is taken for a crawl, it was.
    """
    judge, found = finder.judge, finder.find()
    if judge.may_be_crawl and _has_vast_shape(judge, found[0].pairs):
        as_crawl = judge.as_crawl()
        again = replace(finder, judge=as_crawl).find()
        if not _has_vast_shape(as_crawl, again[0].pairs):
            return as_crawl, *again
    return judge, *found


def _has_vast_shape(judge: Judge, pairs: Pairs) -> bool:
    is_shaped = pairs.role_counts()[:, IN_BOTH] < pairs.sizes
    return bool((is_shaped & (pairs.sizes > VAST_SHARE * len(judge.arena.origin))).any())


def _hiding_places(arena: Arena, blocks: Blocks, groups: Pairs) -> Pairs:
    """The background outside the groups, unless it is most of what was searched already."""
    background = blocks.pairs.taken(np.flatnonzero(blocks.is_background))
    is_free = np.bincount(groups.nodes, minlength=arena.graph.n_nodes) == 0
    background = background.keeping(is_free[background.nodes])
    volumes = background.summed(arena.degrees[background.nodes])
    return background.taken(np.flatnonzero(volumes < arena.graph.n_links))


def _split(family: Family) -> list[Family]:
    """The parents that are large enough to have children, in tasks."""
    court, parents, places = family
    large = np.flatnonzero(parents.sizes >= LEAST_SIZE_OF_PARENT)
    shares = _shares(court.arena, parents, large) if len(large) else []
    return [Family(court, parents.taken(share), places[share]) for share in shares]


def _shares(arena: Arena, pairs: Pairs, chosen: Counts) -> list[Counts]:
    """The chosen pairs in runs of about equal volume."""
    volumes = offsets_of(pairs.summed(arena.degrees[pairs.nodes])[chosen].astype(np.int64))
    # Only the whole network is shared out when it is small; its shares then go their own ways.
    least = 2 if arena.n_parts == 1 and volumes[-1] >= LEAST_VOLUME_TO_SHARE else 1
    count = least * max(math.ceil(volumes[-1] / (least * MOST_VOLUME_OF_TASK)), 1)
    task = (volumes[1:] + volumes[:-1]) * count // (2 * volumes[-1] + 1)
    return np.split(chosen, np.flatnonzero(np.diff(task)) + 1)
