"""Speed and memory of the edge-growth model: `python -m benchmarks.growth`."""

import tempfile
from functools import partial

import netsieve as ns
from benchmarks.timing import best_time, data_file, report, run_process
from netsieve.tails.degrees import count_ends


def main():
    # A child's peak memory starts from its parent's, so these come first.
    code = "import netsieve; netsieve.simulate_growth(0.67, 1, 10**8, rng=1)"
    report("Simulate 10^8 links: memory", run_process("-c", code)[1] / 1024, "GB", at_most=2.5)
    with tempfile.TemporaryDirectory() as folder:
        command = ("-m", "netsieve", "simulate", "-n", 10**8, "--seed", 1, "-o", f"{folder}/a.txt")
        seconds, memory = run_process(*command)
    report("netsieve simulate, 10^8 links to a file: time", seconds, "s")
    report("netsieve simulate, 10^8 links to a file: memory", memory / 1024, "GB", at_most=2.5)

    ns.simulate_growth(0.5, 1, 10)
    for alpha, theta in [(0.67, 1), (0.25, 1), (0.9, 100), (0, 1000), (-1, 10**5)]:
        seconds = best_time(partial(ns.simulate_growth, alpha, theta, 10**7, rng=1))
        report(f"Simulate 10^7 links at ({alpha}, {theta})", 10 / seconds, "M links/s", at_least=20)

    files = [*data_file("networks").iterdir(), *data_file("interactions").iterdir()]
    sequences = [
        count_ends(ns.read(file, casts=file.name.startswith(("actor", "hyperedges"))))
        for file in files
        if not file.name.startswith("sociopatterns")
    ]
    sequences.append(
        count_ends(ns.read(data_file("interactions/sociopatterns-workplace.dat"), columns="2,3"))
    )
    for method, target in (("mle", 20), ("bayes", 500)):
        slowest = max(
            best_time(partial(ns.fit_growth, degrees, method=method), 3) for degrees in sequences
        )
        label = f"fit_growth by {method}, slowest of {len(sequences)} networks"
        report(label, 1000 * slowest, "ms", at_most=target)


if __name__ == "__main__":
    main()
