"""`read` and `read_values`, and the reader and the writer of each format."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.errors import InputError, require_choice
from netsieve.io.assembly import Found, Origin
from netsieve.io.columns import as_text
from netsieve.io.edgelist_writing import write_csv, write_edgelist
from netsieve.io.graphs import gml, markup, matrix_market, metis, node_link, pajek, sif, ucinet
from netsieve.io.markup_writing import write_gexf, write_graphml
from netsieve.io.node_facts import finish
from netsieve.io.opening import TABLE_FORMATS, open_format, table_in
from netsieve.io.options import ColumnChoice, Options
from netsieve.io.outputs import PathLike
from netsieve.io.source import FORMAT_OF_SUFFIX, Source, bare_suffix
from netsieve.io.tables import edgelist, values
from netsieve.io.tables.cells import read_table
from netsieve.io.tables.layout import find_layout
from netsieve.io.tables.matrix import table_network
from netsieve.network import Network

_READERS: dict[str, Callable[[Source, Options], Found]] = {
    "edgelist": edgelist.read_edgelist,
    "csv": edgelist.read_edgelist,
    "adjlist": edgelist.read_adjacency_list,
    "pajek": pajek.read_pajek,
    "gml": gml.read_gml,
    "graphml": markup.read_markup,
    "gexf": markup.read_markup,
    "json": node_link.read_node_link,
    "sif": sif.read_sif,
    "dl": ucinet.read_ucinet,
    "mtx": matrix_market.read_matrix_market,
    "metis": metis.read_metis,
}
WRITERS: dict[str, Callable[..., None]] = {
    "edgelist": write_edgelist,
    "csv": write_csv,
    "graphml": write_graphml,
    "gexf": write_gexf,
    "pajek": pajek.write_pajek,
}


def read(
    path: PathLike,
    *,
    format: str | None = None,
    columns: ColumnChoice | None = None,
    directed: bool | None = None,
    casts: bool = False,
    header: bool | None = None,
    skip: int = 0,
    footer: int | None = None,
    separator: str | None = None,
    comments: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    two_mode: bool | None = None,
    attributes: Any = None,
    crawled: PathLike | Iterable[Any] | None = None,
) -> Network:
    r"""Read a network from a file, plain or compressed, or from standard input for "-".

    Most files need no option. Where a file could mean two things, `InputError` names the line
    and the option that settles it.

    Parameters
    ----------
    path
        The file.
    format
        edgelist, csv, xlsx, parquet, adjacency, incidence, adjlist, pajek, gml, graphml, gexf,
        json, sif, dl, mtx or metis. By default the contents decide, and then the name.
    columns
        Source, target, weight and time, each by name or by number **from 1**, such as
        ``["from", "to"]``, ``"2,3"`` or ``{"source": 2, "target": 3, "time": 1}``.
    directed
        Overrules the file. A list of every link in both directions is otherwise undirected.
    casts
        Each line is one interaction among any number of nodes.
    header
        Whether the first row names the columns.
    skip, footer
        The numbers of lines to skip at the top, and of rows at the bottom. A footer of 0 keeps a
        last row that looks like a total.
    separator
        One character, "tab", or "space" for any run of blanks.
    comments
        The characters that start a comment line; "" for none.
    decimal
        The decimal mark, "." or ",".
    sheet
        The name of a workbook's sheet.
    encoding
        The text encoding, if not UTF-8.
    two_mode
        Sources and targets, rows and columns, or members and casts are two kinds of node.
    attributes
        A table with a row for each node, as a path or a data frame, or ``{name: {label: value}}``.
    crawled
        The nodes whose links were all recorded: their labels, a file with one a line, or
        "sources" for those in the first column.

    Returns
    -------
    Network
        Its `origin` says how the file was read.

    Examples
    --------
    >>> import pathlib, tempfile, netsieve as ns
    >>> file = pathlib.Path(tempfile.mkdtemp(), "ferries.csv")
    >>> _ = file.write_text("From;To;Weight\nReef;Cove;1,5\nCove;Dunes;2\n")
    >>> ferries = ns.read(file)
    >>> ferries.labels.tolist(), ferries.interactions.weights.tolist()
    (['Cove', 'Dunes', 'Reef'], [1.5, 2.0])
    """
    options = Options(**{name: value for name, value in locals().items() if name != "path"})
    return _network(*open_format(path, options), options)


def read_values(path: PathLike, **options: Any) -> NDArray[Any]:
    r"""Read numbers, one a line or from a one-column sheet.

    Parameters
    ----------
    path
        The file.
    **options
        Those of `read`. `columns` picks one column of a wider table.

    Returns
    -------
    numpy.ndarray
        Integers if all are whole. Empty cells and NA are left out.

    Examples
    --------
    >>> import pathlib, tempfile, netsieve as ns
    >>> file = pathlib.Path(tempfile.mkdtemp(), "degrees.csv")
    >>> _ = file.write_text("degree\n3\n1\n2\n")
    >>> ns.read_values(file)
    array([3, 1, 2])
    """
    checked = Options(**options)
    source, format = open_format(path, checked)
    if format in ("edgelist", "csv"):
        checked = values.one_column_options(source, checked)
    return values.table_values(table_in(source, format, checked), checked)


def read_values_or_network(path: PathLike, **options: Any) -> NDArray[Any] | Network:
    """The numbers in a file of one column, and otherwise its network. The file is read once."""
    checked = Options(**options)
    source, format = open_format(path, checked)
    if format in ("edgelist", "csv"):
        layout = find_layout(source, values.one_column_options(source, checked))
        if values.has_one_column(layout, checked):
            return values.table_values(read_table(layout, ragged=bool(checked.columns)), checked)
    elif format in ("xlsx", "parquet") and not checked.casts:
        table = table_in(source, format, checked)
        if values.holds_values(table, checked):
            return values.table_values(table, checked)
    return _network(source, format, checked)


def _network(source: Source, format: str, options: Options) -> Network:
    if not source.data or source.data.isspace():
        raise source.error(None, "it is empty, so there are no links in it")
    if options.columns is not None and format not in TABLE_FORMATS:
        raise source.error(None, f"columns can be chosen in a table, but not in {format}")
    if options.casts and format not in ("edgelist", "csv", "xlsx"):
        raise source.error(None, f"casts are read from lines of text or a sheet, not {format}")
    if format in _READERS:
        found = _READERS[format](source, options)
    elif options.casts:
        cells = np.column_stack(list(map(as_text, table_in(source, format, options).columns)))
        found = edgelist.casts_found(cells[cells != ""], (cells != "").sum(axis=1), [])
    else:
        found = table_network(table_in(source, format, options), options)
    return finish(found, Origin(format, source.path), options)


def output_format(path: PathLike, format: str | None = None) -> str:
    """The format to write, as asked or as named. Call it early to fail before long work."""
    if format is not None:
        return require_choice("format", format, WRITERS)
    named = FORMAT_OF_SUFFIX.get(bare_suffix(str(path)), "edgelist")
    if named not in WRITERS:
        raise InputError(
            f"{path}: {named} is not written; name the file .txt, .csv, .graphml, .gexf or .net"
        )
    return named
