"""What sampling does to the groups: which it loses or makes, and how it shifts their kind."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from netsieve.report import wording
from netsieve.report.document import Answer, Charts, Part, Section, Subheading
from netsieve.report.embedding import Chart
from netsieve.report.sections.samplers import (
    SAMPLER,
    SIZE,
    WITH_GROUPS,
    at_main_fraction,
    named,
    sampler_rows,
    surely,
)
from netsieve.report.study_figures import ORIGINS, origin_plot, tau_shifts, usually_has_groups
from netsieve.report.tables import Cell, Column, Listing, marked
from netsieve.report.terms import sampler_keeps, sampler_picks
from netsieve.report.wording import number, percent, sentences
from netsieve.results import Row
from netsieve.studies.result import Study

# An effect below this, on its scale from 0 to 1, makes no headline.
SLIGHT = 0.05
CAN_SHOW = "A sample can show a group if it holds enough of it to pass the test."
MADE = {
    1: "Here that only means that they match none of the original's groups.",
    2: "They pass the test in the sample, but the whole network does not support them.",
}


class Effect(NamedTuple):
    """Something that sampling does, and the least `size`, from 0 to 1, that its interval allows."""

    size: float
    headline: str
    text: str


def tau_direction(row: Row) -> int:
    """1 or −1 if the interval of a shift in τ, as it is printed, lies above or below 0."""
    least = round(surely(row, "tau_shift"), 3) * usually_has_groups(row)
    return (least > 0) - (least < 0)


def sampling_answer(study: Study) -> Answer | None:
    """The largest effect that the intervals bear out, and the others after it."""
    rows = at_main_fraction(study, sampler_rows(study))
    if not rows:
        return None
    effects = sorted(_effects(study, rows), key=lambda effect: -effect.size)
    first, *others = [effect for effect in effects if effect.size >= SLIGHT] or [_little(rows)]
    text = sentences(first.text, *(f"{other.headline}. {other.text}" for other in others))
    return Answer("What does sampling do to the groups?", first.headline, text, "sampling")


def sampling_section(study: Study) -> Section | None:
    """The samplers, and a table for each of their three effects."""
    answer, rows = sampling_answer(study), sampler_rows(study)
    if answer is None:
        return None
    parts = [_samplers_listing(study), *_kept(rows), *_origins(study, rows), *_kinds(study, rows)]
    return Section("sampling", "Sampling", answer.headline, parts)


def _effects(study: Study, rows: Sequence[Row]) -> Iterator[Effect]:
    size = wording.size(rows[0]["fraction"])
    if showing := [row for row in rows if row["detectable_high"] is not None]:
        least, most = (pick(showing, key=lambda row: row["detectable"]) for pick in (min, max))
        shares = dict.fromkeys(percent(row["detectable"]) for row in (least, most))
        span = " to ".join(shares) if most["detectable"] else "none"
        headline = f"A sample of {size} can show {span} of the real groups"
        ends = (
            f"The mean is {percent(most['detectable'])} by {named(_tied(showing, most))}, and "
            f"{percent(least['detectable'])} by {named(_tied(showing, least))}."
        )
        # The loss is that under the best sampler, unless only the worst has one to speak of.
        loss = max(1 - most["detectable_high"], min(1 - least["detectable_high"], SLIGHT))
        yield Effect(loss, headline, sentences(CAN_SHOW, ends * (len(shares) > 1)))
    usual = [row for row in rows if usually_has_groups(row)]
    if usual:
        row = max(usual, key=lambda row: surely(row, "made"))
        headline = (
            f"In samples of {size} by {named([row])}, {percent(row['made'])} of the groups are "
            "made by sampling"
        )
        yield Effect(surely(row, "made"), headline, MADE[study.format])
        row = max(usual, key=lambda row: abs(surely(row, "tau_shift")))
        headline = (
            f"In samples of {size} by {named([row])}, groups look "
            f"{'more' if tau_direction(row) > 0 else 'less'} like communities than they are"
        )
        text = (
            "On a scale from 0 for a module to 1 for a community, they move by "
            f"{wording.shift(row['tau_shift'])} {wording.bounds(row, 'tau_shift', wording.shift)}."
        )
        yield Effect(abs(surely(row, "tau_shift")), headline, text)


def _tied(rows: Sequence[Row], one: Row) -> list[Row]:
    return [row for row in rows if percent(row["detectable"]) == percent(one["detectable"])]


def _little(rows: Sequence[Row]) -> Effect:
    size = wording.size(rows[0]["fraction"])
    if all(row["no_group"] == 1 for row in rows):
        return Effect(0, f"No sample of {size} holds a group", "So sampling made none.")
    if min(row["samples"] for row in rows) == 1:
        return Effect(0, "There are too few samples to tell", "One sample gives no interval.")
    if not any(map(usually_has_groups, rows)):
        return Effect(0, f"Most samples of {size} hold no group", "That is so under each sampler.")
    text = "That is not proof of none: the tables give the intervals."
    return Effect(0, f"Samples of {size} show no effect that is both clear and large", text)


def _samplers_listing(study: Study) -> Listing | None:
    rows = [
        {"sampler": name, "picks": sampler_picks(name) or "one of your own"}
        | {"keeps": sampler_keeps(name)}
        for name in study.samplers
    ]
    columns = [SAMPLER, Column("How it samples", "picks", str), Column("It keeps", "keeps", str)]
    return Listing.of("samplers", "The samplers", rows, columns)


def _kept(rows: Sequence[Row]) -> list[Part]:
    measured = any(row["detectable"] is not None for row in rows)
    text = sentences(
        CAN_SHOW * measured,
        "It is found again if the search of the sample then returns it."
        * any(row["recovered"] is not None for row in rows),
        "Each figure is a mean over the samples, with its 95% interval in brackets.",
    )
    columns = [
        SAMPLER,
        SIZE,
        WITH_GROUPS,
        Column("Links kept", "links_kept", percent),
        Column("Real groups it can show", "detectable", percent),
        Column("The same, weighed by links", "detectable_links", percent),
        Column("Real groups found again", "recovered", percent),
    ]
    listing = Listing.of("kept", "What a sample keeps", rows, columns)
    return [Subheading("What survives"), text, listing]


def _origins(study: Study, rows: Sequence[Row]) -> list[Part]:
    rows = [row for row in rows if row["made"] is not None]
    if not rows:
        return []
    text = (
        "A real group of a sample is the same as one of the network's, a piece of one, or a merger "
        "of several. Or the network supports it and its own search missed it. Otherwise sampling "
        "made it."
    )
    if study.format == 1:
        text = f"Some of a sample's groups are made by sampling. {MADE[1]}"
    columns = [SAMPLER, SIZE, WITH_GROUPS, Column("Groups a sample", "groups")]
    columns += [
        Column(key.capitalize() + " by sampling" * (key == "made"), key, build=partial(_share, key))
        for key in ORIGINS
    ]
    listing = Listing.of("origins", "What the groups of a sample are", rows, columns)
    return [Subheading("Which groups sampling makes"), text, listing]


def _share(key: str, row: Row) -> Cell:
    interval = wording.bounds(row, key, percent) if key == "made" else ""
    return Cell(percent(row[key]), interval, "" if usually_has_groups(row) else "faint")


def _kinds(study: Study, rows: Sequence[Row]) -> list[Part]:
    original = study.summary[0]
    rows = [row for row in rows if row["tau_shift"] is not None]
    if not rows:
        return [_charts(study)]
    text = sentences(
        "τ (tau) is the share of a group's nodes that are in both of its sets: 1 for a community, "
        f"and 0 for a module. In the network its mean is {number(original['tau'])}.",
        *_shift_sentences(at_main_fraction(study, rows)),
        "Grey figures rest on under half of the samples, and support no claim."
        * (not all(map(usually_has_groups, rows))),
    )
    columns = [
        SAMPLER._replace(write=lambda name: SAMPLER.write(name) if name else "The network"),
        SIZE,
        WITH_GROUPS,
        Column("Links in communities", "communities_by_links", percent),
        Column("Links in modules", "modules_by_links", percent),
        Column("Mean τ", "tau"),
        Column("Shift in τ", "tau_shift", build=shift_cell),
    ]
    first = original | {"sampler": "", "fraction": None}
    listing = Listing.of("shifts", "The kind of groups in a sample", [first, *rows], columns)
    return [Subheading("Whether groups change their kind"), text, listing, _charts(study)]


def shift_cell(row: Row) -> Cell:
    """A row's shift in τ, marked if it is clear."""
    look = marked(tau_direction(row)) if usually_has_groups(row) else "faint"
    interval = wording.bounds(row, "tau_shift", wording.shift)
    return Cell(wording.shift(row["tau_shift"]), interval, look)


def _shift_sentences(rows: Sequence[Row]) -> Iterator[str]:
    rows = [row for row in rows if usually_has_groups(row) and row["tau_shift_low"] is not None]
    for way, verb in {1: "is raised", -1: "is lowered", 0: "is not clearly shifted"}.items():
        if going := [row for row in rows if tau_direction(row) == way]:
            slight = way and all(abs(row["tau_shift"]) < SLIGHT for row in going)
            size = wording.size(going[0]["fraction"])
            yield f"At {size}, it {verb}{' slightly' * bool(slight)} by {named(going)}."


def _charts(study: Study) -> Charts:
    """The charts of the main fraction. That of τ is left out if no shift would be visible."""
    rows = list(filter(usually_has_groups, at_main_fraction(study, study.summary[1:])))

    def chart(
        name: str, title: str, caption: str, draw: Callable[..., object], *keys: str
    ) -> Chart:
        wanted = ("sampler", "fraction", *keys)
        data = [{key: row[key] for key in row if key.startswith(wanted)} for row in rows]
        title += f", at {wording.size(rows[0]['fraction'])}"
        drawn = partial(draw, study, fraction=study.main_fraction)
        return Chart.of(
            name, title, caption, drawn, data, max(2.4, 1.3 + 0.3 * len(study.samplers))
        )

    charts = []
    if any(row["same"] is not None for row in rows):
        caption = "Any orange part was made by sampling."
        charts.append(
            chart("origins-chart", "What a sample's groups are", caption, origin_plot, *ORIGINS)
        )
    if any(abs(row["tau_shift"] or 0) >= SLIGHT / 2 for row in rows):
        caption = "Lines are 95% intervals. To the right of 0, groups look more like communities."
        caption += " Hollow marks are the control's." * bool(study.control)
        charts.append(
            chart(
                "shifts-chart",
                "How far the kind of groups shifts",
                caption,
                tau_shifts,
                "tau_shift",
            )
        )
    return Charts(charts)
