"""Open a file, tell its format, and get the table in it."""

from __future__ import annotations

import os
import re
from typing import Any

from numpy.typing import NDArray

from netsieve.errors import InputError, require_choice
from netsieve.io.columns import RawTable, as_text
from netsieve.io.options import Options
from netsieve.io.outputs import PathLike
from netsieve.io.source import FORMAT_OF_SUFFIX, Source, is_workbook, open_source
from netsieve.io.tables.cells import read_table
from netsieve.io.tables.frames import frame_table, parquet_table
from netsieve.io.tables.layout import find_layout
from netsieve.io.tables.workbook import sheet_table

TABLE_FORMATS = ("edgelist", "csv", "xlsx", "parquet", "adjacency", "incidence")
_FORMATS = (*TABLE_FORMATS, "adjlist", *dict.fromkeys(FORMAT_OF_SUFFIX.values()))
_SIGNATURES = {
    "mtx": re.compile(rb"(?i)\A\s*%+\s*MatrixMarket"),
    "graphml": re.compile(rb"(?s)\A\s*(?=<).*?<(?:\w+:)?graphml[\s>]"),
    "gexf": re.compile(rb"(?s)\A\s*(?=<).*?<gexf[\s>]"),
    "json": re.compile(rb'\A\s*(?:\{\s*"|\[\s*[\[{])'),
    "dl": re.compile(
        rb"(?i)\A\s*dl[\s,]+(?:n[rcm]?[\s=]+\d+(?s:.*)data\s*:|(?:n[rcm]?|format)\s*=)"
    ),
    "adjlist": re.compile(rb"\A#.*\n# GMT "),
    "pajek": re.compile(rb"\*[ \t]*(?i:vertices)[ \t]+\d"),
    "gml": re.compile(rb"graph\s*\[\s*[#\w]+[\s\[]"),
}
_UNREAD = {
    rb"(?i)\s*(?:strict\s+)?(?:di)?graph\b[^\n]*\{": "DOT",
    rb"(?i)\s*nodedef>": "GDF",
    rb"(?i)\s*<(?:!doctype html|html)": "a web page",
    rb"\s*<\?xml": "XML of another kind",
    rb"version https://git-lfs": "a Git LFS pointer",
    rb"\xd0\xcf\x11\xe0": "an Excel 97 workbook",
    rb"ARROW1\0": "an Arrow or Feather file",
    rb"\x80[\x02-\x05]|\x93NUMPY|(?:RD[AX]\d\n)?X\n\0": "a saved Python or R object",
    rb"\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": "a zstd, 7z or RAR archive",
    rb"LEDA\.GRAPH": "LEDA",
}
# Lines of these would pass for links.
_UNREAD_SUFFIXES = {".lgl": "LGL", ".tgf": "TGF"}


def open_format(path: PathLike, options: Options) -> tuple[Source, str]:
    """A file's contents as its reader wants them, and its format."""
    asked = options.format and require_choice("format", options.format, dict.fromkeys(_FORMATS))
    source, options.format = open_source(path), asked
    if binary := _binary_format(source.data):
        if asked not in (None, *TABLE_FORMATS):
            raise source.error(None, f"it is {binary}, not {asked}")
        return source, binary
    if options.encoding:
        source = source.as_text(options.encoding)
    format = asked or _text_format(source)
    if format not in ("xlsx", "parquet", "graphml", "gexf") and not options.encoding:
        source = source.as_text(None)
    return source, format


def table_in(source: Source, format: str, options: Options, *, of_links: bool = True) -> RawTable:
    """The table in a file that `open_format` has opened."""
    if format == "xlsx":
        return sheet_table(source, options, of_links=of_links)
    if format == "parquet":
        return parquet_table(source)
    if format not in TABLE_FORMATS:
        raise source.error(None, f"it holds a network ({format}), not a table")
    return read_table(find_layout(source, options), ragged=options.columns is not None)


def read_columns(table: Any, **options: Any) -> dict[str, NDArray[Any]]:
    """The columns of a table's file or a data frame by name, as text with "" for an empty cell.

    The options are those of `read`. A column without a name goes by its number from 1.
    """
    if isinstance(table, str | os.PathLike):
        checked = Options(**options)
        found = table_in(*open_format(table, checked), checked, of_links=False)
    elif (found := frame_table(table)) is None:  # type: ignore[assignment]
        raise InputError(f"give a table's path or a data frame, not {type(table).__name__}")
    names = found.names or [""] * len(found.columns)
    return {name or str(i + 1): as_text(found.columns[i]) for i, name in enumerate(names)}


def _binary_format(data: bytes) -> str | None:
    if data[:4] == b"PAR1" and b"\0" in data[:4096]:
        return "parquet"
    return "xlsx" if is_workbook(data) else None


def _text_format(source: Source) -> str:
    """The format that the contents show, or else the one that the name does."""
    head = source.data[:8192].removeprefix(b"\xef\xbb\xbf")
    if head.startswith((b"# netsieve:", b"% netsieve:")):
        return "edgelist" if head[:1] == b"#" else "pajek"
    for format, signature in _SIGNATURES.items():
        if signature.search(head):
            return format
    named = FORMAT_OF_SUFFIX.get(source.suffix, "edgelist")
    shown = (kind for pattern, kind in _UNREAD.items() if re.match(pattern, head))
    unread = next(shown, _UNREAD_SUFFIXES.get(source.suffix))
    if unread and named not in ("graphml", "gexf"):
        raise source.error(
            None,
            f"this looks like {unread}, which is not read; save it as CSV or GraphML",
        )
    # Plain edge lists go by these names too.
    if (named == "pajek" and b"*" not in source.data) or (named == "xlsx" and b"\0" not in head):
        return "edgelist"
    return named
