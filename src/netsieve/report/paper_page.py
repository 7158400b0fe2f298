"""The page of a reproduction: both papers' tables and figures beside the published numbers."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from matplotlib.axes import Axes

from netsieve.io import atomic_path
from netsieve.papers.reproduction import Reproduction
from netsieve.papers.sampling_paper import EXPERIMENTS, FRACTION, published
from netsieve.report.embedding import page_style, svg_uri
from netsieve.report.growth_figures import exponent_plot
from netsieve.report.page import HEIGHT, WIDTH, Panel, template
from netsieve.report.study_figures import MEASURES, residual_plot, tau_histogram
from netsieve.studies.facts import ORIGINAL
from netsieve.studies.plan import PAPER_SAMPLERS
from netsieve.studies.result import Study
from netsieve.studies.summary import SPARSE_SAMPLERS

DENSE_SAMPLERS = tuple(name for name in PAPER_SAMPLERS if name not in SPARSE_SAMPLERS)


def write_reproduction(result: Reproduction, path: Path) -> None:
    """Write a reproduction as one self-contained HTML file."""
    # The paper's figures leave out NotreDame, which has only two samplers.
    studies = {
        name: study
        for name, study in result.studies.items()
        if all((sampler, FRACTION) in study.cells for sampler in PAPER_SAMPLERS)
    }
    with page_style():
        panels = {
            "figure_4": _residuals(studies, "samplers", PAPER_SAMPLERS),
            "figure_5": [
                Panel(EXPERIMENTS[name].title, svg_uri(partial(_histograms, study), WIDTH, HEIGHT))
                for name, study in studies.items()
            ],
            "figure_6": _residuals(studies, ORIGINAL, (ORIGINAL, *DENSE_SAMPLERS)),
        }
        growth = {"growth_fits": result.growth_figure_1, "growth_merging": result.growth_figure_2}
        for name, figure in growth.items():
            panels[name] = [
                Panel(one["name"], svg_uri(partial(exponent_plot, one), WIDTH, HEIGHT))
                for one in figure["histograms"]
            ]
    page = template("paper.html").render(result=result, panels=panels, experiments=EXPERIMENTS)
    with atomic_path(path) as temporary:
        temporary.write_bytes(page.encode())


def _histograms(study: Study, *, ax: Axes) -> None:
    for sampler in (ORIGINAL, *DENSE_SAMPLERS):
        tau_histogram(study.taus(sampler, FRACTION), label=sampler, ax=ax)


def _residuals(
    studies: Mapping[str, Study], comparison: str, compared: tuple[str, ...]
) -> list[Panel]:
    panels = []
    for measure, title in MEASURES.items() if studies else ():
        ours = {EXPERIMENTS[name].title: study for name, study in studies.items()}
        theirs = {
            EXPERIMENTS[name].title: {one: published()[name, one][measure] for one in compared}
            for name in studies
        }
        for source, data in (("Ours", ours), ("From the paper's tables", theirs)):
            draw = partial(residual_plot, data, measure=measure, comparison=comparison)
            panels.append(Panel(f"{source}: {title}", svg_uri(draw, WIDTH, HEIGHT + 0.6)))
    return panels
