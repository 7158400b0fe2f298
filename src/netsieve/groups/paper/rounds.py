"""The loop of each search for W: find the best pair, test it, remove its links, and go again."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from netsieve.compiled import Flags, Nodes
from netsieve.groups.pairs import IN_BOTH, Pairs
from netsieve.groups.paper.harvest import harvest
from netsieve.groups.paper.objective import (
    count_pair,
    is_better_turned,
    linked_part,
    remaining_graph,
    remove_links,
)
from netsieve.groups.paper.published import PublishedNull, PublishedSettings, best_of_climbs
from netsieve.groups.paper.sweep import sweep
from netsieve.network import Graph
from netsieve.streams import stream
from netsieve.workers import Mapper

# Hubs can fill the first rounds with pairs that are chance, so one such round does not end the
# search. Each round lowers W / n by about 15%.
MOST_BARREN_ROUNDS = 6


class Taken(NamedTuple):
    """A pair, as it was in the graph that earlier pairs had left, which had `n_nodes`."""

    nodes: Nodes
    roles: Nodes
    n_nodes: int
    links: int
    volume: int
    links_removed: int
    threshold: float | None = None


class Remainder:
    """A graph that loses the links of one pair after another."""

    def __init__(self, graph: Graph) -> None:
        self.indptr, self.indices = graph.indptr, graph.indices.copy()
        self.degree, self._role = graph.degrees.astype(np.int32), np.zeros(graph.n_nodes, np.int32)
        self.n_linked = int(np.count_nonzero(self.degree))

    def graph(self) -> Graph:
        return remaining_graph(self.indptr, self.indices, self.degree)

    def take(self, nodes: Nodes, roles: Nodes, n: int, may_turn: bool) -> Taken:
        """Score a pair as in a graph of n nodes, and remove its links."""
        arrays = (self.indptr, self.indices, self.degree, self._role, nodes)
        self._role[nodes] = roles
        s, t, links, volume, t_volume = count_pair(*arrays)
        removed, isolated = remove_links(*arrays)
        self._role[nodes] = 0
        self.n_linked -= isolated
        if may_turn and is_better_turned(n, s, t, links, volume, t_volume):
            roles, volume = np.where(roles == IN_BOTH, roles, roles ^ IN_BOTH), t_volume
        return Taken(nodes, roles, n, links, volume, removed)


def strong_pairs(
    whole: Graph,
    passes: Callable[[Pairs], Flags] | None,
    most_groups: int,
    effort: float,
    seed: int,
    run: Mapper,
) -> Iterator[Taken]:
    """Yield the pairs with the highest W in turn, or those of them that pass a test."""
    graph, numbers = linked_part(whole)
    left, barren_rounds = Remainder(whole), 0
    for round_number in count():
        if graph.n_links == 0 or barren_rounds == MOST_BARREN_ROUNDS:
            return
        optima = sweep(graph, effort, stream(seed, "search", round_number), run)
        batch = harvest(graph, optima, graph.n_links if passes else most_groups)
        pairs = batch.pairs._replace(nodes=numbers[batch.pairs.nodes])
        is_kept = passes(pairs) if passes else np.ones(pairs.n_pairs, bool)
        barren_rounds = 0 if is_kept.any() else barren_rounds + 1
        for number, kept in enumerate(is_kept):
            members = slice(*pairs.offsets[number : number + 2])
            taken = left.take(pairs.nodes[members], pairs.roles[members], left.n_linked, True)
            if kept:
                yield taken
                most_groups -= 1
                if most_groups == 0:
                    return
        graph, still_linked = linked_part(
            remaining_graph(graph.indptr, batch.indices, batch.degree)
        )
        numbers = numbers[still_linked]


def published_pairs(
    whole: Graph,
    settings: PublishedSettings,
    tested: bool,
    most_groups: int,
    seed: int,
    run: Mapper,
) -> Iterator[Taken]:
    """Yield pairs of the largest component, taken again each round, until one fails the null."""
    left, null = Remainder(whole), PublishedNull(settings, seed, run)
    for round_number in range(most_groups):
        if left.n_linked == 0:
            return
        remaining = left.graph()
        numbers = remaining.largest_component()
        graph = remaining.induced(numbers)
        rng = stream(seed, "search", round_number)
        score, role = best_of_climbs(graph, settings.restarts, settings, rng, run)
        threshold = null.threshold(score, graph.n_nodes, graph.n_links) if tested else None
        # In a graph that its null can only copy, such as a matching, the two tie but for rounding.
        if score <= max(threshold or 0.0, 0.0) * (1 + 1e-9):
            return
        taken = left.take(numbers[role > 0], role[role > 0], graph.n_nodes, False)
        yield taken._replace(threshold=threshold)
