"""What every result shares: a table, a JSON form, and a printed form."""

from __future__ import annotations

import dataclasses
import html
import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from netsieve.errors import InputError

if TYPE_CHECKING:
    import polars as pl

Row = dict[str, Any]

# A display fits a screen. `rows`, `to_frame` and `to_pandas` give everything.
SHOWN_ROWS = 20
SHOWN_WIDTH = 140
SHOWN_LETTERS = 80


class Result:
    """Base of the frozen dataclasses that netsieve returns. Declare them with `repr=False`."""

    def headline(self) -> str:
        """What the result says, in a sentence or a few."""
        raise NotImplementedError

    def rows(self) -> list[Row]:
        """The result as a tidy table."""
        raise NotImplementedError

    def __iter__(self) -> Iterator[Any]:
        # Data frames are built by iterating. A result that is also a container keeps its items.
        items = getattr(super(), "__iter__", None)
        return items() if items else iter(self.rows())

    def to_frame(self) -> pl.DataFrame:
        """The table as a polars data frame."""
        import polars as pl

        return pl.DataFrame(self._by_column(), strict=False)

    def to_pandas(self) -> Any:
        """The table as a pandas data frame."""
        try:
            import pandas as pd
        except ModuleNotFoundError:
            raise InputError("this needs pandas; install it with: pip install pandas") from None
        return pd.DataFrame(self._by_column())

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain values that `json.dumps` accepts."""
        return _plain_fields(self)

    def _by_column(self) -> dict[str, list[Any]]:
        rows = self.rows()
        return {name: [row.get(name) for row in rows] for name in _names_in(rows)}

    def __repr__(self) -> str:
        rows = self.rows()
        shown, hidden = _narrowed(rows[:SHOWN_ROWS])
        parts = [self.headline(), text_table(shown), _rows_left(rows)]
        parts.append(f"Columns not shown: {', '.join(map(printable, hidden))}" if hidden else "")
        return "\n".join(part for part in parts if part)

    def _repr_html_(self) -> str:
        rows = self.rows()
        body = "".join(
            "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in line) + "</tr>"
            for number, line in enumerate(_cells(rows[:SHOWN_ROWS]))
            for tag in ["td" if number else "th"]
        )
        return f"<p>{html.escape(self.headline())}</p><table>{body}</table>{_rows_left(rows)}"


class Record(Result, Mapping[str, Any]):
    """A result of one row, and a mapping of that row, so that a list of them makes a data frame."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __getitem__(self, column: str) -> Any:
        return self.rows()[0][column]

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows()[0])

    def __len__(self) -> int:
        return len(self.rows()[0])

    def __bool__(self) -> bool:
        return True

    def __contains__(self, column: object) -> bool:
        # `node in group` must not quietly be false.
        if column not in self.rows()[0]:
            raise TypeError(f"{column!r} is no column; look for it in one of the fields instead")
        return True


class Table(Result, Sequence[Row]):
    """Rows under a caption: what a study's tables are.

    `table[0]` is a row as a dictionary, and `table["name"]` a column as a list. None marks what is
    undefined. `to_frame` gives a polars frame, and `to_pandas` a pandas one.

    Parameters
    ----------
    caption : str
        What the table holds.
    rows : iterable of dict
        The rows, all with the same keys.
    columns : iterable of str, optional
        The columns of the table if it has no rows.
    choices : mapping, optional
        For some columns, every value that can occur there.

    Examples
    --------
    >>> from netsieve.results import Table
    >>> table = Table("Sizes.", [{"name": "a", "size": 1}, {"name": "b", "size": 2}])
    >>> table["size"]
    [1, 2]
    >>> table.where(name="b")
    Sizes.
    name  size
    b        2
    """

    def __init__(
        self,
        caption: str,
        rows: Iterable[Row],
        *,
        columns: Iterable[str] = (),
        choices: Mapping[str, Collection[Any]] | None = None,
    ) -> None:
        self.caption = caption
        self._rows = list(rows)
        self.columns = tuple(self._rows[0] if self._rows else columns)
        self._choices = dict(choices or {})

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self.to_dict() == other.to_dict()

    @overload
    def __getitem__(self, key: int) -> Row: ...
    @overload
    def __getitem__(self, key: slice) -> Table: ...
    @overload
    def __getitem__(self, key: str) -> list[Any]: ...
    def __getitem__(self, key: int | slice | str) -> Row | Table | list[Any]:
        if isinstance(key, str):
            self._require_column(key)
            return [row[key] for row in self._rows]
        return self._with(self._rows[key]) if isinstance(key, slice) else self._rows[key]

    def where(self, **wanted: object) -> Table:
        """The rows that have these values. A value that cannot occur is refused, as a mistake."""
        for name, value in wanted.items():
            self._require_column(name)
            self._require_possible(name, value)
        return self._with(row for row in self if all(row[name] == wanted[name] for name in wanted))

    def headline(self) -> str:
        return self.caption

    def rows(self) -> list[Row]:
        return [dict(row) for row in self]

    def to_dict(self) -> dict[str, Any]:
        return {"caption": self.caption, "rows": plain(self._rows)}

    def _by_column(self) -> dict[str, list[Any]]:
        return {name: self[name] for name in self.columns}

    def _with(self, rows: Iterable[Row]) -> Table:
        return Table(self.caption, rows, columns=self.columns, choices=self._choices)

    def _require_column(self, name: str) -> None:
        if self.columns and name not in self.columns:
            raise InputError(f"this table has no column {name!r}; it has {', '.join(self.columns)}")

    def _require_possible(self, name: str, value: object) -> None:
        if value is None:
            return
        if name in self._choices and value not in tuple(self._choices[name]):
            offered = ", ".join(map(repr, self._choices[name]))
            raise InputError(f"{name} cannot be {value!r} in this table; it can be {offered}")
        example = next((row[name] for row in self if row[name] is not None), value)
        if isinstance(example, str) != isinstance(value, str) or not np.isscalar(value):
            raise InputError(f"{name} cannot be {value!r}; it holds values such as {example!r}")


def plain(value: Any) -> Any:
    """Turn results, arrays and NumPy scalars into JSON values. NaN and infinity become None."""
    if isinstance(value, Result):
        return value.to_dict()
    if dataclasses.is_dataclass(value):
        return _plain_fields(value)
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)


def printable(text: object) -> str:
    r"""Users' text with control characters spelled out, so that a terminal obeys none.

    >>> print(printable("Kraków\x1b[2J"))
    Kraków\x1b[2J
    """
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in str(text))


def format_cell(value: object) -> str:
    """One value as tables show it."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "–"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return printable(value)


def text_table(rows: Sequence[Row]) -> str:
    """Rows in aligned columns under a header: text to the left, numbers to the right."""
    lines = _cells(rows)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    first_row = rows[0].values() if rows else ()
    aligns = [str.ljust if isinstance(value, str) else str.rjust for value in first_row]
    return "\n".join(
        "  ".join(
            align(cell, width) for cell, align, width in zip(line, aligns, widths, strict=True)
        ).rstrip()
        for line in lines
    )


def _cells(rows: Sequence[Row]) -> list[list[str]]:
    header = [list(map(printable, rows[0]))] if rows else []
    return header + [[_clipped(format_cell(value)) for value in row.values()] for row in rows]


def _clipped(cell: str) -> str:
    return cell if len(cell) <= SHOWN_LETTERS else cell[: SHOWN_LETTERS - 1] + "…"


def _names_in(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _narrowed(rows: Sequence[Row]) -> tuple[list[Row], list[str]]:
    """The rows with the columns that fit a screen, and the names of the others."""
    ends = np.cumsum([max(map(len, column)) + 2 for column in zip(*_cells(rows), strict=True)])
    fitting = int((ends <= SHOWN_WIDTH).sum())
    return [dict(list(row.items())[:fitting]) for row in rows], _names_in(rows)[fitting:]


def _rows_left(rows: Sequence[Row]) -> str:
    return f"… and {len(rows) - SHOWN_ROWS:,} more" if len(rows) > SHOWN_ROWS else ""


def _plain_fields(instance: Any) -> dict[str, Any]:
    names = (field.name for field in dataclasses.fields(instance))
    return {name: plain(getattr(instance, name)) for name in names if not name.startswith("_")}
