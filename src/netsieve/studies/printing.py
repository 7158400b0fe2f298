"""A study's tables, cut down to what fits a terminal."""

from collections.abc import Iterator

from netsieve.results import Row, Table, text_table
from netsieve.studies.facts import ORIGINAL

UNDEFINED = "–"
SHORT_NAMES = {
    "degree_ks": "KS",
    "mean_degree": "degree",
    "clustering": "clustering",
    "assortativity": "assortativity",
    "path_length": "path",
    "largest_component": "largest",
    "modularity": "modularity",
    "gamma": "γ",
    "alpha": "α",
}


def printed_tables(summary: Table, distortions: Table, residuals: Table) -> Iterator[str]:
    """The tables of each fraction, each under its caption."""
    original, *sampled = summary
    if not sampled:
        yield text_table([_groups(original)])
    for fraction in sorted({row["fraction"] for row in sampled}):
        rows = [row for row in sampled if row["fraction"] == fraction]
        yield (
            f"Groups in samples of {fraction * 100:g}% of the nodes (mean ± standard deviation)\n"
            + text_table([_groups(row) for row in (original, *rows)])
        )
        outliers = residuals.where(fraction=fraction, measure="tau")
        yield (
            "What sampling does to the groups [95% interval; * marks an outlier at the 0.1 level]\n"
            + text_table([_shifts(row, outliers) for row in (original, *rows)])
        )
        if distortions:
            yield (
                "Properties (mean; * marks those as close to the original as any, within chance)\n"
                + text_table(_properties(distortions.where(fraction=fraction)))
            )


def _groups(row: Row) -> Row:
    def spread(name: str, form: str) -> str:
        sd = row[f"{name}_sd"]
        return _number(row[name], form) + ("" if sd is None else f" ± {sd:{form}}")

    shares = {"comm.": "communities", "mixt.": "mixtures", "mod.": "modules"}
    shares |= {"links": "links_kept", "no group": "no_group"}
    return (
        {"sampler": row["sampler"], "groups": spread("groups", ".1f")}
        | {"s": spread("s", ".1f"), "t": spread("t", ".1f"), "τ": spread("tau", ".3f")}
        | {"median τ": _number(row["median_tau"], ".3f")}
        | {title: _number(row[name], ".1%") for title, name in shares.items()}
    )


def _shifts(row: Row, residuals: Table) -> Row:
    def interval(name: str, form: str) -> str:
        low, high = row[f"{name}_low"], row[f"{name}_high"]
        return _number(row[name], form) + ("" if low is None else f" [{low:{form}}, {high:{form}}]")

    comparison = ORIGINAL if row["sampler"] == ORIGINAL else "samplers"
    residual = [
        f"{found['residual']:+.2f}{'*' * found['significant']}"
        for found in residuals.where(comparison=comparison, name=row["sampler"])
    ]
    return {
        "sampler": row["sampler"],
        "shift in τ": interval("tau_shift", "+.3f"),
        "shift in located τ": interval("located_tau_shift", "+.3f"),
        "made by sampling": interval("made", ".0%"),
        "τ residual": residual[0] if residual else UNDEFINED,
    }


def _properties(distortions: Table) -> list[Row]:
    lines: dict[str, Row] = {}
    for row in distortions:
        cells = {ORIGINAL: _number(row["original"], ".3f")}
        cells[row["sampler"]] = _number(row["mean"], ".3f") + "*" * bool(row["among_best"])
        for sampler, cell in cells.items():
            lines.setdefault(sampler, {"sampler": sampler})[SHORT_NAMES[row["property"]]] = cell
    return list(lines.values())


def _number(value: float | None, form: str) -> str:
    return UNDEFINED if value is None else format(value, form)
