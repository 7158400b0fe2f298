"""Nodes and their attributes as comment lines, for formats that have no other place for them.

# attributes <tab> "club" <tab> "age"
# node <tab> Ann <tab> "red" <tab> 41
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from netsieve.io.source import Source
from netsieve.network import attribute_array


def node_comments(
    sign: str, names: Iterable[Any], attributes: Mapping[str, NDArray[Any]]
) -> list[str]:
    """A line for each node, with its values as JSON."""
    spell = json.JSONEncoder(default=str, skipkeys=True).encode
    columns = [map(spell, values.tolist()) for values in attributes.values()]
    rows = [("attributes", *map(spell, attributes))] * bool(attributes)
    rows += [("node", str(name), *cells) for name, *cells in zip(names, *columns, strict=True)]
    return [f"{sign} " + "\t".join(row) for row in rows]


def commented_nodes(comments: Iterable[str]) -> list[str]:
    """The nodes that comment lines name."""
    return [line.split("\t")[1] for line in comments if line[1:7] == " node\t"]


def commented_attributes(
    source: Source, comments: Sequence[str], nodes: Iterable[Any]
) -> dict[str, NDArray[Any]]:
    """The attributes that comment lines give to `nodes`."""
    header = next((line[13:] for line in comments if line[1:13] == " attributes\t"), None)
    if header is None:
        return {}
    cells = dict(line[7:].partition("\t")[::2] for line in comments if line[1:7] == " node\t")
    blank = "\t".join(["null"] * (header.count("\t") + 1))
    lines = [header, *(cells.get(str(node), blank) for node in nodes)]
    try:
        columns = zip(*json.loads("[[" + "],[".join(lines).replace("\t", ",") + "]]"), strict=True)
        attributes = {str(name): attribute_array(values) for name, *values in columns}
        if all(len(values) == len(lines) - 1 for values in attributes.values()):
            return attributes
    except (ValueError, TypeError, RecursionError):
        pass
    raise source.error(None, "the comments that hold its nodes' attributes are damaged")
