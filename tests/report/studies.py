"""Studies with chosen outcomes, built without sampling or searching."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from netsieve.groups.result import Group, Groups, Pair
from netsieve.network import Interactions, Network
from netsieve.studies.facts import WHOLE, Draw, Measurement, PackedGroups, Settings
from netsieve.studies.result import Study
from netsieve.studies.summary import PROPERTIES

HOSTILE = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "$x$",
    r"$\frac{$",
    "東京大学",
    "שלום",
    "_two  spaces",
    "&amp; {{ 7 * 7 }}",
    "long" * 60,
]
TRUTH = dict.fromkeys([*PROPERTIES, "xmin", "theta"], 0.5) | {"degree_ks": 0.0, "mean_degree": 5.0}


def pairs_with(taus):
    """Pairs on blocks of ten nodes, one after another, with these τ in tenths."""
    blocks = [np.arange(10 * i, 10 * i + 10) for i in range(len(taus))]
    return [
        (block[: 5 + (round(10 * tau) + 1) // 2], block[5 - round(10 * tau) // 2 :])
        for block, tau in zip(blocks, taus, strict=True)
    ]


def groups_of(pairs, labels, threshold=10.0):
    def group(s, t):
        fields = (np.int32(s), np.int32(t), len(np.intersect1d(s, t)), 99.0, 20, 2, labels)
        return Group(*fields, Pair(*fields), threshold, len(labels), 20)

    found = tuple(group(s, t) for s, t in pairs)
    return Groups(found, "calibrated", "random", 1, "random graphs do as well", ())


def cliques(labels=range(40)):
    """A clique on each block of ten nodes, and a hub."""
    n = len(labels)
    links = [pair for i in range(0, n, 10) for pair in combinations(range(i, i + 10), 2)]
    links += [(0, node) for node in range(10, n, 3)]
    return Network(labels, Interactions(np.int32(links).ravel()))


def study_of(original, samples, *, network=None, degrees=None, fractions=(0.15,), **settings):
    """A study from the τ of the original's groups, and of those of each sampler's samples.

    `degrees` gives some samplers' mean degrees. All else equals the original's.
    """
    network = network or cliques()
    nodes = np.arange(network.n_nodes, dtype=np.int32)
    threshold = 10.0 if settings.get("null", "random") else None

    def measurement(draw, taus, **own):
        pairs = taus if any(isinstance(tau, tuple) for tau in taus) else pairs_with(taus)
        packed = PackedGroups.pack(groups_of(pairs, network.labels, threshold), nodes)
        properties = TRUTH | own if settings.get("properties", True) else {}
        return Measurement(draw, nodes, network.n_links, packed, properties)

    replicates = [
        measurement(
            Draw(sampler, fraction, i),
            taus,
            mean_degree=5 + (degrees[sampler][i] - 5) * 0.15 / fraction if degrees else 5.0,
        )
        for fraction in fractions
        for sampler, cell in samples.items()
        for i, taus in enumerate(cell)
    ]
    whole = measurement(WHOLE, original)
    return Study("made up", network, Settings(1, **settings), whole, tuple(replicates), "0")


def around(tau, count=12):
    """Samples of two groups, whose mean τ is `tau` on average."""
    return [[tau, tau + 0.1 * (-1) ** i] for i in range(count)]


def hostile():
    network = cliques(HOSTILE + [f"node {i}" for i in range(len(HOSTILE), 40)])
    samples = {name: around(0.2 + 0.1 * (i % 6), 4) for i, name in enumerate(HOSTILE)}
    study = study_of([0.6, 0.4], samples, network=network)
    return replace(study, name=HOSTILE[0] + HOSTILE[4] + HOSTILE[-1])


def corners():
    """A study for each corner that the report must read well in."""
    two = {"rnd": around(0.8), "bfs": around(0.3)}
    usual = study_of([0.6, 0.4], two | {"ffs": [[]] * 12})
    ring = np.int32([(i, (i + 1) % 40) for i in range(40)]).ravel()
    return {
        "usual": usual,
        "no group anywhere": study_of([], {"rnd": [[]] * 3}),
        "groups in samples only": study_of([], two),
        "groups in the original only": study_of([1], {"rls": [[]] * 3, "ffs": [[]] * 3}),
        "one sampler": study_of([0.5], {"rnd": around(0.8)}, null=None, max_groups=1),
        "one realization": study_of([0.5, 0], {"rnd": [[1]], "bfs": [[0.2]], "exs": [[0.2]]}),
        "fractions": study_of([0.6, 0.4], two, fractions=(0.05, 0.15, 0.3)),
        "many samplers": study_of([0.5], {f"s{i}": around(0.8, 2) for i in range(14)}),
        "published": study_of([1], two, protocol="published", refine=False, properties=False),
        "no samples": replace(usual, replicates=()),
        "unfinished": replace(usual, replicates=usual.replicates[:13]),
        "control": replace(usual, control=study_of([0.5], two)),
        "empty control": replace(usual, control=study_of([], {})),
        "equal degrees": study_of(
            [], {"rnd": [[]]}, network=Network(range(40), Interactions(ring))
        ),
        "overlaps": study_of([(range(20), range(20)), (range(5), range(5, 10))], two),
        "hostile": hostile(),
    }
