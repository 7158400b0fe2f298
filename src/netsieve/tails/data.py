"""Tell what a user handed to a fit: plain numbers, or a network in any form."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, ValuesView
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from netsieve.errors import InputError
from netsieve.io import as_network, read_columns, read_values_or_network
from netsieve.network import Graph, Interactions, Network
from netsieve.tails.histogram import Histogram
from netsieve.tails.tables import (
    REMEDY,
    as_histogram,
    names_a_histogram,
    names_a_value,
    refuse_counts_as_links,
)

NODE_COLUMNS = ("source", "target", "from", "to", "src", "dst", "sender", "receiver", "node", "id")


def numbers_or_network(data: Any, casts: bool = False) -> Any:
    """One column of numbers as it is, a table of counts as a `Histogram`, or else a `Network`."""
    if isinstance(data, Network | Graph | Histogram):
        return data
    if isinstance(data, str | os.PathLike):
        return read_numbers_or_network(data, casts=casts)
    if names_a_histogram(getattr(data, "columns", None)):
        return as_histogram(data)
    converted = _converted(data, casts)
    if isinstance(converted, Network):
        refuse_counts_as_links(converted, "pass as_network(data) for links, or the degrees alone")
    return converted


def read_numbers_or_network(path: str | os.PathLike[str], **options: Any) -> Any:
    """A file's numbers, histogram or network, with the options of `read`."""
    if options.get("columns") is not None or options.get("casts"):
        return read_values_or_network(path, **options)
    try:
        data = read_values_or_network(path, **options)
    except InputError:
        # To the reader, "count" names a weight, which leaves a link with one end.
        columns = {}
        with suppress(InputError):
            columns = read_columns(path, **options)
        if names_a_histogram(list(columns)):
            return Histogram.of_counts(*columns.values())
        raise
    if isinstance(data, Network):
        if names_a_histogram(data.origin.end_names):
            return Histogram.of_counts(*data.labels[data.interactions.pairs()].T)
        refuse_counts_as_links(
            data, "give --columns 1,2 (read(file)) for links, or --columns 2 for degrees"
        )
    return data


def _converted(data: Any, casts: bool) -> Any:
    if hasattr(data, "index") and hasattr(data, "to_frame") and not casts:
        if data.index.nlevels > 1:
            return as_network(data)
        if _counts_values(data):
            return as_histogram(data)
    if hasattr(data, "__array__"):
        return _from_array(data, casts)
    if casts:
        return _network_of_casts(data)
    # A networkx degree view yields each node with its degree.
    if type(data).__name__.endswith("DegreeView"):
        data = dict(data)
    if isinstance(data, Counter):
        raise InputError(
            "a Counter could hold each node's degree, or be a histogram of how often each degree "
            "occurs; pass its values() for the first, or as_histogram(data) for the second"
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
    if not rows or isinstance(rows[0], str) or not isinstance(rows[0], Iterable):
        return rows
    sizes = {len(row) for row in rows if _is_row(row)}
    if sizes == {1}:
        return [value for row in rows for value in row]
    # Rows of two are links, and rows of three are links with a weight.
    if sizes <= {2} or sizes == {3}:
        return as_network(rows)
    if len(rows) == 2 and all(isinstance(row, np.ndarray) for row in rows):
        raise InputError(
            f"two arrays could be a histogram, or two casts; {REMEDY}, or else casts=True"
        )
    if len(sizes) == 1 or sizes == {2, 3}:
        raise InputError(
            f"rows of {' or '.join(map(str, sorted(sizes)))} could be casts, or links with more "
            "columns; give casts=True, or only the two ends of each link"
        )
    return _network_of_casts(rows)


def _is_row(item: Any) -> bool:
    return isinstance(item, list | tuple | set | np.ndarray)


def _counts_values(series: Any) -> bool:
    """Whether a pandas Series is a histogram. `value_counts` also gives the degrees of nodes."""
    if series.index.dtype.kind not in "iuf" or str(series.index.name).lower() in NODE_COLUMNS:
        return False
    if names_a_value(series.index.name):
        return True
    if series.name in ("count", "proportion"):
        raise InputError(
            "this result of value_counts() could be a histogram, or each node's degree; "
            "pass as_histogram(data) for the first, or data.to_numpy() for the second"
        )
    return False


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
