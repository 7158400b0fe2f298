"""Scan lines of integers, the form of nearly every large network file."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from netsieve.network.graph import worth_a_kernel

if TYPE_CHECKING:
    from netsieve.compiled import Counts, Nodes


class IntegerLines(NamedTuple):
    """All the integers of some lines, and how many each line holds, or -1 for a comment."""

    values: Counts
    sizes: Nodes


def scan_integers(
    text: bytes | memoryview, separator: str = " ", whole: int = 0
) -> IntegerLines | None:
    """The integers in `text`, or None if it is not that plain, as with 007, -1 or 2.5.

    A space as `separator` stands for any run of spaces and tabs. `whole` is the size of the file.

    >>> scan_integers(b"1 20\\n\\n3\\n")
    IntegerLines(values=array([ 1, 20,  3]), sizes=array([2, 0, 1], dtype=int32))
    """
    if text[-1:] != b"\n":
        text = bytes(text) + b"\n"
    chars = np.frombuffer(text, np.uint8)
    if not worth_a_kernel(max(len(text), whole)):
        gap = rb"[ \t]++" if separator == " " else re.escape(separator.encode())
        number, edge = rb"(?:0|[1-9][0-9]{0,17}+)", rb"[ \t]*+" * (separator == " ")
        if not re.fullmatch(
            rb"(?:%b(?:%b(?:%b%b)*+%b)?+\r?\n)*+" % (edge, number, gap, number, edge), text
        ):
            return None
        lasts = np.flatnonzero(np.diff((chars - 48 < 10).view(np.int8)) < 0)
        sizes = np.diff(np.searchsorted(lasts, np.flatnonzero(chars == 10)), prepend=0)
        spaced = bytes(text).replace(separator.encode(), b" ")
        return IntegerLines(
            np.fromstring(spaced, np.int64, len(lasts), sep=" "), sizes.astype(np.int32)
        )
    from netsieve.io.kernels import scan

    # Pages that are never written cost nothing, so the arrays may be as long as could be needed.
    values, sizes = np.empty(len(text) // 2 + 1, np.int64), np.empty(len(text), np.int32)
    n_values, n_lines = scan(chars, ord(separator), values, sizes)
    if n_values < 0:
        return None
    values.resize(n_values, refcheck=False)
    sizes.resize(n_lines, refcheck=False)
    return IntegerLines(values, sizes)
