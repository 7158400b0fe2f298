"""The small steps that sampling kernels are made of."""

import numpy as np

from netsieve.compiled import Counts, Floats, Nodes, subroutine


@subroutine
def below(rng: np.random.Generator, count: int) -> int:
    """A uniform integer from 0 to count − 1. Numba's `integers` allocates on every call."""
    return int(rng.random() * count)


@subroutine
def pop_random(rng: np.random.Generator, pool: Nodes, first: int, count: int) -> int:
    """Take a uniform item of `pool[first:first + count]`. The caller then lowers `count`."""
    place = first + below(rng, count)
    item = pool[place]
    pool[place] = pool[first + count - 1]
    pool[first + count - 1] = item
    return item


@subroutine
def first_at_least(ascending: Nodes | Counts | Floats, low: int, high: int, value: float) -> int:
    """The first place from `low` up to `high` that holds `value` or more."""
    while low < high:
        middle = (low + high) >> 1
        smaller = ascending[middle] < value
        low = middle + 1 if smaller else low
        high = high if smaller else middle
    return low


@subroutine
def any_entry(rng: np.random.Generator, ladder: Floats, first: int, stop: int) -> int:
    """One of the entries from `first` up to `stop`, by the weights of `Routes.ladder` if any."""
    if not len(ladder):
        return first + below(rng, stop - first)
    height = ladder[first] + rng.random() * (ladder[stop] - ladder[first])
    return first_at_least(ladder, first + 1, stop, height) - 1


@subroutine
def common_neighbours(indptr: Counts, indices: Nodes, u: int, v: int, found: Nodes) -> int:
    """Put the neighbours that u and v share into `found`, and count them."""
    if indptr[u + 1] - indptr[u] > indptr[v + 1] - indptr[v]:
        u, v = v, u
    i, j, count = indptr[u], indptr[v], 0
    lopsided = indptr[v + 1] - j > 16 * (indptr[u + 1] - i)
    while i < indptr[u + 1]:
        if lopsided:
            j = first_at_least(indices, j, indptr[v + 1], indices[i])
        if j == indptr[v + 1]:
            break
        ours, theirs = indices[i], indices[j]
        found[count] = ours
        count += ours == theirs
        i += ours <= theirs
        j += ours >= theirs
    return count
