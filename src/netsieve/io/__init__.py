"""Networks from files and other libraries' objects, and results back in their forms."""

from netsieve.io.assembly import Origin, input_path
from netsieve.io.edgelist_writing import write_chunks
from netsieve.io.exports import (
    to_frame,
    to_igraph,
    to_networkit,
    to_networkx,
    to_pandas,
    to_scipy,
    write,
)
from netsieve.io.foreign import NetworkLike, as_network
from netsieve.io.formats import output_format, read, read_values, read_values_or_network
from netsieve.io.group_files import groups_format, write_groups
from netsieve.io.ignored import ignored_line
from netsieve.io.opening import read_columns
from netsieve.io.outputs import atomic_path, check_output, remove_abandoned, write_table
from netsieve.io.summary import Summary, summarize

__all__ = [
    "NetworkLike",
    "Origin",
    "Summary",
    "as_network",
    "atomic_path",
    "check_output",
    "groups_format",
    "ignored_line",
    "input_path",
    "output_format",
    "read",
    "read_columns",
    "read_values",
    "read_values_or_network",
    "remove_abandoned",
    "summarize",
    "to_frame",
    "to_igraph",
    "to_networkit",
    "to_networkx",
    "to_pandas",
    "to_scipy",
    "write",
    "write_chunks",
    "write_groups",
    "write_table",
]
