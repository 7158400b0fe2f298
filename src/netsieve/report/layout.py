"""Positions in the plane, for nodes and for discs that stand for groups."""

from itertools import chain

import numpy as np
from scipy.sparse import coo_array
from scipy.spatial import KDTree

from netsieve.compiled import Floats, Nodes

STEPS, ROUNDS = 120, 8
# Each step, only so many points push the others away, which keeps its time linear.
MOST_PUSHING = 250
# The springs hold this share of the energy, however dense the network is. Gravity holds the rest.
TENSION = 0.55
# But they get no stiffer than this, in units of gravity, or separate cliques would become points.
STIFFEST = 60


def spread(start: Floats, masses: Floats, pairs: Nodes, pulls: Floats) -> Floats:
    """Let points repel each other by their masses while `pairs` pull, in a disc of radius about 1.

    These are the forces of ForceAtlas2 (Jacomy et al., 2014), with strong gravity.
    """
    n, rng = len(start), np.random.default_rng(0)
    points, masses = start.astype(np.float32), (masses / masses.sum()).astype(np.float32)
    one_way = coo_array((pulls.astype(np.float32), pairs.T), shape=(n, n))
    springs = (one_way + one_way.T).tocsr()
    strengths = springs.sum(axis=1)[:, None]
    for longest in np.geomspace(0.25, 0.004, STEPS, dtype=np.float32):
        pushing = rng.permutation(n)[:MOST_PUSHING]
        others, squares = points[pushing], (points**2).sum(axis=1)
        distances = points @ (-2 * others.T)
        distances += squares[:, None] + np.float32(0.05 / n)
        distances += squares[pushing]
        pushes = np.divide(masses[pushing] / masses[pushing].sum(), distances, out=distances)
        away = points * pushes.sum(axis=1, keepdims=True) - pushes @ others
        stretch = strengths * points - springs @ points
        energy = max(
            float((points * stretch).sum()), TENSION / 2 * strengths.sum() / STIFFEST, 1e-9
        )
        stiffness = TENSION / 2 / energy / masses[:, None]
        move = (away - points - stiffness * stretch) / (2 + stiffness * strengths)
        points += move * longest / np.maximum(np.hypot(*move.T), longest)[:, None]
    return points.astype(np.float64)


def separated(centres: Floats, radii: Floats) -> Floats:
    """Move discs apart where they overlap. A small disc gives way to a large one."""
    centres = centres.copy()
    for _ in range(ROUNDS):
        # Of two discs that are about to touch, the larger has the other within this reach.
        near = KDTree(centres).query_ball_point(centres, 3 * radii)
        one = np.repeat(np.arange(len(near)), list(map(len, near)))
        other = np.fromiter(chain.from_iterable(near), int)
        larger = (radii[one] > radii[other]) | (radii[one] == radii[other]) & (one < other)
        one, other = np.append(one[larger], other[larger]), np.append(other[larger], one[larger])
        reach = radii[one] + radii[other]
        if (np.hypot(*(centres[one] - centres[other]).T) > 0.95 * reach).all():
            break
        yields = radii[other] ** 2 / (radii[one] ** 2 + radii[other] ** 2)
        for _ in range(10):
            # Discs on the same spot part along the diagonal.
            apart = centres[one] - centres[other] + 1e-9 * (one - other)[:, None]
            move = 0.7 * yields * np.maximum(reach / np.hypot(*apart.T) - 1, 0)
            for axis in (0, 1):
                centres[:, axis] += np.bincount(one, move * apart[:, axis], len(radii))
    return centres
