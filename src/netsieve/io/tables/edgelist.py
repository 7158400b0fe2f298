"""Read text with a link a line, an interaction a line, or a node and its neighbours a line."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from netsieve.io.assembly import Found
from netsieve.io.columns import Column
from netsieve.io.labels import merge_spellings, number_nodes, typed_labels
from netsieve.io.node_comments import commented_attributes, commented_nodes
from netsieve.io.options import Options
from netsieve.io.source import Source
from netsieve.io.tables.cells import read_casts, read_table
from netsieve.io.tables.konect import KONECT, read_konect
from netsieve.io.tables.layout import find_layout
from netsieve.io.tables.links import table_links
from netsieve.io.tables.matrix import table_network
from netsieve.io.tables.strays import refuse_counts_as_link
from netsieve.network import Interactions

_SAYS_DIRECTED = re.compile(r"(?i)[#%]\s*directed\b(?!\s*[:=]\s*(?:no|false|0))")


def read_edgelist(source: Source, options: Options) -> Found:
    """The network in a text table."""
    layout = find_layout(source, options)
    if not (layout.head or layout.marks or layout.names):
        raise source.error(None, "there are no links in it")
    lone = commented_nodes(layout.comments) if layout.marks else []
    if options.casts or "casts" in layout.marks:
        found = casts_found(*read_casts(layout), lone, as_written=bool(layout.marks))
    elif layout.comments and (konect := KONECT.match(layout.comments[0])):
        found = read_konect(layout, options, *konect.groups())
    else:
        table = read_table(layout, ragged=options.columns is not None)
        if layout.marks:
            found = table_links(table, replace(options, header=False), lone, layout.marks)
        else:
            if options.header is None and not layout.names:
                refuse_counts_as_link(table, layout.head[0].line)
            found = table_network(table, options)
    if any(map(_SAYS_DIRECTED.match, layout.comments)):
        found.interactions = replace(found.interactions, directed=True)
    if layout.marks:
        found.marks |= layout.marks
        found.attributes |= commented_attributes(source, layout.comments, found.labels.tolist())
    return found


def casts_found(
    members: Column, sizes: NDArray[np.int64], lone: list[str], *, as_written: bool = False
) -> Found:
    """The network of casts that have these `sizes`."""
    labels, (ends, *_) = number_nodes([members, *[typed_labels(lone)] * bool(lone)])
    if not as_written:
        labels, ends = merge_spellings(labels, ends)
    return Found(labels, Interactions(ends, np.append(0, np.cumsum(sizes))), ordered=True)


def read_adjacency_list(source: Source, options: Options) -> Found:
    """A node and then its neighbours on each line, as networkx writes it, or with a colon."""
    if re.search(rb"(?m)^[^#\n]*[ \t]\{[}']|^\([^ )]*, ", source.data[:8192]):
        cause = "adjacency lists with link data or with tuples as nodes are not read"
        raise source.error(None, f"{cause}; save it as GraphML")
    if re.match(rb"#.*\n# GMT ", source.data) and options.comments is None:
        options = replace(options, comments="#")  # networkx starts with its command line.
    if re.search(rb"(?m)^[^\s#%:]+ ?:\s", source.data[:8192]):
        data = re.sub(rb"(?m)^([^\s#%:]+) ?:(?=\s|\Z)", rb"\1", source.data)
        source = replace(source, data=data.replace(b",", b" "))
    members, sizes = read_casts(find_layout(source, replace(options, casts=True)))
    found = casts_found(members, sizes, [])
    ends, firsts = found.interactions.ends, np.cumsum(sizes) - sizes
    pairs = np.column_stack((np.repeat(ends[firsts], sizes - 1), np.delete(ends, firsts)))
    return replace(found, interactions=Interactions(pairs.ravel()), listed=True)
