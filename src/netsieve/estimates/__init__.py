"""From one sample back to its original."""

from netsieve.estimates.design import Design
from netsieve.estimates.estimate import design_for, estimate, estimate_by_design
from netsieve.estimates.result import Bias, DegreeDistribution, Estimate, Estimates, SurveyDetails
from netsieve.estimates.survey_tables import Survey, read_survey

__all__ = [
    "Bias",
    "DegreeDistribution",
    "Design",
    "Estimate",
    "Estimates",
    "Survey",
    "SurveyDetails",
    "design_for",
    "estimate",
    "estimate_by_design",
    "read_survey",
]
