"""Write files whole or not at all, and tables that a spreadsheet shows as they are."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import chain
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from netsieve.errors import InputError
from netsieve.io.columns import polars_is_safe

if TYPE_CHECKING:
    import polars as pl

PathLike: TypeAlias = str | os.PathLike[str]

# A spreadsheet runs a cell that starts so, even in quotes. An apostrophe in front keeps it text.
FORMULA_START = r"'*(?:\s*[=+\-@]|[\t\r])"
_is_formula = re.compile(FORMULA_START).match
_needs_quotes = re.compile(r'[",\r\n]|^(?:[#%]|//|```)').search
_SLICE = 1 << 16


def check_output(
    path: PathLike | None, *, inputs: Iterable[PathLike | None] = (), folder: bool = False
) -> None:
    """Refuse a file, or a `folder`, that cannot be written or is one of `inputs`.

    Call it before any work. It leaves nothing behind. None and "-" pass.
    """
    if path is None or str(path) == "-":
        return
    target = Path(path).expanduser()
    try:
        if target.exists():
            if target.is_dir() != folder:
                wrong, right = ("a file", "folder") if folder else ("a folder", "file")
                raise InputError(f"{path} is {wrong}; name a {right} to write")
            sources = (Path(item).expanduser() for item in inputs if item)
            if any(source.exists() and target.samefile(source) for source in sources):
                raise InputError(f"{path} is the input; name another file to write")
            if not os.access(target, os.W_OK):
                raise InputError(f"cannot write {path}: it is read-only")
            if not (folder or target.is_file()):
                return
        target = Path(os.path.realpath(target))
        places = [target] * folder + list(target.parents)
        tempfile.TemporaryFile(dir=next(place for place in places if place.exists())).close()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def atomic_path(path: PathLike, *, inputs: Iterable[PathLike | None] = ()) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` once the block has ended without error.

    A `path` that is one of `inputs`, under any name, is refused.
    """
    check_output(path, inputs=inputs)
    target = Path(path).expanduser()
    if target.exists() and not target.is_file():  # A pipe or a device has no contents to protect.
        yield target
        return
    target = Path(os.path.realpath(target))
    target.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned_once(target.parent)
    temporary = target.with_name(f".netsieve-{os.urandom(6).hex()}{target.suffix[:20]}")
    try:
        with temporary.open("xb") as held:
            _lock(held)
            if target.exists():
                shutil.copymode(target, temporary)
            yield temporary
            os.fsync(held.fileno())
            if sys.platform == "win32":  # It cannot rename an open file.
                held.close()
            temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def remove_abandoned(folder: Path) -> None:
    """Delete the temporary files of writers that were killed. A live writer holds a lock."""
    for file in folder.glob(f".netsieve-{'[0-9a-f]' * 12}*"):
        with suppress(OSError):
            status = file.stat()
            # A new, empty file may be a moment away from its lock.
            if status.st_size or time.time() - status.st_mtime > 1:
                with file.open("rb+") as stream:
                    abandoned = _lock(stream)
                if abandoned:
                    file.unlink()


# A study writes thousands of files into one folder.
_remove_abandoned_once = lru_cache(remove_abandoned)


def _lock(stream: Any) -> bool:
    """Take a lock that ends with the process. On Windows an open file cannot be deleted anyway."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
    return True


@contextmanager
def open_output(path: PathLike, *, inputs: Iterable[PathLike | None] = ()) -> Iterator[Any]:
    """Yield a binary stream to an atomic file, compressed as its name asks. "-" is stdout."""
    if str(path) == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    name = Path(path)
    with (
        atomic_path(path, inputs=inputs) as temporary,
        temporary.open("wb") as file,
        _compressing(file, name.stem, name.suffix.lower()) as stream,
    ):
        yield stream


@contextmanager
def _compressing(file: Any, stem: str, suffix: str) -> Iterator[Any]:
    if suffix == ".gz":
        with gzip.GzipFile(stem, "wb", compresslevel=1, fileobj=file, mtime=0) as gz:
            yield gz
    elif suffix == ".bz2":
        with bz2.open(file, "wb") as bz:
            yield bz
    elif suffix == ".xz":
        with lzma.open(file, "wb", preset=1) as xz:
            yield xz
    elif suffix == ".zip":
        with (
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive,
            archive.open(stem, "w", force_zip64=True) as member,
        ):
            yield member
    else:
        yield file


def write_table(
    table: Iterable[Mapping[str, Any]] | pl.DataFrame,
    path: PathLike,
    *,
    inputs: Iterable[PathLike | None] = (),
    columns: Iterable[str] = (),
) -> None:
    """Write rows or a polars frame as CSV. Text that would run as a formula gets a leading '.

    Rows have the `columns` first, which also gives a table without rows its header.
    """
    rows: Iterable[Iterable[Any]]
    if hasattr(table, "iter_rows"):
        names, rows = table.columns, table.iter_rows()  # type: ignore[union-attr]
    else:
        records = list(table)
        names = list(dict.fromkeys(name for record in (columns, *records) for name in record))
        rows = (map(record.get, names) for record in records)
    with open_output(path, inputs=inputs) as stream:
        for row in chain([names], rows):
            stream.write(f"{','.join(map(csv_cell, row))}\n".encode(errors="replace"))


def csv_cell(value: Any) -> str:
    """A value as CSV that a spreadsheet shows as it is, and that is taken for no comment."""
    if not isinstance(value, str):
        if value is None or isinstance(value, bool | np.bool_ | Real):
            return "" if value is None or value != value else str(value).lower()
        value = str(value)
    text = "'" * bool(_is_formula(value)) + value
    return '"' + text.replace('"', '""') + '"' if _needs_quotes(text) else text


def unguarded(text: str) -> str:
    """A cell without the apostrophe that keeps a spreadsheet from running it."""
    return text[1:] if text.startswith("'") and _is_formula(text) else text


def write_lines(stream: Any, *pieces: Any) -> None:
    """Write a line for each row of the columns among `pieces`, with the fixed text between them.

    Lines go out in slices, which keeps memory low and Ctrl-C prompt.
    """
    columns = [piece for piece in pieces if not isinstance(piece, str)]
    line = "".join(p.replace("%", "%%") if isinstance(p, str) else "%s" for p in pieces) + "\n"
    for start in range(0, len(columns[0]), _SLICE):
        cells = np.column_stack([c[start : start + _SLICE].astype(object) for c in columns])
        stream.write((line * len(cells) % tuple(cells.ravel().tolist())).encode())


def write_rows(stream: Any, cells: Iterable[Any], separator: str) -> None:
    """As `write_lines`, with a separator between the cells. polars spells long lists of numbers."""
    cells = list(cells)
    integers = all(not isinstance(cell, str) and cell.dtype.kind == "i" for cell in cells)
    if not (integers and len(cells[0]) > _SLICE and polars_is_safe()):
        write_lines(stream, *[piece for cell in cells for piece in (separator, cell)][1:])
        return
    import polars as pl

    for part in pl.DataFrame(cells, orient="col").iter_slices(16 * _SLICE):
        part.write_csv(text := io.BytesIO(), include_header=False, separator=separator)
        stream.write(text.getbuffer())
