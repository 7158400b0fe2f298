"""What a sampler picks, before a network is made of it."""

from typing import NamedTuple

from netsieve.compiled import Counts, Nodes


class Picked(NamedTuple):
    """A sampler's choice, in the parent's node numbers.

    The sample keeps the (m, 2) `links`, or the parent's interactions numbered in `rows`, or with
    neither, all that joins `nodes`. `in_order` says that `nodes` stand as they were reached.
    `found_by` holds, for each of them, the node that led to it, or itself for a seed. `crawled`
    lists the nodes whose links were all kept, where the others are only the far ends of those.
    """

    nodes: Nodes
    links: Nodes | None = None
    rows: Counts | None = None
    in_order: bool = False
    found_by: Nodes | None = None
    visits: Nodes | None = None
    forced_moves: int = 0
    crawled: Nodes | None = None
