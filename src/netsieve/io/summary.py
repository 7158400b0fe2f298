"""Say what was read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from netsieve.io.assembly import Origin
from netsieve.io.foreign import NetworkLike, as_network
from netsieve.io.ignored import ignored_line
from netsieve.results import Result, Row, printable


@dataclass(frozen=True, repr=False)
class Summary(Result):
    """A network's counts, and how it was read.

    `loops` and `repeats` count interactions: a repeat joins a pair joined before, in the same
    direction if the network is directed. `both_ways` counts pairs recorded in both orders.
    These three are None for casts. `two_way` is set where every link was listed once in each
    direction, and is held once. `second_mode` and `crawled` count nodes, where they apply.
    """

    file: str | None
    format: str
    columns: dict[str, str]
    n_nodes: int
    n_links: int
    n_interactions: int
    directed: bool
    weighted: bool
    timed: bool
    two_way: bool
    loops: int | None
    repeats: int | None
    both_ways: int | None
    isolated_nodes: int
    components: int
    largest_component: int
    mean_degree: float
    largest_degree: int
    attributes: tuple[str, ...]
    second_mode: int | None
    crawled: int | None
    notes: tuple[str, ...]

    def headline(self) -> str:
        kind = ["directed" if self.directed else "undirected"]
        kind += ["weighted"] * self.weighted + ["timed"] * self.timed
        kind += ["two-mode"] * (self.second_mode is not None)
        return f"{self.n_nodes:,} nodes and {self.n_links:,} links; {', '.join(kind)}."

    def rows(self) -> list[Row]:
        return [
            {k: v for k, v in vars(self).items() if k not in ("columns", "attributes", "notes")}
        ]

    def __repr__(self) -> str:
        counts = {
            "interactions": self.n_interactions,
            "loops": self.loops,
            "repeats": self.repeats,
            "pairs in both orders": self.both_ways,
            "nodes without links": self.isolated_nodes,
            "components": self.components,
            "largest component": self.largest_component,
            "largest degree": self.largest_degree,
            "second mode's nodes": self.second_mode,
            "crawled nodes": self.crawled,
        }
        facts = {"format": self.format} | self.columns
        facts |= {name: f"{count:,}" for name, count in counts.items() if count is not None}
        facts["mean degree"] = f"{self.mean_degree:.2f}"
        facts |= {"attributes": ", ".join(self.attributes)} if self.attributes else {}
        lines = [self.headline(), *(f"  {k:<22}{v}" for k, v in facts.items()), *self.notes]
        return "\n".join(map(printable, lines))


def summarize(network: NetworkLike) -> Summary:
    """Count what a network holds, and say how it was read.

    >>> print(summarize([(1, 2), (1, 2), (2, 2)]).headline())
    2 nodes and 1 links; undirected.
    """
    network = as_network(network)
    origin = network.origin if isinstance(network.origin, Origin) else Origin("network")
    interactions, degrees = network.interactions, network.degrees
    sizes = np.bincount(network.graph.components())
    notes = list(origin.notes)
    loops = repeats = both_ways = None
    if interactions.offsets is None:
        sources, targets = interactions.pairs().T
        loops = int(np.count_nonzero(sources == targets))
        looped = _distinct(sources[sources == targets])
        arcs = _distinct(interactions.link_keys(directed=True)) - looped
        repeats = len(interactions) - looped - (arcs if network.directed else network.n_links)
        both_ways = arcs - network.n_links
    if interactions.undirected_rows is not None:
        count = interactions.undirected_rows.sum()
        notes.append(f"Links without direction ({count:,} in all) count both ways.")
    if origin.two_way:
        notes.append("Every link is listed once in each direction, and is held once.")
    elif both_ways and not network.directed:
        notes.append("Some pairs occur in both orders; if order matters, give --directed.")
    if alike := _lookalikes(network.labels):
        notes.append(f"{alike[0]!r} and {alike[1]!r} look alike, but are two nodes.")
    if ignored := ignored_line(network, use_direction=False, use_weights=False):
        notes.append(ignored.replace("Ignored:", "Ignored by default:"))
    return Summary(
        file=str(origin.path) if origin.path else None,
        format=origin.format,
        columns=origin.columns,
        n_nodes=network.n_nodes,
        n_links=network.n_links,
        n_interactions=len(interactions),
        directed=network.directed,
        weighted=interactions.weights is not None,
        timed=interactions.times is not None,
        two_way=origin.two_way,
        loops=loops,
        repeats=repeats,
        both_ways=both_ways,
        isolated_nodes=int(np.count_nonzero(degrees == 0)),
        components=len(sizes),
        largest_component=int(sizes.max(initial=0)),
        mean_degree=2 * network.n_links / max(network.n_nodes, 1),
        largest_degree=int(degrees.max(initial=0)),
        attributes=tuple(map(str, network.attributes)),
        second_mode=None if network.modes is None else int(network.modes.sum()),
        crawled=None if network.crawled is None else int(network.crawled.sum()),
        notes=tuple(notes),
    )


def _lookalikes(labels: NDArray[Any]) -> tuple[str, str] | None:
    """Two names that differ only in letter case, width or a final full stop."""
    seen: dict[str, str] = {}
    for label in labels if labels.dtype == object else ():
        if isinstance(label, str):
            first = seen.setdefault(normalize("NFKC", label).casefold().rstrip("."), label)
            if first != label:
                return first[:40], label[:40]
    return None


def _distinct(values: NDArray[Any]) -> int:
    return int(np.count_nonzero(np.diff(np.sort(values)))) + bool(len(values))
