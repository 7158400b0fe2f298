"""Tell which of a table's first rows is its header. Only rows that cannot be links are titles."""

from collections.abc import Callable
from statistics import mode

from netsieve.errors import InputError
from netsieve.io.labels import SPREADSHEET_ERROR
from netsieve.io.options import Options, asked_columns, option
from netsieve.io.tables.dialect import TextRow
from netsieve.io.tables.headers import (
    MISSING,
    is_date,
    is_number,
    is_value,
    named_roles,
    names_both_ends,
    series_of,
    squeeze,
)

HEAD_ROWS = 100
MAX_TITLE_ROWS = 20


def find_header(
    rows: list[TextRow], options: Options, error: Callable[[int, str], InputError]
) -> int | None:
    """The index of the header among the first rows of a table, or None if it has none."""
    if not rows or options.header is False or options.casts:
        return 0 if rows and options.header else None
    candidates = range(min(len(rows), MAX_TITLE_ROWS))
    sure = next((i for i in candidates if _is_named(rows[i].cells, options, first=i == 0)), None)
    if sure is not None:
        links = [i for i in range(sure) if _could_be_link(rows, i, sure)]
        if not links:
            if not options.header and any(is_value(c) and c != "0" for c in rows[sure].cells):
                raise error(rows[sure].line, ask_about_header(rows[sure].cells))
            return sure
        # In a network of words, "from to" is a link, and so are the rows above it.
        if not _recurs(rows, links[-1]):
            raise error(
                rows[sure].line,
                f"{_listed(rows[sure].cells)} may be a header below a title, or a link; give "
                f"{option('skip', rows[sure].line - 1)} or {option('header', False)}",
            )
    index = next((i for i in candidates if _heads_columns(rows, i, options)), None)
    if index is not None and not any(_could_be_link(rows, i, index) for i in range(index)):
        return index
    return 0 if options.header else None


def ask_about_header(cells: list[str]) -> str:
    """The message for a first row that could be either."""
    return (
        f"{_listed(cells)} may be a header or a link; "
        f"give {option('header', True)} or {option('header', False)}"
    )


def _listed(cells: list[str]) -> str:
    return ", ".join(repr(cell[:40]) for cell in cells[:4])


def _is_named(cells: list[str], options: Options, *, first: bool) -> bool:
    """Whether a row names both ends, or a column that the user asked for."""
    asked = asked_columns(options.columns or ()).values()
    names = {squeeze(name) for name in asked if isinstance(name, str) and not name.isdecimal()}
    if names and names <= set(map(squeeze, cells)):
        return True
    return names_both_ends(cells) and (first or not any(map(is_value, cells)))


def _kind(cell: str, by_case: bool) -> tuple[bool, ...]:
    return is_date(cell), is_number(cell), " " in cell, cell[-1:] == ":", by_case and cell.islower()


def _could_be_link(rows: list[TextRow], index: int, header: int) -> bool:
    """Whether a row above a header has the form of those below it, and no gap sets it apart."""
    cells, body = rows[index].cells, [row.cells for row in rows[header + 1 :]]
    if rows[header].line - rows[index].last_line > header - index and not _recurs(rows, index):
        return False
    body = body or [rows[header].cells]
    if len(cells) == 1 < len(rows[header].cells):
        return False
    if not any(len(row) == len(cells) and row.count("") >= cells.count("") for row in body):
        return False
    by_case = {"source", "target"} <= set(map(squeeze, rows[header].cells))
    kinds = {(i, _kind(cell, by_case)) for row in body for i, cell in enumerate(row)}
    return all((i, _kind(cell, by_case)) in kinds for i, cell in enumerate(cells))


def _recurs(rows: list[TextRow], index: int) -> bool:
    """Whether one of the first two words of a row is one of the first two of another."""
    cells = rows[index].cells
    others = {cell for row in rows if row.cells != cells for cell in row.cells[:2]}
    return any(cell in others for cell in cells[:2] if cell and not is_value(cell))


def _heads_columns(rows: list[TextRow], index: int, options: Options) -> bool:
    """Whether a row of unfamiliar words cannot be a link of the table below it."""
    cells, body = rows[index].cells, [row.cells for row in rows[index + 1 :]]
    if not body:
        return not index and "source" in named_roles(cells) and len(cells[0]) > 2
    if not cells[0] and all(row[0] for row in body):
        # A data frame's index has no name. A first link with no source looks much the same.
        index_like = len({row[0] for row in body}) == len(body) and not is_value(cells[-1])
        numbered = len(cells) > 2 or cells[1] == "0"
        return (index_like or numbered) and len(cells) >= mode(map(len, body))
    width = mode(len(row) for row in reversed(body))
    if len(cells) == width - 1 and len(body) > 1 and [row[0] for row in body] == cells[: len(body)]:
        return True  # R gives a matrix no corner.
    if len(cells) < max(width - 1, min(width, 2)) or (not options.header and _recurs(rows, index)):
        return False
    if options.header:
        return True
    if any(map(is_value, cells)):
        return False
    if any(_holds_values(body, i) for i, cell in enumerate(cells) if _is_a_name(cell)):
        return True
    series = {series_of(cell) for row in body if row != cells for cell in row[:2]}
    return "source" in named_roles(cells) and not set(map(series_of, cells[:2])) <= series


def _is_a_name(cell: str) -> bool:
    return cell.lower() not in (*MISSING, "inf", "-inf") and not SPREADSHEET_ERROR.match(cell)


def _holds_values(body: list[list[str]], index: int) -> bool:
    """Whether a column is numbers or dates from its first cell on, but for a few slips."""
    if index >= len(body[0]) and not any(map(is_value, body[0])):
        return False
    values = [is_value(row[index]) for row in body if index < len(row) and _is_a_name(row[index])]
    # Among the ends, a few words show that the numbers are names too.
    share = 0.9 if index < 2 <= len(body[0]) else 0.5
    return bool(values) and values[0] and sum(values) > share * len(values)
