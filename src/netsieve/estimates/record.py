"""A sample's design as plain values, so that it can be kept beside the sample's file."""

from dataclasses import replace
from typing import Any

from netsieve.errors import InputError, require_count
from netsieve.estimates.design import Design, design_of, stated_design
from netsieve.network import Network
from netsieve.sampling.catalog import parse_sampler
from netsieve.sampling.result import Sample


def record_of(sample: Sample) -> dict[str, Any]:
    """How a named sampler drew `sample`. Degrees follow `labels`, and visits are places in it."""
    design = design_of(sample)
    name, options = sample.spec or (sample.sampler, {})
    return {
        "sampler": name,
        "options": options,
        "seed": sample.seed,
        "sample_links": sample.n_links,
        "sample_interactions": sample.n_interactions if name == "interactions" else None,
        "n_nodes": design.n_nodes,
        "fraction": design.fraction,
        "forced_moves": design.forced_moves,
        "followed": design.followed,
        "labels": list(map(str, sample.labels.tolist())),
        "degrees": None if design.degrees is None else design.degrees.tolist(),
        "visits": None if design.visits is None else design.visits.tolist(),
    }


def recorded_design(network: Network, record: Any) -> Design:
    """The design in a record, which must be of this very sample."""
    try:
        labels, degrees, visits = record["labels"], record["degrees"], record["visits"]
        if (
            set(labels) != set(map(str, network.labels.tolist()))
            or record["sample_links"] != network.n_links
            or record["sample_interactions"] not in (None, network.n_interactions)
        ):
            raise InputError("it describes another sample")
        design = stated_design(
            network,
            record["sampler"],
            record["n_nodes"],
            record["fraction"],
            degrees and dict(zip(labels, degrees, strict=True)),
            visits and [labels[place] for place in visits],
        )
        return replace(
            design,
            spec=parse_sampler(record["sampler"], **record["options"]),
            forced_moves=require_count("forced_moves", record["forced_moves"], least=0),
            followed=tuple(record.get("followed", ())),
        )
    except (LookupError, TypeError) as error:
        raise InputError(f"it is not the record of a sample ({error!r})") from None
