"""The network in a format that declares its nodes by id: GML, GraphML, GEXF, JSON or SIF."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from netsieve.io.assembly import Found
from netsieve.io.columns import cell_column
from netsieve.io.labels import typed_labels
from netsieve.io.source import Source
from netsieve.io.tables.numbers import parse_times, plain_numbers
from netsieve.network import Interactions, attribute_array


class Edges(NamedTuple):
    """A column for each fact about the links, with None where a link has no weight or time."""

    sources: Sequence[Any] = ()
    targets: Sequence[Any] = ()
    undirected: Sequence[bool] = ()
    weights: Sequence[Any] = ()
    times: Sequence[Any] = ()


class Declarations(NamedTuple):
    """Nodes and links in the order of the file, and the direction of a graph without links.

    `line_of("node", i)` and `line_of("edge", i)` are for messages.
    """

    ids: Sequence[Any]
    fields: Sequence[dict[str, Any]]
    edges: Edges
    directed: bool = False
    line_of: Callable[[str, int], int | None] = lambda kind, index: None

    def found(self, source: Source, naming: Sequence[str] = ()) -> Found:
        """The network, labelled by the first attribute of `naming` that it has, or else by id."""
        titles = dict.fromkeys(chain.from_iterable(self.fields))
        columns = {title: [node.get(title) for node in self.fields] for title in titles}
        name = next((name for name in naming if name in columns), None)
        texts, notes = choose_labels(self.ids, dict(enumerate(columns[name] if name else ())))
        attributes = {k: attribute_array(v) for k, v in columns.items() if k != name or notes}
        undirected = np.array(self.edges.undirected, bool)
        links = Interactions(
            self._ends(source),
            weights=self._weights(source),
            times=parse_times(_texts(self.edges.times)) if _any(self.edges.times) else None,
            undirected_rows=undirected,
        )
        directed = not undirected.all() if len(undirected) else self.directed
        marks = {"directed" if directed else "undirected"}
        return Found(typed_labels(texts), links, marks, attributes, notes=notes)

    def _ends(self, source: Source) -> Any:
        number: dict[Any, int] = {}
        for index, node in enumerate(self.ids):
            if node is None or number.setdefault(node, index) != index:
                cause = f"the node id {node!r:.40} is declared twice"
                line = self.line_of("node", index)
                raise source.error(line, "a node has no id" if node is None else cause)
        ends = np.empty(2 * len(self.edges.sources), np.int32)
        for side, ids in enumerate((self.edges.sources, self.edges.targets)):
            try:
                ends[side::2] = np.fromiter(map(number.__getitem__, ids), np.int32)
            except KeyError as error:
                cause = f"an edge joins {error.args[0]!r:.40}, but no node has that id"
                raise source.error(
                    self.line_of("edge", ids.index(error.args[0])),
                    "an edge needs a source and a target" if error.args[0] is None else cause,
                ) from None
        return ends

    def _weights(self, source: Source) -> Any:
        """A link without a weight weighs 1."""
        if not _any(self.edges.weights):
            return None
        texts = _texts(self.edges.weights)
        texts[texts == ""] = "1"
        if (weights := plain_numbers(texts)) is None:
            index = next(i for i in range(len(texts)) if plain_numbers(texts[i : i + 1]) is None)
            parse_weight(source, self.line_of("edge", index), texts[index])
        return weights


def _any(values: Sequence[Any]) -> bool:
    return values.count(None) + values.count("") < len(values)


def _texts(values: Sequence[Any]) -> Any:
    return cell_column("" if value is None else str(value).strip() for value in values)


def choose_labels(ids: Sequence[object], names: dict[int, Any]) -> tuple[list[str], list[str]]:
    """Each node's name, or its id where it has none. If names repeat, ids and a note."""
    given = (names.get(number) for number in range(len(ids)))
    texts = [
        str(node if name in (None, "") else name) for name, node in zip(given, ids, strict=True)
    ]
    if len(set(texts)) == len(texts):
        return texts, []
    return list(map(str, ids)), ["Some nodes share a name, so all are labelled by their ids."]


def parse_weight(source: Source, line: int | None, text: str) -> float:
    """A weight, or an error that names its line."""
    with suppress(ValueError):
        if "_" not in text and not math.isnan(weight := float(text)):
            return weight
    raise source.error(line, f"the weight {text[:40]!r} is not a number")


def typed_value(text: str) -> int | float | str:
    """The number that a text spells, or else the text."""
    for kind in (int, float) if "_" not in text else ():
        with suppress(ValueError):
            return kind(text)
    return text
