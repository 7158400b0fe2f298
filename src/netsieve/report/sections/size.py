"""Which sampler to use, and how large a sample is enough."""

from collections.abc import Sequence
from functools import partial

from netsieve.report import wording
from netsieve.report.document import Answer, Charts, Section
from netsieve.report.embedding import HEIGHT, Chart
from netsieve.report.sections.properties import closest_overall
from netsieve.report.sections.samplers import SAMPLER, named
from netsieve.report.study_figures import size_curve
from netsieve.report.tables import Cell, Column, Listing
from netsieve.report.terms import sampler_picks, sampler_title, sampler_words
from netsieve.report.wording import percent, sentence_case, sentences
from netsieve.results import Row
from netsieve.studies.curve import GOALS, LEVELS
from netsieve.studies.result import Study

# Sizes are interpolated between few samples, so one within this factor of the least is as good.
AS_GOOD = 1.1
GOAL_WORDS = {"groups": "the real groups", "links": "the real groups' links"}
QUESTION = "Which sampler, and how large a sample?"


def size_answer(study: Study) -> Answer | None:
    """The sampler that needs the fewest nodes for the highest goal that any reaches."""
    for_properties = closest_overall(study)
    if not study.curve:
        if for_properties is None:
            return None
        text = "The table of properties says which sampler is close in which."
        return Answer(QUESTION, for_properties, text, "properties")
    reached = [
        rows
        for goal in GOALS
        for level in LEVELS[::-1]
        if (rows := [row for row in study.enough.where(goal=goal, level=level) if row["fraction"]])
    ]
    then = for_properties and f"{for_properties}."
    if not reached:
        largest = wording.size(max(study.curve["fraction"]))
        headline = f"No sample of up to {largest} shows {percent(LEVELS[0])} of the real groups"
        return Answer(QUESTION, headline, sentences(then), "size")
    best, *others = sorted(reached[0], key=lambda row: row["nodes"])
    headline = (
        f"A sample of {least_size(best)} by {sampler_title(best['sampler'])} shows "
        f"{percent(best['level'])} of {GOAL_WORDS[best['goal']]}"
    )
    picks = sampler_picks(best["sampler"])
    rivals = [row for row in others if row["nodes"] <= AS_GOOD * best["nodes"]]
    text = sentences(
        f"That is {best['nodes']:,} nodes.",
        picks and f"“{sentence_case(sampler_words(best['sampler']))}” means {picks}.",
        f"About as good: {named(rivals)}." * bool(rivals),
        then,
    )
    return Answer(QUESTION, headline, text, "size")


def least_size(row: Row) -> str:
    """The size in a row of `Study.enough`, or why it has none."""
    if row["fraction"] is None:
        largest = wording.size(row["largest_tried"])
        return "never" if row["largest_tried"] == 1 else f"over {largest}"
    if row["fraction"] == row["smallest_tried"]:
        return f"{wording.size(row['fraction'])} or less"
    return percent(row["fraction"])


def size_section(study: Study) -> Section | None:
    """The curves of what each size shows, and the least size for each goal."""
    answer = size_answer(study)
    if answer is None or not study.curve:
        return None
    text = (
        "Each curve gives the share of the real groups that a sample of that size can show. The "
        "second chart weighs each group by its links, so that large groups count for more. The "
        "table reads the least sizes off the curves, so they are approximate."
    )
    height = HEIGHT + 0.1 * len(study.samplers)
    charts = [
        Chart.of(
            f"size-{goal}",
            f"How much of {words} a sample can show",
            "Any bands are 95% intervals. Dotted lines mark the table's goals.",
            partial(size_curve, study, goal),
            study.curve,
            height,
        )
        for goal, words in GOAL_WORDS.items()
    ]
    rows = [row for row in study.enough if row["goal"] in GOALS and row["level"] in LEVELS]
    parts = [text, Charts(charts), _enough_listing(rows)]
    return Section("size", "Sample size", answer.headline, parts)


def _enough_listing(rows: Sequence[Row]) -> Listing | None:
    def cell(title: str, line: Row) -> Cell:
        nodes = line[title]["nodes"]
        return Cell(least_size(line[title]), f"({nodes:,} nodes)" if nodes else "")

    lines: dict[str, Row] = {}
    titles = {}
    for row in rows:
        title = f"{percent(row['level'])} of the {row['goal']}"
        lines.setdefault(row["sampler"], {"sampler": row["sampler"]})[title] = row
        titles[title] = Column(title, title, build=partial(cell, title))
    columns = [SAMPLER, *titles.values()]
    return Listing.of("enough", "The least sample that can show", [*lines.values()], columns, rows)
