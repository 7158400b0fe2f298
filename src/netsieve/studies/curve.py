"""How much of the original a sample of each size can show, and the least size that is enough."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from netsieve.compiled import Flags
from netsieve.results import Row
from netsieve.studies.compare import Mean
from netsieve.studies.distortions import CLOSE
from netsieve.studies.facts import Cells, Ladder
from netsieve.studies.packed import PackedGroups

GOALS = {"groups": "detectable", "links": "detectable_links"}
LEVELS = (0.5, 0.8)


def detectable_columns(seen: Sequence[Flags], groups: PackedGroups) -> Row:
    """The mean share of the real groups that samples can show, and of those groups' links."""
    weights = (groups.real, groups.real * groups.records["links_removed"])
    row: Row = {}
    for column, weight in zip(GOALS.values(), weights, strict=True):
        shares = [weight[flags].sum() / weight.sum() for flags in seen] if weight.any() else []
        row |= Mean.of_shares(shares).columns(column)
    return row


def curve_rows(
    samplers: Iterable[str], cells: Cells, ladders: Iterable[Ladder], groups: PackedGroups
) -> list[Row]:
    """A row for each sampler and size: from its replicates if it has any, or else its ladders."""
    if not groups.real.any():
        return []
    samples: dict[tuple[str, float], list[tuple[int, Flags]]] = {}
    for climb, fractions, sizes, seen in ladders:
        for fraction, n_nodes, flags in zip(fractions.tolist(), sizes.tolist(), seen, strict=True):
            samples.setdefault((climb.sampler, fraction), []).append((n_nodes, flags))
    for key, cell in cells.items():
        samples[key] = [(len(one.nodes), one.matching.seen) for one in cell if one.matching]
    return [
        {"sampler": sampler, "fraction": fraction, "samples": len(drawn)}
        | {"nodes": Mean.of(n_nodes for n_nodes, _ in drawn).value}
        | detectable_columns([flags for _, flags in drawn], groups)
        for sampler in samplers
        for (name, fraction), drawn in sorted(samples.items())
        if name == sampler
    ]


def enough_rows(
    samplers: Iterable[str],
    curve: Sequence[Row],
    distortions: Sequence[Row],
    nodes: Mapping[tuple[str, float], float],
) -> list[Row]:
    """For each sampler and goal, the least size that reaches it. `nodes` gives each size's."""
    errors: dict[tuple[str, str], dict[float, float]] = {}
    for row in distortions:
        if row["relative_error"] is not None:
            by_fraction = errors.setdefault((row["sampler"], row["property"]), {})
            by_fraction[row["fraction"]] = row["relative_error"]
    rows = []
    for sampler in samplers:
        own = [row for row in curve if row["sampler"] == sampler]
        goals = [
            (goal, level, {row["fraction"]: level - row[column] for row in own})
            for goal, column in GOALS.items()
            for level in LEVELS
            if own and own[0][column] is not None
        ]
        goals += [
            (goal, CLOSE, {fraction: error - CLOSE for fraction, error in by_fraction.items()})
            for (name, goal), by_fraction in errors.items()
            if name == sampler
        ]
        for goal, level, shortfalls in goals:
            tried = sorted(shortfalls)
            least = least_size(tried, [shortfalls[fraction] for fraction in tried])
            sizes = [nodes[sampler, fraction] for fraction in tried]
            rows.append(
                {"sampler": sampler, "goal": goal, "level": level, "fraction": least}
                | {"nodes": least and round(float(np.interp(least, tried, sizes)))}
                | {"smallest_tried": tried[0], "largest_tried": tried[-1]}
            )
    return rows


def least_size(sizes: Sequence[float], shortfalls: Sequence[float]) -> float | None:
    """The size from which on the shortfall stays at 0 or below, between the ascending sizes tried.

    >>> least_size([0.1, 0.2, 0.4], [0.3, 0.1, -0.3]), least_size([0.1, 0.2], [-0.1, 0.1])
    (0.25, None)
    """
    short = [place for place, shortfall in enumerate(shortfalls) if shortfall > 0]
    if not short:
        return sizes[0]
    last = short[-1]
    if last == len(sizes) - 1:
        return None
    part = shortfalls[last] / (shortfalls[last] - shortfalls[last + 1])
    return sizes[last] + part * (sizes[last + 1] - sizes[last])
