"""Read Cytoscape's SIF: on each line a node, a relation and any number of targets."""

from netsieve.io.assembly import Found
from netsieve.io.graphs.declared import Declarations
from netsieve.io.options import Options, option
from netsieve.io.source import Source


def read_sif(source: Source, options: Options) -> Found:
    """As the format has it, names may hold spaces in a file with tabs, and duplicates are void."""
    separator = "\t" if b"\t" in source.data else None
    nodes: dict[str, None] = {}
    entries: dict[tuple[str, str, str], None] = {}
    lines = source.data.decode().split("\n")
    for number, line in enumerate(lines[options.skip :], options.skip + 1):
        if line.startswith("# ") or not (cells := line.replace("\r", "").split(separator)):
            continue
        node, relation, *targets = (cell.strip() for cell in (*cells, ""))
        targets = list(filter(None, targets))
        if (relation and not targets) or (targets and not node):
            raise source.error(
                number,
                "a line of SIF is one node, or a node, a relation and its targets; "
                f"for two names a line give {option('format', 'edgelist')}",
            )
        nodes |= dict.fromkeys([node, *targets] if node else ())
        entries |= dict.fromkeys((node, relation, target) for target in targets)
    graph = Declarations(source, {node: number for number, node in enumerate(nodes)})
    graph.add_plain_links([entry[0] for entry in entries], [entry[2] for entry in entries], [])
    return graph.found()
