"""What a study found out about groups, in plain words. A claim of a shift needs an interval."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from netsieve.growth.result import CAVEATS, GrowthFit, describe_regime
from netsieve.report.wording import (
    bounds,
    code,
    counted,
    direction,
    estimate,
    listed,
    number,
    percent,
    samplers,
    size,
)
from netsieve.results import Row
from netsieve.sampling import DEFAULT_FRACTION
from netsieve.studies.compare import contrast
from netsieve.studies.facts import ORIGINAL
from netsieve.studies.format1 import RETURN_RATE
from netsieve.studies.result import Study
from netsieve.studies.summary import group_measures, mean_of
from netsieve.tails import TailFit

PLURALS = {
    "community": "communities",
    "core-periphery": "cores with a periphery",
    "mixture": "mixtures",
    "module": "modules",
    "hub and spokes": "hubs with spokes",
}
SINGULARS = {"core-periphery": "core with a periphery", "hub and spokes": "hub with spokes"}
NULLS = {
    "random": "random graphs of the same size",
    "degrees": "random graphs with the same degrees",
    "growth": "graphs of the fitted edge-growth model",
}
MOST_POINTS = 8
SLIGHT_SHIFT = 0.05


class Finding(NamedTuple):
    """A conclusion, the sentences behind it, and a list of particulars."""

    topic: str
    title: str
    text: str
    points: Sequence[str] = ()


def main_fraction(study: Study) -> float | None:
    """The fraction that the findings speak of: with most samplers, and then nearest to 15%."""
    count = Counter(fraction for _, fraction in study.cells)
    return min(study.fractions, key=lambda f: (-count[f], abs(f - DEFAULT_FRACTION)), default=None)


def sampler_rows(study: Study, fraction: float | None) -> list[Row]:
    """The summary of each sampler at one fraction."""
    return [row for row in study.summary.where(fraction=fraction) if row["sampler"] != ORIGINAL]


def has_groups(row: Row) -> bool:
    """Whether at least half of the samples hold a group. The odd one is no guide to a sampler."""
    return row["no_group"] <= 0.5


def tau_gaps(study: Study, sampler: str, fraction: float) -> list[float]:
    """Each sample's mean τ less the original's, where both are defined."""
    truth = study.summary[0]["original_tau"]
    taus = (group_measures(one)["tau"] for one in study.cells.get((sampler, fraction), ()))
    return [tau - truth for tau in taus if tau is not None and truth is not None]


def structure(study: Study) -> Finding:
    """What kind of structure the original has."""
    groups, original, null = study.groups, study.summary[0], study.settings.null
    if not groups:
        text = f"The search stopped because {groups.stopped}. With no group, τ is undefined."
        return Finding("Structure", "No group stands out in this network", text + _degrees(study))
    kinds = Counter(group.kind for group in groups).most_common()
    first, count = kinds[0]
    if len(groups) == 1:
        title = f"The one group is a {SINGULARS.get(first, first)}"
    elif 3 * count >= 2 * len(groups):
        title = f"The groups are {'all' if len(kinds) == 1 else 'mostly'} {PLURALS[first]}"
    else:
        common = [PLURALS[kind] for kind, n in kinds if 5 * n >= count]
        title = f"The groups are {listed(common if common[1:] else [*common, 'others'])}"
    tally = listed(
        f"{n:,} {PLURALS[kind] if n > 1 else SINGULARS.get(kind, kind)}" for kind, n in kinds
    )
    held = sum(group.links_removed for group in groups) / study.network.n_links
    tested = f"{'' if groups[1:] else 's'} {NULLS[null]}" if null else ""
    text = (
        f"The search found {counted(len(groups), 'group')}"
        + (f" that beat{tested}" if null else ", with no test against chance")
        + (f": {tally}. " if kinds[1:] else ". ")
        + f"{'They hold' if groups[1:] else 'It holds'} {percent(held)} of the links. "
        f"Mean τ is {number(original['tau'])}, where 1 is a community, whose nodes link to each "
        "other, and 0 is a module, whose nodes link to the same outsiders."
    )
    if len(groups) == study.settings.max_groups:
        text += " The search stopped at the number asked for, so there may be more."
    return Finding("Structure", title, text + _degrees(study))


def verdicts(study: Study) -> Finding | None:
    """Which of the original's groups are real."""
    total = len(study.groups)
    if not total or not study.replicates:
        return None
    tally = Counter(row["verdict"] for row in study.verdicts)
    if study.format > 1:
        title = f"{tally['real']:,} of the {counted(total, 'group')} passed the test"
        return Finding("Groups", title, "A group is real if chance could not give its evidence.")
    real, rate = tally["real"], percent(RETURN_RATE)
    if not real and not tally["fragile"] and study.settings.null:
        title = "These samples cannot tell which groups are real"
    elif not real:
        title = "No group is shown to be real"
    elif real == total:
        few = {1: "The one group is", 2: "Both groups are"}
        title = f"{few.get(total, f'All {total:,} groups are')} real"
    else:
        title = f"{real:,} of the {total:,} groups {'are' if real > 1 else 'is'} shown to be real"
    text = (
        "A group counts as real if it passed the test against chance and, under some sampler, "
        f"comes back in significantly more than {rate} of the samples that hold enough of it."
    )
    if study.settings.null is None:
        text += " This study made no such test, so none can count as real."
    ranks = (str(row["group"]) for row in study.verdicts if row["verdict"] == "real")
    meanings = {
        "real": f"group{'s' * (real > 1)} {listed(ranks, most=10)}",
        "fragile": "sampled often enough to tell, but seldom found again",
        "undecided": "not settled yet; more or larger samples may do it",
        "unseen": "no sample held enough of the group to tell",
    }
    if study.settings.null is None:
        meanings["undecided"] = "sampled, but not tested against chance"
    points = [f"{tally[name]:,} {name}: {why}." for name, why in meanings.items() if tally[name]]
    if real == total:
        weakest = min(study.verdicts, key=lambda row: row["rate_low"])
        points = [
            f"{'Even the least certain' if total > 1 else 'It'} comes back in "
            f"{estimate(weakest, 'rate')} of those by {code(weakest['sampler'])}."
        ]
    if overlapping := {row["group"] for row in study.overlaps}:
        nested = {row["group"] for row in study.overlaps.where(relation="nested")}
        points.append(
            f"Overlaps: for {counted(len(overlapping), 'group')}, at least half of the nodes are "
            f"also in one other group{f'; for {len(nested):,}, all are' if nested else ''}."
        )
    return Finding("Verdicts", title, text, points)


def shifts(study: Study, fraction: float) -> Finding:
    """What sampling does to the kind of the groups."""
    rows = sampler_rows(study, fraction)
    if not study.groups:
        return _groups_from_nothing(rows, fraction)
    kept = [row for row in rows if has_groups(row)]
    ways = {way: _going(kept, way) for way in (1, -1, 0, None)}
    up, down = ways[1], ways[-1]
    if up and down:
        title = (
            f"Groups look {_how(up)} like communities under {some_of(up, rows)}, "
            f"and {_how(down)} under {some_of(down, rows)}"
        )
    elif up or down:
        title = (
            f"Sampling by {some_of(up or down, rows)} makes groups look "
            f"{_how(up or down)} like communities"
        )
    elif ways[0]:
        title = "The samples show no clear shift in the kind of groups"
    elif kept:
        title = "Too few samples to tell how groups shift"
    else:
        title = "The samples seldom or never hold a group"
    leads = {1: "Up", -1: "Down", 0: "No clear shift", None: "Too few samples for an interval"}
    points = [f"{leads[way]}: {_each(group, 'tau_shift')}." for way, group in ways.items() if group]
    if doubtful := [
        row
        for row in up + down
        if direction(row, "located_tau_shift") != direction(row, "tau_shift")
    ]:
        points.append(
            f"Under {samplers(doubtful)} the shift rests on how shapes are read: the pairs that "
            "first located the groups do not confirm it."
        )
    if barren := [row for row in rows if row["no_group"] == 1]:
        points.append(
            f"No sample by {samplers(barren, word='or')} holds a group, so τ is undefined."
        )
    if patchy := sorted((r for r in rows if 0 < r["no_group"] < 1), key=lambda r: -r["no_group"]):
        shares = listed(f"{_holding(row)} {code(row['sampler'])} samples" for row in patchy)
        points.append(f"Groups, and so τ, appear in only {shares}.")
    if made := [row for row in kept if bounds(row, "made") and row["made_low"] > 0]:
        made.sort(key=lambda row: -row["made"])
        points.append(
            f"Groups made by sampling, which match none of the original's: {_each(made, 'made')}."
        )
    searches = len(study.searches)
    text = (
        f"How mean τ moves from the original's {number(study.summary[0]['original_tau'])}"
        + (f", the mean of {searches} searches," if searches > 1 else "")
        + f" in samples of {size(fraction)}, with 95% intervals:"
    )
    return Finding("Sampling and groups", title, text if kept else "", points)


def control(study: Study, fraction: float) -> Finding | None:
    """How much of each shift also appears on a rewiring, which keeps nothing but the degrees."""
    twin = study.control
    if twin is None:
        return None
    text = (
        "The same study ran on a rewiring, which keeps each node's degree and nothing else. It has "
        f"{counted(len(twin.groups), 'group')}, against the network's {len(study.groups):,}."
    )
    rows = sampler_rows(twin, fraction)
    if not rows:
        return Finding("Control", "The control has no samples yet", text)
    productive = [row for row in rows if has_groups(row)]
    if not productive:
        most = max(rows, key=lambda row: 1 - row["no_group"])
        text += (
            f" At {size(fraction)}, no sampler finds groups in more than {_holding(most)} samples."
            if most["no_group"] < 1
            else f" None of its samples of {size(fraction)} holds a group."
        )
        return Finding("Control", "With the structure removed, samples seldom hold groups", text)
    own = {row["sampler"]: row for row in sampler_rows(study, fraction)}
    points = [_beside_control(study, twin, own.get(row["sampler"]), row) for row in productive]
    shifting = [row for row in productive if direction(row, "tau_shift")]
    title = (
        f"With the structure removed, sampling by {some_of(shifting or productive, rows)} "
        f"still {'shifts τ' if shifting else 'finds groups'}"
    )
    return Finding("Control", title, text, first_points(points))


def caveats(study: Study) -> Iterator[str]:
    """What limits the findings."""
    counts = [len(cell) for cell in study.cells.values()]
    if not counts:
        yield "This study is unfinished: it has measured the original, but no sample yet."
    elif min(counts) < max(counts) or len(counts) < len(study.samplers) * len(study.fractions):
        yield "The samplers have unequal numbers of samples, as in an unfinished study."
    if counts and min(counts) == 1:
        yield "One sample gives no interval, and no claim rests on it. Ask for more realizations."
    elif counts and min(counts) < 10:
        yield f"With as few as {min(counts)} samples a sampler, intervals are rough."
    if study.settings.protocol == "published":
        yield (
            "The published protocol searches weakly, and its test lets more than 1% of chance "
            "groups through. The calibrated protocol is the better guide to what is real."
        )
    if study.network.ignored_by_graph:
        yield f"Groups are found without the links' {listed(study.network.ignored_by_graph)}."


def first_points(points: Sequence[str]) -> list[str]:
    """No more points than people read."""
    if len(points) <= MOST_POINTS + 1:
        return list(points)
    return [*points[:MOST_POINTS], f"The tables below hold {len(points) - MOST_POINTS} more."]


def fit_notes(tail: TailFit, growth: GrowthFit | None) -> Iterator[str]:
    """What the fits to the original's degrees say."""
    yield (
        f"A power law fitted to the {tail.n_tail:,} nodes of degree {tail.xmin:,} or more has the "
        f"exponent γ = {number(tail.gamma)}, with a standard error of "
        f"{number(tail.standard_error)}. Whether it fits them well is not tested here."
    )
    if growth is not None:
        low, high = growth.alpha_interval or (None, None)
        alpha = estimate({"α": growth.alpha, "α_low": low, "α_high": high}, "α")
        yield (
            f"The edge-growth model gives α = {alpha} and θ = {number(growth.theta)}. "
            f"{describe_regime(*growth.parameters, growth.alpha_interval)} "
            + CAVEATS[growth.describes]
        )


def some_of(rows: Sequence[Row], among: Sequence[object]) -> str:
    """Samplers by name, or by number where a title has no room for their names."""
    if len(rows) <= 4:
        return samplers(rows, word="or")
    return f"{len(rows) if len(rows) < len(among) else 'any'} of the {len(among)} samplers"


def _degrees(study: Study) -> str:
    degrees = study.network.degrees
    return f" The median degree is {np.median(degrees):,g} and the largest is {degrees.max():,}."


def _going(rows: list[Row], way: int | None) -> list[Row]:
    going = (row for row in rows if direction(row, "tau_shift") == way)
    return sorted(going, key=lambda row: -abs(row["tau_shift"]))


def _how(rows: list[Row]) -> str:
    largest = max((row["tau_shift"] for row in rows), key=abs)
    return "slightly " * (abs(largest) < SLIGHT_SHIFT) + ("more" if largest > 0 else "less")


def _each(rows: list[Row], name: str) -> str:
    return listed(f"{code(row['sampler'])} {estimate(row, name)}" for row in rows)


def _holding(row: Row) -> str:
    holding = round(row["samples"] * (1 - row["no_group"]))
    return f"{holding} of {row['samples']}"


def _groups_from_nothing(rows: list[Row], fraction: float) -> Finding:
    finding = sorted((row for row in rows if row["groups"]), key=lambda row: -row["groups"])
    if often := [row for row in finding if has_groups(row) and row["samples"] > 1]:
        title = f"Sampling by {some_of(often, rows)} yields groups that the network lacks"
    else:
        title = "Some samples hold groups" if finding else "The samples hold no groups either"
    points = [
        f"{code(row['sampler'])}: groups in {_holding(row)} samples, with mean τ "
        f"{number(row['tau'])}."
        for row in finding
    ]
    text = (
        f"The original has no group, so any group in a sample of {size(fraction)} comes from the "
        "sampling or from chance."
    )
    return Finding("Sampling and groups", title, text, first_points(points))


def _beside_control(study: Study, twin: Study, own: Row | None, row: Row) -> str:
    point = f"{code(row['sampler'])} finds {number(row['groups'])} groups a sample there"
    if own:
        point += f", against {number(own['groups'])} in the network"
    if row["tau_shift"] is None:
        return f"{point}. Their mean τ is {number(row['tau'])}."
    point += f". It shifts τ there by {estimate(row, 'tau_shift')}"
    way = direction(own, "tau_shift") if own and has_groups(own) else None
    if not own or not way or direction(row, "tau_shift") is None:
        return f"{point}."
    key = (row["sampler"], row["fraction"])
    after, after_twin = (mean_of(one.cells[key], "tau") for one in (study, twin))
    before, before_twin = (mean_of(one.searches, "tau") for one in (study, twin))
    excess = contrast([after, before_twin], [before, after_twin])
    if direction(excess.columns("excess"), "excess") == way:
        reading = "so degrees alone do not account for"
    elif direction(row, "tau_shift") == way:
        reading = "so degrees alone may account for"
    else:
        reading = "which is too uncertain to compare with"
    return f"{point}, {reading} its {number(own['tau_shift'], signed=True)} in the network."
