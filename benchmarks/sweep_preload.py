"""Imported by the process that measurements fork from, which spares each two seconds of start-up.

Nothing here may import polars or run OpenMP: their threads do not survive a fork.
"""

import gc
import io

import igraph  # noqa: F401
import networkit  # noqa: F401
from matplotlib.figure import Figure

import benchmarks.sweep  # noqa: F401
import netsieve as ns

result = ns.study(realizations=1, curve=False, workers=1, rng=1)
ns.plot.tau_histogram(result, ax=Figure().subplots()).figure.savefig(io.BytesIO(), format="svg")
gc.freeze()
