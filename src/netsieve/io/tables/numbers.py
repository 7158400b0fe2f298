"""Weights, times and attributes from columns of text."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from math import isnan, nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.errors import InputError
from netsieve.io.columns import Column, RawTable, are_integers, as_text, cell_column, holds_numbers
from netsieve.io.labels import SPREADSHEET_ERROR
from netsieve.io.options import option
from netsieve.io.outputs import unguarded
from netsieve.io.tables.headers import MISSING
from netsieve.network import attribute_array

_GROUPS = {".": ", '’\xa0\u202f", ",": ". '’\xa0\u202f"}
_TRUTH = {"true": True, "false": False, "": None}


def parse_numbers(
    table: RawTable, index: int, decimal: str | None, missing: tuple[str, ...] = ("",)
) -> NDArray[Any]:
    """A column as numbers, with NaN for cells that are `missing` in lower case.

    Either decimal mark is read, with or without grouping. Where both fit, as in 1,250, ask.
    """
    column = table.columns[index]
    if isinstance(column, np.ndarray) and column.dtype != object:
        if not holds_numbers(column):
            raise table.error(None, f"{table.title(index)} holds dates, not numbers")
        return column
    # Spreadsheets that write semicolons group thousands with a point.
    plain = decimal == "." or not (decimal or table.separator == ";")
    if plain and (numbers := plain_numbers(column)) is not None:
        return numbers
    cells = column.tolist() if isinstance(column, np.ndarray) else column.to_list()
    distinct = dict.fromkeys(cells)
    readings = [{c: _number(c, mark, missing) for c in distinct} for mark in decimal or ".,"]
    fitting = [reading for reading in readings if None not in reading.values()]
    if not fitting:
        row = max(cells.index(next(c for c in distinct if read[c] is None)) for read in readings)
        raise table.error(
            row,
            f"{str(cells[row])[:40]!r} in {table.title(index)} is not a number; "
            "correct it, or leave the column out with --columns (columns=)",
            index,
        )
    for cell, one, other in zip(distinct, fitting[0].values(), fitting[-1].values(), strict=True):
        if str(one) != str(other):
            raise table.error(
                cells.index(cell),
                f"{cell!r} may be {one:g} or {other:g}; "
                f"give {option('decimal', '.')} or {option('decimal', ',')}",
                index,
            )
    return np.fromiter(map(fitting[0].__getitem__, cells), np.float64, len(cells))


def plain_numbers(column: Column) -> NDArray[Any] | None:
    """A column of text as floats, if every cell is one as a program writes it."""
    with suppress(ValueError, TypeError, OverflowError):
        if not isinstance(column, np.ndarray):
            numbers = column.cast(float, strict=False).to_numpy()
        elif "_" in "".join(column.tolist()):  # Python reads 1_2 as 12.
            return None
        else:
            numbers = column.astype(np.float64)
        return None if np.isnan(numbers).any() else numbers
    return None


def _number(cell: Any, mark: str, missing: tuple[str, ...]) -> float | None:
    if isinstance(cell, float):
        return cell
    text = str(cell).removeprefix("'").replace("−", "-")
    if text.lower() in missing:
        return nan
    group = f"[{_GROUPS[mark]}]"
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}(?:{group}\d{{3}})+(?:[{mark}]\d*)?", text):
        text = re.sub(group, "", text)
    with suppress(ValueError):
        if "_" not in text and _GROUPS[mark][0] not in text:
            return None if isnan(number := float(text.replace(",", "."))) else number
    return None


def parse_times(column: Column) -> NDArray[Any]:
    """A column as numbers or year-first dates. Other times, such as 01/02/2024, stay text."""
    if isinstance(column, np.ndarray) and column.dtype != object:
        return column.astype(np.int64) if column.dtype == np.int32 else column
    texts = as_text(column)
    readers: list[tuple[Callable[[str], Any], Any]] = [
        (int, np.int64),
        (lambda text: float(text or nan), np.float64),
        (_moment, "datetime64[us]"),
    ]
    for read, dtype in readers:
        with suppress(ValueError, OverflowError):
            return np.array(list(map(read, texts)), dtype)
    return cell_column(text or None for text in texts)


def _moment(text: str) -> str:
    """A date as NumPy reads it: in UTC, if it has a zone."""
    if not text:
        return "NaT"
    moment = datetime.fromisoformat(text.replace("/", "-").removesuffix(" UTC"))
    return (moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment).isoformat()


def parse_attribute(table: RawTable, index: int, decimal: str | None) -> NDArray[Any]:
    """A column as booleans or numbers if all its cells are, and otherwise as text."""
    texts = as_text(table.columns[index])
    distinct = set(texts)
    if errors := set(filter(SPREADSHEET_ERROR.fullmatch, distinct)):  # A look-up that failed.
        texts = cell_column("" if text in errors else text for text in texts)
        return parse_attribute(replace(table, columns=[texts], names=None), 0, decimal)
    if {text.lower() for text in distinct} <= set(_TRUTH):
        return attribute_array(_TRUTH[text.lower()] for text in texts)
    # As numbers, the code 007 and a long id would lose digits.
    if not any(re.fullmatch(r"0\d+|-?\d{16,}", text) for text in distinct):
        with suppress(InputError):
            numbers = parse_numbers(table, index, decimal, MISSING)
            if not np.isnan(numbers).all():
                whole = are_integers(numbers) and not any("." in text for text in distinct)
                return numbers.astype(np.int64) if whole else numbers
    return cell_column(unguarded(text) or None for text in texts)
