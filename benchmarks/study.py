"""Time and memory of whole studies, and what Dask's scheduling costs."""

import os
import tempfile

import netsieve as ns
from benchmarks.timing import best_time, data_file, report, run_process

LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}


def command(*arguments, **options):
    with tempfile.TemporaryDirectory() as folder:
        return run_process(
            "-m", "netsieve", "study", *arguments, "-o", folder, "--seed=1", **options
        )


def scheduling_cost(tasks=1000):
    """Seconds that a task costs on one worker process beyond what it costs on one thread."""
    from distributed import Client, LocalCluster

    network = ns.as_network([(i, i + 1) for i in range(20)])
    options = {
        "samplers": "rnd",
        "realizations": tasks,
        "null": None,
        "max_groups": 1,
        "properties": False,
        "curve": False,
        "rng": 1,
    }
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, **LOOPBACK) as cluster,
        Client(cluster) as client,
    ):
        # The worker's first task loads the kernels.
        ns.study(network, client=client, **options | {"realizations": 2})
        remote = best_time(lambda: ns.study(network, client=client, **options), 3, budget=15)
    return (remote - best_time(lambda: ns.study(network, workers=1, **options))) / tasks


def main():
    collab = data_file("networks/ca-HepTh.txt.gz")
    with tempfile.TemporaryDirectory() as cache:
        seconds, _ = command(env=os.environ | {"NUMBA_CACHE_DIR": cache})
    report("First `netsieve study`, with compilation", seconds, "s", at_most=25)
    command(collab, "--realizations=1")
    report("`netsieve study` of the built-in network", command()[0], "s", at_most=10)

    seconds, megabytes = command(collab)
    report("Default study of Collab, with properties and report", seconds, "s", at_most=9)
    report("Peak memory of its largest process", megabytes, "MB", at_most=1000)
    one_core, _ = command(collab, "--workers=1")
    report("Two cores against one", one_core / seconds, "x", at_least=1.8)

    notre_dame = data_file("networks/web-NotreDame.txt.gz")
    seconds, _ = command(notre_dame, "--realizations=10")
    report("Study of NotreDame with 10 realizations", seconds, "s", at_most=120)
    path = [(i, i + 1) for i in range(50_000)]
    seconds = best_time(lambda: ns.study(path, realizations=2, rng=1))
    report("Study of a path of 50,000 links with 2 realizations", seconds, "s")
    report("Dask's cost for each task", 1000 * scheduling_cost(), "ms")


if __name__ == "__main__":
    main()
