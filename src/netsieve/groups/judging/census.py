"""Count the links between the sets into which a pair divides its part of an arena.

Set 4·kind + role holds the nodes of that kind and role. Role 0 is the rest of the part.
"""

import numpy as np

from netsieve.compiled import Floats, Nodes, subroutine
from netsieve.groups.arena import Ties
from netsieve.groups.pairs import covers

# A census has one table of each, with a row and a column for each set. It counts ordered pairs.
LINKS, HEFT, TWINS = range(3)


@subroutine
def count_from(ties: Ties, nodes: Nodes, set_of: Nodes, census: Floats) -> None:
    """Count the links of some nodes, their heft and their twins."""
    indptr, indices, heft, twin = ties.indptr, ties.indices, ties.heft, ties.twin
    census.fill(0)
    for node in nodes:
        row = np.uint32(set_of[node])
        for i in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            column = np.uint32(set_of[np.uint32(indices[i])])
            census[LINKS, row, column] += 1
            if len(heft):
                census[HEFT, row, column] += heft[i]
        other = twin[node]
        if other >= 0 and indptr[node + 1] > indptr[node] and indptr[other + 1] > indptr[other]:
            census[TWINS, row, set_of[other]] += 1


@subroutine
def count_the_rest(whole: Floats, census: Floats) -> None:
    """Complete a census of the members, given that of the whole part when no node had a role."""
    n_sets = census.shape[1]
    for table in range(len(census)):
        for rest in range(0, n_sets, 4):
            for other in range(n_sets):
                if other & 3:
                    census[table, rest, other] = census[table, other, rest]
            for other in range(0, n_sets, 4):
                left = whole[table, rest, other]
                for roles in range(1, 16):
                    left -= census[table, rest + (roles >> 2), other + (roles & 3)]
                census[table, rest, other] = left


@subroutine
def returned_share(ties: Ties, members: Nodes, set_of: Nodes) -> float:
    """The share of the arcs among a pair's members whose reverse it covers too."""
    indptr, indices, twin = ties.indptr, ties.indices, ties.twin
    arcs = returned = 0
    for node in members:
        for i in range(indptr[node], indptr[node + 1]):
            other = indices[i]
            if set_of[other] & 3:
                arcs += 1
                if ties.two_way[i] and min(twin[node], twin[other]) >= 0:
                    returned += covers(set_of[twin[node]] & 3, set_of[twin[other]] & 3)
    return returned / max(arcs, 1)
