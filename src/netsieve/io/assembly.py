"""The last step of every reader: from what was found to a `Network` and a record of its origin."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Counts, Flags
from netsieve.io.labels import in_order, unescape
from netsieve.network import Interactions, Network, label_array

MIXED_DIRECTION = "Some links have a direction and some have none; each is held as one arc."
_MARKS = re.compile(r"netsieve:([a-z ]*)")


@dataclass(frozen=True)
class Origin:
    """What a network was made from: a file or another library's `graph`, and how it was read.

    `two_way` is set where every link was listed once in each direction, and is held once.
    """

    format: str
    path: Path | None = None
    columns: dict[str, str] = field(default_factory=dict)
    two_way: bool = False
    notes: tuple[str, ...] = ()
    graph: Any = field(default=None, repr=False)
    left_out: tuple[str, ...] = ()


@dataclass
class Found:
    """What a reader found. `marks` are words that a file says of itself.

    "directed" and "undirected" settle direction, which `interactions.directed` only suggests.
    "repeats" says that a link listed both ways happened twice, and "casts" that a line is one
    interaction. "text" keeps numerals as text, and "escaped" says that labels hold `&#code;`.
    """

    labels: NDArray[Any]
    interactions: Interactions
    marks: set[str] = field(default_factory=set)
    columns: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    ordered: bool = False


def assemble(found: Found, origin: Origin, directed: bool | None = None) -> Network:
    """Order the nodes, settle direction, and hold a two-way listing's links once."""
    labels, interactions, marks = found.labels, found.interactions, found.marks
    numerals = len(labels) and not isinstance(labels[0], str)
    if ("text" if numerals else "escaped") in marks:
        labels = label_array(map(str, labels.tolist()) if numerals else map(unescape, labels))
    if labels is not found.labels or not found.ordered:
        labels, ends = in_order(labels, interactions.ends)
        interactions = replace(interactions, ends=ends)
    if directed is None and marks & {"directed", "undirected"}:
        directed = "directed" in marks
    kept = None if directed or "repeats" in marks else one_way_of_two(interactions)
    if kept is not None:
        interactions = _select(interactions, np.flatnonzero(kept))
    elif directed is None:
        directed = interactions.directed
    origin = replace(
        origin, columns=found.columns, two_way=kept is not None, notes=tuple(found.notes)
    )
    return Network(labels, replace(interactions, directed=bool(directed)), origin=origin)


def one_way_of_two(interactions: Interactions) -> Flags | None:
    """The rows to keep, if every link is listed once each way with one weight and time."""
    if interactions.offsets is not None:
        return None
    sources, targets = interactions.ends[::2], interactions.ends[1::2]
    forward, backward = sources < targets, sources > targets
    if not 0 < np.count_nonzero(forward) == np.count_nonzero(backward):
        return None
    ups, downs = np.flatnonzero(forward), np.flatnonzero(backward)
    up_keys = sources[ups].astype(np.int64) << 32 | targets[ups]
    down_keys = targets[downs].astype(np.int64) << 32 | sources[downs]
    keys = np.sort(up_keys)
    if (keys != np.sort(down_keys)).any() or (keys[1:] == keys[:-1]).any():
        return None
    for values in (interactions.weights, interactions.times):
        if values is not None and not np.array_equal(
            values[ups[np.argsort(up_keys)]], values[downs[np.argsort(down_keys)]]
        ):
            return None
    return ~backward


def _select(interactions: Interactions, rows: Counts) -> Interactions:
    weights, times = interactions.weights, interactions.times
    return Interactions(
        interactions.pairs().take(rows, axis=0).ravel(),
        weights=None if weights is None else weights[rows],
        times=None if times is None else times[rows],
    )


def as_pairs(interactions: Interactions) -> Interactions:
    """Interactions of two ends each. A cast gives its weight and time to each of its pairs."""
    if interactions.offsets is None:
        return interactions
    sizes = np.diff(interactions.offsets)
    ends = interactions.pairs().ravel()
    weights, times = (
        None if values is None else np.repeat(values, sizes * (sizes - 1) // 2)
        for values in (interactions.weights, interactions.times)
    )
    return Interactions(ends, None, interactions.directed, weights, times)


def link_values(interactions: Interactions) -> dict[str, NDArray[Any]]:
    """The weights and the times, where held."""
    values = {"weight": interactions.weights, "time": interactions.times}
    return {name: column for name, column in values.items() if column is not None}


def link_keys(interactions: Interactions) -> Counts:
    """One number for each pair, the same for repeats: in either order, unless directed."""
    sources, targets = interactions.pairs().T
    if not interactions.directed:
        sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
    return sources.astype(np.int64) << 32 | targets


def repeat_marks(interactions: Interactions) -> set[str]:
    """The mark that keeps real repeats from being read as a two-way listing, where needed."""
    mistakable = not interactions.directed and one_way_of_two(interactions) is not None
    return {"repeats"} if mistakable else set()


def spell_marks(marks: Iterable[str]) -> str:
    """Marks as the text of a comment."""
    return f"netsieve: {' '.join(sorted(marks))}"


def read_marks(comment: str) -> set[str]:
    """The marks in a comment, if `spell_marks` wrote it."""
    match = _MARKS.fullmatch(comment.strip("#% \t\r\n"))
    return set(match[1].split()) if match else set()


def input_path(network: Network) -> Path | None:
    """The file that a network, or the network it was sampled from, was read from."""
    return network.origin.path if isinstance(network.origin, Origin) else None
