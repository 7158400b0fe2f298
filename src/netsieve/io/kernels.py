"""Kernels that scan and number integers. Numba is loaded only when one is needed."""

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Counts, Nodes, kernel

COMMENT = -1


@kernel
def scan(text: NDArray[np.uint8], separator: int, values: Counts, sizes: Nodes) -> tuple[int, int]:
    """`text` ends in a line feed, which stops every inner loop."""
    one = np.uint64(1)  # Unsigned places spare a test for negative indices.
    at, count, line = np.uint64(0), np.uint64(0), np.uint64(0)
    size, separators = 0, 0
    while at < len(text):
        char = np.int64(text[at])
        at += one
        if 48 <= char <= 57:
            value, digits, zero_first = char - 48, 1, char == 48
            char = np.int64(text[at])
            while 48 <= char <= 57:
                value = value * 10 + char - 48
                digits += 1
                at += one
                char = np.int64(text[at])
            at += one
            if digits > 18 or (zero_first and digits > 1):
                return -1, 0
            if separator != 32 and separators != size:
                return -1, 0
            values[count] = value
            count += one
            size += 1
        if char == separator:
            separators += 1
        elif char == 10:
            sizes[line] = size
            line += one
            size, separators = 0, 0
        elif (char == 35 or char == 37) and size == 0 and text[at] <= 32:  # "# " or "% "
            while text[at] != 10:
                at += one
            size = COMMENT
        elif char != 32 and char != 13 and char != 9:
            return -1, 0
    return int(np.int64(count)), int(np.int64(line))


def number_by_hashing(values: Counts) -> tuple[Counts, Nodes]:
    """Where each distinct value is first seen, and each value's number in that order."""
    firsts, numbers = np.empty(len(values), np.int64), np.empty(len(values), np.int32)
    done, seen, bits = 0, 0, 12
    while done < len(values):
        table = np.zeros((1 << bits, 2), np.int64)
        done, seen = _fill_table(values, done, firsts, seen, numbers, table, bits)
        bits += 2
    return firsts[:seen], numbers


@kernel
def _fill_table(
    values: Counts, done: int, firsts: Counts, seen: int, numbers: Nodes, table: Counts, bits: int
) -> tuple[int, int]:
    """Go on numbering until the table, of values and their numbers from 1, is half full."""
    # The values seen before go in first, as steps below zero.
    for step in range(-seen, len(values) - done):
        value = values[firsts[-step - 1] if step < 0 else done]
        slot = ((value * -7046029254386353131) >> (64 - bits)) & (len(table) - 1)
        while table[slot, 1] and table[slot, 0] != value:
            slot = (slot + 1) & (len(table) - 1)
        if step < 0:
            table[slot, 0], table[slot, 1] = value, -step
            continue
        if not table[slot, 1]:
            firsts[seen] = done
            seen += 1
            table[slot, 0], table[slot, 1] = value, seen
        numbers[done] = table[slot, 1] - 1
        done += 1
        if 2 * seen > len(table):
            break
    return done, seen
