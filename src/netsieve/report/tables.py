"""The tables of a page, and the CSV behind each table and chart."""

import base64
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from netsieve.io.outputs import csv_cell
from netsieve.report import wording
from netsieve.results import Row

MOST_CSV_ROWS = 10_000


class Cell(NamedTuple):
    """A cell's `text`, an `aside` in small type, its CSS classes, and what it sorts by."""

    text: str
    aside: str = ""
    look: str = ""
    order: float | None = None


class Column(NamedTuple):
    """One key of some rows under a title. Its interval is shown if the rows have one."""

    title: str
    key: str
    write: Callable[[Any], str] = wording.number
    build: Callable[[Row], Cell] | None = None

    def cell(self, row: Row) -> Cell:
        value = row.get(self.key)
        if value is None:
            return Cell(wording.UNDEFINED)
        if self.build:
            return self.build(row)
        order = None if isinstance(value, str) else value
        return Cell(self.write(value), wording.bounds(row, self.key, self.write), order=order)


class Download(NamedTuple):
    """A CSV file as a data URI, and the text of its link."""

    uri: str
    label: str

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Download":
        """The rows, or the first `MOST_CSV_ROWS` of them."""
        kept = rows[:MOST_CSV_ROWS]
        names = list(dict.fromkeys(name for row in kept for name in row))
        lines: list[Iterable[Any]] = [names, *(map(row.get, names) for row in kept)]
        text = "".join(",".join(map(csv_cell, line)) + "\n" for line in lines)
        content = base64.b64encode(text.encode(errors="replace")).decode()
        cut = f" of the first {len(kept):,} rows" * (len(kept) < len(rows))
        return cls(f"data:text/csv;charset=utf-8;base64,{content}", f"CSV{cut}")


class Listing(NamedTuple):
    """A table as the page shows it. `name` names its file, and `worded` marks columns of words."""

    name: str
    caption: str
    headers: list[str]
    worded: list[bool]
    lines: list[list[Cell]]
    data: Download

    @classmethod
    def of(
        cls,
        name: str,
        caption: str,
        rows: Sequence[Row],
        columns: Iterable[Column],
        data: Sequence[Row] | None = None,
    ) -> "Listing | None":
        """The rows without the columns that are empty. The CSV holds the same, or else `data`."""
        if not rows:
            return None
        shown = [one for one in columns if any(row.get(one.key) is not None for row in rows)]
        if data is None:
            keys = [one.key + end for one in shown for end in ("", "_low", "_high")]
            data = [{key: row[key] for key in keys if key in row} for row in rows]
        return cls(
            name,
            caption,
            [one.title for one in shown],
            [any(isinstance(row.get(one.key), str) for row in rows) for one in shown],
            [[one.cell(row) for one in shown] for row in rows],
            Download.of(data),
        )


def marked(way: int) -> str:
    """The look of a value that is clearly above (1) or below (−1) the original's."""
    return {1: "up", -1: "down"}.get(way, "")
