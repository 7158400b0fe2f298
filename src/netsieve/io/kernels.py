"""The kernel that scans integers, apart so that Numba is loaded only when it is needed."""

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
