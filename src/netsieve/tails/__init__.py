"""Power-law tails: the fit, its bootstrap test, and its rivals."""

from netsieve.tails.fit import fit_tail
from netsieve.tails.result import Rival, TailFit
from netsieve.tails.tables import as_histogram

__all__ = ["Rival", "TailFit", "as_histogram", "fit_tail"]
