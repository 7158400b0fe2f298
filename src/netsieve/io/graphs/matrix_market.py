"""Read Matrix Market files with SciPy, after mending or refusing what it would misread."""

import io
import re

import numpy as np

from netsieve.io.assembly import Found
from netsieve.io.options import Options, option
from netsieve.io.source import Source
from netsieve.io.tables.matrix import dense_entries, matrix_links

# Network Repository's files start with a single %.
_TOP = re.compile(rb"(?i)\s*%+\s*MatrixMarket(.*\n)((?:[ \t\r]*(?:%.*)?\n)*+)")
_COMMENTED_SIZE = re.compile(rb"%+\s*(\d+\s+\d+\s+(\d{1,18})\s*\n)\Z")
# SciPy reads a number as far as it can, and ignores the rest of its line.
_LINES = rb"(?i)(?:[ \t]*+(?:[-+]?+(?:(?:\d++\.?+\d*+|\.\d++)(?:e[-+]?+\d++)?+|inf)(?:[ \t]++|(?=[\r\n]))){0,3}+\r?\n)*+"  # noqa: E501


def read_matrix_market(source: Source, options: Options) -> Found:
    """Nodes are numbered from 1, as the rows are. A matrix that is not square has two modes."""
    from scipy.io import mminfo, mmread

    data = _mended(source)
    try:
        n_rows, n_columns, entries, layout, _, symmetry = mminfo(io.BytesIO(data))
        down, across = (np.arange(source.declared_nodes(None, n)) + 1 for n in (n_rows, n_columns))
        if not 0 <= (entries if layout == "coordinate" else n_rows * n_columns // 3) <= len(data):
            raise source.error(None, f"it declares {entries:,} entries and is too short for them")
        if n_rows != n_columns and symmetry != "general":
            raise source.error(None, f"a {symmetry} matrix must be square")
        filled = n_rows and n_columns
        matrix = mmread(io.BytesIO(data), spmatrix=False) if filled else np.zeros((0, 0))
        if isinstance(matrix, np.ndarray):
            cells = dense_entries(matrix)
        else:
            # SciPy puts the mirror images last. Those of a skew matrix have the other sign.
            stored = slice(None if symmetry == "skew-symmetric" else entries)
            cells = matrix.row[stored], matrix.col[stored], matrix.data[stored]
        two_modes = n_rows != n_columns or (options.two_mode and symmetry == "general")
        found = matrix_links(down, cells, across if two_modes else None)
    except (ValueError, OverflowError, RuntimeError) as error:
        if str(error).startswith(source.name):
            raise
        match = re.match(r"Line (\d+): ", str(error))
        cause = str(error)[match.end() if match else 0 :].rstrip(".")
        raise source.error(int(match[1]) if match else None, f"Matrix Market: {cause}") from None
    if symmetry != "general":
        found.marks.add("directed" if symmetry == "skew-symmetric" else "undirected")
    return found


def _mended(source: Source) -> bytes:
    data = source.data.rstrip() + b"\n"
    if not (top := _TOP.match(data)):
        cause = f"the Matrix Market banner is missing; try {option('format', 'edgelist')}"
        raise source.error(1, cause)
    banner, comments, body = top[1], top[2], data[top.end() :]
    if b"complex" in banner.lower():
        raise source.error(1, "a matrix of complex numbers is not a network")
    if body.translate(None, b"0123456789 \t\r\n"):
        body = body.replace(b"D", b"e").replace(b"d", b"e")  # Fortran's exponents
        if (end := re.compile(_LINES).match(body).end()) < len(body):  # type: ignore[union-attr]
            text = data[top.end() + end :][:40].partition(b"\n")[0].decode(errors="replace")
            raise source.error(source.line_at(top.end() + end), f"{text!r} is not an entry")
    # Network Repository also turns the line of sizes into a comment.
    if (size := _COMMENTED_SIZE.search(comments[-200:])) and int(size[2]) == body.count(b"\n"):
        comments = comments.removesuffix(size[0]) + size[1]
    # Banners often misname the values, which SciPy would then drop or round.
    field = b"pattern" if len(body[body.rfind(b"\n", 0, -1) + 1 :].split()) == 2 else b"real"
    banner = re.sub(rb"(?i)(coordinate +)(?:pattern|integer|real)", rb"\1" + field, banner)
    return b"%%MatrixMarket" + re.sub(rb"(?i)integer", b"real", banner) + comments + body
