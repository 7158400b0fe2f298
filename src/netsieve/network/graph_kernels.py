"""The kernels behind `Graph`. They stand apart so that Numba is loaded only when one is needed."""

import numpy as np

from netsieve.compiled import Counts, Nodes, kernel, prefetch


@kernel
def arc_keys(ends: Nodes) -> Counts:
    """Each pair in both directions, without loops, as source · 2³² + target."""
    keys = np.empty(len(ends), np.int64)
    size = 0
    for i in range(0, len(ends), 2):
        u, v = np.int64(ends[i]), np.int64(ends[i + 1])
        keys[size], keys[size + 1] = u << 32 | v, v << 32 | u
        size += 2 * (u != v)
    return keys[:size]


@kernel
def rows_of_keys(n_nodes: int, sorted_keys: Counts) -> tuple[Counts, Nodes]:
    indptr, indices = np.zeros(n_nodes + 1, np.int64), np.empty(len(sorted_keys), np.int32)
    size, previous = 0, -1
    for key in sorted_keys:
        indices[size] = key & 0xFFFFFFFF
        size += key != previous
        indptr[(key >> 32) + 1] = size
        previous = key
    for node in range(n_nodes):
        indptr[node + 1] = max(indptr[node + 1], indptr[node])
    return indptr, indices[:size]


@kernel
def components(indptr: Counts, indices: Nodes) -> Nodes:
    n_nodes = len(indptr) - 1
    component = np.full(n_nodes, -1, np.int32)
    stack = np.empty(n_nodes, np.int32)
    count = 0
    for root in range(n_nodes):
        if component[root] >= 0:
            continue
        component[root] = count
        stack[0] = root
        depth = 1
        while depth:
            depth -= 1
            node = stack[depth]
            for i in range(indptr[node], indptr[node + 1]):
                if component[indices[i]] < 0:
                    component[indices[i]] = count
                    stack[depth] = indices[i]
                    depth += 1
        count += 1
    return component


@kernel
def induced(indptr: Counts, indices: Nodes, nodes: Nodes) -> tuple[Counts, Nodes]:
    # One bit a node stays in the cache, where the new numbers of a large graph do not.
    inside = np.zeros(len(indptr) // 8 + 1, np.uint8)
    new_number = np.empty(len(indptr) - 1, np.int32)
    most = 0
    for i in range(len(nodes)):
        inside[nodes[i] >> 3] |= 1 << (nodes[i] & 7)
        new_number[nodes[i]] = i
        most += indptr[nodes[i] + 1] - indptr[nodes[i]]
    new_indptr = np.zeros(len(nodes) + 1, np.int64)
    new_indices = np.empty(most + 1, np.int32)
    kept = 0
    for i in range(len(nodes)):
        prefetch(indices, indptr[nodes[min(i + 8, len(nodes) - 1)]])
        for j in range(indptr[nodes[i]], indptr[nodes[i] + 1]):
            other = new_indices[kept] = indices[j]
            kept += inside[other >> 3] >> (other & 7) & 1
        new_indptr[i + 1] = kept
    for j in range(kept):
        new_indices[j] = new_number[new_indices[j]]
    return new_indptr, new_indices[:kept]
