"""KONECT's lists, whose first comment gives direction and weighting, and second the counts."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from netsieve.io.assembly import Found, two_sides
from netsieve.io.options import ROLES, Options
from netsieve.io.tables.cells import read_table
from netsieve.io.tables.layout import Layout
from netsieve.io.tables.links import table_links
from netsieve.network import Interactions

if TYPE_CHECKING:
    from netsieve.compiled import Counts

KONECT = re.compile(r"%\s*(sym|asym|bip)\b\s*(\w*)")


def read_konect(layout: Layout, options: Options, kind: str, weighting: str) -> Found:
    """The network in a list of one of KONECT's kinds. A weight of 1 may be left out."""
    table = read_table(layout, ragged=True)
    table = replace(table, names=[*ROLES, *[""] * len(table.columns)][: len(table.columns)])
    found = table_links(table, replace(options, header=True, footer=0))
    links, labels = found.interactions, found.labels
    used = [np.flatnonzero(np.bincount(ends)) for ends in links.pairs().T]
    if weighting == "dynamic" and links.weights is not None:
        if links.times is not None and links.times.dtype == object:
            raise table.error(None, "the times of a dynamic network must be numbers")
        present = _present_at_the_end(replace(links, directed=kind != "sym"))
        found.left_out.append(f"the rows of removed links ({len(links) - len(present):,} in all)")
        links = replace(links.select(present), weights=None)
    elif weighting in ("weighted", "multiweighted"):  # Ratings, on a scale where 0 is not "none".
        links = replace(links, weights_declared=options.columns is not None)
    elif links.weights is not None and (links.weights == 1).all():
        links = replace(links, weights=None)

    counts = re.fullmatch(r"%\s*\d+\s+(\d{1,30})\s+(\d{1,30})", "".join(layout.comments[1:2]))
    sides, ends = [], np.empty_like(links.ends)
    for side in (0, 1):
        nodes = used[side] if kind == "bip" else np.arange(len(labels))
        own, number = labels[nodes], np.zeros(len(labels), np.int32)
        number[nodes] = np.arange(len(nodes))
        count = int(counts[1 + side * (kind == "bip")]) if counts else 0
        if own.dtype != object and own.min(initial=1) >= 1 and own.max(initial=1) <= count:
            number[nodes], own = own - 1, np.arange(1, layout.source.declared_nodes(2, count) + 1)
        sides.append(own)
        ends[side::2] = number[links.ends[side::2]]
    found.labels, found.interactions = sides[0], replace(links, ends=ends)
    if kind == "bip":
        both = two_sides(sides[0], sides[1], found.interactions, prefixed=True)
        return replace(both, columns=found.columns, left_out=found.left_out)
    found.marks |= {"directed"} if kind == "asym" else set()
    return found


def _present_at_the_end(links: Interactions) -> Counts:
    """The rows that add a link which no later row removes."""
    order = np.arange(len(links)) if links.times is None else np.argsort(links.times, stable=True)
    _, last = np.unique(links.link_keys()[order[::-1]], return_index=True)
    rows = np.sort(order[::-1][last])
    return rows[np.asarray(links.weights)[rows] > 0]
