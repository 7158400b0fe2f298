"""Read one column of numbers, such as a degree sequence."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.io.columns import RawTable, are_integers, cells_equal
from netsieve.io.options import Options, asked_columns, option
from netsieve.io.source import Source
from netsieve.io.tables.headers import MISSING, is_number
from netsieve.io.tables.layout import Layout
from netsieve.io.tables.numbers import parse_numbers
from netsieve.io.tables.roles import find_column


def one_column_options(source: Source, options: Options) -> Options:
    """The options for a text that may hold one number a line, where a comma parts no cells."""
    if options.separator is None and options.columns is None and not options.casts:
        lines = source.data[:4096].decode(errors="ignore").split("\n")[:-1][:100]
        cells = [cell for line in lines if (cell := line.strip())]
        numbers = [cell for cell in cells if is_number(cell)]
        # "1,5" on every line is a list of links, unless the user says that the comma is decimal.
        some_bare = any("," not in number for number in numbers[1:])
        one_comma = all(number.count(",") < 2 or "." in number for number in numbers)
        if 2 * len(numbers) > len(cells) and one_comma and (some_bare or options.decimal == ","):
            options = replace(options, separator=";")
    return options


def has_one_column(layout: Layout, options: Options) -> bool:
    """Whether a text table holds one column of values, or the user asks for one."""
    if options.columns is not None:
        return len(asked_columns(options.columns)) == 1
    if options.casts or layout.marks:
        return False
    if layout.names:
        return sum(map(bool, layout.names)) == 1
    return all(sum(map(bool, row.cells)) == 1 for row in layout.head)


def _filled(table: RawTable) -> list[int]:
    """The columns that hold something, but for a data frame's unnamed index."""
    filled = [i for i, column in enumerate(table.columns) if not cells_equal(column, "").all()]
    return [i for i in filled if not table.names or table.names[i]]


def holds_values(table: RawTable, options: Options) -> bool:
    """Whether a table has one column, or the user asks for one."""
    return len(_filled(table) if options.columns is None else asked_columns(options.columns)) == 1


def table_values(table: RawTable, options: Options) -> NDArray[Any]:
    """The one column of a table, or the one asked for, without empty cells."""
    if options.columns is not None:
        indices = [find_column(table, c) for c in asked_columns(options.columns).values()]
    else:
        indices = _filled(table)
    if len(indices) > 1:
        raise table.error(
            None,
            f"expected one number a line, not {len(indices)} columns; pick one, as in "
            f"{option('columns', str(indices[-1] + 1))}, or give {option('decimal', ',')}",
        )
    values = parse_numbers(table, indices[0], options.decimal, MISSING) if indices else np.empty(0)
    if (endless := np.isinf(values)).any():
        raise table.error(int(endless.argmax()), "the value is infinite")
    values = values[~np.isnan(values)]
    if not len(values):
        raise table.error(None, "there are no numbers in it")
    return values.astype(np.int64) if are_integers(values) else values
