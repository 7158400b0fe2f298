"""Turn the body of a text table into columns, in chunks on all cores.

`Dialect.rows` defines what a chunk means. A chunk that is plain enough goes a faster way to
the same cells: integers through a scanner, and long regular text through polars.
"""

from __future__ import annotations

import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import NDArray

from netsieve.io.columns import Column, RawTable, as_series, cell_column, polars_is_safe
from netsieve.io.integers import IntegerLines, scan_integers
from netsieve.io.options import option
from netsieve.io.tables.dialect import BLANKS, RULE, TextRow
from netsieve.io.tables.layout import Layout, next_break
from netsieve.workers import thread_map

if TYPE_CHECKING:
    import polars as pl

    from netsieve.compiled import Counts

CHUNK_BYTES = 1 << 21
# A shorter text is read before polars has loaded.
SHORT_BYTES = 1 << 16
MAX_COLUMNS = 10_000

Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class _Chunk:
    layout: Layout
    start: int
    end: int
    line: int

    def integers(self) -> IntegerLines | None:
        dialect = self.layout.dialect
        text = memoryview(self.layout.source.data)[self.start : self.end]
        lines = scan_integers(text, dialect.separator, len(self.layout.source.data))
        return lines if dialect.comments is None or (lines and lines.sizes.min() >= 0) else None

    def rows(self) -> Iterator[TextRow]:
        source = self.layout.source
        text = source.data[self.start : self.end].decode()
        return self.layout.dialect.rows(source, text, self.line)


def read_table(layout: Layout, *, ragged: bool) -> RawTable:
    """The columns of a table. Rows must be of one length, unless named or `ragged`."""
    source, names, head = layout.source, layout.names, layout.head
    if names or not head:
        width = len(names) if names else 2
    else:
        width = max(row.width for row in head) if ragged else head[0].width
    if width > MAX_COLUMNS:
        raise source.error(layout.line, f"{width:,} columns; the limit is {MAX_COLUMNS:,}")

    def parse(chunk: _Chunk) -> list[Column]:
        if (lines := chunk.integers()) and ((lines.sizes == width) | (lines.sizes <= 0)).all():
            return list(_narrowed(lines.values).reshape(-1, width).T)
        fast = (
            len(source.data) >= SHORT_BYTES and polars_is_safe() and _regular_columns(chunk, width)
        )
        return fast or _any_columns(chunk, width, ragged)

    def place(row: int | None, column: int | None) -> str:
        if row is None:
            return source.name
        index = int(np.searchsorted(starts, row, "right")) - 1
        return source.place(next(islice(chunks[index].rows(), row - starts[index], None)).line)

    chunks, parts = _parse_chunks(layout, parse)
    starts = np.cumsum([0, *(len(part[0]) for part in parts)])
    columns = [_join([part[i] for part in parts]) for i in range(width)]
    return RawTable(names, columns, place, layout.dialect.separator, layout.notes)


def read_casts(layout: Layout) -> tuple[Column, Counts]:
    """Every cell of a table in one column, and the number of cells in each row."""

    def parse(chunk: _Chunk) -> tuple[Column, Counts]:
        if lines := chunk.integers():
            return lines.values, lines.sizes[lines.sizes > 0].astype(np.int64)
        casts = [[cell for cell in row.cells if cell] for row in chunk.rows()]
        sizes = np.fromiter(map(len, casts), np.int64)
        return cell_column(sys.intern(cell) for cast in casts for cell in cast), sizes

    _, parts = _parse_chunks(layout, parse)
    return _join([cells for cells, _ in parts]), np.concatenate([sizes for _, sizes in parts])


def _parse_chunks(
    layout: Layout, parse: Callable[[_Chunk], Parsed]
) -> tuple[list[_Chunk], list[Parsed]]:
    data, start, line = layout.source.data, layout.start, layout.line
    chunks: list[_Chunk] = []
    while start < len(data) or not chunks:
        end = next_break(data, start + CHUNK_BYTES, start)
        chunks.append(_Chunk(layout, start, end, line))
        line += int(np.count_nonzero(np.frombuffer(data, np.uint8)[start:end] == ord("\n")))
        start = end
    with thread_map(1 if len(chunks) == 1 else None) as mapped:
        return chunks, list(mapped(parse, chunks))


def _narrowed(integers: Counts) -> NDArray[np.signedinteger]:
    fit = integers.min(initial=0) >= 0 and integers.max(initial=0) < 2**31
    return integers.astype(np.int32) if fit else integers


def _join(parts: Sequence[Column]) -> Column:
    if all(isinstance(part, np.ndarray) for part in parts):
        return np.concatenate(parts)
    import polars as pl

    return pl.concat(list(map(as_series, parts)), rechunk=False)


def _regular_columns(chunk: _Chunk, width: int) -> list[Column] | None:
    """Columns by polars, if all rows are full, and none is a comment or a rule."""
    import polars as pl

    layout = chunk.layout
    text, separator = layout.source.data[chunk.start : chunk.end], layout.dialect.separator
    quoted = b'"' in text
    if separator == " ":
        text = text.replace(b"\t", b" ")
        if quoted or b"#" in text:
            return None
    if (quoted and not _quotes_whole_cells(text, separator)) or text.startswith(BOM_UTF8):
        return None
    # A spreadsheet may end every row with empty cells.
    padded = max(width, 0 if quoted else text[: text.find(b"\n")].count(separator.encode()) + 1)
    schema = {f"column_{i + 1}": pl.String for i in range(min(padded, MAX_COLUMNS))}
    try:
        frame = pl.read_csv(text, has_header=False, separator=separator, schema=schema)
    except pl.exceptions.PolarsError:
        return None
    if quoted or any(
        blank in text for blank in {b" ", b"\t", b"\xa0", b"\r"} - {separator.encode()}
    ):
        frame = frame.select(pl.all().str.strip_chars(BLANKS).replace("", None))
    if any(frame.null_count().row(0)):
        frame = frame.filter(~pl.all_horizontal(pl.all().is_null()))
    nulls = frame.null_count().row(0)
    gaps = any(nulls[:width]) and (separator == " " or not layout.names)
    if gaps or any(count < len(frame) for count in nulls[width:]):
        return None
    starts = "#%/`" + (layout.dialect.comments or "")
    if any(sign.encode() in text for sign in f"{starts}-="):
        odd = pl.coalesce(pl.all()).str.contains(f"^[{pl.escape_regex(starts)}]|^{RULE}+$")
        if frame.select(odd.any()).item():
            return None
    return list(map(_integers_if_exact, frame[:, :width].fill_null("")))


def _integers_if_exact(column: pl.Series) -> Column:
    """Integers take half the memory of text, and are quicker to number."""
    if len(column) and column[0].isdigit():
        integers = column.cast(int, strict=False)
        if not integers.has_nulls() and (integers.cast(str) == column).all():
            return _narrowed(integers.to_numpy())
    return column


def _quotes_whole_cells(text: bytes, separator: str) -> bool:
    """Whether each quotation mark opens a cell, closes one or is doubled, as parsers agree on."""
    chars = np.frombuffer(b"\n" + text + b"\n", np.uint8)
    quotes = np.flatnonzero(chars == ord('"'))
    outside = np.concatenate((chars[quotes[::2] - 1], chars[quotes[1::2] + 1]))
    return len(quotes) % 2 == 0 and bool(
        np.isin(outside, list(b'"\r\n' + separator.encode())).all()
    )


def _any_columns(chunk: _Chunk, width: int, ragged: bool) -> list[Column]:
    layout, cells = chunk.layout, []
    least = 0 if layout.names or not layout.head else len(layout.head[0].cells)
    for row in chunk.rows():
        size = len(row.cells)
        if not ragged and (size > width or row.width < least):
            raise layout.source.error(
                row.line,
                f"{size} cell{'s' * (size > 1)} where "
                f"{'the header' if layout.names else f'line {layout.head[0].line}'} has {width}. "
                f"For one interaction a line give {option('casts', True)}; for a node and its "
                f"neighbours, {option('format', 'adjlist')}; to read two columns, "
                f"{option('columns', '1,2')}; to skip a title or a footer, {option('skip', 1)} or "
                f"{option('footer', 1)}; and quote names that hold the separator",
            )
        cells += row.cells if size == width else (row.cells + [""] * width)[:width]
    return list(cell_column(map(sys.intern, cells)).reshape(-1, width).T)
