"""Draw samples of a network."""

from netsieve.sampling.catalog import SAMPLERS, Sampler, parse_sampler
from netsieve.sampling.draw import DEFAULT_FRACTION, SamplerLike, check_sampler, sample
from netsieve.sampling.result import Sample

__all__ = [
    "DEFAULT_FRACTION",
    "SAMPLERS",
    "Sample",
    "Sampler",
    "SamplerLike",
    "check_sampler",
    "parse_sampler",
    "sample",
]
