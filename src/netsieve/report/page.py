"""The pages of a study, of one collected sample, and of a network's groups."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import netsieve
from netsieve.errors import InputError
from netsieve.groups import AssessedGroup, Comparison, Groups
from netsieve.io import NetworkLike, atomic_path, input_path, input_paths
from netsieve.io.assembly import CRAWLED, MODE
from netsieve.network import Network
from netsieve.report import wording
from netsieve.report.arrangement import Arrangement
from netsieve.report.document import Page
from netsieve.report.embedding import Chart
from netsieve.report.group_figures import verdict_map
from netsieve.report.sections import method, single
from netsieve.report.sections.control import control_section
from netsieve.report.sections.degrees import degrees_section
from netsieve.report.sections.directory import directory_section
from netsieve.report.sections.pictures import network_chart
from netsieve.report.sections.properties import properties_section
from netsieve.report.sections.samplers import at_main_fraction
from netsieve.report.sections.sampling import sampling_answer, sampling_section
from netsieve.report.sections.size import size_answer, size_section
from netsieve.report.sections.structure import (
    Structure,
    attribute_answer,
    reality_answer,
    structure_answer,
    structure_section,
)
from netsieve.report.terms import sampler_title
from netsieve.studies.attributes import tracked_attributes
from netsieve.studies.result import Study
from netsieve.studies.single import SampleStudy
from netsieve.studies.verdicts import as_rows, reality_columns

TITLE_LENGTH = 300
FEW_SAMPLES = 10


def write_report(study: Study | SampleStudy, path: str | os.PathLike[str]) -> None:
    """Write a study as one HTML file, which fetches nothing.

    A study with a `folder` does this itself, as report.html.

    Parameters
    ----------
    study : Study or SampleStudy
        From `study` or `load_study`. It may be unfinished.
    path : path
        The file to write. It is replaced whole or not at all, and may not be the network's own.

    Examples
    --------
    >>> import netsieve as ns, pathlib, tempfile
    >>> path = pathlib.Path(tempfile.mkdtemp()) / "report.html"
    >>> ns.write_report(ns.study(samplers="rnd", realizations=2, curve=False, rng=1), path)
    >>> "All 7 groups are real" in path.read_text(encoding="utf-8")
    True
    """
    if not isinstance(study, Study | SampleStudy):
        raise InputError(f"a report needs a study, not a {type(study).__name__}")
    with atomic_path(path, inputs=input_paths(study.network)) as temporary:
        page = study_page(study) if isinstance(study, Study) else sample_page(study)
        temporary.write_bytes(page.html().encode(errors="replace"))


def write_groups_page(
    groups: Groups, network: NetworkLike, path: str | os.PathLike[str], attribute: Any = None
) -> None:
    """Write a network's groups as one HTML file: their pictures, evidence and members.

    Parameters
    ----------
    groups : Groups
        From `extract_groups` or `assess_groups`.
    network : network in any form
        The one that they are of.
    path : path
        As in `write_report`.
    attribute : str or mapping, optional
        What to compare the groups with, as in `Groups.compare`. By default, the first few node
        attributes that sort the nodes into a few classes.

    Examples
    --------
    >>> import netsieve as ns, pathlib, tempfile
    >>> from netsieve.report.page import write_groups_page
    >>> net, path = ns.planted_network(rng=1), pathlib.Path(tempfile.mkdtemp()) / "groups.html"
    >>> write_groups_page(ns.extract_groups(net, rng=1), net, path)
    """
    arranged = Arrangement.of(network, groups)
    with atomic_path(path, inputs=input_paths(arranged.network)) as temporary:
        temporary.write_bytes(groups_page(arranged, attribute).html().encode(errors="replace"))


def groups_page(arranged: Arrangement, attribute: Any = None) -> Page:
    """The part of a study's page that needs no samples."""
    network, groups = arranged.network, arranged.groups
    columns = reality_columns(groups, None)
    if given := [group for group in groups if isinstance(group, AssessedGroup)]:
        columns["name"] = [group.name for group in given]
        columns["advice"] = [group.advice or None for group in given]
    if attribute is None:
        compared = _comparisons(groups, (one.name for one in tracked_attributes(network, None)))
    else:
        compared = [groups.compare(attribute)]
    keeps_degrees = groups.null != "random" or groups.protocol == "published"
    structure = Structure(arranged, as_rows(columns), keeps_degrees, compared)
    source = input_path(network)
    return Page(
        "groups",
        wording.shortened(source.name if source else "network", TITLE_LENGTH),
        _facts(network, (len(groups), "group")),
        list(_network_cautions(arranged)),
        _present(
            structure_answer(structure), reality_answer(structure), attribute_answer(structure)
        ),
        network_chart(arranged),
        [
            structure_section(structure),
            directory_section(structure),
            method.method_section(
                method.opening_sentence(structure, netsieve.__version__, groups.seed),
                *method.group_sentences(structure),
            ),
        ],
    )


def study_page(study: Study) -> Page:
    """The page of a network and its samples."""
    structure, lanes = _structure_of(study), []
    if study.groups and not structure.has_evidence:
        caption = "τ is 1 for a community and 0 for a module."
        draw = partial(verdict_map, study)
        lanes = [Chart.of("verdicts", "The groups by verdict", caption, draw, study.verdicts, 5)]
    samples = (len(study.samplers), "sampler"), (len(study.replicates), "sample")
    return Page(
        "study",
        wording.shortened(study.name, TITLE_LENGTH),
        _facts(study.network, (len(study.groups), "group"), *samples),
        [*_study_cautions(study), *_network_cautions(structure.arranged)],
        _present(
            structure_answer(structure),
            reality_answer(structure),
            sampling_answer(study),
            size_answer(study),
        ),
        network_chart(structure.arranged),
        [
            structure_section(structure, lanes),
            directory_section(structure, at_main_fraction(study, study.returns)),
            sampling_section(study),
            size_section(study),
            properties_section(study),
            control_section(study),
            degrees_section(study.network),
            method.method_section(
                method.opening_sentence(structure, study.version, study.settings.seed),
                *method.group_sentences(structure, study.settings),
                *method.sampling_sentences(study),
            ),
        ],
    )


def sample_page(study: SampleStudy) -> Page:
    """The page of one collected sample. One that is only a tree has no groups to speak of."""
    structure, design = _structure_of(study), sampler_title(study.sampler)
    what = structure_answer(structure)._replace(question="What structure is in the sample?")
    real, searched = reality_answer(structure), bool(study.groups or not study.settings.given)
    if real:
        real = real._replace(text=wording.sentences(real.text, study.group_note))
    else:
        headline = what.headline if searched else "This design cannot show groups"
        what = what._replace(headline=headline, text=study.group_note, section="find")
    bases = " ".join(study.properties["basis"] if study.properties else ())
    return Page(
        f"study of a sample by {design}",
        wording.shortened(study.name, TITLE_LENGTH),
        _facts(study.network, *[(len(study.groups), "group")] * searched),
        [*study.notes, *(_network_cautions(structure.arranged) if searched else ())],
        _present(single.original_answer(study), what, real, single.advice_answer(study)),
        network_chart(structure.arranged),
        [
            single.original_section(study),
            single.survey_section(study.survey),
            single.advice_section(study),
            structure_section(structure) if searched else None,
            directory_section(structure),
            method.method_section(
                method.opening_sentence(structure, study.version, study.settings.seed),
                f"It is itself a sample, collected by {design}.",
                "Estimates weigh each node by successive sampling (Gile, 2011)."
                * ("successive" in bases.lower()),
                *(method.group_sentences(structure, study.settings) if searched else ()),
                study.group_note,
            ),
        ],
    )


def _structure_of(study: Study | SampleStudy) -> Structure:
    groups, settings = study.groups, study.settings
    compared = _comparisons(groups, settings.tracked)
    arranged = Arrangement(study.network, groups)
    return Structure(arranged, study.verdicts, settings.keeps_degrees, compared)


def _comparisons(groups: Groups, attributes: Iterable[str]) -> list[Comparison]:
    """The groups against these attributes, but for those that only record the network's form."""
    return [groups.compare(name) for name in attributes if groups and name not in (MODE, CRAWLED)]


def _present(*items: Any) -> list[Any]:
    return [item for item in items if item is not None]


def _facts(network: Network, *more: tuple[int, str]) -> list[tuple[str, str]]:
    counts: Iterable[tuple[int, str]] = [
        (network.n_nodes, "node"),
        (network.n_links, "link"),
        *more,
    ]
    return [(f"{count:,}", noun + "s" * (count != 1)) for count, noun in counts]


def _network_cautions(arranged: Arrangement) -> Iterator[str]:
    if ignored := arranged.groups.ignored:
        options = wording.listed(f"--use-{name}" for name in ignored)
        yield f"The links' {wording.listed(ignored)} played no part in the groups (see {options})."
    if "asked for" in arranged.groups.stopped:
        yield "The search stopped at the number of groups asked for, so there may be more."
    if arranged.network.is_projection:
        yield "All the members of each cast were linked, which makes communities by itself."


def _study_cautions(study: Study) -> Iterator[str]:
    if study.note:
        yield study.note
    counts = [len(cell) for cell in study.cells.values()]
    if not counts:
        yield "This study is unfinished: it has measured the network, but no sample yet."
    elif min(counts) < max(counts) or len(counts) < len(study.samplers) * len(study.fractions):
        yield "The samplers have unequal numbers of samples, as in an unfinished study."
    if counts and min(counts) == 1:
        yield "One sample gives no interval. Ask for more realizations before you rely on this."
    elif counts and min(counts) < FEW_SAMPLES:
        yield f"With as few as {min(counts)} samples a sampler, intervals are rough."
    if study.fractions[1:]:
        sizes = wording.listed(map(wording.size, study.fractions), most=12)
        yield f"Samples of {sizes} were drawn. Each finding names its size."
