"""Write files whole or not at all, and tables that a spreadsheet shows as they are."""

from __future__ import annotations

import bz2
import gzip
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
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from netsieve.errors import InputError

if TYPE_CHECKING:
    import polars as pl

PathLike: TypeAlias = str | os.PathLike[str]

# A spreadsheet runs a cell that starts so, even in quotes. An apostrophe in front keeps it text.
FORMULA_START = r"'*(?:\s*[=+\-@]|[\t\r])"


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
    remove_abandoned(target.parent)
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
) -> None:
    """Write rows or a polars frame as CSV. Text that would run as a formula gets a leading '."""
    import polars as pl

    if not isinstance(table, pl.DataFrame):
        table = pl.DataFrame(list(table), infer_schema_length=None, strict=False)
    with open_output(path, inputs=inputs) as stream:
        write_rows(as_cells(table), stream, header=True)


def as_cells(frame: pl.DataFrame) -> pl.DataFrame:
    """A frame whose text and column names a spreadsheet will not run."""
    import polars as pl

    text = pl.col(pl.String, pl.Categorical, pl.Enum).cast(pl.String)
    guarded = frame.with_columns(text.str.replace(f"^{FORMULA_START}", "'${0}"))
    return guarded.rename(lambda name: re.sub(f"^(?={FORMULA_START})", "'", name))


def write_rows(frame: pl.DataFrame, stream: Any, *, header: bool, **dialect: Any) -> None:
    """Write a frame as delimited text, in slices that keep memory low and Ctrl-C prompt."""
    for start in range(0, max(len(frame), 1), 1_000_000):
        part = frame.slice(start, 1_000_000)
        stream.write(part.write_csv(include_header=header and not start, **dialect).encode())
