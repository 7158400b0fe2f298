"""`netsieve fit`: the tail of the degrees, the edge-growth model, and whether either fits."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from netsieve.cli.reading import Reading, with_reading_options
from netsieve.cli.terminal import AsJson, Seed, Workers, progress_bars, show, tell
from netsieve.errors import InputError, require_choice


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
    bootstrap: Annotated[int, typer.Option(help="Replicates for the tail's p-value, or 0.")] = 500,
    simulations: Annotated[
        int, typer.Option(help="Networks for the model's p-value: 19 or more, or 0.")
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
    weighted: Annotated[
        bool, typer.Option("--weighted", help="Read each weight as a number of repeats.")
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
    from netsieve.growth.result import METHODS
    from netsieve.network import Network
    from netsieve.streams import seed_from
    from netsieve.tails import fit_tail
    from netsieve.tails.data import unless_degree_table
    from netsieve.tails.degrees import MAX_ENDS, degrees_of
    from netsieve.tails.histogram import Histogram

    method = require_choice("--method", method, METHODS)
    if plots and plots.expanduser().is_file():
        raise InputError(f"--plots names a folder, and {plots} is a file")
    data, seed = reading.values_or_network(file), seed_from(seed)
    if reading.columns is None:
        unless_degree_table(data, "give --columns 1,2 for links, or --columns 2 for degrees")
    values = Histogram.of(
        degrees_of(data, weighted=weighted), "degrees" if isinstance(data, Network) else "values"
    )
    shared: dict[str, Any] = {"weighted": weighted, "rng": seed}
    results: dict[str, Any] = dict.fromkeys(("tail", "growth", "check", "process", "forecast"))
    # Real or vast values have a tail but no growth model, an error only if one is asked for.
    countable = values.whole and values.values @ values.counts <= MAX_ENDS
    if countable or process or forecast is not None or method != "mle" or gamma is not None:
        if method == "moments" and gamma is None and xmin is not None:
            gamma = fit_tail(values, xmin=xmin).gamma
        results["growth"] = growth.fit_growth(
            data, method=method, gamma=gamma, level=level, **shared
        )
    if forecast is not None:
        results["forecast"] = growth.forecast_nodes(data, forecast, level=level, **shared)
    with progress_bars() as progress:
        running: dict[str, Any] = {"rng": seed, "workers": workers, "progress": progress}
        results["tail"] = fit_tail(values, xmin=xmin, bootstrap=bootstrap, rivals=rivals, **running)
        if results["growth"] and simulations:
            results["check"] = growth.check_growth(
                data, simulations=simulations, weighted=weighted, **running
            )
        if process:
            results["process"] = growth.fit_process(data, level=level, **running)

    text = "\n\n".join(repr(result) for result in results.values() if result)
    show(results | {"seed": seed} if as_json else text, as_json=as_json)
    if plots:
        _save_plots(plots, file, data, results, shared)


def _save_plots(
    folder: Path, source: Path, data: Any, results: dict[str, Any], shared: dict[str, Any]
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
    if fitted:
        bayesian = (
            fitted if fitted.method == "bayes" else fit_growth(data, method="bayes", **shared)
        )
        drawings["posterior"] = partial(figures.posterior_plot, bayesian)
        if isinstance(data, Network) and not shared["weighted"]:
            drawings["growth"] = partial(figures.growth_plot, data, fitted)
    for name, draw in drawings.items():
        figure = Figure(figsize=(6, 4.2), layout="constrained")
        draw(ax=figure.subplots())
        with atomic_path(folder / f"{name}.png", inputs=[source]) as temporary:
            figure.savefig(temporary, dpi=150)
    tell(f"Saved {', '.join(f'{name}.png' for name in drawings)} in {folder}.")
