"""Tell what a user handed to a fit: plain numbers, or a network in any form."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, ValuesView
from itertools import islice
from typing import Any

import numpy as np

from netsieve.errors import InputError
from netsieve.io import as_network, read, read_values_or_network
from netsieve.network import Graph, Interactions, Network
from netsieve.tails.histogram import Histogram

TABLES = ("edgelist", "csv", "pairs", "pandas", "polars")
FEWEST_NODES, ROWS_LOOKED_AT = 20, 10_000


def numbers_or_network(data: Any, casts: bool = False) -> Any:
    """One column of numbers as it is, and anything else as a `Network`."""
    if isinstance(data, Network | Graph | Histogram):
        return data
    remedy = "pass as_network(data) for links, or the degrees alone"
    return unless_degree_table(_converted(data, casts), remedy)


def _converted(data: Any, casts: bool) -> Any:
    if isinstance(data, str | os.PathLike):
        return read(data, casts=True) if casts else read_values_or_network(data)
    if hasattr(data, "__array__"):
        return _from_array(data, casts)
    if casts:
        return _network_of_casts(data)
    # A networkx degree view yields each node with its degree.
    if type(data).__name__.endswith("DegreeView"):
        data = dict(data)
    if isinstance(data, Counter):
        raise InputError(
            "a Counter could hold each node's degree, or how often each degree occurs; "
            "pass its values() for the first, or its elements() for the second"
        )
    if isinstance(data, Mapping) and not isinstance(data, Set):  # An edge view is both.
        return list(data.values())
    if isinstance(data, Iterator | ValuesView | Set):
        data = list(data)
    return _from_rows(data) if isinstance(data, Sequence) else as_network(data)


def _from_array(data: Any, casts: bool) -> Any:
    shape = np.shape(data)
    if casts or (len(shape) == 1 and any(map(_is_row, islice(data, 1)))):
        return _converted(np.asarray(data).tolist(), casts)
    one_row = isinstance(data, np.ndarray) and shape[:1] == (1,) and data.size > 3
    if shape[1:] in ((), (1,)) or one_row:
        return np.ravel(data)
    return as_network(data)


def _from_rows(rows: Sequence[Any]) -> Any:
    if not rows or not isinstance(rows[0], Iterable):
        return rows
    sizes = {len(row) for row in rows if _is_row(row)}
    if sizes == {1}:
        return [value for row in rows for value in row]
    # Rows of two are links, and rows of three are links with a weight.
    if sizes <= {2} or sizes == {3}:
        return as_network(rows)
    if len(sizes) == 1 or sizes == {2, 3}:
        raise InputError(
            f"rows of {' or '.join(map(str, sorted(sizes)))} could be casts, or links with more "
            "columns; give casts=True, or only the two ends of each link"
        )
    return _network_of_casts(rows)


def _is_row(item: Any) -> bool:
    return isinstance(item, list | tuple | set | np.ndarray)


def unless_degree_table(data: Any, remedy: str) -> Any:
    """Refuse a table that names each node once beside a small count, which seldom holds links."""
    if not isinstance(data, Network) or getattr(data.origin, "format", None) not in TABLES:
        return data
    if data.interactions.offsets is None:
        nodes, beside = data.interactions.pairs()[:ROWS_LOOKED_AT].T
        counts = [str(label) for label in data.labels[np.unique(beside)]]
        if (
            FEWEST_NODES <= len(nodes) == len(np.unique(nodes))
            and 1 < len(counts) <= len(nodes) / 2
            and all(count.isdecimal() for count in counts)
            and data.labels[beside].astype(float).mean() < len(nodes) / 10 + 3
        ):
            raise InputError(f"these rows could be links, or nodes with their degrees; {remedy}")
    return data


def _network_of_casts(casts: Iterable[Iterable[Any]]) -> Network:
    number: dict[Any, int] = {}
    rows = []
    try:
        for cast in casts:
            if isinstance(cast, str):
                raise TypeError(f"{cast!r:.80} is one text")
            rows.append([number.setdefault(label, len(number)) for label in cast])
    except TypeError as error:
        raise InputError(f"each cast must be a list of labels ({error})") from None
    ends = np.array([node for row in rows for node in row], np.int32)
    offsets = np.cumsum([0, *map(len, filter(None, rows))])
    return Network(number, Interactions(ends, offsets))
