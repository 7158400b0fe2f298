"""Simulated logs of interactions whose order matters, each as pairs of nodes in time order."""

import numpy as np


def log_of_members(joins, stays, n_interactions, rng):
    """Members with lognormal activity join at times from 0 to 1, and stay for a while."""
    activity, steps = rng.lognormal(0, 1.5, len(joins)), 200
    pieces = []
    for now in np.arange(1, steps + 1) / steps:
        weights = activity * ((joins <= now) & (now < joins + stays))
        size = (n_interactions // steps, 2)
        pieces.append(rng.choice(len(joins), size, p=weights / weights.sum()))
    return np.concatenate(pieces)


def steady(rng):
    """A founding group, a steady stream of newcomers, and nobody leaves."""
    return log_of_members(np.append(np.zeros(400), rng.random(600)), np.inf, 20_000, rng)


def turnover(rng):
    """Members come and go at the same rate."""
    return log_of_members(rng.uniform(-1, 1, 3000), rng.exponential(0.2, 3000), 20_000, rng)


def slowing(rng):
    """Joining is fastest at the launch."""
    return log_of_members(rng.random(1500) ** 2, rng.exponential(0.5, 1500), 20_000, rng)


def quickening(rng):
    """Joining speeds up."""
    joins = np.append(np.zeros(100), rng.random(1400) ** (2 / 3))
    return log_of_members(joins, np.inf, 20_000, rng)


def waves(rng):
    """Newcomers arrive in thirty cohorts of uneven size."""
    cohorts = rng.choice(rng.random(30), 1000, p=rng.dirichlet(np.ones(30)))
    return log_of_members(np.append(np.zeros(300), cohorts), np.inf, 20_000, rng)


def conversations(rng):
    """Nobody joins or leaves, but a pair's interactions come in runs."""
    pairs = log_of_members(np.zeros(1500), np.inf, 5000, rng)
    return np.repeat(pairs, rng.geometric(0.25, len(pairs)), axis=0)


DRIFTS = (steady, turnover, slowing, quickening, waves, conversations)
