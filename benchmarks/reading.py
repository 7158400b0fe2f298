"""Reading speed: NotreDame against its peers, and 20 million rows.

A network is ready once its simple graph is built, so that is timed with the reading.
"""

import gzip
import tempfile
from functools import partial
from pathlib import Path

import igraph
import networkit
import networkx
import numpy as np
import polars as pl

import netsieve as ns
from benchmarks.timing import best_time, data_file, report, run_process

READ = "import sys, netsieve; netsieve.read(sys.argv[1]).graph"


def ready_time(file, repeats=9):
    ns.read(file).graph  # noqa: B018
    return best_time(lambda: ns.read(file).graph, repeats)


def notredame(folder):
    lines = gzip.decompress(data_file("networks/web-NotreDame.txt.gz").read_bytes()).splitlines()
    rows = [line for line in lines if not line.startswith(b"#")]  # igraph takes no comments.
    numbered, named = folder / "numbered.txt", folder / "named.txt"
    numbered.write_bytes(b"\n".join(rows) + b"\n")
    named.write_bytes(b"".join(b"page%b page%b\n" % tuple(row.split()) for row in rows))
    del lines, rows

    ours = ready_time(numbered)
    report("NotreDame, text to Network", ours, "s")
    reader = networkit.graphio.EdgeListReader("\t", 0, directed=True)
    peer = best_time(lambda: reader.read(str(numbered)), 9)
    report(f"against networkit ({peer:.3f} s)", peer / ours, "x", at_least=2)
    peer = best_time(lambda: igraph.Graph.Read_Edgelist(str(numbered)))
    report(f"against igraph ({peer:.2f} s)", peer / ours, "x", at_least=5)

    ours = ready_time(named)
    report("NotreDame with text labels", ours, "s")
    peer = best_time(lambda: networkx.read_edgelist(named, create_using=networkx.DiGraph))
    report(f"against networkx ({peer:.1f} s)", peer / ours, "x", at_least=10)
    peer = best_time(lambda: igraph.Graph.Read_Ncol(str(named)))
    report(f"against igraph ({peer:.2f} s)", peer / ours, "x", at_least=2)


def other_formats(folder):
    """Facebook, with text labels where the format has them, against each format's fastest peer."""
    numbered = ns.read(data_file("networks/facebook_combined.txt.gz"))
    named = ns.Network([f"user{label}" for label in numbered.labels], numbered.interactions)
    for suffix in ("net", "graphml", "gexf"):
        ns.write(named, folder / f"facebook.{suffix}")
    networkx.write_gml(ns.to_networkx(named), folder / "facebook.gml")
    networkit.graphio.METISGraphWriter().write(
        ns.to_networkit(numbered), str(folder / "facebook.graph")
    )
    for suffix, peer_name, peer_read in [
        ("net", "igraph", igraph.Graph.Read_Pajek),
        ("graph", "networkit", networkit.graphio.METISGraphReader().read),
        ("gml", "igraph", igraph.Graph.Read_GML),
        ("graphml", "igraph", igraph.Graph.Read_GraphML),
        ("gexf", "networkx", networkx.read_gexf),
    ]:
        file = folder / f"facebook.{suffix}"
        ours, peer = ready_time(file), best_time(partial(peer_read, str(file)))
        report(
            f"{file.name} ({1000 * ours:.0f} ms) against {peer_name}", peer / ours, "x", at_least=2
        )


def many_rows(folder):
    """Uniform random links, ten a node, which is the worst case for the processor's caches."""
    file, rng = folder / "large.txt", np.random.default_rng(0)
    times = []
    for rows in (2_000_000, 20_000_000):
        with file.open("wb") as stream:
            for _ in range(rows // 10**6):
                links = pl.DataFrame(rng.integers(rows // 10, size=(10**6, 2)))
                links.write_csv(stream, include_header=False, separator="\t")
        if rows == 20_000_000:
            seconds, megabytes = run_process("-c", READ, file)
            report("20 million rows, whole process", seconds, "s", at_most=10)
            report("20 million rows, peak memory", megabytes, "MB", at_most=2048)
        times.append(ready_time(file, 3))
    report("time for ten times the rows", times[1] / times[0], "x", at_most=15)


def many_named_rows(folder):
    file, rng = folder / "large.txt", np.random.default_rng(0)
    with file.open("wb") as stream:
        for _ in range(20):
            links = pl.DataFrame(rng.integers(2 * 10**6, size=(10**6, 2)))
            names = links.select(("user" + pl.all().cast(str)).name.keep())
            names.write_csv(stream, include_header=False, separator="\t")
    seconds, megabytes = run_process("-c", READ, file)
    report("20 million rows of names, whole process", seconds, "s", at_most=10)
    report("20 million rows of names, peak memory", megabytes, "MB", at_most=2048)


def info():
    for name in ("karate.gml", "ca-HepTh.txt.gz", "cit-HepTh.txt.gz"):
        command = ("-m", "netsieve", "info", data_file(f"networks/{name}"))
        seconds = min(run_process(*command)[0] for _ in range(3))
        report(f"netsieve info {name}, whole process", seconds, "s", at_most=0.5)


def main():
    info()
    with tempfile.TemporaryDirectory() as folder:
        # First, while this process is small: a child's peak memory starts at its parent's.
        many_named_rows(Path(folder))
        many_rows(Path(folder))
        notredame(Path(folder))
        other_formats(Path(folder))


if __name__ == "__main__":
    main()
