"""The control: what the same samplers find where there is nothing but the degrees."""

from netsieve.report import wording
from netsieve.report.document import Section
from netsieve.report.sections.samplers import SAMPLER, SIZE, WITH_GROUPS, named, sampler_rows
from netsieve.report.sections.sampling import shift_cell
from netsieve.report.study_figures import usually_has_groups
from netsieve.report.tables import Column, Listing
from netsieve.report.wording import counted, sentences
from netsieve.results import Row
from netsieve.studies.result import Study


def control_section(study: Study) -> Section | None:
    """One table, of the samples of the rewired network beside those of the network."""
    if study.control is None:
        return None
    own = {(row["sampler"], row["fraction"]): row for row in study.summary[1:]}
    rows: list[Row] = [
        row | {"groups_in_network": own.get((row["sampler"], row["fraction"]), {}).get("groups")}
        for row in sampler_rows(study.control)
    ]
    finding = [row for row in rows if usually_has_groups(row)]
    if finding:
        first = [row for row in finding if row["fraction"] == finding[0]["fraction"]]
        size = wording.size(first[0]["fraction"])
        headline = f"With the structure removed, samples of {size} by {named(first)} hold groups"
    elif any(row["no_group"] < 1 for row in rows):
        headline = "With the structure removed, most samples hold no group"
    else:
        headline = "With the structure removed, no sample holds a group"
    text = sentences(
        "The study was repeated on a rewiring of the network, which keeps each node's degree and "
        "nothing else. Any group there comes from the degrees, the sampler or chance.",
        f"The rewiring itself has {counted(len(study.control.groups), 'group')}.",
    )
    with_groups = [row for row in rows if row["with_groups"]]
    if 0 < len(with_groups) < len(rows):
        text += " Samplers and sizes that the table leaves out gave no group there."
    columns = [
        SAMPLER,
        SIZE,
        WITH_GROUPS._replace(title="Rewired samples with a group"),
        Column("Groups in a rewired sample", "groups"),
        Column("Groups in a sample of the network", "groups_in_network"),
        Column("Shift in τ when rewired", "tau_shift", build=shift_cell),
    ]
    listing = Listing.of("control", "Samples of the rewired network", with_groups, columns)
    return Section(
        "control",
        "Control",
        headline if rows else "The control has no samples yet",
        [text, listing],
    )
