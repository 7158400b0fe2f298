"""The network that is made of a sampler's pick."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from netsieve.compiled import Counts, Flags, Nodes, kernel
from netsieve.network import Arcs, Graph, Interactions, Network
from netsieve.sampling.catalog import Spec
from netsieve.sampling.picked import Picked
from netsieve.sampling.steps import first_at_least


class Sample(Network):
    """Part of a network, with its labels and attributes and a record of how it was drawn.

    `sample` returns one. It is a `Network`, so every function takes it.

    Attributes
    ----------
    parent : Network
        The network that it was drawn from.
    nodes : ndarray
        Node i is node ``nodes[i]`` of `parent`. They ascend.
    sampler : str
        The sampler with its options. `spec` holds the same as a name and a dict, or None for a
        user's function.
    seed : int
        With the same size, `use_direction` and `use_weights`, it draws this sample again.
    use_direction, use_weights : bool
        Whether the sampler followed these.
    forced_moves : int
        The times that a walk was stuck and had to be moved on.

    Examples
    --------
    >>> import netsieve as ns
    >>> part = ns.sample([(1, 2), (2, 3), (3, 4)], "bfs", size=2, start=4)
    >>> part.labels[part.order].tolist(), part.true_degrees.tolist()
    ([4, 3], [2, 1])
    """

    def __init__(
        self,
        parent: Network,
        picked: Picked,
        sampler: Spec | str,
        seed: int,
        *,
        use_direction: bool = False,
        use_weights: bool = False,
    ) -> None:
        self.parent = parent
        self.nodes: Nodes = np.sort(picked.nodes).astype(np.int32, copy=False)
        crawled = None if parent.crawled is None else parent.crawled[self.nodes]
        if picked.crawled is not None:
            crawled = np.isin(self.nodes, picked.crawled) & (True if crawled is None else crawled)
        super().__init__(
            parent.labels[self.nodes],
            # They are selected on first use, since most of a study needs only the graph.
            Interactions(np.empty(0, np.int32)),
            origin=parent.origin,
            attributes={name: values[self.nodes] for name, values in parent.attributes.items()},
            modes=None if parent.modes is None else parent.modes[self.nodes],
            crawled=crawled,
        )
        self.sampler = str(sampler)
        self.spec = None if isinstance(sampler, str) else sampler
        self.seed = seed
        self.use_direction, self.use_weights = use_direction, use_weights
        self.forced_moves = picked.forced_moves
        self._picked = picked

    @cached_property
    def graph(self) -> Graph:
        """The simple undirected graph of the links that were kept."""
        if self._picked.rows is not None:
            return Graph.from_links(self.n_nodes, self.interactions.pairs())
        if self._picked.links is not None:
            return Graph.from_links(self.n_nodes, self._renumbered(self._picked.links))
        return self.parent.graph.induced(self.nodes)

    @property
    def directed(self) -> bool:
        """Whether the interactions have a direction."""
        return self.parent.directed

    @cached_property
    def signed(self) -> bool:
        """Whether the parent has links of negative weight, which are not in `graph`."""
        return self.parent.signed

    @property
    def followed(self) -> tuple[str, ...]:
        """Which of "direction" and "weights" the sampler followed."""
        return ("direction",) * self.use_direction + ("weights",) * self.use_weights

    @property
    def true_degrees(self) -> Counts:
        """Each node's degree in the parent, as a crawler or a survey sees it."""
        indptr = self.parent.graph.indptr
        return indptr[self.nodes + 1] - indptr[self.nodes]

    @cached_property
    def visits(self) -> Nodes | None:
        """Where a walk stood after each step, as node numbers of the sample. Otherwise None."""
        return None if self._picked.visits is None else self._renumbered(self._picked.visits)

    @cached_property
    def order(self) -> Nodes | None:
        """The nodes as a crawl, survey or walk first reached them. Otherwise None."""
        picked = self._picked
        drawn = picked.nodes if picked.crawled is None else picked.crawled
        return self._renumbered(drawn) if picked.in_order else None

    @cached_property
    def found_by(self) -> Nodes | None:
        """For each of `order`, the node that led to it, or itself for a seed. None if no tree."""
        return None if self._picked.found_by is None else self._renumbered(self._picked.found_by)

    @cached_property
    def interactions(self) -> Interactions:
        """The parent's interactions on the kept links, with their repeats, weights and times.

        An induced sample keeps the loops of its nodes, and the sampled members of each cast.
        A sample of picked links has no loops, and a pair for each cast that holds such a link.
        """
        whole = self.parent.interactions
        if self._picked.rows is not None:
            rows = whole.positive().select(np.sort(self._picked.rows))
            return replace(rows, ends=self._renumbered(rows.ends))
        inside = _among_sampled(replace(whole, ends=self._renumbered(whole.ends)))
        if self._picked.links is None:
            return inside
        inside = inside.as_arcs() if self.use_direction else inside.as_pairs()
        kept: Graph | Arcs = self.graph
        if self.use_direction:
            links = self._renumbered(self._picked.links)
            kept = Arcs.from_pairs(self.n_nodes, links, np.ones(len(links)))
        return inside.select(are_linked(kept, inside.pairs()))

    def _renumbered(self, numbers: Nodes) -> Nodes:
        new_number = np.full(self.parent.n_nodes, -1, np.int32)
        new_number[self.nodes] = np.arange(self.n_nodes, dtype=np.int32)
        return new_number[numbers]


def are_linked(graph: Graph | Arcs, pairs: Nodes) -> Flags:
    """Which rows of an (m, 2) array of node numbers are links of `graph`."""
    return _are_linked(graph.indptr, graph.indices, np.ascontiguousarray(pairs, np.int32))


@kernel
def _are_linked(indptr: Counts, indices: Nodes, pairs: Nodes) -> Flags:
    linked = np.empty(len(pairs), np.bool_)
    for row in range(len(pairs)):
        u, v = pairs[row, 0], pairs[row, 1]
        place = first_at_least(indices, indptr[u], indptr[u + 1], v)
        linked[row] = place < indptr[u + 1] and indices[place] == v
    return linked


def _among_sampled(whole: Interactions) -> Interactions:
    """What is left of the interactions without their ends that are numbered −1."""
    sampled = whole.ends >= 0
    if whole.offsets is None:
        return whole.select(sampled[::2] & sampled[1::2])
    offsets = np.append(0, np.cumsum(sampled))[whole.offsets]
    members = np.diff(offsets)
    shrunk = replace(whole, ends=whole.ends[sampled], offsets=offsets)
    return shrunk.select((members > 1) | (members == np.diff(whole.offsets)))
