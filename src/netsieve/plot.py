"""Every figure. Each function draws on `ax`, or on a new pyplot axis, and returns that axis."""

from netsieve.report.group_figures import evidence_plot, group_blocks, verdict_map
from netsieve.report.growth_figures import degree_plot, exponent_plot, growth_plot, posterior_plot
from netsieve.report.network_figures import adjacency_matrix, group_map, network_plot
from netsieve.report.study_figures import (
    error_curves,
    origin_plot,
    property_plot,
    size_curve,
    tau_shifts,
)
from netsieve.report.survey_figures import bottleneck_plot, convergence_plot
from netsieve.report.tau_figures import residual_plot, tau_histogram

__all__ = [
    "adjacency_matrix",
    "bottleneck_plot",
    "convergence_plot",
    "degree_plot",
    "error_curves",
    "evidence_plot",
    "exponent_plot",
    "group_blocks",
    "group_map",
    "growth_plot",
    "network_plot",
    "origin_plot",
    "posterior_plot",
    "property_plot",
    "residual_plot",
    "size_curve",
    "tau_histogram",
    "tau_shifts",
    "verdict_map",
]
