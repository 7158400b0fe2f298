"""What a correction returns, and how it says that it has no answer."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from netsieve.compiled import Floats
from netsieve.errors import InputError
from netsieve.estimates.result import DegreeDistribution, Estimate, SurveyDetails

if TYPE_CHECKING:
    from netsieve.growth import GrowthCheck

NO_DEGREES = "give the true degree of every sampled node"
NO_SIZE = "give the number of nodes in the original (n_nodes, --nodes)"


class Withheld(Exception):
    """No honest number can be given. The message says why."""


class MissingFact(InputError):
    """The correction cannot start without something that the user may well know."""


@dataclass
class Corrected:
    """The `values` by quantity, where text is the reason for withholding one.

    `mean` estimates the mean of any value of the design's nodes, NaN where that is missing.
    `survey` describes a survey's course for such values by name.
    """

    method: str
    describes: str = "the network"
    values: dict[str, Estimate | DegreeDistribution | str] = field(default_factory=dict)
    mean: Callable[[Floats], Estimate | str] | str = NO_DEGREES
    notes: tuple[str, ...] = ()
    growth_check: GrowthCheck | None = None
    survey: Callable[[dict[str, Floats]], SurveyDetails] | None = None

    def withhold(self, reason: str, *quantities: str) -> Corrected:
        self.values |= dict.fromkeys(quantities, reason)
        return self
