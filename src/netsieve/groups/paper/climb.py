"""One climb to a local optimum of W, by taking in turn the best S for T and the best T for S.

Each choice is exact, and looks only at the neighbours of the other set.
"""

from typing import NamedTuple

import numpy as np

from netsieve.compiled import Counts, Nodes, subroutine
from netsieve.groups.paper.objective import objective, size_factor

S, T = 0, 1


class Climber(NamedTuple):
    """A climb's working arrays. Those with two rows have one for S and one for T."""

    members: Nodes
    inside: Nodes
    touched: Nodes
    support: Nodes  # 1 + a touched node's neighbours in the other set; 0 for any other node
    chosen: Nodes
    keys: Counts


@subroutine
def new_climber(n_nodes: int) -> Climber:
    shape = (2, n_nodes + 1)
    return Climber(
        np.zeros(shape, np.int32),
        np.zeros(shape, np.int32),
        np.zeros(shape, np.int32),
        np.zeros(shape, np.int32),
        np.zeros(n_nodes + 1, np.int32),
        np.zeros(n_nodes + 1, np.int64),
    )


@subroutine
def climb(
    indptr: Counts,
    indices: Nodes,
    degree: Nodes,
    n: int,
    climber: Climber,
    size: int,
    least_support: int,
    claims: Nodes,
    most_claims: float,
) -> tuple[float, int, int, int]:
    """Climb from T = `climber.chosen[:size]`; return W, s, t and the work done.

    The pair is left in `climber.members`. A node needs `least_support` neighbours in one set to
    join the other: at 2, a climb cannot spread along trees. The climb gives up, with W = 0, on
    reaching nodes that `most_claims` earlier climbs have claimed on average.
    """
    members, inside, touched, support, chosen, keys = climber
    # Each pair of counters is for the side being replaced, then for the other.
    side, n_members, n_other, n_touched, n_other_touched = T, 0, 0, 0, 0
    score, work = 0.0, 0
    while True:
        other = 1 - side
        volume = 0
        for i in range(size):
            node = chosen[i]
            volume += degree[node]
            if not inside[side, node]:
                work += degree[node]
                for j in range(indptr[node], indptr[node] + degree[node]):
                    neighbour = np.uint32(indices[np.uint64(j)])
                    before = support[other, neighbour]
                    touched[other, np.uint64(n_other_touched)] = neighbour
                    n_other_touched += before == 0
                    support[other, neighbour] = max(before, 1) + 1
            inside[side, node] = 2
        for i in range(n_members):
            node = members[side, i]
            if inside[side, node] == 1:
                inside[side, node] = 0
                work += degree[node]
                for j in range(indptr[node], indptr[node] + degree[node]):
                    support[other, np.uint32(indices[np.uint64(j)])] -= 1
        for i in range(size):
            members[side, i] = chosen[i]
            inside[side, chosen[i]] = 1
        work += n_other_touched
        side = other
        n_members, n_other = n_other, size
        n_touched, n_other_touched = n_other_touched, n_touched

        near = touched[side, :n_touched]
        if side == S:
            size, risen = _best_s(
                n, n_other, score, near, support[S], least_support, degree, chosen, keys
            )
        else:
            size, risen = _best_t(n, n_other, volume, near, support[T], least_support, chosen, keys)
        # Very large pairs creep up for many steps that change nothing of note.
        if size == 0 or risen <= score * (1 + min(2e-7 * (size + n_other), 2e-5)):
            break
        score = risen
        claimed = 0
        for i in range(size):
            claimed += claims[chosen[i]]
        if size > 2 and claimed >= most_claims * size:
            score = 0.0
            break

    for row, count in ((side, n_touched), (1 - side, n_other_touched)):
        for i in range(count):
            support[row, np.uint32(touched[row, i])] = 0
    for row, count in ((side, n_members), (1 - side, n_other)):
        for i in range(count):
            inside[row, members[row, i]] = 0
    return (score, n_members, n_other, work) if side == S else (score, n_other, n_members, work)


@subroutine
def _best_s(
    n: int,
    t: int,
    score: float,
    near: Nodes,
    support: Nodes,
    least_support: int,
    degree: Nodes,
    chosen: Nodes,
    keys: Counts,
) -> tuple[int, float]:
    """Put the best S for a fixed T in `chosen`; return its size and W.

    The best S of each size has the largest keys n·k − t·degree. W is then a concave function of
    the size over a convex one, so it has one peak, which a quickselect finds without sorting.
    """
    # A node with a smaller key would lower any W that is as high as the present one.
    least_key = max(int(score * (n - t) / (2 * n)), 1)
    end = 0
    for i in range(len(near)):
        node = np.uint32(near[i])
        key = n * (support[node] - 1) - t * degree[node]
        chosen[np.uint64(end)], keys[np.uint64(end)] = node, key
        end += (key >= least_key) & (support[node] > least_support)

    size = total = 0
    while size < end:
        pivot = keys[(size + end) // 2]
        above = _move_to_front(chosen, keys, size, end, pivot + 1)
        with_above = total
        for i in range(size, above):
            with_above += keys[i]
        if not _raises(n, above, t, with_above, pivot):
            end = above
            continue
        tied = _move_to_front(chosen, keys, above, end, pivot)
        size, total = above, with_above
        while size < tied and _raises(n, size, t, total, pivot):
            size += 1
            total += pivot
        if size < tied:
            break
    return size, size_factor(n, size, t) * total


@subroutine
def _move_to_front(chosen: Nodes, keys: Counts, start: int, end: int, least: int) -> int:
    """Gather the keys of at least `least` at the start of the range; return where they end."""
    for i in range(start, end):
        here, front = np.uint64(i), np.uint64(start)
        node, key = chosen[here], keys[here]
        chosen[here], keys[here] = chosen[front], keys[front]
        chosen[front], keys[front] = node, key
        start += key >= least
    return start


@subroutine
def _raises(n: int, s: int, t: int, total: int, key: int) -> bool:
    return s + 1 < n and size_factor(n, s + 1, t) * (total + key) > size_factor(n, s, t) * total


@subroutine
def _best_t(
    n: int,
    s: int,
    volume: int,
    near: Nodes,
    support: Nodes,
    least_support: int,
    chosen: Nodes,
    tally: Counts,
) -> tuple[int, float]:
    """Put the best T for a fixed S in `chosen`: the nodes with most neighbours in S."""
    for k in range(s + 1):
        tally[k] = 0
    for i in range(len(near)):
        tally[np.uint32(support[np.uint32(near[i])] - 1)] += 1

    best, best_size, cut, taken_at_cut = 0.0, 0, n, 0
    t = links = 0
    for k in range(s, least_support - 1, -1):
        for taken in range(1, min(tally[k], n - 1 - t) + 1):
            t += 1
            links += k
            score = objective(n, s, t, links, volume)
            if score > best:
                best, best_size, cut, taken_at_cut = score, t, k, taken
            elif k * (s + t) < links and objective(n, s, t, links, links) < best:
                # Even with no links leaving the pair, no longer T could win.
                break
        else:
            continue
        break

    size = 0
    for i in range(len(near)):
        k = support[np.uint32(near[i])] - 1
        chosen[np.uint64(size)] = near[i]
        size += (k > cut) | ((k == cut) & (taken_at_cut > 0))
        taken_at_cut -= k == cut
    return best_size, best
