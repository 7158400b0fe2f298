"""Labels: their type, their order, and how a text file holds any of them.

Nodes are ordered by label, so that a network gives the same results however it was saved:
numbers by value, and text by its characters with a final number by value (v2 before v10).
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import count
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from netsieve.errors import InputError
from netsieve.io.columns import Column, as_series, as_text, cell_column, holds_numbers
from netsieve.network import label_array
from netsieve.network.graph import worth_a_kernel

if TYPE_CHECKING:
    from netsieve.compiled import Counts, Nodes

_SLICE = 1 << 20
_DIGITS = "0123456789"
# Only the numerals that an int prints back unchanged, so that 007 and 7 stay two nodes.
_NUMERAL = re.compile(r"0|-?[1-9][0-9]{0,199}")
# NumPy and pandas write integers as floats, and R writes 100000 as 1e+05.
_WHOLE_FLOAT = re.compile(
    r"-?[0-9]{1,15}\.0+|-?[0-9]\.[0-9]{6,}e\+(?:0[0-9]|1[0-4])"
    r"|[0-9](?:\.[0-9]{1,5})?(?:e\+1[0-4]|[eE]\+0[0-9])"
)
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|CALC!)")
# Excel saves a long number with the six digits that it shows.
SPOILED_ID = re.compile(rf"{SPREADSHEET_ERROR.pattern}|[1-9][.,][0-9]{{1,5}}E\+[12][0-9]")
_MISTAKABLE = re.compile(f"{_WHOLE_FLOAT.pattern}|{SPOILED_ID.pattern}")
_UNSTORABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_REFERENCE = re.compile(r"&#([0-9]{0,6});")
_ESCAPED_EVERYWHERE = r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]|^\s|\s\Z"


def are_texts(labels: NDArray[Any]) -> bool:
    """Whether the labels that a file gave are text, and not numbers."""
    return bool(len(labels)) and isinstance(labels[0], str)


def typed_labels(texts: Sequence[str] | NDArray[Any]) -> NDArray[Any]:
    """Integers if every text is one, and otherwise the texts."""
    if all(map(_NUMERAL.fullmatch, texts)):
        return label_array(map(int, texts))
    return np.asarray(texts, object)


def label_order(labels: NDArray[Any]) -> Counts:
    """The indices that put labels in order."""
    if labels.dtype != object:
        return np.argsort(labels, kind="stable")
    keys = list(map(_sort_key, labels.tolist()))
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)


def _sort_key(label: Any) -> tuple[Any, ...]:
    if isinstance(label, str):
        return 1, label.rstrip(_DIGITS), len(label), label
    if isinstance(label, Real):
        return 0, label
    if isinstance(label, tuple):
        return 2, list(map(_sort_key, label))
    if isinstance(label, frozenset):
        return 3, sorted(map(_sort_key, label))
    # An object that prints only its address stays where it is.
    return 4, type(label).__name__, "" if " at 0x" in repr(label) else repr(label)


def ranks(order: Counts) -> Nodes:
    """Each item's place in `order`."""
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order), dtype=np.int32)
    return rank


def in_order(labels: NDArray[Any], ends: Nodes) -> tuple[NDArray[Any], Nodes]:
    """Renumber nodes in the order of their labels."""
    order = label_order(labels)
    return labels[order], ranks(order)[ends]


def number_nodes(columns: Sequence[Column]) -> tuple[NDArray[Any], list[Nodes]]:
    """The ordered labels in some columns, and the columns as node numbers."""
    arrays = [column for column in columns if isinstance(column, np.ndarray)]
    if not all(map(holds_numbers, columns)):
        few = len(arrays) == len(columns)
        labels, numbers = _number_cells(columns) if few else _number_series(columns)
        if not are_texts(typed := typed_labels(labels)):
            labels, numbers = in_order(typed, numbers)
    elif (whole := all(a.dtype.kind == "i" for a in arrays)) and (
        dense := _number_dense_integers(arrays)
    ):
        return dense
    elif not (whole and worth_a_kernel(sum(map(len, arrays)))):
        distinct, inverse = np.unique(np.concatenate(arrays), return_inverse=True)
        labels = distinct.astype(np.int64 if whole else object)
        numbers = inverse.astype(np.int32)
    else:
        from netsieve.io.kernels import number_by_hashing

        values = np.concatenate(arrays, dtype=np.int64)
        firsts, numbers = number_by_hashing(values)
        labels, numbers = in_order(values[firsts], numbers)
    return labels, np.split(numbers, np.cumsum([len(column) for column in columns[:-1]]))


def _number_dense_integers(columns: list[Counts]) -> tuple[NDArray[Any], list[Nodes]] | None:
    filled = [column for column in columns if len(column)]
    low = min((int(column.min()) for column in filled), default=0)
    span = max((int(column.max()) for column in filled), default=0) - low + 1
    if span > max(4 * sum(map(len, columns)), 1 << 16):
        return None
    slots = [column - np.int64(low) if low else column for column in columns]
    present = np.zeros(span, bool)
    for slot in slots:
        present[slot] = True
    labels = np.flatnonzero(present) + low
    if len(labels) == span:
        return labels, [slot.astype(np.int32, copy=False) for slot in slots]
    rank = np.cumsum(present, dtype=np.int32) - 1
    return labels, [rank[slot] for slot in slots]


def _number_cells(columns: Sequence[Column]) -> tuple[NDArray[Any], Nodes]:
    cells = np.concatenate([as_text(column) for column in columns]).tolist()
    number = dict(zip(dict.fromkeys(cells), count(), strict=False))
    numbers = np.fromiter(map(number.__getitem__, cells), np.int32, len(cells))
    return in_order(cell_column(number), numbers)


def _number_series(columns: Sequence[Column]) -> tuple[NDArray[Any], Nodes]:
    import polars as pl

    from netsieve.io.kernels import number_by_hashing

    cells = pl.concat(list(map(as_series, columns)), rechunk=False)
    starts = range(0, len(cells), _SLICE)
    # With millions of names this is twice as fast as a Categorical. A collision means a new seed.
    for seed in count():
        hashes = np.empty(len(cells), np.int64)
        for start in starts:
            part = cells.slice(start, _SLICE).hash(seed)
            hashes[start : start + _SLICE] = part.to_numpy().view(np.int64)
        firsts, numbers = number_by_hashing(hashes)
        del hashes
        distinct = cells.gather(firsts)
        if all(
            distinct.gather(numbers[start : start + _SLICE].view(np.uint32)).equals(
                cells.slice(start, _SLICE)
            )
            for start in starts
        ):
            break
    text = pl.col("text")
    key = pl.struct(stem=text.str.strip_chars_end(_DIGITS), size=text.str.len_bytes(), text=text)
    order = distinct.to_frame().select(key.arg_sort()).to_series()
    return distinct.gather(order).to_numpy(), ranks(order.to_numpy())[numbers]


def merge_spellings(labels: NDArray[Any], ends: Nodes) -> tuple[NDArray[Any], Nodes]:
    """Make one node of names that differ only in how an accent or a space is encoded."""
    if not are_texts(labels) or (normal := _spellings(labels.tolist())) is None:
        return labels, ends
    counts = Counter(normal)
    merged = [n if counts[n] > 1 else label for n, label in zip(normal, labels, strict=True)]
    return relabelled(merged, ends)


def whole_number(text: str) -> int | None:
    """The integer that a text spells, also in the forms 7.0 and 1e+05."""
    if _NUMERAL.fullmatch(text):
        return int(text)
    return int(float(text)) if _WHOLE_FLOAT.fullmatch(text) and float(text).is_integer() else None


def merge_numerals(labels: NDArray[Any], pairs: Nodes) -> tuple[NDArray[Any], Nodes]:
    """Integers, if all labels spell one and no column has two spellings of the same."""
    if not are_texts(labels) or any(whole_number(text) is None for text in labels):
        return labels, pairs
    integers, merged = relabelled(list(map(whole_number, labels)), pairs)
    before, after = (
        [np.count_nonzero(np.bincount(ends[side::2])) for side in (0, 1)]
        for ends in (pairs, merged)
    )
    return (integers, merged) if before == after else (labels, pairs)


def relabelled(new: list[Any], ends: Nodes) -> tuple[NDArray[Any], Nodes]:
    """Give each node a new label, and make one node of those that get the same."""
    number = {label: index for index, label in enumerate(dict.fromkeys(new))}
    return in_order(label_array(number), np.array([number[label] for label in new], np.int32)[ends])


def normal_spelling(text: str) -> str:
    """One spelling for the ways in which an accent or a space can be encoded."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def _spellings(texts: list[str]) -> list[str] | None:
    """The normal form of each text, if two have the same."""
    if all(map(str.isascii, texts)):
        return None
    normal = list(map(normal_spelling, texts))
    return normal if len(set(normal)) < len(normal) else None


def spell_labels(labels: NDArray[Any], reserved: str = "") -> tuple[list[str], set[str]]:
    """Labels as a file holds them, and the marks that tell a reader how to get them back.

    Control characters, outer spaces and matches of `reserved` are written as `&#code;`.
    """
    texts = list(map(str, labels.tolist()))
    if labels.dtype != object:
        return texts, set()
    if len(set(texts)) < len(texts):
        raise InputError("two nodes have labels that read the same as text, such as 7 and '7'")
    marks = set()
    # A reader takes numerals and 7.0 for integers, and one word among numerals for a title.
    words = sum(not text.removeprefix("-").isdigit() for text in texts)
    mistakable = words < min(len(texts), 3) or any(map(_MISTAKABLE.fullmatch, texts))
    if mistakable and not all(type(label) is int for label in labels):
        marks.add("text")
    unsafe = "|".join(filter(None, [_ESCAPED_EVERYWHERE, r"\A\Z", reserved]))
    if any(map(re.compile(unsafe).search, texts)) or _spellings(texts) is not None:
        marks.add("escaped")
        escape = re.compile(f"&(?=#)|{unsafe}").sub
        texts = [escape(lambda m: f"&#{ord(m[0]) if m[0] else ''};", text) for text in texts]
    return texts, marks


def unescape(text: str) -> str:
    """Undo the escapes of `spell_labels`."""
    return _REFERENCE.sub(lambda match: chr(int(match[1])) if match[1] else "", text)


def storable(text: str) -> str:
    """An attribute's text, with U+FFFD for the characters that XML and UTF-8 cannot hold."""
    return _UNSTORABLE.sub("\ufffd", text)
