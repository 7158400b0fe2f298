"""`netsieve fit`: the tail of the degrees, the edge-growth model, and whether either fits."""

import math
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from netsieve.cli.reading import Reading, tell_ignored, with_reading_options
from netsieve.cli.terminal import AsJson, Seed, Workers, progress_bars, show, tell
from netsieve.errors import InputError, require_choice, require_count, require_level

TAILS = {"tail": None, "tail_in": "in", "tail_out": "out"}
PARTS = (*TAILS, "check", "growth", "process", "forecast")


@with_reading_options
def fit(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="A network, or one column of degrees or values (see --columns)."
        ),
    ],
    reading: Reading,
    method: Annotated[str, typer.Option(help="mle, bayes or moments.")] = "mle",
    gamma: Annotated[
        float | None, typer.Option(help="The exponent for moments.", show_default="the tail's")
    ] = None,
    xmin: Annotated[
        float | None, typer.Option(help="Where the tail starts.", show_default="searched")
    ] = None,
    xmax: Annotated[
        float | None, typer.Option(help="Where the tail ends.", show_default="no bound")
    ] = None,
    histogram: Annotated[
        bool, typer.Option("--histogram", help="FILE lists values and how often each occurs.")
    ] = False,
    bootstrap: Annotated[
        int, typer.Option(help="Replicates for the tail's p-value: up to 100,000, or 0.")
    ] = 500,
    simulations: Annotated[
        int, typer.Option(help="Networks for the model's p-value: 19 to 100,000, or 0.")
    ] = 99,
    rivals: Annotated[
        bool, typer.Option("--rivals", help="Compare the power law with three other laws.")
    ] = False,
    process: Annotated[
        bool, typer.Option("--process", help="Estimate the process behind the simple graph.")
    ] = False,
    forecast: Annotated[
        int | None, typer.Option(metavar="M", help="Forecast the new nodes in M more interactions.")
    ] = None,
    ordered: Annotated[
        bool | None,
        typer.Option(
            "--ordered/--unordered",
            help="Whether the interactions have an order in time.",
            show_default="if they have times, or repeat and are not sorted by node",
        ),
    ] = None,
    weighted: Annotated[
        bool,
        typer.Option(
            "--use-weights", "--weighted", help="Read each weight as a number of repeats."
        ),
    ] = False,
    level: Annotated[float, typer.Option(help="Level of the intervals.")] = 0.95,
    plots: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save the plots in DIR, as PNG.")
    ] = None,
    seed: Seed = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Fit a power-law tail and the edge-growth model, and test both."""
    from netsieve import growth
    from netsieve.growth.check import require_simulations
    from netsieve.growth.result import METHODS
    from netsieve.io import check_output
    from netsieve.network import Network
    from netsieve.streams import seed_from
    from netsieve.tails import as_histogram, fit_tail
    from netsieve.tails.bootstrap import MOST_REPLICATES
    from netsieve.tails.data import read_numbers_or_network
    from netsieve.tails.degrees import MAX_ENDS, degrees_of
    from netsieve.tails.histogram import Histogram

    method, seed = require_choice("--method", method, METHODS), seed_from(seed)
    require_count("--bootstrap", bootstrap, least=0, most=MOST_REPLICATES)
    require_level(level)
    if simulations:
        require_simulations(simulations, "--simulations")
    check_output(plots, inputs=[file, reading.attributes], folder=True)
    given = {name: value for name, value in asdict(reading).items() if value is not None}
    data = (as_histogram if histogram else read_numbers_or_network)(file, **given)
    values = Histogram.of(
        degrees_of(data, weighted=weighted), "degrees" if isinstance(data, Network) else "values"
    )

    shared: dict[str, Any] = {"weighted": weighted, "rng": seed}
    results: dict[str, Any] = dict.fromkeys(PARTS)
    # Real or vast values have a tail but no growth model, an error only if one is asked for.
    countable = values.whole and values.values @ values.counts <= MAX_ENDS
    if countable or process or forecast is not None or method != "mle" or gamma is not None:
        if method == "moments" and gamma is None and (xmin, xmax) != (None, None):
            gamma = fit_tail(values, xmin=xmin, xmax=xmax).gamma
        results["growth"] = growth.fit_growth(
            data, method=method, gamma=gamma, level=level, **shared
        )
    with progress_bars() as progress:
        running: dict[str, Any] = {"rng": seed, "workers": workers, "progress": progress}
        testing: dict[str, Any] = running | {"weighted": weighted, "ordered": ordered}
        if simulations:
            testing["simulations"] = simulations
        if forecast is not None:
            results["forecast"] = growth.forecast_nodes(data, forecast, level=level, **testing)
            results["check"] = results["forecast"].check
        elif results["growth"] and simulations:
            results["check"] = growth.check_growth(data, **testing)
        tail_options = {"xmin": xmin, "xmax": xmax, "bootstrap": bootstrap, "rivals": rivals}
        tails, refusals = _fit_tails(data, weighted=weighted, **tail_options, **running)
        if "tail" in refusals and not results["growth"]:
            raise InputError(refusals["tail"])
        if process:
            results["process"] = growth.fit_process(data, level=level, **running)
    results |= tails
    fitted, check = results["growth"], results["check"]
    if check and check.rejected:
        results["growth"] = fitted.as_summary()

    if isinstance(data, Network):
        _tell_ignored(data, weighted, check)
    document = results | {"not_fitted": refusals, "seed": seed}
    show(document if as_json else _as_text(results, refusals), as_json=as_json)
    if plots:
        _save_plots(plots, file, data, results, shared, ordered)


def _fit_tails(data: Any, **options: Any) -> tuple[dict[str, Any], dict[str, str]]:
    """The tail of the degrees, and of each direction's; and why any of them has no fit."""
    from netsieve.tails.fit import NoTailError, fit_tail

    tails, refusals = {}, {}
    for name, direction in TAILS.items():
        if direction is None or getattr(data, "directed", False):
            try:
                tails[name] = fit_tail(data, direction=direction, **options)
            except NoTailError as refusal:
                refusals[name] = str(refusal)
    return tails, refusals


def _tell_ignored(network: Any, weighted: bool, check: Any) -> None:
    from netsieve.growth.history import COLUMN

    # The fits read casts as they are, and never their projection.
    if not network.is_projection:
        column_used = weighted or (check is not None and check.order == COLUMN)
        tell_ignored(network, use_direction=True, use_weights=column_used)


def _as_text(results: dict[str, Any], refusals: dict[str, str]) -> str:
    paragraphs = []
    for name, result in results.items():
        if name in refusals:
            degrees = f" of the {TAILS[name]}-degrees" if TAILS[name] else ""
            paragraphs.append(f"No tail{degrees} is fitted: {refusals[name]}.")
        elif result is not None:
            # What was ignored has been said once, for all the results.
            brief = replace(result, ignored=()) if hasattr(result, "ignored") else result
            paragraphs.append(repr(brief))
    return "\n\n".join(paragraphs)


def _save_plots(
    folder: Path,
    source: Path,
    data: Any,
    results: dict[str, Any],
    shared: dict[str, Any],
    ordered: bool | None,
) -> None:
    from matplotlib.figure import Figure

    from netsieve.growth import fit_growth
    from netsieve.io import atomic_path
    from netsieve.network import Network
    from netsieve.report import growth_figures as figures

    fitted = results["growth"]
    drawings: dict[str, Callable[..., Any]] = {
        "degrees": partial(figures.degree_plot, results["tail"], fitted)
    }
    for direction in ("in", "out"):
        if tail := results[f"tail_{direction}"]:
            drawings[f"{direction}-degrees"] = partial(figures.degree_plot, tail)
    if fitted and not fitted.summary_only and math.isfinite(fitted.alpha):
        bayesian = (
            fitted if fitted.method == "bayes" else fit_growth(data, method="bayes", **shared)
        )
        drawings["posterior"] = partial(figures.posterior_plot, bayesian)
    if fitted and isinstance(data, Network) and not shared["weighted"]:
        drawings["growth"] = partial(figures.growth_plot, data, fitted, ordered=ordered)
    for name, draw in drawings.items():
        figure = Figure(figsize=(6, 4.2), layout="constrained")
        draw(ax=figure.subplots())
        with atomic_path(folder / f"{name}.png", inputs=[source]) as temporary:
            figure.savefig(temporary, dpi=150)
    tell(f"Saved {', '.join(f'{name}.png' for name in drawings)} in {folder}.")
