"""The last step of every reader: from what was found to a `Network` and a record of its origin."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from netsieve.errors import InputError
from netsieve.io.labels import are_texts, label_order, ranks, unescape
from netsieve.io.options import Options, option
from netsieve.network import Interactions, Network, attribute_array, label_array

if TYPE_CHECKING:
    from netsieve.compiled import Flags

# Files hold a network's `modes` and `crawled` as node attributes, the first as networkx does.
MODE, CRAWLED = "bipartite", "crawled"
_MARKS = re.compile(r"netsieve:([a-z ]*)")


@dataclass(frozen=True)
class Origin:
    """What a network was made from: a file or another library's `graph`, and how it was read.

    `two_way` is set where every link was listed once in each direction, and is held once.
    `left_out` names what the input holds and the network does not. `end_names` are the names
    that a header gives to the two ends. `other_paths` are the files that described the nodes.
    """

    format: str
    path: Path | None = None
    columns: dict[str, str] = field(default_factory=dict)
    two_way: bool = False
    notes: tuple[str, ...] = ()
    graph: Any = field(default=None, repr=False)
    left_out: tuple[str, ...] = ()
    end_names: tuple[str, str] | None = None
    other_paths: tuple[Any, ...] = ()


@dataclass
class Found:
    """What a reader found. `marks` are words that a file says of itself.

    "directed" and "undirected" settle direction, which `interactions.directed` only suggests.
    "repeats" says that a link listed both ways happened twice, "casts" that a line is one
    interaction, and "unnamed" that the weights are not declared. "text" keeps numerals as text,
    and "escaped" says that labels hold `&#code;`. `listed` is set where nodes are known only
    from a list of links, and `ordered` where the labels are in order already.
    """

    labels: NDArray[Any]
    interactions: Interactions
    marks: set[str] = field(default_factory=set)
    attributes: dict[str, NDArray[Any]] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    end_names: tuple[str, str] | None = None
    listed: bool = False
    ordered: bool = False


def settle_labels(found: Found, options: Options) -> None:
    """Give the nodes the labels that users will see."""
    labels = found.labels
    if ("escaped" if are_texts(labels) else "text") in found.marks:
        spell = unescape if are_texts(labels) else str
        found.labels, found.ordered = label_array(map(spell, labels.tolist())), False
    if options.two_mode and _modes(found) is None:
        _split_modes(found)


def assemble(found: Found, origin: Origin, options: Options) -> Network:
    """Order the nodes, settle direction, drop weights of 0, and hold a two-way listing once."""
    labels, links, attributes = found.labels, found.interactions, dict(found.attributes)
    if "unnamed" in found.marks:
        links = replace(links, weights_declared=False)
    left_out, directed = list(found.left_out), options.directed
    if links.weights is not None and links.weights_declared and not links.weights.all():
        left_out.append(f"the links of weight 0 ({np.count_nonzero(links.weights == 0):,} in all)")
        links = links.select(links.weights != 0)
    if not found.ordered:
        order = label_order(labels)
        labels, links = labels[order], replace(links, ends=ranks(order)[links.ends])
        attributes = {name: values[order] for name, values in attributes.items()}
    if directed is None and found.marks & {"directed", "undirected"}:
        directed = "directed" in found.marks
    kept = None if directed or "repeats" in found.marks else one_way_of_two(links)
    if kept is not None:
        links, directed = links.select(kept), False
    links = replace(links, directed=links.directed if directed is None else bool(directed))
    # Direction is mixed unless all links have one or none, or the user gives one to them all.
    flags = links.undirected_rows
    if flags is None or not (links.directed and flags.any()) or (options.directed and flags.all()):
        links = replace(links, undirected_rows=None)
    if (crawled := _flags(attributes.get(CRAWLED))) is not None:
        del attributes[CRAWLED]
    modes = None if options.two_mode is False else _modes(Found(labels, links, set(), attributes))
    origin = replace(origin, columns=found.columns, two_way=kept is not None)
    origin = replace(
        origin, notes=tuple(found.notes), left_out=tuple(left_out), end_names=found.end_names
    )
    return Network(
        labels, links, origin=origin, attributes=attributes, modes=modes, crawled=crawled
    )


def _flags(values: NDArray[Any] | None) -> Flags | None:
    """An attribute as booleans, if it is 0 or 1 for every node."""
    if values is None or values.dtype.kind not in "biuf" or not np.isin(values, (0, 1)).all():
        return None
    return values.astype(bool)


def _modes(found: Found) -> Flags | None:
    """The two sides that an attribute declares, if every link joins them. igraph's is `type`."""
    values = found.attributes.get(MODE, found.attributes.get("type"))
    modes, ends = _flags(values), found.interactions.ends
    if values is None or modes is None or found.interactions.offsets is not None:
        return None
    declared = MODE in found.attributes or values.dtype == bool
    return modes if declared and (modes[ends[::2]] != modes[ends[1::2]]).all() else None


def two_sides(
    left: NDArray[Any], right: NDArray[Any], links: Interactions, *, prefixed: bool = False
) -> Found:
    """A two-mode network, from links that number each side from 0.

    If the sides share a label, all start with L or R.
    """
    texts = [list(map(str, side.tolist())) for side in (left, right)]
    notes = []
    if prefixed or not set(texts[0]).isdisjoint(texts[1]):
        labels = [
            f"{letter}{text}" for letter, side in zip("LR", texts, strict=True) for text in side
        ]
        notes.append("The two sides are numbered apart, so labels start with L or R.")
    elif are_texts(left) != are_texts(right):
        labels = texts[0] + texts[1]
    else:
        labels = left.tolist() + right.tolist()
    ends = (links.pairs() + np.array([0, len(left)], np.int32)).ravel()
    modes = {MODE: np.repeat([0, 1], [len(left), len(right)])}
    return Found(label_array(labels), replace(links, ends=ends), attributes=modes, notes=notes)


def _split_modes(found: Found) -> None:
    """Make two sides of the sources and the targets, or of the members and their casts."""
    links, labels = found.interactions, found.labels
    if links.offsets is not None:
        casts = np.repeat(np.arange(len(links)), np.diff(links.offsets))
        weights, times = (None if v is None else v[casts] for v in (links.weights, links.times))
        pairs = np.column_stack((links.ends, casts))
        links = replace(links, offsets=None, directed=False, weights=weights, times=times)
        right = label_array(f"cast {i + 1}" for i in range(len(found.interactions)))
        kept, left = np.arange(len(labels)), labels
    else:
        first, second = (np.bincount(end, minlength=len(labels)) > 0 for end in links.pairs().T)
        if (first & second).any() and (found.attributes or not found.listed):
            raise InputError(
                f"{option('two_mode', True)} makes two sides of the sources and the targets, but "
                f"the node {labels[first & second].tolist()[0]!r:.40} is both; "
                "a network whose links all join two sides needs no option"
            )
        sides = [first | ~second, second]
        pairs = np.column_stack([(np.cumsum(sides[i]) - 1)[links.ends[i::2]] for i in (0, 1)])
        kept = np.concatenate([np.flatnonzero(side) for side in sides])
        left, right = labels[sides[0]], labels[sides[1]]
    both = two_sides(left, right, replace(links, ends=pairs.astype(np.int32).ravel()))
    blank = [None] * (len(both.labels) - len(kept))
    known = {name: attribute_array([*v[kept], *blank]) for name, v in found.attributes.items()}
    found.attributes = known | both.attributes
    found.labels, found.interactions, found.ordered = both.labels, both.interactions, False
    found.notes += both.notes


def one_way_of_two(interactions: Interactions) -> Flags | None:
    """The rows to keep, if every link is listed once each way with one weight and time."""
    if interactions.offsets is not None:
        return None
    sources, targets = interactions.pairs().T
    forward, backward = sources < targets, sources > targets
    if not 0 < np.count_nonzero(forward) == np.count_nonzero(backward):
        return None
    keys = interactions.link_keys(directed=False)
    ups, downs = keys[forward], keys[backward]
    ordered = np.sort(ups)
    if (ordered != np.sort(downs)).any() or (ordered[1:] == ordered[:-1]).any():
        return None
    for values in (interactions.weights, interactions.times):
        if values is not None and not np.array_equal(
            values[forward][np.argsort(ups)], values[backward][np.argsort(downs)]
        ):
            return None
    return ~backward


def link_values(interactions: Interactions) -> dict[str, NDArray[Any]]:
    """The weights and the times, where held."""
    values = {"weight": interactions.weights, "time": interactions.times}
    return {name: column for name, column in values.items() if column is not None}


def node_values(network: Network) -> dict[str, NDArray[Any]]:
    """A network's attributes, with its modes and which nodes were crawled."""
    modes = {} if network.modes is None else {MODE: network.modes.astype(np.int64)}
    crawled = {} if network.crawled is None else {CRAWLED: network.crawled}
    return {str(name): values for name, values in network.attributes.items()} | modes | crawled


def link_marks(interactions: Interactions) -> set[str]:
    """The marks that these links need to be read back as they are."""
    mistakable = not interactions.directed and one_way_of_two(interactions) is not None
    unnamed = interactions.weights is not None and not interactions.weights_declared
    return {mark for mark, needed in (("repeats", mistakable), ("unnamed", unnamed)) if needed}


def spell_marks(marks: Iterable[str]) -> str:
    """Marks as the text of a comment."""
    return f"netsieve: {' '.join(sorted(marks))}"


def read_marks(comment: str) -> set[str]:
    """The marks in a comment, if `spell_marks` wrote it."""
    match = _MARKS.fullmatch(comment.strip("#% \t\r\n"))
    return set(match[1].split()) if match else set()


def input_paths(network: Network) -> list[Any]:
    """All that a network was read from, which no output may replace. The first may be None."""
    return [input_path(network), *getattr(network.origin, "other_paths", ())]


def input_path(network: Network) -> Path | None:
    """The file that a network, or the network it was sampled from, was read from."""
    return network.origin.path if isinstance(network.origin, Origin) else None
