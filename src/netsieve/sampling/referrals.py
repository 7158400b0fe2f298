"""Respondent-driven sampling: people recruit their contacts with a few coupons each."""

import numpy as np

from netsieve.compiled import Counts, Nodes, kernel
from netsieve.sampling.picked import Picked
from netsieve.sampling.routes import Routes, clocks
from netsieve.sampling.steps import pop_random
from netsieve.sampling.traversals import tree


def recruit(
    routes: Routes,
    size: int,
    rng: np.random.Generator,
    *,
    seeds: int,
    coupons: int,
    p: float,
    keep: str,
) -> Picked:
    """Each respondent in turn gives coupons to neighbours who have not yet taken part.

    A coupon is used with chance p. Seeds are drawn in proportion to degree, since surveys start
    from well-connected people. When every chain has died, one more seed is drawn.
    """
    volunteers = np.argsort(clocks(routes.strengths, rng)).astype(np.int32)
    lists = routes.in_calling_order(rng)
    return tree(_recruit(*lists, volunteers, size, seeds, coupons, p, rng), keep)


@kernel
def _recruit(
    indptr: Counts,
    indices: Nodes,
    shuffled: bool,
    volunteers: Nodes,
    size: int,
    n_seeds: int,
    coupons: int,
    p: float,
    rng: np.random.Generator,
) -> Nodes:
    sampled = np.zeros(len(volunteers), np.bool_)
    reached = np.empty((size, 2), np.int32)
    contacts = np.empty(len(volunteers), np.int32)
    count, turn, asked = 0, 0, 0
    while count < size:
        if count < n_seeds or turn == count:
            reached[count, 0] = reached[count, 1] = seed = volunteers[asked]
            asked += 1
            count += not sampled[seed]
            sampled[seed] = True
            continue
        recruiter, n_contacts = reached[turn, 0], 0
        turn += 1
        for i in range(indptr[recruiter], indptr[recruiter + 1]):
            contacts[n_contacts] = indices[i]
            n_contacts += not sampled[indices[i]]
        for given in range(min(coupons, n_contacts)):
            other = contacts[given]
            if not shuffled:
                other = pop_random(rng, contacts, 0, n_contacts - given)
            if count < size and rng.random() < p:
                sampled[other] = True
                reached[count, 0], reached[count, 1] = other, recruiter
                count += 1
    return reached
