"""The semi-parametric bootstrap: the body from the data, the tail from the fitted law."""

import math

import numpy as np

from netsieve.compiled import Floats
from netsieve.streams import stream
from netsieve.tails.histogram import Histogram
from netsieve.tails.search import PowerLaw, best_power_law
from netsieve.workers import Progress, thread_map

# Draws are cut at e^LARGEST_LOG times xmin, which only matters for γ within 0.05 of 1.
LARGEST_LOG = 300.0
VALUES_A_BATCH = 50_000
MOST_REPLICATES = 100_000


class Resampler:
    """Draws histograms like the data. Frequent values come from one multinomial draw."""

    def __init__(self, data: Histogram, law: PowerLaw) -> None:
        self.law, self.size = law, data.size
        in_body = data.values < law.xmin
        n_tail = int(data.counts[~in_body].sum())
        # The table ends about where a value is expected under once in two draws.
        log_reach = math.log(max(2 * n_tail / law.scale, 1)) / max(law.gamma, 1)
        length = int(law.xmin * math.expm1(log_reach)) if law.discrete and law.xmin < 2**52 else 0
        if law.xmax is not None:
            length = min(length, int(law.xmax - law.xmin))
        table: Floats = np.arange(length, dtype=np.float64) + law.xmin
        self.beyond = law.xmin + len(table)
        self.values = np.append(data.values[in_body], table)
        expected = np.append(data.counts[in_body], n_tail * np.exp(law.log_density(table)))
        self.chances = np.append(expected, max(self.size - expected.sum(), 0)) / self.size

    def draw(self, rng: np.random.Generator) -> Histogram:
        counts = rng.multinomial(self.size, self.chances)
        far_values, far_counts = np.unique(self._far(counts[-1], rng), return_counts=True)
        seen = np.flatnonzero(counts[:-1])
        return Histogram(
            np.concatenate((self.values[seen], far_values)),
            np.concatenate((counts[seen], far_counts)),
        )

    def _far(self, size: int, rng: np.random.Generator) -> Floats:
        """Exact draws from the law beyond the table, by rejection from a floored Pareto law."""
        shape, start, xmax = self.law.gamma - 1, self.beyond, self.law.xmax
        if xmax is None:
            logs = np.minimum(rng.standard_exponential(size) / shape, LARGEST_LOG)
        else:
            mass = math.expm1(-shape * math.log((xmax + self.law.discrete) / start))
            logs = np.log1p(mass * rng.random(size)) / -shape
        draws = start * np.exp(logs)
        if not self.law.discrete:
            return draws

        def excess(k: Floats) -> Floats:
            """The law's weight at k over that of the floored one, which is monotone in k."""
            return -shape / (k * np.expm1(-shape * np.log1p(1 / k)))

        draws = np.floor(draws)
        most = excess(np.array([start, xmax or start])).max()
        kept = draws[rng.random(size) * most < excess(draws)]
        return kept if len(kept) == size else np.append(kept, self._far(size - len(kept), rng))


def bootstrap_fits(
    data: Histogram,
    law: PowerLaw,
    xmin: float | None,
    replicates: int,
    seed: int,
    workers: int | None,
    progress: Progress,
) -> list[PowerLaw]:
    """The same fit on data drawn from `law`. Like the data, each draw is one that has a fit."""
    resampler = Resampler(data, law)
    batch_size = min(25, 1 + VALUES_A_BATCH // len(data.values))

    def run_batch(first: int) -> list[PowerLaw]:
        rng = stream(seed, "tail", first)
        fits: list[PowerLaw] = []
        while len(fits) < min(batch_size, replicates - first):
            if fit := best_power_law(resampler.draw(rng), law.discrete, xmin, law.xmax):
                fits.append(fit)
        return fits

    fits: list[PowerLaw] = []
    with thread_map(workers) as mapped:
        for batch in mapped(run_batch, range(0, replicates, batch_size)):
            fits += batch
            progress("Bootstrap of the tail", len(fits), replicates)
    return fits
