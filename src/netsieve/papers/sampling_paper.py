"""The experiment of Blagus, Šubelj, Weiss and Bajec, and our results beside theirs.

sampling_paper.csv holds the figures of their Tables 2 to 5, from "Sampling promotes community
structure in social and information networks", Physica A 432 (2015).
"""

import csv
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from netsieve.results import Row
from netsieve.studies.facts import ORIGINAL
from netsieve.studies.plan import PAPER_SAMPLERS
from netsieve.studies.result import Study

FRACTION = 0.15
CLOSE_SHARE, CLOSE_TAU = 0.3, 0.1

# Three ways to answer the paper's question, as options of a study.
SEARCHES: dict[str, dict[str, Any]] = {
    "published": {"protocol": "published"},
    "strong": {"refine": False, "null": "random"},
    "calibrated": {},
}


class Experiment(NamedTuple):
    """One network of the paper: the sizes that it gives, and what it does with the network."""

    title: str
    table: int
    n_nodes: int
    n_links: int
    samplers: tuple[str, ...] = PAPER_SAMPLERS
    max_groups: int | None = None


EXPERIMENTS = {
    "collab": Experiment("Collab", 3, 9_877, 25_998),
    "pgp": Experiment("PGP", 3, 10_680, 24_340),
    "p2p": Experiment("P2P", 4, 8_717, 31_525),
    "citation": Experiment("Citation", 4, 27_770, 352_807),
    "notredame": Experiment("NotreDame", 5, 325_729, 1_497_134, ("rnd", "bfs"), 100),
}


@cache
def published() -> dict[tuple[str, str], Row]:
    """The paper's row for each network and sampler."""
    lines = (files("netsieve.papers") / "sampling_paper.csv").read_text().splitlines()
    return {
        (row.pop("network"), row.pop("sampler")): {
            k: float(v) if v else None for k, v in row.items()
        }
        for row in csv.DictReader(lines)
    }


def size_rows(studies: Mapping[str, Study]) -> list[Row]:
    """Table 1. The paper's counts of links include loops and repeats."""
    return [
        {
            "network": name,
            "nodes": study.network.n_nodes,
            "paper_nodes": EXPERIMENTS[name].n_nodes,
            "links": study.network.n_links,
            "paper_links": EXPERIMENTS[name].n_links,
        }
        for name, study in studies.items()
    ]


def group_rows(studies: Mapping[str, Study]) -> list[Row]:
    """Tables 2 to 5, each of our figures followed by the paper's."""
    rows = []
    for name, study in studies.items():
        for ours in study.summary:
            theirs = published().get((name, ours["sampler"]))
            if theirs and (ours["fraction"] == FRACTION or ours["sampler"] == ORIGINAL):
                row = {"network": name} | {key: ours[key] for key in ("sampler", "samples")}
                for key, value in theirs.items():
                    row |= {key: ours[key], f"paper_{key}": value}
                rows.append(row | {"no_group": ours["no_group"], "misses": _misses(ours, theirs)})
    return rows


def shift_rows(studies: Mapping[str, Study]) -> list[Row]:
    """How far each sampler moves mean τ, with intervals that include the original's own spread."""
    rows = []
    for name, study in studies.items():
        for ours in study.summary:
            sampler = ours["sampler"]
            if ours["fraction"] == FRACTION and sampler in EXPERIMENTS[name].samplers:
                with_groups = round(ours["samples"] * (1 - ours["no_group"]))
                before, after = (published()[name, one]["tau"] for one in (ORIGINAL, sampler))
                rows.append(
                    {"network": name, "sampler": sampler, "searches": ours["searches"]}
                    | {"samples_with_groups": with_groups, "paper_shift": after - before}
                    | {
                        key: ours[key]
                        for key in ours
                        if key.startswith("original_") or "_shift" in key
                    }
                )
    return rows


def search_rows(by_search: Mapping[str, Mapping[str, Study]]) -> list[Row]:
    """The paper's shift in mean τ beside those of the `SEARCHES`, if several were done."""
    done = [search for search, studies in by_search.items() if studies]
    endings = ("", "_low", "_high")
    blank = dict.fromkeys(search + ending for search in done for ending in endings)
    rows: dict[tuple[str, str], Row] = {}
    for search in done if done[1:] else ():
        for shift in shift_rows(by_search[search]):
            start = {key: shift[key] for key in ("network", "sampler", "paper_shift")} | blank
            row = rows.setdefault((shift["network"], shift["sampler"]), start)
            row |= {search + ending: shift[f"tau_shift{ending}"] for ending in endings}
    return list(rows.values())


def _misses(ours: Row, theirs: Row) -> str:
    allowed = {key: CLOSE_SHARE * theirs[key] for key in ("groups", "s")} | {"tau": CLOSE_TAU}
    return " ".join(
        key
        for key, gap in allowed.items()
        if ours[key] is None or abs(ours[key] - theirs[key]) > gap
    )
