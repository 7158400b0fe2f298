"""Write a study's report: one HTML file, with no script and nothing to fetch."""

import os
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup, escape

from netsieve.errors import InputError
from netsieve.growth import fit_growth
from netsieve.io import atomic_path, input_path
from netsieve.network import Network
from netsieve.report import advice, findings, study_figures, wording
from netsieve.report.canvas import COLOURS, LABEL_LENGTH, VERDICT_COLOURS
from netsieve.report.embedding import page_style, png_uri, svg_uri
from netsieve.report.group_figures import PARTS, Blocks, verdict_map
from netsieve.report.growth_figures import degree_plot
from netsieve.results import format_cell
from netsieve.sampling import SAMPLERS
from netsieve.studies.facts import ORIGINAL
from netsieve.studies.properties import titles_of
from netsieve.studies.result import Study
from netsieve.tails import fit_tail

# What the page spells out. The study's CSV files hold the rest.
MOST = {"pictures": 12, "members": 60, "groups": 100, "overlaps": 50, "letters": 300}
MOST_BESIDE = 12
WIDTH, HEIGHT = 4.1, 2.7


class Panel(NamedTuple):
    """A figure of the page."""

    title: str
    uri: str


def write_report(study: Study, path: str | os.PathLike[str]) -> None:
    """Write the findings, tables and figures of a study as one self-contained HTML file.

    A study with a `folder` does this itself, as report.html.
    """
    if not isinstance(study, Study):
        raise InputError(f"a report needs a study, not a {type(study).__name__}")
    page = render(study)
    with atomic_path(path, inputs=[input_path(study.network)]) as temporary:
        temporary.write_bytes(page.encode())


def render(study: Study) -> str:
    """The report as text."""
    fraction = findings.main_fraction(study)
    options, found = [], [findings.structure(study), findings.verdicts(study)]
    recommendation = None
    if fraction is not None:
        options = advice.choices(study, fraction)
        recommendation = advice.recommendation(study, fraction, options)
        found += [findings.shifts(study, fraction), findings.control(study, fraction)]
        found += [advice.distortions(study, fraction), advice.sizes(study), recommendation]
    with page_style():
        degree_panels, degree_notes = _degrees(study.network)
        panels = _tau_panels(study, fraction) | {
            "properties": _property_panels(study),
            "verdicts": [_panel("Groups by size and τ", partial(verdict_map, study))],
            "degrees": degree_panels,
        }
    return template("report.html").render(
        study=study,
        fraction=fraction,
        findings=list(filter(None, found)),
        recommendation=recommendation,
        options=options,
        caveats=list(findings.caveats(study)),
        panels=panels,
        degree_notes=degree_notes,
        tally=Counter(row["verdict"] for row in study.verdicts),
        cards=[_card(study, rank) for rank in _pictured(study)],
    )


def _panel(title: str, draw: Callable[..., object], height: float = HEIGHT) -> Panel:
    return Panel(title, svg_uri(draw, WIDTH, height))


def _row_height(study: Study, series: int = 1) -> float:
    return max(2.0, 0.7 + (len(study.samplers) + 1) * max(0.22, 0.08 * series))


def _tau_panels(study: Study, fraction: float | None) -> dict[str, list[Panel]]:
    histograms = [
        _panel(
            ("Original" if sampler == ORIGINAL else wording.code(sampler))
            + f": {wording.counted(count, 'group')}",
            partial(study_figures.tau_histogram, study, sampler, fraction=fraction),
        )
        for sampler in (ORIGINAL, *(name for name, share in study.cells if share == fraction))
        if (count := len(study.taus(sampler, fraction)))
    ]
    shifts, main_shift = [], []
    if any(row["tau_shift"] is not None for row in study.summary):
        height = _row_height(study, len(study.fractions) * (2 if study.control else 1)) + 0.3
        titles = {False: "Shift in τ"}
        if study.settings.refine is not False:
            titles[True] = "Shift in τ of the located pairs"
        shifts = [
            _panel(title, partial(study_figures.tau_shifts, study, located=located), height)
            for located, title in titles.items()
        ]
        # Beside the finding there is room for a few samplers at one fraction.
        few = len(study.samplers) <= MOST_BESIDE
        main_shift = shifts[:1] if few else []
        if few and study.fractions[1:]:
            draw = partial(study_figures.tau_shifts, study, fraction=fraction)
            main_shift = [_panel("Shift in τ", draw, _row_height(study) + 0.3)]
    residuals = []
    for comparison, title in (("samplers", "Among samplers"), (ORIGINAL, "With the original")):
        for measure, name in study_figures.MEASURES.items():
            key: dict[str, Any] = {"comparison": comparison, "measure": measure}
            if study.residuals.where(**key, fraction=fraction):
                draw = partial(study_figures.residual_plot, study, **key, fraction=fraction)
                residuals.append(_panel(f"{title}: {name}", draw, _row_height(study)))
    return {
        "histograms": histograms,
        "shifts": shifts,
        "main_shift": main_shift,
        "residuals": residuals,
    }


def _property_panels(study: Study) -> list[Panel]:
    """Only for several fractions: one is read more quickly from the table."""
    if len(study.fractions) < 2:
        return []
    draw, height = study_figures.error_curves, HEIGHT + 0.4
    if len(study.samplers) > len(COLOURS) or max(map(len, study.samplers)) > LABEL_LENGTH // 2:
        draw, height = study_figures.property_plot, _row_height(study, len(study.fractions))
    defined = {row["property"] for row in study.distortions if row["error"] is not None}
    return [
        _panel(_sentence_case(title), partial(draw, study, name), height)
        for name, title in study.titles.items()
        if name in defined
    ]


def _degrees(network: Network) -> tuple[list[Panel], list[str]]:
    """The degree plot, and what its fits say."""
    try:
        tail = fit_tail(network.degrees)
    except InputError as error:
        return [], [f"There is nothing to fit: {error}."]
    growth = None
    with suppress(InputError):
        growth = fit_growth(network)
    notes = list(findings.fit_notes(tail, growth))
    return [_panel("Degrees of the original", partial(degree_plot, tail, growth), 3.2)], notes


def _pictured(study: Study) -> list[int]:
    """The first groups, and the first of each kind that is not among them."""
    kinds = [group.kind for group in study.groups]
    return sorted({*range(len(kinds))[: MOST["pictures"]], *map(kinds.index, set(kinds))})


def _card(study: Study, rank: int) -> dict[str, Any]:
    blocks = Blocks.of(study.network.graph, study.groups[rank])
    parts = [
        {"name": name, "size": len(nodes), "width": width}
        | {"labels": study.network.labels[nodes[: MOST["members"]]].tolist()}
        for name, nodes, width in zip(PARTS, blocks.parts, blocks.widths, strict=True)
        if width
    ]
    return study.verdicts[rank] | {"picture": png_uri(blocks.pixels()), "parts": parts}


def _sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def _prose(text: str) -> Markup:
    return Markup(str(escape(text)).translate(wording.TAGS))


def _description(sampler: str) -> str:
    known = SAMPLERS.get(sampler.partition(":")[0])
    return known.description if known else ""


@cache
def template(name: str) -> jinja2.Template:
    """A page of the templates folder, with the filters that word its numbers."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        name: getattr(wording, name)
        for name in ("bounds", "counted", "direction", "estimate", "number", "percent")
    } | {
        "cell": format_cell,
        "size": wording.size,
        "thousands": "{:,}".format,
        "literal": partial(wording.shortened, length=MOST["letters"]),
        "sampler": lambda name: _prose(wording.code(name)),
        "prose": _prose,
        "unmarked": wording.unmarked,
        "sentence_case": _sentence_case,
        "property_title": lambda name: _sentence_case(titles_of([name])[name]),
        "description": _description,
    }
    environment.globals |= {
        "MOST": MOST,
        "NULLS": findings.NULLS,
        "VERDICT_COLOURS": VERDICT_COLOURS,
        "sampler_rows": findings.sampler_rows,
    }
    return environment.get_template(name)
