"""Read METIS graphs."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.io.assembly import Found
from netsieve.io.integers import scan_integers
from netsieve.io.options import Options, option
from netsieve.io.source import Source
from netsieve.network import Interactions


def read_metis(source: Source, options: Options) -> Found:
    """A METIS graph: a header, then each node's neighbours on a line. Nodes start at 1.

    Only networkit reads this format, and it is too large a dependency for so little.
    """
    data = re.sub(rb"(?m)^[ \t]*%.*", b"% ", source.data) if b"%" in source.data else source.data
    header = re.match(rb"(?:\s*%.*\n)*+\s*(.*)\n?", data)
    assert header
    header_line = data.count(b"\n", 0, header.start(1)) + 1
    fields = header[1].split()
    if not re.fullmatch(rb"\d{1,30} \d{1,30}( [01]{1,3}( \d{1,3})?)?", b" ".join(fields)):
        raise source.error(header_line, "a METIS file starts with its numbers of nodes and links")
    n_nodes, n_links = source.declared_nodes(header_line, int(fields[0])), int(fields[1])
    sized, node_weights, link_weights = (c == "1" for c in b"".join(fields[2:3]).decode().zfill(3))
    leading, step = sized + node_weights * int(fields[3] if fields[3:] else 1), 1 + link_weights

    body = data[header.end() :]
    values, sizes = scan_integers(body) or _scan_numbers(source, body, header_line + 1)
    lines = np.flatnonzero(sizes >= 0)  # Comments have a negative size.
    sizes, lines = sizes[lines].astype(np.int64), lines + header_line + 1
    if sizes[n_nodes:].any() or len(sizes) < n_nodes - 1:
        raise source.error(
            header_line,
            f"{n_nodes:,} nodes declared, but {len(np.trim_zeros(sizes, 'b')):,} lines follow; "
            f"if this is not METIS, give {option('format', 'edgelist')}",
        )
    sizes = sizes[:n_nodes]
    if (uneven := (sizes < leading) | ((sizes - leading) % step != 0)).any():
        raise source.error(lines[uneven.argmax()], "a weight that the header promises is missing")
    if leading:
        values = values[
            np.arange(len(values)) - np.repeat(np.cumsum(sizes) - sizes, sizes) >= leading
        ]
    sources = np.repeat(np.arange(len(sizes)), (sizes - leading) // step)
    targets = values[::step] - 1
    if (outside := (targets < 0) | (targets >= n_nodes) | (targets != targets.round())).any():
        at = outside.argmax()
        raise source.error(
            lines[sources[at]], f"node {targets[at] + 1:.15g} is not among the {n_nodes:,} declared"
        )
    if not len(targets) <= 2 * n_links <= len(targets) + np.count_nonzero(sources == targets):
        raise source.error(
            header_line,
            f"{n_links:,} links declared, but {len(targets):,} neighbours follow, not twice that",
        )
    ends = np.column_stack((sources, targets)).astype(np.int32).ravel()
    weights = values[1::2].astype(np.float64) if link_weights else None
    return Found(np.arange(1, n_nodes + 1), Interactions(ends, weights=weights), {"undirected"})


def _scan_numbers(
    source: Source, body: bytes, first_line: int
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The plain way, for the fractional weights that networkit writes."""
    rows = [line.split() for line in body.decode().removesuffix("\n").split("\n")]
    values = []
    for line, words in enumerate(rows, first_line):
        for word in words if words != ["%"] else ():
            if not re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]*)?([eE][-+]?[0-9]{1,2})?", word):
                raise source.error(line, f"{word[:40]!r} is not a number")
            values.append(float(word))
    sizes = [-1 if words == ["%"] else len(words) for words in rows]
    return np.array(values), np.array(sizes, np.int32)
