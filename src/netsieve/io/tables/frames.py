"""Tables that have types of their own: pandas and polars frames, records and Parquet files."""

from __future__ import annotations

import io
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.errors import InputError
from netsieve.io.columns import Column, RawTable, are_integers, cell_column, polars_is_safe
from netsieve.io.source import Source, most_unpacked

_PANDAS_INDEX = "__index_level_0__"


def is_a(thing: object, library: str, name: str) -> bool:
    """`isinstance`, without importing a library just to test a type."""
    return library in sys.modules and isinstance(thing, getattr(sys.modules[library], name, ()))


def frame_table(frame: Any, name: str = "the data frame") -> RawTable | None:
    """A pandas, polars or Arrow table, or records with named fields. None for anything else."""
    columns: Mapping[Any, Column]
    if is_a(frame, "pandas", "DataFrame"):
        if len(set(map(str, frame.columns))) < len(frame.columns):
            raise InputError(f"two columns of {name} have the same name")
        columns = {title: _from_pandas(series) for title, series in frame.items()}
    elif is_a(frame, "polars", "DataFrame") or is_a(frame, "polars", "LazyFrame"):
        frame = frame.collect() if hasattr(frame, "collect") else frame
        columns = {series.name: _from_polars(series) for series in frame}
    elif is_a(frame, "pyarrow", "Table"):
        columns = {key: typed_column(frame[key].to_numpy()) for key in frame.column_names}
    elif isinstance(frame, np.ndarray) and frame.dtype.names:
        columns = {key: typed_column(np.asarray(frame[key])) for key in frame.dtype.names}
    elif isinstance(frame, list | tuple) and frame and all(map(_is_record, frame)):
        rows = [row if isinstance(row, dict) else row._asdict() for row in frame]
        keys = dict.fromkeys(key for row in rows for key in row)
        columns = {key: typed_column(cell_column(row.get(key) for row in rows)) for key in keys}
    else:
        return None
    if not columns:
        raise InputError(f"{name}: it has no columns")
    names = list(map(str, columns))
    # Names that a library made up say nothing.
    named = not all(re.fullmatch(r"(?:column_)?\d+", title) for title in names)
    return RawTable(
        names if named else None,
        list(columns.values()),
        lambda row, column: name if row is None else f"{name}, row {row + 1}",
    )


def _is_record(row: Any) -> bool:
    return isinstance(row, dict) or "Index" in getattr(row, "_fields", ())


def typed_column(cells: NDArray[Any]) -> NDArray[Any]:
    """Numbers or dates if no cell is missing, and otherwise cells with "" for None and NaN."""
    if cells.dtype == object and (kinds := set(map(type, cells))) != {str}:
        exact = kinds <= {int, float, bool} and all(not abs(cell) >= 2**53 for cell in cells)
        if not exact:
            known = (
                c if isinstance(c, str | float) else "" if c is None else str(c) for c in cells
            )
            return cell_column("" if cell != cell else cell for cell in known)
        cells = cells.astype(np.float64)
    if cells.dtype.kind in "biuf" and are_integers(cells):
        # pandas turns a column of integers into floats at the least excuse.
        return cells.astype(np.int64)
    if cells.dtype.kind == "f" and np.isnan(cells).any():
        return cell_column("" if cell != cell else cell for cell in cells.tolist())
    return cells if cells.dtype.kind in "fMO" else cell_column(cells.astype(str).tolist())


def _from_pandas(series: Any) -> Column:
    if series.dtype.kind == "M":
        return series.to_numpy("datetime64[us]")
    if isinstance(series.dtype, np.dtype) and series.dtype != object:
        return typed_column(series.to_numpy())
    return typed_column(series.astype(object).to_numpy(object, na_value=None))


def _from_polars(series: Any) -> Column:
    if str(series.dtype) == "String" and polars_is_safe():
        return series.fill_null("")
    plain = series.dtype.is_numeric() or str(series.dtype).startswith("Date")
    if plain and not series.has_nulls() and "128" not in str(series.dtype):
        return typed_column(series.to_numpy())
    return typed_column(cell_column(series.to_list()))


def parquet_table(source: Source) -> RawTable:
    """The table in a Parquet file."""
    if not polars_is_safe():
        raise source.error(
            None,
            "polars, which reads Parquet, cannot run in a forked process; start workers with "
            "multiprocessing.get_context('spawn'), or read the file in the parent",
        )
    import polars as pl

    with reporting_damage(source, "Parquet file"):
        rows = pl.scan_parquet(io.BytesIO(source.data)).select(pl.len()).collect().item()
        if rows > (limit := most_unpacked(len(source.data)) // 8):
            raise source.error(
                None, f"{rows:,} rows; the limit for a file of its size is {limit:,}"
            )
        frame = pl.read_parquet(io.BytesIO(source.data))
    if _PANDAS_INDEX in frame.columns and "" not in frame.columns:
        frame = frame.select(pl.col(_PANDAS_INDEX).alias(""), pl.exclude(_PANDAS_INDEX))
    table = frame_table(frame, source.name)
    assert table is not None
    return table


@contextmanager
def reporting_damage(source: Source, kind: str) -> Iterator[None]:
    """Turn any failure of a Rust library into one error."""
    try:
        yield
    except (InputError, KeyboardInterrupt, MemoryError, ImportError):
        raise
    except BaseException as error:  # A panic is not an Exception.
        cause = str(error).partition("\n")[0]
        raise source.error(None, f"it is not a sound {kind} ({cause})") from None
