"""The bytes of a file or of standard input, unpacked within limits."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import tarfile
import zipfile
import zlib
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from netsieve.errors import InputError
from netsieve.io.options import option
from netsieve.io.outputs import PathLike

MAX_BYTES = 16 << 30
MAX_DECLARED_NODES = 100_000_000
# An archive may unpack to this many bytes, and MAX_EXPANSION more for each byte of its own.
FREE_EXPANSION = 128 << 20
MAX_EXPANSION = 200

FORMAT_OF_SUFFIX = {
    ".csv": "csv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".parquet": "parquet",
    ".net": "pajek",
    ".paj": "pajek",
    ".gml": "gml",
    ".graphml": "graphml",
    ".gexf": "gexf",
    ".mtx": "mtx",
    ".graph": "metis",
    ".metis": "metis",
    ".json": "json",
    ".cyjs": "json",
    ".sif": "sif",
    ".dl": "dl",
    ".adjlist": "adjlist",
}
PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zip", ".tar", ".tgz")
_STREAMS: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](?:1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_DAMAGE = (
    *(OSError, EOFError, RuntimeError, ValueError),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError),
)
_LONE_RETURN = re.compile(rb"\r(?!\r?\n)")
_NOT_DATA = re.compile(r"(?i)(^|/)(\.[^./]|__MACOSX|readme|licen[sc]e|meta\.|ent\.)")
_SURELY_A_NETWORK = re.compile(r"(?i)(^|/)out\.|\.(gml|graphml|gexf|net|paj|mtx|edges)$")


@dataclass(frozen=True)
class Source:
    """Unpacked contents, the name that messages call them by, and their lower-case suffix."""

    name: str
    data: bytes
    suffix: str = ""
    path: Path | None = None

    def error(self, line: int | None, cause: str) -> InputError:
        """The one error that bad contents raise: the file, the line and the cause."""
        return InputError(f"{self.place(line)}: {cause}")

    def place(self, line: int | None) -> str:
        """How messages name a line."""
        return f"{self.name}, line {line}" if line else self.name

    def line_at(self, position: int) -> int:
        """The line, from 1, that holds a byte."""
        return self.data.count(b"\n", 0, position) + 1

    def declared_nodes(self, line: int | None, count: int) -> int:
        """A number of nodes that a header declares, refused if past the limit."""
        if not 0 <= count <= MAX_DECLARED_NODES:
            raise self.error(line, f"{count:,} nodes declared; the limit is {MAX_DECLARED_NODES:,}")
        return count

    def as_text(self, encoding: str | None) -> Source:
        """The contents as UTF-8, with a line feed at the end of each line."""
        data = self.data
        try:
            if encoding or not data.isascii():
                # Files that were joined end to end have a byte order mark each.
                data = data.decode(encoding or "utf-8").replace("\ufeff", "").encode()
        except UnicodeError as error:
            raise self.error(
                self.line_at(getattr(error, "start", 0)),
                f"the text is not {(encoding or 'utf-8').upper()}; name its encoding, "
                f"as in {option('encoding', 'cp1252')} or utf-16",
            ) from None
        except LookupError:
            raise InputError(f"encoding must name a text encoding, not {encoding!r}") from None
        if b"\0" in data:
            raise self.error(
                data.count(b"\n", 0, data.index(b"\0")) + 1,
                f"a zero byte is not text; for UTF-16 give {option('encoding', 'utf-16')}",
            )
        if b"\r" in data:
            data = _LONE_RETURN.sub(b"\n", data)
        return replace(self, data=data.removesuffix(b"\x1a"))


def open_source(path: PathLike) -> Source:
    """Read a file, or standard input for "-", and unpack it as its first bytes ask."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"give the path of a file, not {type(path).__name__}")
    if str(path) == "-":
        # A file that the shell redirects is an input too, and must not be written over.
        behind = Path("/dev/stdin").resolve()
        data = sys.stdin.buffer.read()
        return _unpack(
            Source("standard input", data, path=behind if behind.is_file() else None), ""
        )
    file = Path(path).expanduser()
    try:
        if file.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: the file is over the limit of {MAX_BYTES >> 30} GB")
        source = Source(str(path), file.read_bytes(), path=file.resolve())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return _unpack(source, file.name)


def bare_suffix(name: str) -> str:
    """The suffix of a file name, in lower case and without those of compression."""
    suffixes = PurePosixPath(name.lower()).suffixes
    return next((suffix for suffix in reversed(suffixes) if suffix not in PACKED_SUFFIXES), "")


def is_workbook(data: bytes) -> bool:
    """Whether `data` is an Excel workbook, which is a zip archive too."""
    return data.startswith(b"PK\x03\x04") and b"xl/workbook." in data[-(1 << 20) :]


def most_unpacked(packed_bytes: int) -> int:
    """The most bytes that so many packed ones may become."""
    return min(FREE_EXPANSION + MAX_EXPANSION * packed_bytes, MAX_BYTES)


def _expand(source: Source, stream: Any, packed: io.BytesIO) -> bytes:
    """All of `stream`, refused as soon as it outgrows what it has read of `packed`."""
    unpacked = io.BytesIO()
    while block := stream.read(1 << 20):
        unpacked.write(block)
        if unpacked.tell() > most_unpacked(packed.tell()):
            raise source.error(
                None,
                f"it unpacks past the limit of {MAX_EXPANSION} times its size, "
                f"or {MAX_BYTES >> 30} GB",
            )
    return unpacked.getvalue()


def _unpack(source: Source, name: str) -> Source:
    data = source.data
    try:
        if data.startswith(b"PK\x03\x04") and not is_workbook(data):
            with zipfile.ZipFile(packed := io.BytesIO(data)) as archive:
                name = _data_member(source, archive.namelist())
                data = _expand(source, archive.open(name), packed)
        # Only one layer, since each further one would multiply the limit.
        elif opener := next((o for magic, o in _STREAMS.items() if re.match(magic, data)), None):
            data = _expand(source, opener(packed := io.BytesIO(data)), packed)
        if data[257:263] in (b"ustar\0", b"ustar ") and b"\0" in data[:257]:
            with tarfile.open(fileobj=(packed := io.BytesIO(data)), mode="r:") as tar:
                name = _data_member(source, [member.name for member in tar if member.isfile()])
                data = _expand(source, tar.extractfile(name), packed)
    except InputError:
        raise
    except _DAMAGE as error:
        raise source.error(None, f"the archive is damaged or locked ({error})") from None
    return replace(source, data=data, suffix=bare_suffix(name))


def _data_member(source: Source, names: list[str]) -> str:
    if "mimetype" in names:
        raise source.error(None, "OpenDocument files are not read; save it as CSV or xlsx")
    files = [name for name in names if not name.endswith("/") and not _NOT_DATA.search(name)]
    files = list(filter(_SURELY_A_NETWORK.search, files)) or files
    if len(files) != 1:
        raise source.error(
            None,
            f"the archive holds {len(files)} data files ({', '.join(map(repr, files[:5]))}); "
            "unpack it and name the one to read",
        )
    return files[0]
