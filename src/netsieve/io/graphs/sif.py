"""Read Cytoscape's SIF: on each line a node, a relation and any number of targets."""

import re

from netsieve.io.assembly import Found
from netsieve.io.graphs.declared import Declarations, Edges
from netsieve.io.options import Options, option
from netsieve.io.source import Source
from netsieve.io.tables.headers import named_roles


def read_sif(source: Source, options: Options) -> Found:
    """As the format has it, names may hold spaces in a file with tabs, and duplicates are void."""
    separator = "\t" if b"\t" in source.data else None
    nodes: dict[str, None] = {}
    entries: dict[tuple[str, str, str], None] = {}
    lines = source.data.decode().split("\n")
    for number, line in enumerate(lines[options.skip :], options.skip + 1):
        if line.startswith("# ") or not line.strip():
            continue
        node, relation, *targets = (cell.strip() for cell in (*line.split(separator), ""))
        targets = list(filter(None, targets))
        # Tables go by this name too, and their header or their scores would become nodes.
        first = not nodes and options.header is not False
        header = first and "source" in named_roles([node, *targets[:1]])
        scored = targets[1:] and re.fullmatch(r"-?\d*\.\d+", targets[-1])
        if header or scored or (relation and not targets) or (targets and not node):
            raise source.error(
                number,
                "a line of SIF is one node, or a node, a relation and its targets; for a table "
                f"give {option('format', 'edgelist')} and its ends, "
                f"as in {option('columns', '1,3')}",
            )
        nodes |= dict.fromkeys([node, *targets])
        entries |= dict.fromkeys((node, relation, target) for target in targets)
    edges = Edges([entry[0] for entry in entries], [entry[2] for entry in entries])
    return Declarations(list(nodes), [], edges).found(source)
