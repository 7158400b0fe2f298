"""What a page is made of, and how it becomes one HTML file that fetches nothing."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

import jinja2
from markupsafe import Markup

from netsieve.report.embedding import Chart
from netsieve.report.tables import Listing

TEMPLATES = Path(__file__).with_name("templates")


class Answer(NamedTuple):
    """One question of the first screen, and the `section` whose tables bear the answer out."""

    question: str
    headline: str
    text: str
    section: str


class Subheading(NamedTuple):
    """The start of a part of a section."""

    text: str


class Points(NamedTuple):
    """A list, which is `numbered` for references."""

    items: Sequence[str]
    numbered: bool = False


class Charts(NamedTuple):
    """Charts side by side."""

    items: Sequence[Chart]


class Directory(NamedTuple):
    """The table of every group, with each row's colour, and the JSON that the script searches."""

    listing: Listing | None
    colours: Sequence[str]
    data: Markup
    complete: bool


Part: TypeAlias = str | Subheading | Points | Charts | Listing | Directory | None


class Section(NamedTuple):
    """A `topic`, what it comes to, and the parts that show it. Text is a paragraph."""

    name: str
    topic: str
    headline: str
    parts: Sequence[Part]


class Page(NamedTuple):
    """A whole page. `facts` are pairs of a figure and its noun, and `cautions` limit the rest."""

    command: str
    title: str
    facts: Sequence[tuple[str, str]]
    cautions: Sequence[str]
    answers: Sequence[Answer]
    picture: Chart | None
    sections: Sequence[Section | None]

    def html(self) -> str:
        """The page as text. It allows no script but its own."""
        script, styles = ((TEMPLATES / name).read_text("utf-8") for name in ("page.js", "page.css"))
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        return _template().render(
            page=self,
            sections=list(filter(None, self.sections)),
            script=Markup(script),
            styles=Markup(styles),
            digest=digest,
        )


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["a"] = lambda part, kind: type(part).__name__ == kind
    return environment.get_template("page.html")
