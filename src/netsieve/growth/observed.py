"""What the model reads from a network: the number of ends on each node."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from netsieve.errors import InputError
from netsieve.io import NetworkLike
from netsieve.network import Graph, Network
from netsieve.tails.degrees import MAX_ENDS, degrees_of, ignored_by_fit
from netsieve.tails.histogram import Histogram

Data: TypeAlias = NetworkLike | Graph | ArrayLike

PROCESS, SIMPLE_GRAPH, DEGREES = "process", "simple graph", "degrees"
# Files of merged links often hold a few stray repeats.
STRAY_REPEATS = 0.01


class Observed(NamedTuple):
    """The degrees of the linked nodes, and whether they come from a process or a simple graph."""

    degrees: Histogram
    describes: str
    ignored: tuple[str, ...] = ()


def observe(data: Data, *, weighted: bool = False) -> Observed:
    """Read a network, a simple graph or a degree sequence."""
    degrees = degree_histogram(degrees_of(data, weighted=weighted))
    if not isinstance(data, Network):
        return Observed(degrees, SIMPLE_GRAPH if isinstance(data, Graph) else DEGREES)
    record = data.interactions.positive()
    n_links = degrees.values @ degrees.counts / 2
    merged = record.offsets is None and (
        np.count_nonzero(np.diff(np.sort(record.link_keys()))) + 1 > (1 - STRAY_REPEATS) * n_links
    )
    ignored = ignored_by_fit(data, weighted=weighted)
    return Observed(degrees, SIMPLE_GRAPH if merged else PROCESS, ignored)


def degree_histogram(degrees: ArrayLike) -> Histogram:
    """The histogram of a degree sequence, without the zeros."""
    histogram = Histogram.of(degrees, "degrees")
    if not histogram.whole:
        raise InputError("the growth model counts ends, so the degrees must be whole numbers")
    if histogram.values @ histogram.counts > MAX_ENDS:
        raise InputError(f"the degrees sum to more than the limit of {MAX_ENDS:.1e}")
    return histogram
