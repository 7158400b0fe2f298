"""Histograms as users hold them: a table of values, and how often each occurs."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from netsieve.errors import InputError
from netsieve.io import read_columns
from netsieve.network import Network
from netsieve.tails.histogram import Histogram

REMEDY = "give --histogram (as_histogram(data)) for a histogram"
TABLES = ("edgelist", "csv", "xlsx", "parquet", "pairs", "pandas", "polars")
FEWEST_BINS, FEWEST_NODES, ROWS_LOOKED_AT = 5, 20, 10_000
_VALUE = re.compile(r"((in|out|total)[ _.-]?)?deg(ree)?s?|k|value|size", re.IGNORECASE)
_COUNT = re.compile(r"counts?|freq(uency)?|n|len|number|n_nodes|n_k", re.IGNORECASE)


def as_histogram(table: Any, **options: Any) -> Histogram:
    """Values and how often each occurs, in the form that every fit takes as its data.

    Parameters
    ----------
    table : mapping, pandas Series, data frame, path, or array
        A mapping or Series from each value to its count, such as a `Counter` or `value_counts()`;
        two columns, with the values first; or the pair of arrays from
        ``np.unique(values, return_counts=True)``.
    **options
        For a file, the options of `read`.

    Returns
    -------
    Histogram
        Its `values` above 0 in ascending order, and their `counts`.

    Examples
    --------
    >>> import netsieve as ns
    >>> ns.fit_tail(ns.as_histogram({1: 60, 2: 15, 3: 7, 4: 4, 9: 1})).n_values
    87
    """
    if isinstance(table, Histogram):
        return table
    if isinstance(table, str | os.PathLike):
        columns: Any = list(read_columns(table, **options).values())
    elif hasattr(table, "columns"):
        columns = [np.asarray(table[name]) for name in table.columns]
    elif isinstance(table, Mapping) or hasattr(table, "items"):
        columns = list(zip(*table.items(), strict=True))
    elif isinstance(table, tuple) and all(isinstance(part, np.ndarray) for part in table):
        columns = table
    else:
        try:
            columns = list(zip(*table, strict=True))
        except (TypeError, ValueError):
            columns = []
    if len(columns) != 2 or len(columns[0]) != len(columns[1]):
        raise InputError("a histogram has two columns of one length: each value, and its count")
    return Histogram.of_counts(*columns)


def names_a_value(name: object) -> bool:
    return _VALUE.fullmatch(str(name).strip()) is not None


def names_a_histogram(names: Sequence[object] | None) -> bool:
    """Whether a header is like "degree,count". "x,count" may list nodes, and is refused."""
    if names is None or len(names) != 2 or not _COUNT.fullmatch(str(names[1]).strip()):
        return False
    if not names_a_value(names[0]):
        raise InputError(
            f"the columns {names[0]!r} and {names[1]!r} could be a histogram, or nodes with their "
            f"degrees; {REMEDY}, or else --columns 2 (the second column alone)"
        )
    return True


def refuse_counts_as_links(network: Network, remedy: str) -> None:
    """Refuse two columns that are more like a histogram, or nodes with degrees, than like links."""
    record = network.interactions
    if getattr(network.origin, "format", None) not in TABLES or record.offsets is not None:
        return
    first, second = record.pairs()[:ROWS_LOOKED_AT].T
    if len(first) < FEWEST_BINS or len(np.unique(first)) < len(first):
        return
    counts = _as_numbers(network.labels[second])
    if counts is None or (counts < 0).any() or (counts % 1).any() or _is_tree(network):
        return
    values = _as_numbers(network.labels[first])
    if values is not None and _falls_from_its_peak(counts[np.argsort(values)]):
        raise InputError(
            f"these rows could be links, a histogram, or nodes with their degrees; "
            f"{REMEDY}; {remedy}"
        )
    if (
        len(counts) >= FEWEST_NODES
        and 1 < len(np.unique(counts)) <= len(counts) / 2
        and counts.mean() < len(counts) / 10 + 3
        and not _is_forest_of_parents(network)
    ):
        raise InputError(f"these rows could be links, or nodes with their degrees; {remedy}")


def _as_numbers(labels: np.ndarray) -> np.ndarray | None:
    try:
        numbers = labels.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        return None
    return numbers if np.isfinite(numbers).all() else None


def _falls_from_its_peak(counts: np.ndarray) -> bool:
    """Whether counts dwindle to a small share of the greatest, as a histogram's tail does."""
    tail = counts[counts.argmax() :]
    if len(tail) < FEWEST_BINS - 2 or tail[-1] >= tail[0] / 4:
        return False
    return bool(np.corrcoef(np.arange(len(tail)), np.log1p(tail))[0, 1] < -0.5)


def _is_tree(network: Network) -> bool:
    return network.n_interactions == network.n_nodes - 1 and not network.graph.components().any()


def _is_forest_of_parents(network: Network) -> bool:
    """Whether (child, parent) rows make trees. Nodes with degrees make a cycle or stars."""
    children, parents = network.interactions.pairs().T
    roots = children == parents
    n_trees = int(network.graph.components().max()) + 1
    if len(children) - roots.sum() != network.n_nodes - n_trees:
        return False
    if roots.any():  # A root may be its own parent, where parents are numbered before children.
        return bool((parents <= children).all())
    return bool(np.isin(np.unique(parents), children).mean() > 0.5)
