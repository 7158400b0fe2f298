"""Coverage of the growth model's intervals, calibration of its test, and forecast scores.

Run `python -m benchmarks.growth_accuracy [coverage] [calibration] [process] [forecasts] [merged]`.
"""

import sys
from collections import Counter
from functools import partial

import numpy as np

import netsieve as ns
from benchmarks.drifting_logs import DRIFTS
from benchmarks.timing import data_file, report
from netsieve import growth, tails

SETTINGS = [(0.67, 1.0), (0.25, 10.0), (0.85, -0.6), (0.5, 500.0), (0.0, 50.0), (-0.5, 250.0)]
SIMPLE_GRAPHS = [
    "ca-HepTh.txt.gz",
    "pgp.net",
    "p2p-Gnutella06.txt.gz",
    "email-Enron.txt.gz",
    "facebook_combined.txt.gz",
    "wiki-Vote.txt.gz",
    "power.gml.gz",
]
LOGS = {
    "CollegeMsg": ("interactions/CollegeMsg.txt.gz", "source=1,target=2,time=3"),
    "email-Eu-core": ("interactions/email-Eu-core-temporal.txt.gz", "source=1,target=2,time=3"),
    "Workplace": ("interactions/sociopatterns-workplace.dat", "source=2,target=3,time=1"),
}


def grown_ends(alpha, theta, n_interactions, seed):
    return growth.simulate_growth(alpha, theta, n_interactions, rng=seed).interactions.ends


def covers(interval, truth):
    return interval is not None and interval[0] <= truth <= interval[1]


def coverage(networks=500, n=5000):
    for alpha, theta in SETTINGS:
        hits = []
        for seed in range(networks):
            ends = grown_ends(alpha, theta, 2 * n, seed)
            degrees = np.bincount(ends[: 2 * n])
            if len(degrees) == 1:  # With θ near −α one node can take every end, and has no fit.
                continue
            bayes = growth.fit_growth(degrees, method="bayes", draws=1)
            ahead = growth.forecast_nodes(degrees, n, method="model", draws=1000, rng=seed)
            hits.append(
                (
                    covers(growth.fit_growth(degrees).alpha_interval, alpha),
                    covers(bayes.alpha_interval, alpha),
                    covers(ahead.interval, ends.max() + 1 - len(degrees)),
                )
            )
        for name, share in zip(("profile", "credible", "forecast"), np.mean(hits, 0), strict=True):
            label = f"({alpha}, {theta}): coverage of the {name} interval"
            report(label, 100 * share, "%", at_least=92, at_most=98)


def calibration(networks=40):
    p_values = [
        growth.check_growth(
            np.bincount(grown_ends(*setting, 2000, seed)), simulations=19, rng=seed, workers=1
        ).p_value
        for setting in SETTINGS
        if setting[1] > 0
        for seed in range(networks)
    ]
    report("True growth models rejected at 0.05", 100 * np.mean(np.array(p_values) <= 0.05), "%")
    rng = np.random.default_rng(0)
    p_values = [
        tails.fit_tail(rng.zipf(2.3, 2000), bootstrap=99, rng=rng).p_value for _ in range(500)
    ]
    report("True power laws rejected at 0.1", 100 * np.mean(np.array(p_values) <= 0.1), "%")


def process(networks=20):
    for alpha, theta, n in [(0.67, 1.0, 10_000), (0.5, 30.0, 10_000), (0.2, 100.0, 10_000)]:
        hits = []
        for seed in range(networks):
            graph = growth.simulate_growth(alpha, theta, n, simple=True, rng=seed)
            fit = growth.fit_process(graph, simulations=300, rng=seed, workers=1)
            hits.append(
                (
                    covers(growth.fit_growth(graph).alpha_interval, alpha),
                    covers(fit.alpha_interval, alpha),
                    covers(fit.interactions_interval, n),
                )
            )
        names = ("α by the plain fit", "α by the process fit", "the interactions")
        for name, count in zip(names, np.sum(hits, 0), strict=True):
            report(
                f"({alpha}, {theta}), merged: intervals that cover {name}", count, f"of {networks}"
            )


def score_forecasts(name, logs, reach=1.0):
    """Forecasts from five cuts of each log, of which the last reaches the log's end."""
    rows = []
    for seed, (pairs, times) in enumerate(logs):
        for fifths in range(1, 6):
            known = int(len(pairs) * fifths / 5 / (1 + reach))
            ahead = int(known * reach)
            record = ns.Interactions(
                pairs[:known].astype(np.int32).ravel(),
                times=None if times is None else times[:known],
            )
            past = ns.Network(np.arange(pairs.max() + 1), record)
            truth = len(np.unique(pairs[: known + ahead])) - len(np.unique(pairs[:known]))
            options = {"draws": 1000, "rng": seed, "workers": 1}
            chosen = growth.forecast_nodes(past, ahead, **options)
            model = growth.forecast_nodes(past, ahead, method="model", **options)
            rows.append((truth, chosen, model))
    methods = Counter("withheld" if chosen.withheld else chosen.method for _, chosen, _ in rows)
    given = [row for row in rows if not row[1].withheld]
    cells = [name, f"{np.mean([truth for truth, *_ in rows]):.0f}"]
    for column in (1, 2):
        errors = [abs(row[column].new_nodes - row[0]) for row in given]
        cells.append(f"{np.mean(errors):.1f}" if given else "–")
        cells.append(f"{sum(covers(row[column].interval, row[0]) for row in rows)} of {len(rows)}")
    low, high = np.transpose([chosen.interval for _, chosen, _ in rows])
    cells.append(f"{np.median((high + 1) / (low + 1)):.1f}")
    cells.append(", ".join(f"{method} {count}" for method, count in methods.most_common()))
    print("| " + " | ".join(cells) + " |", flush=True)


def forecasts(repeats=4, reach=1.0):
    print("| Data | New nodes | Error | Covered | Model's error | Covered | High / low | Methods |")
    rng = np.random.default_rng(0)
    for name, (file, columns) in LOGS.items():
        record = ns.read(data_file(file), columns=columns).interactions
        order = np.argsort(record.times, kind="stable")
        pairs = record.pairs()[order]
        score_forecasts(name, [(pairs, record.times[order])], reach)
        shuffled = [(rng.permutation(pairs), None) for _ in range(repeats)]
        score_forecasts(f"{name}, shuffled", shuffled, reach)
    for drift in DRIFTS:
        score_forecasts(drift.__name__, [(drift(rng), None) for _ in range(repeats)], reach)
    grown = [grown_ends(0.5, 30, 20_000, seed).reshape(-1, 2) for seed in range(2 * repeats)]
    score_forecasts("the model itself", [(pairs, None) for pairs in grown], reach)


def merged(samples=5):
    """Forecasts of a simple graph's other nodes from a random share of its links."""
    rng = np.random.default_rng(0)
    graphs = [ns.read(data_file(f"networks/{name}")).graph.links() for name in SIMPLE_GRAPHS]
    for share in (0.15, 0.5):
        errors, hits, model_hits = [], 0, 0
        for links in graphs * samples:
            seen = rng.permutation(links)[: int(share * len(links))]
            truth = len(np.unique(links)) - len(np.unique(seen))
            ask = partial(growth.forecast_nodes, seen, len(links) - len(seen), draws=500, rng=rng)
            ahead = ask(workers=1)
            hits += covers(ahead.interval, truth)
            model_hits += covers(ask(method="model").interval, truth)
            errors += [] if ahead.withheld else [abs(ahead.new_nodes / truth - 1)]
        total = f"of {len(graphs) * samples}"
        report(f"From {share:.0%} of the links: covered", hits, total)
        report(f"From {share:.0%} of the links: covered by the model alone", model_hits, total)
        report(f"From {share:.0%} of the links: numbers given", len(errors), total)
        report(f"From {share:.0%} of the links: their mean error", 100 * np.mean(errors), "%")


def main():
    parts = {part.__name__: part for part in (coverage, calibration, process, forecasts, merged)}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
