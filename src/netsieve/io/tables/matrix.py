"""Tables that are matrices: of adjacency among nodes, or of incidence between two kinds."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.errors import InputError
from netsieve.io.assembly import Found, two_sides
from netsieve.io.columns import RawTable, as_text
from netsieve.io.labels import typed_labels
from netsieve.io.options import Options, option
from netsieve.io.tables.headers import MISSING, is_number, named_roles, names_no_node, names_nodes
from netsieve.io.tables.links import table_links
from netsieve.io.tables.numbers import parse_numbers
from netsieve.network import Interactions

_LOOKED_AT = 200


def matrix_links(
    labels: NDArray[Any], entries: tuple[Any, Any, Any], across: NDArray[Any] | None = None
) -> Found:
    """The links of a matrix's rows, columns and values: weighted unless all are 1.

    They are directed unless symmetric. If the columns have labels of their own, `across`, the
    network has two modes.
    """
    rows, columns, values = entries
    if np.iscomplexobj(values):
        raise InputError("a matrix of complex numbers is not a network")
    if np.isnan(values).any():
        raise InputError("the matrix holds NaN; put 0 where there is no link")
    kept = values != 0
    ends = np.column_stack((rows[kept], columns[kept])).astype(np.int32, copy=False).ravel()
    weights = None if (values[kept] == 1).all() else values[kept].astype(np.float64)
    if across is not None:
        return two_sides(labels, across, Interactions(ends, weights=weights))
    directed = bool((ends[::2] != ends[1::2]).any())
    return Found(labels, Interactions(ends, directed=directed, weights=weights))


def dense_entries(matrix: NDArray[Any]) -> tuple[Any, Any, Any]:
    """The rows, columns and values of a matrix's cells that are not 0."""
    rows, columns = np.nonzero(matrix)
    return rows, columns, matrix[rows, columns]


def table_network(table: RawTable, options: Options) -> Found:
    """The network in a table: a matrix if `options` or its labels say so, or else a link a row."""
    form = options.format
    if form not in ("adjacency", "incidence"):
        form = _matrix_form(table, options) if options.columns is None else None
    if form is None:
        return table_links(table, options)
    found = _incidence(table, options) if form == "incidence" else _adjacency(table, options)
    found.notes[:0] = [*table.notes, f"Read as an {form} matrix."]
    return found


def _matrix_form(table: RawTable, options: Options) -> str | None:
    """Which matrix the labels across and down show. Ask about one that only looks like it."""
    names, width, height = table.names, len(table.columns), len(table)
    down = as_text(table.columns[0][: width + _LOOKED_AT])
    across = {name.casefold() for name in (names or [])[1:]}
    same = 1 < height == width - 1 and across == {label.casefold() for label in down}
    if same and (height > 2 or not is_number(down[0])):
        return "incidence" if options.two_mode else "adjacency"
    if width < 3 or height < 2 or (names and {"source", "weight"} & set(named_roles(names))):
        return None
    cells = np.column_stack([as_text(column[:_LOOKED_AT]) for column in table.columns[1:]])
    ticks = np.isin(cells, ("0", "1", "0.0", "1.0", ""))
    numeric = np.mean([is_number(cell or "0") for cell in cells[:20].ravel()]) > 0.6
    named_rows = not is_number(down[0]) and len(set(down)) == len(down)
    cornered = bool(names and not names[0] and named_rows and numeric)
    crossed = cornered or ((ticks.mean(axis=0) > 0.6).sum() > 2 and ticks.mean() > 0.6)
    # Ids are seldom 0, as the cells of a table of counts often are.
    counts = ticks.all() or (cornered and np.isin(cells, ("0", "0.0", "")).mean() > 0.25)
    if crossed and names and named_rows and counts and across.isdisjoint(map(str.casefold, down)):
        return "incidence"
    square = height > 2 and (width == height + 1 or (width == height and not named_rows))
    if square:
        diagonal = [str(cells[row]) for row, cells in enumerate(table.columns[width - height :])]
        hollow = all(re.fullmatch(r"0[.,0e+]*", cell) for cell in diagonal)
        crossed |= hollow or (height > 4 and not names) or (ticks.all() and set(down) <= {"0", "1"})
    if crossed and options.two_mode:
        return "incidence"
    if crossed and (height > 2 or cornered):
        adjacency = f"{option('format', 'adjacency')} if rows and columns are the same nodes, "
        raise table.error(
            0,
            f"this looks like a matrix; give {adjacency * square}{option('two_mode', True)} "
            "if they are two kinds of node, or --columns (columns=) for a link a row",
        )
    return None


def _numbered(count: int) -> list[str]:
    return [str(number + 1) for number in range(count)]


def _labels(table: RawTable, texts: list[str]) -> NDArray[Any]:
    if len(set(texts)) < len(texts) or "" in texts:
        raise table.error(None, "two rows or columns of the matrix have the same label, or none")
    return typed_labels(texts)


def _entries(table: RawTable, indices: list[int], options: Options) -> tuple[Any, Any, Any]:
    """Empty cells are 0."""
    matrix = np.zeros((len(table), len(indices)))
    for place, index in enumerate(indices):
        matrix[:, place] = parse_numbers(table, index, options.decimal)
    matrix[np.isnan(matrix)] = 0
    for lines, kind in ((matrix, "row"), (matrix.T, "column")):
        sums = len(lines) > 2 and lines[-1].all() and np.allclose(lines[-1], lines[:-1].sum(axis=0))
        if sums and lines[-1].max(initial=0) > 1 and options.footer != 0:
            cause = f"its last {kind} is the sum of the others; delete it, or to keep it give "
            raise table.error(None, cause + option("footer", 0))
    return dense_entries(matrix)


def _adjacency(table: RawTable, options: Options) -> Found:
    width, height = len(table.columns), len(table)
    if width not in (height, height + 1):
        cause = f"an adjacency matrix is square, but this has {height} rows of {width} cells"
        raise table.error(None, cause)
    down = as_text(table.columns[0]).tolist() if width > height else None
    across = table.names[width - height :] if table.names else None
    if down and across and sorted(down) != sorted(across):
        spelled = {label.casefold(): label for label in down}
        across = [spelled.get(name.casefold(), name) for name in across]
    if down and across and sorted(down) != sorted(across):
        if down != _numbered(height):  # As R numbers rows that have no names.
            raise table.error(None, "the rows and the columns of the matrix have different labels")
        down = None
    texts = down or across or _numbered(height)
    labels, columns = _labels(table, texts), list(table.columns)
    place = {text: index for index, text in enumerate(across or texts, width - height)}
    for row, text in enumerate(texts):
        # People mark the diagonal with a dash or NA.
        if str(columns[place[text]][row]).lower() in MISSING:
            columns[place[text]] = cells = as_text(columns[place[text]]).copy()
            cells[row] = ""
    indices = [place[text] for text in texts]
    return matrix_links(labels, _entries(replace(table, columns=columns), indices, options))


def _incidence(table: RawTable, options: Options) -> Found:
    first = as_text(table.columns[0]).tolist()
    titled = table.names and (names_no_node(table.names[0]) or names_nodes(table.names[0]))
    labelled = bool(titled) or not all(is_number(cell or "0") for cell in first)
    if not labelled and table.names and len(set(first)) == len(first) > 2:
        cause = f"{table.title(0)} may hold labels or counts; put the labels first, under 'id'"
        raise table.error(None, cause)
    indices = list(range(labelled, len(table.columns)))
    down = _labels(table, first if labelled else _numbered(len(table)))
    across = _labels(table, table.names[labelled:] if table.names else _numbered(len(indices)))
    return matrix_links(down, _entries(table, indices, options), across)
