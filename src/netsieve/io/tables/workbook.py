"""Read a sheet of an Excel workbook. Cells keep their types, and an error cell is its text."""

from __future__ import annotations

import io
import re
import zipfile
from typing import Any

import numpy as np

from netsieve.io.columns import RawTable, cell_column, cell_text
from netsieve.io.options import Options, option
from netsieve.io.source import Source, most_unpacked
from netsieve.io.tables.dialect import BLANKS, TextRow
from netsieve.io.tables.frames import reporting_damage, typed_column
from netsieve.io.tables.headers import named_roles
from netsieve.io.tables.heading import HEAD_ROWS, MAX_TITLE_ROWS, find_header
from netsieve.io.tables.layout import title_notes

# A sheet is loaded as a rectangle out to its last cell, so one stray cell could fill memory.
MAX_EMPTY_CELLS = 2_000_000


def sheet_table(source: Source, options: Options, *, of_links: bool = True) -> RawTable:
    """The table in the sheet that `options` names, or in the only one that could hold it."""
    with reporting_damage(source, "workbook"):
        _check_size(source)
        grid = _data_sheet(source, options, of_links)
    signs = tuple(options.comments if options.comments is not None else ("# ", "% "))
    numbers = [
        number
        for number, cells in enumerate(grid[options.skip :], options.skip + 1)
        if any(cell != "" for cell in cells) and not str(cells[0]).startswith(signs)
    ]
    numbers = numbers[: max(len(numbers) - (options.footer or 0), 0)]
    if not numbers:
        raise source.error(None, "the sheet is empty")
    head = [TextRow.of(n, n, list(map(cell_text, grid[n - 1]))) for n in numbers[:HEAD_ROWS]]
    index = find_header(head, options, source.error)
    body = numbers[0 if index is None else index + 1 :]
    cells = np.array([grid[number - 1] for number in body], object).reshape(-1, len(grid[0]))
    header = [] if index is None else head[index].cells
    width = max(len(header), np.flatnonzero((cells != "").any(axis=0)).max(initial=0) + 1)

    def place(row: int | None, column: int | None) -> str:
        if row is None or column is None:
            return source.name if row is None else f"{source.name}, row {body[row]}"
        return f"{source.name}, cell {_letters(column)}{body[row]}"

    names = (header + [""] * width)[:width] if header else None
    columns = [typed_column(cell_column(column)) for column in cells.T[:width]]
    return RawTable(names, columns, place, "\t", title_notes(head[: index or 0], "row"))


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _data_sheet(source: Source, options: Options, of_links: bool) -> list[list[Any]]:
    from python_calamine import CalamineWorkbook, CellError

    def cells(name: str, most: int | None = None) -> list[list[Any]]:
        rows = sheets[name].to_python(skip_empty_area=False, nrows=most, preserve_errors=True)
        rows = [[c.value if isinstance(c, CellError) else c for c in row] for row in rows]
        return [[c.strip(BLANKS) if isinstance(c, str) else c for c in row] for row in rows]

    def holds_links(name: str) -> bool:
        top = cells(name, MAX_TITLE_ROWS)
        return any("source" in named_roles(list(map(cell_text, row))) for row in top)

    book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
    if options.sheet is not None and options.sheet not in book.sheet_names:
        known = ", ".join(map(repr, book.sheet_names))
        raise source.error(None, f"there is no sheet {options.sheet!r}, only {known}")
    wanted = [name for name in book.sheet_names if options.sheet in (None, name)]
    sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted}
    filled = [name for name, sheet in sheets.items() if sheet.height]
    names = [name for name in filled if holds_links(name) == of_links] or filled
    if len(names) > 1:
        raise source.error(
            None,
            f"the sheets {', '.join(map(repr, names))} may each hold the data; "
            f"name one, as in {option('sheet', names[0])}",
        )
    return cells(names[0]) if names else []


def _check_size(source: Source) -> None:
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        limit = most_unpacked(len(source.data))
        if sum(part.file_size for part in archive.infolist()) > limit:
            cause = f"it unpacks to over {limit >> 20:,} MB, the limit for its size"
            raise source.error(None, cause)
        for part in archive.infolist():
            # Cells that have only a style close at once, and are not loaded.
            pattern = rb""" r=["']([A-Za-z]{1,7})(\d{1,20})[^<>]*+(?<!/)>"""
            if cells := re.findall(pattern, archive.read(part)):
                right = max(cells, key=lambda cell: (len(cell[0]), cell[0].upper()))
                bottom = max(cells, key=lambda cell: int(cell[1]))
                width = sum((c - 64) * 26**i for i, c in enumerate(reversed(right[0].upper())))
                if width * int(bottom[1]) > MAX_EMPTY_CELLS + 20 * len(cells):
                    far = dict.fromkeys(b"".join(cell).decode() for cell in (right, bottom))
                    raise source.error(
                        None,
                        f"a sheet reaches the cell {' and '.join(far)}, past the limit of "
                        f"{MAX_EMPTY_CELLS:,} empty cells; delete what lies outside the table",
                    )
