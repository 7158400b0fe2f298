"""From one sample back to its original."""

from netsieve.estimates.estimate import estimate
from netsieve.estimates.result import DegreeDistribution, Estimate, Estimates

__all__ = ["DegreeDistribution", "Estimate", "Estimates", "estimate"]
