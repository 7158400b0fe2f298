"""A table's columns, whatever they were read from."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from netsieve.errors import InputError

if TYPE_CHECKING:
    import polars as pl

Column: TypeAlias = "NDArray[Any] | pl.Series"
"""Numbers, dates, or cells with "" for an empty one. Long text may be a polars series."""

# The threads of polars do not survive a fork, and a child that waits for them never ends.
_polars_owner: list[int] = []


def _note_polars_owner() -> None:
    if "polars" in sys.modules and not _polars_owner:
        _polars_owner.append(os.getpid())


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_note_polars_owner)
    # A worker that is the first to import netsieve has missed the fork.
    if "polars" in sys.modules and "multiprocessing.popen_fork" in sys.modules:
        _parent = sys.modules["multiprocessing"].parent_process()
        _polars_owner += [_parent.pid] if _parent else []


def polars_is_safe() -> bool:
    """False in a process that was forked from one that had polars."""
    return _polars_owner in ([], [os.getpid()])


@dataclass(frozen=True)
class RawTable:
    """Columns of equal length, their names if any, and what text they were split by.

    `place(row, column)` says where a cell, a row or with neither the table is, for messages.
    """

    names: list[str] | None
    columns: Sequence[Column]
    place: Callable[[int | None, int | None], str]
    separator: str = ""
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.columns[0])

    def error(self, row: int | None, cause: str, column: int | None = None) -> InputError:
        """The error for a fault in a row, or in the whole table."""
        return InputError(f"{self.place(row if len(self) else None, column)}: {cause}")

    def title(self, index: int) -> str:
        """How messages name a column."""
        name = self.names[index] if self.names else ""
        return f"column {index + 1}" + (f" ({name[:40]!r})" if name else "")

    def without(self, dropped: NDArray[np.bool_]) -> RawTable:
        """The table without some rows. Messages still name the places in the file."""
        kept = np.flatnonzero(~dropped)
        return replace(
            self,
            columns=[column[kept] for column in self.columns],
            place=lambda row, column: self.place(None if row is None else kept[row], column),
        )


def cell_column(cells: Iterable[Any]) -> NDArray[Any]:
    """A column of cells as they are."""
    return np.fromiter(cells, object)


def cell_text(cell: Any) -> str:
    """A cell as text. A whole number reads the same whether it was stored as 2 or as 2.0."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return str(int(cell))
    return str(cell)


def as_text(column: Column) -> NDArray[Any]:
    """A column as an array of `str`."""
    if not isinstance(column, np.ndarray):
        return column.to_numpy()
    if column.dtype == object and set(map(type, column)) <= {str}:
        return column
    cells = column.astype(str) if column.dtype.kind == "M" else column
    return cell_column(map(str if column.dtype.kind == "i" else cell_text, cells.tolist()))


def as_series(column: Column) -> pl.Series:
    """A column as polars text."""
    import polars as pl

    if not isinstance(column, np.ndarray):
        return column.rename("text")
    cells = column if column.dtype.kind == "i" else as_text(column).tolist()
    return pl.Series("text", cells).cast(pl.String)


def holds_numbers(column: Column) -> bool:
    """Whether a column is an array of numbers."""
    return isinstance(column, np.ndarray) and column.dtype.kind in "iuf"


def cells_equal(column: Column, text: str) -> NDArray[np.bool_]:
    """Which cells are `text`, in any of the usual letter cases."""
    spellings = {text, text.lower(), text.upper(), text.title(), text.capitalize()}
    if not isinstance(column, np.ndarray):
        return column.is_in(list(spellings)).to_numpy()
    if column.dtype != object:
        return np.zeros(len(column), bool)
    return np.fromiter(map(spellings.__contains__, column), bool, len(column))


def are_integers(numbers: NDArray[Any]) -> bool:
    """Whether an int64 array would hold these numbers exactly."""
    if numbers.dtype.kind == "f":
        return bool(((numbers == np.round(numbers)) & (np.abs(numbers) < 2**53)).all())
    return numbers.dtype != np.uint64 or int(numbers.max(initial=0)) < 2**63
