"""Compare groups with an attribute of the nodes."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netsieve.compiled import Counts, Flags, Floats, Nodes
from netsieve.errors import InputError
from netsieve.groups.given import is_missing
from netsieve.groups.judging.evidence import LEVEL
from netsieve.network import Network
from netsieve.results import Result, Row, Table

# Numbers with more distinct values than this, not all whole, are measurements and not classes.
MOST_NUMERIC_CLASSES = 20


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Result):
    """What each group is made of, by one attribute. Nodes without a value or a link are left out.

    Attributes
    ----------
    attribute : str
        Its name.
    table : Table
        For classes, a row for each value in each group: its count (`nodes`), its `share` there and
        its `share_overall`, their ratio (`enrichment`), and the hypergeometric `p_value` of so many
        or more. For measurements, a row for each group: its `mean`, the `mean_overall`, and the
        `p_value` of a rank-sum test. `p_corrected` is Holm's, over all groups and values.
    ami : float or None
        The adjusted mutual information of the classes and `membership()`: 1 if they agree, and
        about 0 if they are unrelated. None for measurements.

    Examples
    --------
    >>> import netsieve as ns
    >>> net = ns.planted_network(rng=1)
    >>> found = ns.extract_groups(net, rng=1)
    >>> found.compare(found.membership()).ami
    1.0

    References
    ----------
    Vinh, Epps and Bailey, "Information theoretic measures for clusterings comparison", Journal of
    Machine Learning Research 11 (2010).
    """

    attribute: str
    table: Table
    ami: float | None

    def headline(self) -> str:
        marked = {row["group"] for row in self.table if row["p_corrected"] <= LEVEL}
        count = len(set(self.table["group"]))
        agreement = "" if self.ami is None else f" Adjusted mutual information: {self.ami:.2f}."
        return f"{len(marked):,} of {count:,} groups stand out by {self.attribute!r}.{agreement}"

    def rows(self) -> list[Row]:
        return self.table.rows()


def compare(
    network: Network, members: Sequence[Nodes], blocks: Nodes, attribute: Any
) -> Comparison:
    """Compare groups, given by their `members` and their top-level `blocks`, with an attribute."""
    name, values = attribute_values(network, attribute)
    known = np.array([not is_missing(value) for value in values], bool) & (network.degrees > 0)
    code_of: dict[Any, int] = {}
    codes = np.full(len(values), -1)
    codes[known] = [
        code_of.setdefault(values[node], len(code_of)) for node in np.flatnonzero(known)
    ]
    classes = list(code_of)
    if not classes:
        raise InputError(f"no linked node has a value of {name!r}")
    is_numeric = all(isinstance(value, Real) for value in classes)
    if is_numeric and len(classes) > MOST_NUMERIC_CLASSES and any(value % 1 for value in classes):
        return Comparison(name, _means(members, np.array(classes, float)[codes], known), None)
    ami = adjusted_mutual_information(blocks[known], codes[known])
    return Comparison(name, _shares(members, codes, classes), ami)


def attribute_values(network: Network, attribute: Any) -> tuple[str, list[Any]]:
    """The name of an attribute, given by name or as a mapping, and its value for each node."""
    if hasattr(attribute, "get"):
        return "attribute", [attribute.get(label) for label in network.labels.tolist()]
    if not isinstance(attribute, str) or attribute not in network.attributes:
        known = ", ".join(map(repr, network.attributes)) or "none"
        raise InputError(f"the nodes have no attribute {attribute!r} (they have {known})")
    return attribute, network.attributes[attribute].tolist()


def adjusted_mutual_information(first: NDArray[np.integer], second: NDArray[np.integer]) -> float:
    """Mutual information less its mean under shuffling, over the most that this could be."""
    n = len(first)
    joint = first.astype(np.int64) << 32 | second
    sizes = [np.unique_counts(labels).counts for labels in (first, second, joint)]
    one, other, both = (-(counts / n) @ np.log(counts / n) for counts in sizes)
    expected = _expected_information(sizes[0], sizes[1], n)
    most = (one + other) / 2 - expected
    return round(float((one + other - both - expected) / most), 12) if most > 1e-12 else 1.0


def _expected_information(first: Counts, second: Counts, n: int) -> float:
    from scipy.special import gammaln

    log_factorial = gammaln(np.arange(n + 1) + 1)

    def log_choose(total: Any, chosen: Any) -> Floats:
        return log_factorial[total] - log_factorial[chosen] - log_factorial[total - chosen]

    expected = 0.0
    for a, of_a in zip(*np.unique_counts(first), strict=True):
        for b, of_b in zip(*np.unique_counts(second), strict=True):
            shared = np.arange(max(1, a + b - n), min(a, b) + 1)
            chance = np.exp(
                log_choose(a, shared) + log_choose(n - a, b - shared) - log_choose(n, b)
            )
            expected += of_a * of_b * chance @ (shared / n * np.log(n * shared / (a * b)))
    return expected


def _shares(members: Sequence[Nodes], codes: Counts, classes: list[Any]) -> Table:
    from scipy.stats import hypergeom

    overall = np.bincount(codes[codes >= 0])
    cells = []
    for number, nodes in enumerate(members, 1):
        held, counts = np.unique_counts(codes[nodes][codes[nodes] >= 0])
        cells += [
            (number, held[i], counts[i], counts.sum()) for i in np.argsort(-counts, kind="stable")
        ]
    group, code, count, size = np.array(cells, np.int64).reshape(-1, 4).T
    p_values = np.asarray(hypergeom.sf(count - 1, overall.sum(), overall[code], size))
    columns = {
        "group": group.tolist(),
        "value": [classes[number] for number in code],
        "nodes": count.tolist(),
        "share": (count / size).tolist(),
        "share_overall": (overall[code] / overall.sum()).tolist(),
        "enrichment": (count / size * overall.sum() / overall[code]).tolist(),
    }
    return _table("What each group is made of.", columns, p_values, len(members) * len(classes))


def _means(members: Sequence[Nodes], values: Floats, known: Flags) -> Table:
    from scipy.stats import norm, rankdata

    n, ranks = known.sum(), np.zeros(len(values))
    ranks[known] = rankdata(values[known]) - (n + 1) / 2
    held = {number: nodes[known[nodes]] for number, nodes in enumerate(members, 1)}
    held = {number: nodes for number, nodes in held.items() if len(nodes)}
    sizes = np.array([len(nodes) for nodes in held.values()])
    sums = np.array([ranks[nodes].sum() for nodes in held.values()])
    spread = np.sqrt(ranks[known].var() * sizes * np.maximum(n - sizes, 1) / (n - 1))
    columns = {
        "group": list(held),
        "nodes": sizes.tolist(),
        "mean": [float(values[nodes].mean()) for nodes in held.values()],
        "mean_overall": [float(values[known].mean())] * len(held),
    }
    return _table("Each group's mean.", columns, 2 * norm.sf(abs(sums) / spread), len(held))


def _table(caption: str, columns: dict[str, list[Any]], p_values: Floats, n_tests: int) -> Table:
    """A table with these p-values and Holm's correction. Tests without a row have p = 1."""
    order, corrected = np.argsort(p_values), np.zeros(len(p_values))
    corrected[order] = np.maximum.accumulate(p_values[order] * (n_tests - np.arange(len(order))))
    columns |= {"p_value": p_values.tolist(), "p_corrected": np.minimum(corrected, 1).tolist()}
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    return Table(caption, rows, columns=columns)
