"""Interactions in their order in time, and whether that order matters."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from netsieve.compiled import Counts, Floats, Nodes
from netsieve.errors import InputError
from netsieve.growth.observed import SIMPLE_GRAPH, Data, Observed
from netsieve.network import Interactions, Network
from netsieve.streams import stream

TIME, COLUMN, RECORDED, RANDOM = "time", "third column", "recorded", "random"
ORDER_NAMES = {
    TIME: "the order of time",
    COLUMN: "the order of the third column",
    RECORDED: "the order of the rows",
    RANDOM: "a random order",
}
# The test counts the nodes seen after each of these shares of the interactions.
CUTS = np.array([1, 2, 4, 6, 7]) / 8
SHUFFLES = 199
# A node of more interactions misses the first cut of a shuffle with a chance under 1e-11.
ALWAYS_EARLY = 200


class History(NamedTuple):
    """Interactions in the `order` named. Interaction i is `ends[offsets[i]:offsets[i + 1]]`.

    `arrivals` holds, in ascending order, the interaction in which each node first appears.
    """

    ends: Nodes
    offsets: Counts
    arrivals: Counts
    order: str

    @classmethod
    def of(cls, record: Interactions, sequence: Counts, order: str) -> History:
        """The interactions of `record`, taken as `sequence` lists them."""
        record = record.select(sequence)
        ends = record.ends
        offsets = np.arange(len(record) + 1) * 2 if record.offsets is None else record.offsets
        first = np.full(ends.max() + 1, len(record))
        np.minimum.at(first, ends, np.repeat(np.arange(len(record)), np.diff(offsets)))
        return cls(ends, offsets, np.sort(first[first < len(record)]), order)

    @property
    def length(self) -> int:
        return len(self.offsets) - 1

    def nodes_in_first(self, n_interactions: int | Counts) -> Counts:
        return np.asarray(np.searchsorted(self.arrivals, n_interactions))


class OrderTest(NamedTuple):
    """`early_nodes` appear in the first half, where shuffles have `shuffled_early_nodes`."""

    order_p_value: float
    early_nodes: int
    shuffled_early_nodes: float


def history_of(
    data: Data, observed: Observed, *, weighted: bool = False, ordered: bool | None = None
) -> History | None:
    """The interactions in order of time, or None where they have no such order.

    Without times, the rows' order counts if links repeat and the rows are not sorted by node.
    """
    if not isinstance(data, Network) or weighted:
        if ordered:
            raise InputError("degrees and weights have no order; give the interactions one by one")
        return None
    if ordered is not None and not ordered:
        return None
    record = data.interactions.positive()
    times, order = (record.weights, COLUMN) if _ordered_by_column(record) else (record.times, TIME)
    if times is not None and times.dtype.kind in "iufM" and times.min() < times.max():
        # Rows of one time are often sorted by node, so ties are broken at random.
        mixed = stream(0, "ties").permutation(len(record))
        return History.of(record, mixed[np.argsort(times[mixed], kind="stable")], order)
    if ordered or not (observed.describes == SIMPLE_GRAPH or _grouped_by_node(record)):
        return History.of(record, np.arange(len(record)), RECORDED)
    return None


def _ordered_by_column(record: Interactions) -> bool:
    """Whether an unnamed third column holds Unix times, or a clock that the rows nearly obey."""
    if record.times is not None or record.weights is None or record.weights_declared:
        return False
    steps = np.diff(record.weights)
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return record.may_hold_times() or bool(0 < 100 * falls < rises)


def _grouped_by_node(record: Interactions) -> bool:
    """Whether rows that share a node nearly always stand together, as in a sort."""
    if record.offsets is None:
        source, target = record.pairs().T
        keys = [source, target, np.minimum(source, target), np.maximum(source, target)]
    else:
        keys = [record.ends[record.offsets[:-1]]]
    for key in keys:
        counts = np.bincount(key)
        # Sorted rows change node once for each node. Rows in a random order do so far more often.
        fewest = np.count_nonzero(counts) - 1
        by_chance = len(key) - counts @ counts / len(key) - fewest
        if by_chance > 5 and np.count_nonzero(np.diff(key)) - fewest <= by_chance / 20:
            return True
    return False


def compare_with_shuffles(history: History, seed: int) -> OrderTest:
    """Rank the order's most unusual count of nodes seen so far among those of shuffles."""
    cuts = np.ceil(CUTS * history.length).astype(np.int64)
    seen = np.vstack((history.nodes_in_first(cuts), _shuffled_counts(history, cuts, seed)))
    # The data join the shuffles in setting the scale, which keeps the test exact.
    scores = np.abs(seen - seen.mean(axis=0)) / np.maximum(seen.std(axis=0), 1e-9)
    most = scores.max(axis=1)
    half = CUTS.tolist().index(0.5)
    return OrderTest(
        float(np.mean(most >= most[0] - 1e-9)), int(seen[0, half]), float(seen[1:, half].mean())
    )


def _shuffled_counts(history: History, cuts: Counts, seed: int) -> Floats:
    """The nodes seen by each cut, a row a shuffle. Only rare nodes' interactions are placed."""
    rows = np.repeat(np.arange(history.length), np.diff(history.offsets))
    keys = np.sort(history.ends.astype(np.int64) << 32 | rows)
    keys = keys[np.diff(keys, prepend=-1) > 0]
    keys = keys[np.bincount(keys >> 32)[keys >> 32] <= ALWAYS_EARLY]
    placed, rows = np.unique(keys & 0xFFFFFFFF, return_inverse=True)
    nodes = np.cumsum(np.diff(keys >> 32, prepend=-1) > 0) - 1
    rng = stream(seed, "order")
    spans = np.diff([0, *cuts, history.length])
    # An interaction's stage is the number of cuts that come before it.
    stages = np.arange(len(spans), dtype=np.uint8)
    counts = np.empty((SHUFFLES, len(cuts)))
    for row in counts:
        drawn = np.repeat(stages, rng.multivariate_hypergeometric(spans, len(placed)))
        earliest = np.full(nodes.max(initial=-1) + 1, stages[-1])
        np.minimum.at(earliest, nodes, rng.permutation(drawn)[rows])
        row[:] = [len(history.arrivals) - np.count_nonzero(earliest > cut) for cut in stages[:-1]]
    return counts
