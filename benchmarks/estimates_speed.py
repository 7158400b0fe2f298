"""The CPU time of `estimate`, for samples of 50,000 nodes of NotreDame and for a survey of 1,000.

python -m benchmarks.estimates_speed
"""

import tempfile
import time
from pathlib import Path

import numpy as np

import netsieve as ns
from benchmarks.timing import data_file, report
from netsieve.estimates.corrections import CORRECTIONS

SAMPLERS = [name for name in CORRECTIONS if ":" not in name] + ["nodes:keep=all", "bfs:keep=all"]


def seconds(work):
    work()  # Compile first.
    start = time.process_time()
    work()
    return time.process_time() - start


def time_samples(name, network):
    network.attributes["odd"] = np.arange(network.n_nodes) % 2
    for sampler in SAMPLERS:
        unit = {"unit": "nodes"} if sampler == "interactions" else {}
        part = ns.sample(network, sampler, size=50_000, rng=1, **unit)
        taken = seconds(lambda part=part: ns.estimate(part, rng=1))
        outcome = "given" if ns.estimate(part, rng=1).rows() else "withheld"
        report(f"{name}, {sampler} ({outcome})", taken, "s", at_most=1)


def time_survey(network):
    part = ns.sample(network, "rds", size=1000, rng=1)
    rows = np.column_stack(
        (part.order, part.found_by, part.true_degrees[part.order], part.order % 2)
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "survey.csv"
        np.savetxt(path, rows, "%d", ",", header="id,recruiter,degree,odd", comments="")
        taken = seconds(lambda: ns.estimate(path, "rds", n_nodes=network.n_nodes, rng=1))
    report("a survey of 1,000 from its file, both estimators", taken, "s", at_most=1)


def main():
    web = ns.read(data_file("networks/web-NotreDame.txt.gz"))
    time_samples("NotreDame", web)
    time_samples("simulated", ns.simulate_growth(0.5, 50_000.0, 1_500_000, rng=1))
    time_survey(web)


if __name__ == "__main__":
    main()
