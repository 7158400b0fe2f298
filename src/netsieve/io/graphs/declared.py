"""Collect the nodes and links of formats that declare nodes by id: GML, GraphML, GEXF and JSON."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from netsieve.io.assembly import MIXED_DIRECTION, Found
from netsieve.io.columns import cell_column
from netsieve.io.labels import typed_labels
from netsieve.io.source import Source
from netsieve.io.tables.numbers import parse_times, plain_numbers
from netsieve.network import Interactions, attribute_array


@dataclass
class Declarations:
    """Nodes and links in the order of the file. Attributes and times are keyed by number."""

    source: Source
    number_of: dict[Any, int] = field(default_factory=dict)
    attributes: dict[str, dict[int, Any]] = field(default_factory=lambda: defaultdict(dict))
    sources: list[Any] = field(default_factory=list)
    targets: list[Any] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)  # NaN for none.
    times: dict[int, str] = field(default_factory=dict)
    directions: set[bool] = field(default_factory=set)
    marks: set[str] = field(default_factory=set)

    def add_node(self, line: int, node: Any) -> int:
        """Declare a node, and return its number."""
        if node is None:
            raise self.source.error(line, "a node has no id")
        if node in self.number_of:
            raise self.source.error(line, f"the node id {node!r:.40} is declared twice")
        return self.number_of.setdefault(node, len(self.number_of))

    def add_link(
        self, line: int, source: Any, target: Any, weight: Any = None, time: Any = None
    ) -> None:
        if source is None or target is None:
            raise self.source.error(line, "an edge needs a source and a target")
        text = "" if weight is None else str(weight).strip()
        self.weights.append(parse_weight(self.source, line, text) if text else math.nan)
        if time is not None:
            self.times[len(self.lines)] = str(time).strip()
        self.sources.append(source)
        self.targets.append(target)
        self.lines.append(line)

    def add_plain_links(self, sources: list[str], targets: list[str], weights: list[str]) -> None:
        """All the links at once, without their lines. `weights` is empty if they have none."""
        self.sources, self.targets, self.lines = sources, targets, [0] * len(sources)
        numbers = plain_numbers(cell_column(weights))
        if numbers is None:
            raise self.source.error(None, "a weight is missing, or is not a number")
        self.weights = numbers.tolist()

    def found(self, naming: Sequence[str] = (), default_weight: float = 1.0) -> Found:
        """The network, labelled by the first attribute of `naming` that it has, or else by id."""
        ends, links = np.empty(2 * len(self.lines), np.int32), range(len(self.lines))
        for side, ids in enumerate((self.sources, self.targets)):
            try:
                ends[side::2] = np.fromiter(map(self.number_of.__getitem__, ids), np.int32)
            except KeyError as error:
                cause = f"an edge joins {error.args[0]!r:.40}, but no node has that id"
                raise self.source.error(self.lines[ids.index(error.args[0])], cause) from None
        given, weights, times = np.array(self.weights), None, None
        if links and (default_weight != 1 or not np.isnan(given).all()):
            given = given if len(given) else np.full(len(links), np.nan)
            weights = np.where(np.isnan(given), default_weight, given)
        if self.times:
            times = parse_times(cell_column(self.times.get(link, "") for link in links))
        name = next((name for name in naming if name in self.attributes), "")
        texts, notes = choose_labels(list(self.number_of), self.attributes.get(name, {}))
        attributes = {
            title: attribute_array(map(values.get, range(len(texts))))
            for title, values in self.attributes.items()
            if title != name or notes
        }
        marks = self.marks | {"directed" if True in self.directions else "undirected"}
        notes += [MIXED_DIRECTION] * (len(self.directions) > 1)
        interactions = Interactions(ends, weights=weights, times=times)
        return Found(typed_labels(texts), interactions, marks, attributes, notes=notes)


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
    try:
        if "_" not in text and not math.isnan(weight := float(text)):
            return weight
    except ValueError:
        pass
    raise source.error(line, f"the weight {text[:40]!r} is not a number")


def typed_value(text: str) -> int | float | str:
    """The number that a text spells, or else the text."""
    for kind in (int, float) if "_" not in text else ():
        try:
            return kind(text)
        except ValueError:
            pass
    return text
