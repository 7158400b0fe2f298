"""What one collected sample says of its original."""

from functools import partial

from netsieve.estimates import SurveyDetails
from netsieve.report.document import Answer, Charts, Points, Section
from netsieve.report.embedding import Chart
from netsieve.report.survey_figures import bottleneck_plot, convergence_plot
from netsieve.report.tables import Column, Listing
from netsieve.report.wording import bounds, listed, number, sentences, shortened
from netsieve.results import Row
from netsieve.studies.single import SampleStudy

MOST_PLOTTED = 6
TITLE = Column("Property", "title", shortened)
OWN = Column("In the sample", "sample")


def _estimated(study: SampleStudy) -> list[Row]:
    return [
        row | {"estimate_low": row["low"], "estimate_high": row["high"]}
        for row in study.properties
        if row["estimate"] is not None
    ]


def _uncorrected(study: SampleStudy) -> list[Row]:
    return [row for row in study.properties if row["estimate"] is None]


def original_answer(study: SampleStudy) -> Answer:
    """The first estimate that is more than a count: of an attribute, or else the mean degree."""
    question, rows = "What is the whole network like?", _estimated(study)
    if not rows:
        text = "The sample's own figures describe only the sample."
        return Answer(question, "None of its figures can be estimated", text, "original")
    row = min(rows, key=lambda row: row["property"] in ("nodes", "links"))
    headline = f"The estimate of {shortened(row['title'])} is {number(row['estimate'])}"
    text = sentences(
        f"Its 95% interval is {bounds(row, 'estimate').strip('()')}." * (row["low"] is not None),
        f"The sample itself has {number(row['sample'])}." * (row["sample"] is not None),
        f"Beside the sample, the estimates use {listed(study.given)}."
        if study.given
        else "The estimates use the sample alone.",
    )
    return Answer(question, headline, text, "original")


def advice_answer(study: SampleStudy) -> Answer | None:
    """The first piece of advice."""
    if not study.advice:
        return None
    more = f"The list below has {len(study.advice) - 1} more." * bool(study.advice[1:])
    return Answer("What to record next time?", study.advice[0].rstrip("."), more, "next")


def original_section(study: SampleStudy) -> Section:
    """The estimates, and the figures that have none."""
    basis = Column("How it was judged", "basis", str)
    columns = [TITLE, OWN, Column("Estimate (95% interval)", "estimate"), basis]
    estimated = Listing.of("estimates", "Corrected for the design", _estimated(study), columns)
    columns = [TITLE, OWN, Column("As a figure of the whole, it is", "bias", str), basis]
    uncorrected = Listing.of("uncorrected", "Not corrected", _uncorrected(study), columns)
    text = (
        "A sampler favours some nodes and misses some links, so a sample's own figures are not the "
        "network's. Where the design allows it they are corrected. Otherwise the table says which "
        "way they err."
    )
    parts = [text, estimated, uncorrected]
    return Section("original", "The whole network", original_answer(study).headline, parts)


def survey_section(survey: SurveyDetails | None) -> Section | None:
    """The two diagnostic plots of each attribute."""
    if survey is None or not survey.convergence:
        return None
    names = list(survey.convergence)
    text = sentences(
        "An estimate should settle well before the last respondent. If it still drifts, it depends "
        "on the seeds, who are the people that the survey began with. Each seed starts a chain of "
        "recruits. Chains that end far apart show a divided population, whose estimates are "
        "unsteady.",
        f"The first {MOST_PLOTTED} of {len(names)} estimates are drawn."
        * bool(names[MOST_PLOTTED:]),
    )
    charts = []
    for place, name in enumerate(names[:MOST_PLOTTED], 1):
        for kind, title, draw, running in (
            ("convergence", "Has it settled?", convergence_plot, survey.convergence),
            ("bottleneck", "Do the chains agree?", bottleneck_plot, survey.bottleneck),
        ):
            steps = zip(survey.seeds[survey.chains].tolist(), running[name].tolist(), strict=True)
            data = [
                {"respondent": count, "seed": seed, "estimate": value}
                for count, (seed, value) in enumerate(steps, 1)
            ]
            heading, drawn = f"{shortened(name)}: {title.lower()}", partial(draw, survey, name)
            charts.append(Chart.of(f"{kind}-{place}", heading, "", drawn, data))
    return Section("survey", "Survey", "Whether the survey ran long enough", [text, Charts(charts)])


def advice_section(study: SampleStudy) -> Section | None:
    """What to record next time."""
    if not study.advice:
        return None
    return Section("next", "Next time", "What to record next time", [Points(study.advice)])
