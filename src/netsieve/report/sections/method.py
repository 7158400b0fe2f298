"""A paragraph on the methods, which a paper can quote, and its references."""

from collections.abc import Iterator

from netsieve.groups import REAL_EVIDENCE
from netsieve.report import wording
from netsieve.report.document import Points, Section
from netsieve.report.sections.structure import Structure
from netsieve.report.terms import sampler_title
from netsieve.report.wording import counted, listed, sentences, shortened
from netsieve.studies.facts import Settings
from netsieve.studies.result import Study
from netsieve.studies.verdicts import FIRM

# A work is listed if the paragraph cites it by these words.
REFERENCES = {
    "Blagus et al., 2015": "Blagus, Šubelj, Weiss and Bajec (2015). Sampling promotes community "
    "structure in social and information networks. Physica A 432, 206–215.",
    "Blondel et al., 2008": "Blondel, Guillaume, Lambiotte and Lefebvre (2008). Fast unfolding of "
    "communities in large networks. Journal of Statistical Mechanics, P10008.",
    "Clauset et al., 2009": "Clauset, Shalizi and Newman (2009). Power-law distributions in "
    "empirical data. SIAM Review 51, 661–703.",
    "Crane and Dempsey, 2015": "Crane and Dempsey (2015). Atypical scaling behavior persists in "
    "real world interaction networks. arXiv:1509.08184.",
    "Gile, 2011": "Gile (2011). Improved inference for respondent-driven sampling data with "
    "application to HIV prevalence estimation. Journal of the American Statistical Association "
    "106, 135–146.",
    "Rosvall and Bergstrom, 2008": "Rosvall and Bergstrom (2008). Maps of random walks on complex "
    "networks reveal community structure. PNAS 105, 1118–1123.",
    "Traag et al., 2019": "Traag, Waltman and van Eck (2019). From Louvain to Leiden: guaranteeing "
    "well-connected communities. Scientific Reports 9, 5233.",
    "Vinh et al., 2010": "Vinh, Epps and Bailey (2010). Information theoretic measures for "
    "clusterings comparison. Journal of Machine Learning Research 11, 2837–2854.",
}
FINDERS = {
    "leiden": "the Leiden algorithm (Traag et al., 2019)",
    "louvain": "the Louvain algorithm (Blondel et al., 2008)",
    "infomap": "Infomap (Rosvall and Bergstrom, 2008)",
}


def method_section(*texts: str | None) -> Section:
    """These sentences as one paragraph, and the works that they cite."""
    text = sentences(*texts)
    cited = [reference for words, reference in REFERENCES.items() if words in text]
    return Section("method", "Method", "How this was done", [text, Points(cited, numbered=True)])


def opening_sentence(structure: Structure, version: str, seed: int) -> str:
    """What was analysed, and with what."""
    network, groups = structure.arranged.network, structure.arranged.groups
    used = ["direction"] * groups.use_direction + ["weights"] * groups.use_weights
    return (
        f"The network of {counted(network.n_nodes, 'node')} and {counted(network.n_links, 'link')} "
        f"was analysed with netsieve {shortened(version)} (seed {seed})"
        + f", using the links' {listed(used)}" * bool(used)
        + f", without the links' {listed(groups.ignored)}" * bool(groups.ignored)
        + "."
    )


def group_sentences(structure: Structure, settings: Settings | None = None) -> Iterator[str]:
    """How the groups were found and tested."""
    groups = structure.arranged.groups
    yield "A group is a set of nodes and the set that it links to (Blagus et al., 2015)."
    if settings.given if settings else groups.protocol == "given":
        yield "The groups were supplied, and not searched for."
    elif settings and settings.finder:
        finder = FINDERS.get(settings.finder, f"the function {shortened(settings.finder)}")
        yield f"Groups were found by {finder}."
    elif groups.protocol == "published":
        yield "Groups were found by the search of that paper, for pairs of sets with a high score."
    elif not structure.has_evidence or any(group.in_remainder for group in groups):
        yield "Groups were found one by one, by a search for the highest score of that paper."
    else:
        yield "Groups were proposed by a multilevel partition search (after Traag et al., 2019)."
    if settings and settings.max_groups:
        yield f"A search stopped at {counted(settings.max_groups, 'group')}."
    if structure.has_evidence:
        null = "the same expected degrees" if structure.keeps_degrees else "the same density"
        yield (
            f"A group's evidence is its log likelihood ratio against a random graph with {null}, "
            "less the log of one over its prior probability. The chance that any group of such a "
            "graph has evidence x or more is at most exp(−x), whatever search proposed it, so "
            f"groups with evidence of at least {REAL_EVIDENCE:.1f} (p ≤ 0.01) were called real."
        )
    if "firm" in structure.total:
        yield (
            "A boundary was called firm if the group's best matches in searches from other seeds "
            f"had a mean Jaccard index of at least {FIRM:g}."
        )
    if any(comparison.ami is not None for comparison in structure.comparisons):
        yield (
            "Groups were compared with attributes by adjusted mutual information (Vinh et al., "
            "2010) and by hypergeometric tests with Holm's correction."
        )


def sampling_sentences(study: Study) -> Iterator[str]:
    """How the samples were drawn and compared."""
    if study.cells:
        counts = sorted({len(cell) for cell in study.cells.values()})
        span = f"{counts[0]:,} to " * bool(counts[1:]) + counted(counts[-1], "sample")
        yield (
            f"For each of the samplers {listed(map(sampler_title, study.samplers), most=100)}, "
            f"{span} of {listed(map(wording.size, study.fractions), most=100)} of the network "
            f"{'were' if counts[-1] > 1 else 'was'} drawn and measured in the same way."
        )
        yield "Intervals are 95% intervals over samples, and are not adjusted for their number."
    if study.control:
        yield "As a control, the study was repeated on a rewiring that keeps every degree."
    yield (
        "Power laws (Clauset et al., 2009) and the edge-growth model (Crane and Dempsey, 2015) "
        "were fitted to the degrees by maximum likelihood, where these allowed it."
    )
